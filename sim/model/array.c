#include "sim/model/array.h"
#include "sim/model/decode.h"
#include "sim/model/function_unit.h"
#include <stdlib.h>
#include <string.h>

// An operation in one iteration.
typedef struct {
  const Operation *operation;
  const Iteration *iteration;
  Value junk; // VALUE_JUNK if it is unknown whether the operation is skipped
  bool skipped;
} Issue;

Array *array_create(const Machine *machine, Memory *memory, uint32_t *crf) {
  Array *array = calloc(1, sizeof *array);
  if (!array) abort();
  array->machine = *machine;
  array->cell_count = machine_cells(machine);
  array->memory = memory;
  array->crf = crf;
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
  array->decoded = NULL;
  array->fault.valid = array->undefined.valid = false;
  for (unsigned n = 0; n < array->cell_count; n++) {
    fill_with_junk(array, array->cells[n].registers, MACHINE_STATIC_REGISTERS);
  }
}

void array_start_resident(Array *array, const LoopConfig *config, DecodedLoop *decoded,
                          uint32_t trips) {
  array_start(array, config, trips);
  array->decoded = decoded;
  if (decoded->contexts) return;
  decoded->count = (size_t)config->contexts * MACHINE_ROTATING_REGISTERS;
  decoded->contexts = (DecodedContext **)calloc(decoded->count, sizeof(DecodedContext *));
  if (!decoded->contexts) abort();
}

void array_forget(DecodedLoop *decoded) {
  for (size_t n = 0; n < decoded->count; n++) free(decoded->contexts[n]);
  free((void *)decoded->contexts);
  *decoded = (DecodedLoop){0};
}

bool array_prepare(Array *array) {
  if (array->sequencer.begun) return true;
  if (!sequencer_begin_phase(&array->sequencer)) return false;
  array->last_exit = UINT64_MAX;
  fill_with_junk(array, array->results, array->cell_count);
  memset(array->arriving_cells, 0, sizeof array->arriving_cells);
  for (unsigned n = 0; n < array->cell_count; n++) {
    Cell *cell = &array->cells[n];
    fill_with_junk(array, cell->registers + MACHINE_STATIC_REGISTERS, MACHINE_ROTATING_REGISTERS);
    if (cell->lane >= 0) fill_with_junk(array, cell->pointers, MACHINE_POINTERS);
  }
  return true;
}

// Says whether an operation has its effect, and notes if that effect hangs on junk.
static bool acts(Array *array, Issue issue, Value decided_by) {
  if (!issue.iteration->live) return false;
  Value junk = issue.junk | (issue.skipped ? 0 : decided_by & VALUE_JUNK);
  if (junk && !array->undefined.valid) {
    array->undefined = (ArrayPlace){true, issue.operation->cell, array->effects.context};
  }
  return !issue.skipped;
}

__attribute__((always_inline)) static inline Value compute(const Operation *operation) {
  Value a = *operation->a, b = *operation->b, c = *operation->c;
  return ((a | b | c) & VALUE_JUNK) |
         function_unit(operation->op, (uint32_t)a, (uint32_t)b, (uint32_t)c, operation->aux);
}

static void test_exit(Array *array, Issue issue, Value result) {
  if (!acts(array, issue, result) || !(result & 1)) return;
  sequencer_kill_after(&array->sequencer, issue.iteration, MACHINE_EXIT_LATENCY);
  if (issue.iteration->number < array->last_exit) array->last_exit = issue.iteration->number;
}

// Returns true if it took the port.
static bool write_port(Array *array, Issue issue) {
  const Operation *operation = issue.operation;
  bool is_put = operation->op == OP_PUT;
  if (is_put && !sequencer_phase(&array->sequencer)->owns_crf) return false;
  // A live-out may be junk, as that of a loop with no trips is.
  if (!acts(array, issue, is_put ? 0 : *operation->b)) return false;
  if (is_put) {
    array->effects.put.valid = true;
    array->effects.put.cell = operation->cell;
    array->effects.put.index = operation->aux;
    array->effects.put.value = *operation->b;
    if (operation->aux != 0) array->crf[operation->aux] = (uint32_t)*operation->b;
  } else if (operation->aux <= COUNTER_REPEATS) {
    array->sequencer.counters[operation->aux] = (uint32_t)*operation->b;
  }
  return true;
}

static Value add(Value x, Value y) { return ((x | y) & VALUE_JUNK) | (uint32_t)(x + y); }

static Value address_of(Array *array, Issue issue) {
  const Operation *operation = issue.operation;
  Value b = *operation->b;
  if (!operation->is_stepping) {
    return add(*operation->a, (b & VALUE_JUNK) | (uint32_t)(b << operation->aux % 4));
  }
  Value *pointer = &array->cells[operation->cell].pointers[operation->aux % MACHINE_POINTERS];
  Value address = issue.iteration->row_first
                      ? add(*operation->a, context_imm(&array_words(array)[operation->cell]))
                      : add(*pointer, b);
  if (issue.iteration->live) *pointer = address;
  return address;
}

static void mark_fault(Array *array, const Iteration *iteration, const ArrayAccess *access,
                       bool misaligned) {
  sequencer_kill_after(&array->sequencer, iteration, SEQUENCER_FAULT_LATENCY);
  if (array->fault.valid && array->fault.access.iteration <= access->iteration) return;
  array->fault = (ArrayFault){true, misaligned, *access};
}

static Value access_memory(Array *array, Issue issue) {
  const Operation *operation = issue.operation;
  Value address = address_of(array, issue), data = *operation->c;
  unsigned packed = 0;
  if (operation->is_packed) {
    packed = operation->packed_bytes &
             packed_bytes_of_predicate((uint32_t)*operation->predicate, operation->skip_on_zero);
    issue.skipped = packed == 0;
  }
  if (!acts(array, issue, address | data)) return 0;

  bool write = operation->unit == UNIT_STORE;
  MemoryAccess request = {(uint32_t)address, operation->access_bytes,
                          (unsigned)array->cells[operation->cell].lane, operation->is_signed,
                          (uint8_t)packed};
  ArrayAccess *access = &array->effects.accesses[array->effects.access_count++];
  *access = (ArrayAccess){
      .cell = operation->cell,
      .context = array->effects.context,
      .iteration = issue.iteration->number,
      .request = request,
      .write = write,
      .data = (uint32_t)data,
  };
  uint32_t loaded = 0;
  MemoryStatus status = write ? memory_store(array->memory, request, (uint32_t)data)
                              : memory_load(array->memory, request, &loaded);
  if (status != MEMORY_OK) mark_fault(array, issue.iteration, access, status == MEMORY_MISALIGNED);
  return loaded;
}

// Of results that arrive together, the one that was issued first stays.
static void send_result(Array *array, const Operation *operation, Value result) {
  unsigned slot = (array->sequencer.step + operation->latency - 1) % ARRAY_RESULT_SLOTS;
  uint64_t cell = UINT64_C(1) << operation->cell;
  if (array->arriving_cells[slot] & cell) return;
  array->arriving_cells[slot] |= cell;
  array->arriving[slot][operation->cell] = result;
}

static void receive_results(Array *array) {
  unsigned slot = array->sequencer.step % ARRAY_RESULT_SLOTS;
  for (uint64_t cells = array->arriving_cells[slot]; cells; cells &= cells - 1) {
    int cell = __builtin_ctzll(cells);
    array->results[cell] = array->arriving[slot][cell];
  }
  array->arriving_cells[slot] = 0;
}

static void execute_others(Array *array, const DecodedContext *context) {
  bool port_taken = false; // by a put or set in a lower column
  for (unsigned n = 0; n < context->other_count; n++) {
    const Operation *operation = &context->others[n];
    const Iteration *iteration = sequencer_iteration(&array->sequencer, operation->stage);
    Operation at_edge;
    if (operation->edges & iteration->traits) {
      at_edge = decode_operation(array, context, operation->cell, iteration);
      operation = &at_edge;
    }
    Value predicate = *operation->predicate;
    Issue issue = {operation, iteration, predicate & VALUE_JUNK,
                   (predicate & 1) != operation->skip_on_zero};

    if (operation->unit == UNIT_LOAD || operation->unit == UNIT_STORE) {
      Value loaded = access_memory(array, issue);
      if (operation->unit == UNIT_LOAD) send_result(array, operation, loaded);
    } else if (operation->unit == UNIT_PORT) {
      port_taken = port_taken || write_port(array, issue);
    } else {
      Value result = (issue.skipped ? *operation->if_skipped : compute(operation)) | issue.junk;
      if (operation->unit == UNIT_EXIT) test_exit(array, issue, result);
      send_result(array, operation, result);
    }
  }
}

static void end_phase(Array *array) {
  if (array->fault.valid && array->fault.access.iteration > array->last_exit) {
    array->fault.valid = false;
  }
  if (array->fault.valid) {
    sequencer_end_chain(&array->sequencer);
  } else {
    sequencer_next_phase(&array->sequencer);
  }
}

static void read_crf(Array *array) {
  const ContextWord *words = array_words(array);
  for (unsigned column = 0; column < array->machine.columns; column++) {
    const ContextWord *port_owner = &words[column % MACHINE_CRF_READ_PORTS];
    if (!context_names_crf(port_owner)) port_owner = &words[column];
    array->crf_ports[column] = array->crf[port_owner->imm % 32];
  }
}

Value array_peek(Array *array, unsigned cell, unsigned source) {
  Value immediate = context_imm(&array_words(array)[cell]);
  if (source == SRC_CRF) read_crf(array);
  return *decode_source(array, &immediate, cell, source);
}

static const DecodedContext *recall_context(Array *array) {
  size_t rotation = array->sequencer.pass % MACHINE_ROTATING_REGISTERS;
  DecodedContext **known =
      &array->decoded
           ->contexts[(size_t)array_context(array) * MACHINE_ROTATING_REGISTERS + rotation];
  if (*known) return *known;
  *known = malloc(sizeof **known);
  if (!*known) abort();
  decode_context(array, *known);
  return *known;
}

// Every read sees the state from before the step, so results and registers are written last.
static void execute(Array *array, const DecodedContext *context) {
  Value results[MACHINE_MAX_CELLS];
  const unsigned plain_count = context->plain_count;
  for (unsigned n = 0; n < plain_count; n++) results[n] = compute(&context->plain[n]);
  execute_others(array, context);

  Value values[MACHINE_MAX_CELLS];
  for (unsigned n = 0; n < context->write_count; n++) values[n] = *context->writes[n].source;
  for (unsigned n = 0; n < context->write_count; n++) {
    const RegisterWrite *write = &context->writes[n];
    if (write->always || sequencer_iteration(&array->sequencer, write->stage)->live) {
      *write->target = values[n];
    }
  }
  for (unsigned n = 0; n < plain_count; n++) {
    const Operation *operation = &context->plain[n];
    if (operation->latency == 1)
      array->results[operation->cell] = results[n]; // unless an earlier one arrives below
    else
      send_result(array, operation, results[n]);
  }
  receive_results(array);
}

void array_step(Array *array) {
  array->effects.context = array_context(array);
  array->effects.access_count = 0;
  array->effects.put.valid = false;
  if (sequencer_phase(&array->sequencer)->owns_crf) read_crf(array);

  DecodedContext fresh;
  if (!array->decoded) decode_context(array, &fresh);
  execute(array, array->decoded ? recall_context(array) : &fresh);
  if (sequencer_end_step(&array->sequencer)) end_phase(array);
}

bool array_run(Array *array, uint64_t max_steps) {
  for (uint64_t n = 0; n < max_steps && !array_ended(array); n++) {
    if (array_prepare(array)) array_step(array);
  }
  return array_ended(array);
}
