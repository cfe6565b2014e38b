#include "sim/model/array.h"
#include "sim/model/function_unit.h"
#include <stdlib.h>

// What all cells share in one step.
typedef struct {
  Array *array;
  const Phase *phase;
  const ContextWord *words;
  bool port_taken; // by a put or set in a lower column
} Step;

// One cell's operation, with its operands read.
typedef struct {
  unsigned cell;
  Op op;
  const ContextWord *word;
  const Iteration *iteration;
  Value a, b, c;
  Value junk; // VALUE_JUNK if it is unknown whether the operation is skipped
  bool skipped;
} Operation;

Array *array_create(const Machine *machine, Memory *memory, uint32_t *crf) {
  Array *array = calloc(1, sizeof *array);
  if (!array) abort();
  array->machine = *machine;
  array->cell_count = machine_cells(machine);
  array->memory = memory;
  array->crf = crf;
  for (Op op = OP_NOP; op < OP_COUNT; op++) {
    array->op_infos[op] = *op_info(op);
    array->latencies[0][op] = (uint8_t)machine_latency(op, 0);
    array->latencies[1][op] = (uint8_t)machine_latency(op, 1);
  }
  for (unsigned n = 0; n < array->cell_count; n++) {
    Cell *cell = &array->cells[n];
    cell->lane = machine_lane_of(machine, n);
    for (unsigned source = 0; source < SRC_STATIC; source++) {
      cell->links[source] = machine_link(machine, n, source);
    }
    for (Op op = OP_NOP; op < OP_COUNT; op++) {
      cell->ops[op] = (uint8_t)(machine_can_do(machine, n, op) ? op : OP_NOP);
    }
  }
  return array;
}

void array_destroy(Array *array) { free(array); }

static void fill_with_junk(Array *array, Value *values, unsigned count) {
  const uint32_t stride = 0x9e3779b9; // consecutive multiples share no pattern
  for (unsigned n = 0; n < count; n++) values[n] = VALUE_JUNK | (array->junk + n * stride);
  array->junk += (count + 1) * stride;
}

void array_start(Array *array, const LoopConfig *config, uint32_t trips) {
  sequencer_start(&array->sequencer, config, trips);
  array->fault.valid = array->undefined.valid = false;
  for (unsigned n = 0; n < array->cell_count; n++) {
    fill_with_junk(array, array->cells[n].registers, MACHINE_STATIC_REGISTERS);
  }
}

bool array_prepare(Array *array) {
  if (array->sequencer.begun) return true;
  if (!sequencer_begin_phase(&array->sequencer)) return false;
  array->last_exit = UINT64_MAX;
  fill_with_junk(array, array->results, array->cell_count);
  for (unsigned n = 0; n < ARRAY_RESULT_SLOTS; n++) array->arriving[n].cells = 0;
  for (unsigned n = 0; n < array->cell_count; n++) {
    Cell *cell = &array->cells[n];
    fill_with_junk(array, cell->registers + MACHINE_STATIC_REGISTERS, MACHINE_ROTATING_REGISTERS);
    if (cell->lane >= 0) fill_with_junk(array, cell->pointers, MACHINE_POINTERS);
  }
  return true;
}

// The rotating registers stay where they are, and their numbers move.
static Value *register_of(Array *array, unsigned cell, unsigned number) {
  if (number >= MACHINE_STATIC_REGISTERS) {
    number = MACHINE_STATIC_REGISTERS +
             (number - (unsigned)array->sequencer.pass) % MACHINE_ROTATING_REGISTERS;
  }
  return &array->cells[cell].registers[number];
}

static bool names_crf_register(const ContextWord *word) {
  if (word->write_source == SRC_CRF) return true;
  if (word->op == OP_CONST) return false;
  bool substitutes = word->edge != EDGE_NONE && word->edge != EDGE_TAIL;
  return word->a == SRC_CRF || word->b == SRC_CRF || word->c == SRC_CRF ||
         (substitutes && word->edge_arg == SRC_CRF);
}

static Value read_crf(const Step *step, unsigned cell) {
  if (!step->phase->owns_crf || cell >= step->array->machine.columns) return 0;
  const ContextWord *port_owner = &step->words[cell % MACHINE_CRF_READ_PORTS];
  if (!names_crf_register(port_owner)) port_owner = &step->words[cell];
  return step->array->crf[port_owner->imm % 32];
}

static inline Value read_source(const Step *step, unsigned cell, unsigned source) {
  Array *array = step->array;
  if (source == SRC_ZERO) return 0;
  if (source >= SRC_STATIC) return *register_of(array, cell, source - SRC_STATIC);
  if (source == SRC_IMM) return context_imm(&step->words[cell]);
  if (source == SRC_CRF) return read_crf(step, cell);
  int link = array->cells[cell].links[source];
  if (source == SRC_WEST || source == SRC_NORTH) {
    return *register_of(array, (unsigned)link, step->words[link].show);
  }
  return link < 0 ? 0 : array->results[link];
}

static Operation read_operands(const Step *step, unsigned cell, Op op) {
  const ContextWord *word = &step->words[cell];
  const Iteration *iteration = sequencer_iteration(&step->array->sequencer, word->stage);
  unsigned sources[] = {word->a, word->b, word->c};
  bool past_tail = false;
  if (word->edge == EDGE_TAIL) {
    past_tail = iteration->trips != 0 && iteration->trips <= word->edge_arg;
  } else if (word->edge >= EDGE_ROW_A) {
    if (iteration->row_first) sources[word->edge - EDGE_ROW_A] = word->edge_arg;
  } else if (word->edge >= EDGE_FIRST_A) {
    if (iteration->first) sources[word->edge - EDGE_FIRST_A] = word->edge_arg;
  }

  Value predicate;
  switch (word->predicate) {
  case SRC_ROW_FIRST: predicate = iteration->row_first; break;
  case SRC_ROW_LAST: predicate = iteration->row_last; break;
  default: predicate = read_source(step, cell, word->predicate);
  }
  return (Operation){
      .cell = cell,
      .op = op,
      .word = word,
      .iteration = iteration,
      .a = read_source(step, cell, sources[0]),
      .b = read_source(step, cell, sources[1]),
      .c = read_source(step, cell, sources[2]),
      .junk = past_tail ? 0 : predicate & VALUE_JUNK,
      .skipped = past_tail || (predicate & 1) != word->skip_on_zero,
  };
}

// Says whether an operation has its effect, and notes if that effect hangs on junk.
static bool acts(Array *array, const Operation *operation, Value decided_by) {
  if (!operation->iteration->live) return false;
  Value junk = operation->junk | (operation->skipped ? 0 : decided_by & VALUE_JUNK);
  if (junk && !array->undefined.valid) {
    array->undefined = (ArrayPlace){true, operation->cell, array->effects.context};
  }
  return !operation->skipped;
}

static Value compute(const Array *array, const Operation *operation) {
  if (operation->skipped) return operation->a | operation->junk;
  unsigned reads = array->op_infos[operation->op].reads;
  Value read = (reads & READS_A ? operation->a : 0) | operation->b |
               (reads & READS_C ? operation->c : 0) | operation->junk;
  return (read & VALUE_JUNK) | function_unit(operation->op, (uint32_t)operation->a,
                                             (uint32_t)operation->b, (uint32_t)operation->c,
                                             operation->word->aux);
}

static Value test_exit(Array *array, const Operation *operation) {
  Value result = compute(array, operation);
  if (acts(array, operation, result) && (result & 1)) {
    sequencer_kill_after(&array->sequencer, operation->iteration, MACHINE_EXIT_LATENCY);
    uint64_t number = operation->iteration->number;
    if (number < array->last_exit) array->last_exit = number;
  }
  return result;
}

static void write_port(Step *step, const Operation *operation) {
  Array *array = step->array;
  bool is_put = operation->op == OP_PUT;
  if (step->port_taken || (is_put && !step->phase->owns_crf)) return;
  // A live-out may be junk, as that of a loop with no trips is.
  if (!acts(array, operation, is_put ? 0 : operation->b)) return;
  step->port_taken = true;
  unsigned target = operation->word->aux;
  if (is_put) {
    array->effects.put.valid = true;
    array->effects.put.cell = operation->cell;
    array->effects.put.index = target;
    array->effects.put.value = operation->b;
  } else if (target <= COUNTER_REPEATS) {
    array->sequencer.counters[target] = (uint32_t)operation->b;
  }
}

static Value add(Value x, Value y) { return ((x | y) & VALUE_JUNK) | (uint32_t)(x + y); }

static Value address_of(Array *array, const Operation *operation) {
  const ContextWord *word = operation->word;
  if (!op_is_stepping(operation->op)) {
    Value offset = (operation->b & VALUE_JUNK) | (uint32_t)(operation->b << word->aux % 4);
    return add(operation->a, offset);
  }
  Value *pointer = &array->cells[operation->cell].pointers[word->aux % MACHINE_POINTERS];
  Value address = operation->iteration->row_first ? add(operation->a, context_imm(word))
                                                  : add(*pointer, operation->b);
  if (operation->iteration->live) *pointer = address;
  return address;
}

static void mark_fault(Array *array, const Operation *operation, const ArrayAccess *access,
                       bool misaligned) {
  sequencer_kill_after(&array->sequencer, operation->iteration, SEQUENCER_FAULT_LATENCY);
  if (array->fault.valid && array->fault.access.iteration <= access->iteration) return;
  array->fault = (ArrayFault){true, misaligned, *access};
}

static bool is_signed_load(Op op) {
  return op == OP_LB || op == OP_LH || op == OP_LB_STEP || op == OP_LH_STEP;
}

static Value access_memory(Array *array, const Operation *operation, bool write) {
  Value address = address_of(array, operation);
  if (!acts(array, operation, address | (write ? operation->c & VALUE_JUNK : 0))) return 0;

  ArrayAccess *access = &array->effects.accesses[array->effects.access_count++];
  *access = (ArrayAccess){
      .cell = operation->cell,
      .context = array->effects.context,
      .iteration = operation->iteration->number,
      .request = {(uint32_t)address, op_access_bytes(operation->op),
                  (unsigned)array->cells[operation->cell].lane, is_signed_load(operation->op)},
      .write = write,
      .data = (uint32_t)operation->c,
  };
  uint32_t loaded = 0;
  MemoryStatus status = write ? memory_store(array->memory, access->request, access->data)
                              : memory_load(array->memory, access->request, &loaded);
  if (status != MEMORY_OK) mark_fault(array, operation, access, status == MEMORY_MISALIGNED);
  return loaded;
}

// Of results that arrive together, the one that was issued first stays.
static void send_result(Array *array, unsigned cell, Value result, unsigned latency) {
  unsigned slot = (array->sequencer.step + latency - 1) % ARRAY_RESULT_SLOTS;
  if (array->arriving[slot].cells >> cell & 1) return;
  array->arriving[slot].cells |= UINT64_C(1) << cell;
  array->arriving[slot].values[cell] = result;
}

static void execute(Step *step, unsigned cell, Op op) {
  Array *array = step->array;
  if (op == OP_CONST) {
    send_result(array, cell, context_constant(&step->words[cell]), 1);
    return;
  }
  Operation operation = read_operands(step, cell, op);
  Value result;
  switch (array->op_infos[op].unit) {
  case UNIT_PORT: write_port(step, &operation); return;
  case UNIT_STORE: access_memory(array, &operation, true); return;
  case UNIT_LOAD: result = access_memory(array, &operation, false); break;
  case UNIT_EXIT: result = test_exit(array, &operation); break;
  default: result = compute(array, &operation);
  }
  send_result(array, cell, result, array->latencies[step->phase->slack][op]);
}

static void receive_results(Array *array) {
  unsigned slot = array->sequencer.step % ARRAY_RESULT_SLOTS;
  for (uint64_t cells = array->arriving[slot].cells; cells; cells &= cells - 1) {
    int cell = __builtin_ctzll(cells);
    array->results[cell] = array->arriving[slot].values[cell];
  }
  array->arriving[slot].cells = 0;
}

static void end_phase(Array *array) {
  if (array->fault.valid && array->fault.access.iteration > array->last_exit) {
    array->fault.valid = false;
  }
  if (array->fault.valid) {
    array->sequencer.phase = array->sequencer.config->phase_count;
  } else {
    sequencer_next_phase(&array->sequencer);
  }
}

static Step next_step(Array *array) {
  const Sequencer *sequencer = &array->sequencer;
  size_t context = sequencer->base_context + sequencer->context;
  return (Step){array, sequencer_phase(sequencer),
                &sequencer->config->words[context * array->cell_count], false};
}

Value array_peek(Array *array, unsigned cell, unsigned source) {
  Step step = next_step(array);
  return read_source(&step, cell, source);
}

void array_step(Array *array) {
  Sequencer *sequencer = &array->sequencer;
  Step step = next_step(array);
  array->effects.context = sequencer->base_context + sequencer->context;
  array->effects.access_count = 0;
  array->effects.put.valid = false;

  // Every read sees the state from before the step, so writes are collected first.
  Value *targets[MACHINE_MAX_CELLS], values[MACHINE_MAX_CELLS];
  unsigned writes = 0;
  for (unsigned cell = 0; cell < array->cell_count; cell++) {
    const ContextWord *word = &step.words[cell];
    Op op = array->cells[cell].ops[word->op];
    if (op != OP_NOP) execute(&step, cell, op);
    if (word->write_source != SRC_ZERO &&
        (word->write_register >= MACHINE_STATIC_REGISTERS ||
         sequencer_iteration(sequencer, word->write_stage)->live)) {
      targets[writes] = register_of(array, cell, word->write_register);
      values[writes++] = read_source(&step, cell, word->write_source);
    }
  }
  for (unsigned n = 0; n < writes; n++) *targets[n] = values[n];
  receive_results(array);
  if (array->effects.put.valid && array->effects.put.index != 0) {
    array->crf[array->effects.put.index] = (uint32_t)array->effects.put.value;
  }
  if (sequencer_end_step(sequencer)) end_phase(array);
}

bool array_run(Array *array, uint64_t max_steps) {
  for (uint64_t n = 0; n < max_steps && !array_ended(array); n++) {
    if (array_prepare(array)) array_step(array);
  }
  return array_ended(array);
}
