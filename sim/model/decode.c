#include "sim/model/decode.h"
#include "arch/packed.h"

static const Value zero = 0, one = 0x01010101; // as predicates, for every byte

// The rotating registers stay where they are, and their numbers move.
static Value *register_of(Array *array, unsigned cell, unsigned number) {
  if (number >= MACHINE_STATIC_REGISTERS) {
    number = MACHINE_STATIC_REGISTERS +
             (number - (unsigned)array->sequencer.pass) % MACHINE_ROTATING_REGISTERS;
  }
  return &array->cells[cell].registers[number];
}

const Value *decode_source(Array *array, const Value *immediate, unsigned cell, unsigned source) {
  if (source == SRC_ZERO) return &zero;
  if (source >= SRC_STATIC) return register_of(array, cell, source - SRC_STATIC);
  if (source == SRC_IMM) return immediate;
  if (source == SRC_CRF) {
    bool has_port = sequencer_phase(&array->sequencer)->owns_crf && cell < array->machine.columns;
    return has_port ? &array->crf_ports[cell] : &zero;
  }
  int link = array->cells[cell].links[source];
  if (source == SRC_WEST || source == SRC_NORTH) {
    return register_of(array, (unsigned)link, array_words(array)[link].show);
  }
  return link < 0 ? &zero : &array->results[link];
}

static uint32_t edges_of(const ContextWord *word) {
  uint32_t edges = (word->predicate == SRC_ROW_FIRST ? TRAIT_ROW_FIRST : 0) |
                   (word->predicate == SRC_ROW_LAST ? TRAIT_ROW_LAST : 0);
  if (word->edge == EDGE_TAIL && op_is_packed_access(word->op))
    return edges | sequencer_traits_of_at_most(word->edge_arg % PACKED_TAIL_HALVES + 3);
  if (word->edge == EDGE_TAIL) return edges | sequencer_traits_of_at_most(word->edge_arg);
  if (word->edge >= EDGE_ROW_A) return edges | TRAIT_ROW_FIRST;
  return word->edge >= EDGE_FIRST_A ? edges | TRAIT_FIRST : edges;
}

static bool is_signed_load(Op op) {
  return op == OP_LB || op == OP_LH || op == OP_LB_STEP || op == OP_LH_STEP;
}

Operation decode_operation(Array *array, const DecodedContext *context, unsigned cell,
                           const Iteration *iteration) {
  const ContextWord *word = &array_words(array)[cell];
  const Value *immediate = &context->immediates[cell];
  unsigned sources[] = {word->a, word->b, word->c};
  bool past_tail = false;
  unsigned packed_bytes = PACKED_ALL_BYTES;
  if (word->edge == EDGE_TAIL && op_is_packed_access(word->op)) {
    if (iteration->trips) packed_bytes = packed_bytes_before_tail(word->edge_arg, iteration->trips);
    past_tail = packed_bytes == 0;
  } else if (word->edge == EDGE_TAIL) {
    past_tail = iteration->trips != 0 && iteration->trips <= word->edge_arg;
  } else if (word->edge >= EDGE_ROW_A) {
    if (iteration->row_first) sources[word->edge - EDGE_ROW_A] = word->edge_arg;
  } else if (word->edge >= EDGE_FIRST_A) {
    if (iteration->first) sources[word->edge - EDGE_FIRST_A] = word->edge_arg;
  }

  const Value *predicate;
  switch (word->predicate) {
  case SRC_ROW_FIRST: predicate = iteration->row_first ? &one : &zero; break;
  case SRC_ROW_LAST: predicate = iteration->row_last ? &one : &zero; break;
  default: predicate = decode_source(array, immediate, cell, word->predicate);
  }

  Op op = word->op;
  const OpInfo *info = op_info(op);
  const Value *a = decode_source(array, immediate, cell, sources[0]);
  return (Operation){
      .a = info->reads & READS_A ? a : &zero,
      .b = decode_source(array, immediate, cell, sources[1]),
      .c = info->reads & READS_C ? decode_source(array, immediate, cell, sources[2]) : &zero,
      .predicate = past_tail ? &zero : predicate,
      .skip_on_zero = past_tail || word->skip_on_zero,
      .if_skipped = a,
      .edges = edges_of(word),
      .op = (uint8_t)op,
      .unit = (uint8_t)info->unit,
      .cell = (uint8_t)cell,
      .aux = (uint8_t)(op == OP_LP || op == OP_SP ? 0 : word->aux),
      .stage = (uint8_t)word->stage,
      .latency = (uint8_t)machine_latency(op, sequencer_phase(&array->sequencer)->slack),
      .access_bytes = (uint8_t)(op_is_memory(op) ? op_access_bytes(op) : 0),
      .packed_bytes = (uint8_t)packed_bytes,
      .is_packed = op_is_packed_access(op),
      .is_stepping = op_is_stepping(op),
      .is_signed = is_signed_load(op),
  };
}

static void add_operation(Array *array, DecodedContext *context, unsigned cell) {
  const ContextWord *word = &array_words(array)[cell];
  if (word->op == OP_CONST) {
    Value *constant = &context->constants[cell];
    *constant = context_constant(word);
    context->plain[context->plain_count++] = (Operation){
        .op = OP_MOV, .cell = (uint8_t)cell, .a = &zero, .b = constant, .c = &zero, .latency = 1};
    return;
  }
  Operation operation = decode_operation(array, context, cell, &(Iteration){0});
  bool only_computes = operation.unit == UNIT_ALU || operation.unit == UNIT_MUL;
  bool never_skipped = operation.predicate == &zero && !operation.skip_on_zero;
  if (only_computes && never_skipped && !operation.edges) {
    context->plain[context->plain_count++] = operation;
  } else {
    context->others[context->other_count++] = operation;
  }
}

void decode_context(Array *array, DecodedContext *context) {
  context->plain_count = context->other_count = context->write_count = 0;
  for (unsigned cell = 0; cell < array->cell_count; cell++) {
    const ContextWord *word = &array_words(array)[cell];
    context->immediates[cell] = context_imm(word);
    if (array->cells[cell].ops[word->op] != OP_NOP) add_operation(array, context, cell);
    if (word->write_source == SRC_ZERO) continue;
    context->writes[context->write_count++] = (RegisterWrite){
        .target = register_of(array, cell, word->write_register),
        .source = decode_source(array, &context->immediates[cell], cell, word->write_source),
        .always = word->write_register >= MACHINE_STATIC_REGISTERS,
        .stage = (uint8_t)word->write_stage,
    };
  }
}
