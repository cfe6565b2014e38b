#include "tb/support/interpreter.h"
#include <criterion/criterion.h>
#include <string.h>

enum { MAX_TRIPS = 10000 };

typedef struct {
  uint32_t value, carried; // the latter is a phi's or a hold's, from the trip before
  unsigned moment;         // at which the value was computed
} Slot;

typedef struct {
  Arena *arena;
  const Nest *nest;
  const Inputs *inputs;
  Run *run;
  Slot *slots; // by id
  uint32_t counters[RUN_LOOPS];
  unsigned moment;
  uint32_t trips_left; // in a kernel's row, with those of this iteration
} Interpreter;

static void check_address(uint32_t address, unsigned bytes) {
  if (address > RUN_MEMORY_BYTES - bytes || address % bytes)
    cr_assert_fail("an access of %u bytes at %#x", bytes, address);
}

static uint32_t read_at(const uint8_t *memory, uint32_t address, unsigned bytes, bool is_signed) {
  uint32_t value = 0;
  check_address(address, bytes);
  memcpy(&value, memory + address, bytes);
  if (!is_signed || bytes == 4) return value;
  return bytes == 1 ? (uint32_t)(int8_t)value : (uint32_t)(int16_t)value;
}

static uint32_t term_value(Term term, const Inputs *inputs, const uint32_t *counters) {
  uint32_t in[EXPR_INPUTS] = {0}, value = term->constant, product = 1;
  for (unsigned i = 0; i < term->in_count; i++)
    product *= in[i % EXPR_INPUTS] = term_value(term->in[i], inputs, counters);
  switch (term->kind) {
  case TERM_SYMBOL: return inputs->symbols[term->number];
  case TERM_COUNTER: return counters[term->number];
  case TERM_LOAD: return read_at(inputs->memory, in[0], term->number, term->is_signed);
  case TERM_OPERATION: return opcode_evaluate(term->opcode, in[0], in[1], in[2]);
  case TERM_PRODUCT: return product;
  default:
    for (const TermPart *part = term->parts; part < term->parts + term->part_count; part++)
      value += part->coefficient * term_value(part->factor, inputs, counters);
    return value;
  }
}

uint32_t interpret_term(Term invariant, const Inputs *inputs) {
  return term_value(invariant, inputs, (uint32_t[RUN_LOOPS]){0});
}

bool guards_hold(const Nest *nest, const Inputs *inputs) {
  for (unsigned i = 0; i < nest->guard_count; i++)
    if (!interpret_term(nest->guards[i].holds, inputs)) return false;
  return true;
}

static uint32_t value_of(Interpreter *state, const Expr *expr);

static bool is_row_first(const Interpreter *state) {
  return !state->counters[state->nest->trip_loop];
}

static bool is_row_last(const Interpreter *state) {
  return state->trips_left <= state->nest->unroll;
}

static bool is_starting(const Interpreter *state, const Expr *phi) {
  if (!state->nest->is_kernel) return !state->counters[phi->loop];
  return is_row_first(state) && !(phi->runs_on && state->counters[state->nest->row_loop]);
}

static uint32_t compute(Interpreter *state, const Expr *expr) {
  const Slot *slot = &state->slots[expr->id];
  Expr *const *in = expr->in;
  switch (expr->opcode) {
  case EXPR_AFFINE: return term_value(expr->term, state->inputs, state->counters);
  case EXPR_LOAD: return slot->carried;
  case EXPR_PHI: return is_starting(state, expr) ? value_of(state, in[0]) : slot->carried;
  case EXPR_LAST: return state->nest->is_kernel ? value_of(state, in[0]) : slot->carried;
  case EXPR_HOLD: return is_row_first(state) ? value_of(state, in[0]) : slot->carried;
  case EXPR_ROW_FIRST: return is_row_first(state);
  case EXPR_ROW_LAST: return is_row_last(state);
  case EXPR_TAIL: return value_of(state, in[state->trips_left > expr->tail]);
  case EXPR_IN_ROW:
    return (int32_t)term_value(expr->term, state->inputs, state->counters) <
           (int32_t)value_of(state, in[0]);
  default:
    return opcode_evaluate(expr->opcode, value_of(state, in[0]), value_of(state, in[1]),
                           value_of(state, in[2]));
  }
}

static uint32_t value_of(Interpreter *state, const Expr *expr) {
  if (!expr) return 0;
  Slot *slot = &state->slots[expr->id];
  if (slot->moment == state->moment) return slot->value;
  int32_t value = (int32_t)compute(state, expr);
  // A loop that was not entered has no last value.
  if (expr->opcode != EXPR_LAST &&
      !range_within((Range){value, value}, expr->range.low, expr->range.high))
    cr_assert_fail("'%s' gave %d, outside its range", opcode_info(expr->opcode)->name, value);
  slot->moment = state->moment;
  return slot->value = (uint32_t)value;
}

// Each byte that it takes counts as an access.
static void make_packed_access(Interpreter *state, const Expr *access) {
  Run *run = state->run;
  const Expr *guard = access->in[AT_GUARD];
  uint32_t taken = guard ? value_of(state, guard) : EVERY_BYTE;
  if (guard && expr_has(guard, IS_ROW_FLAG)) taken *= EVERY_BYTE;
  uint32_t address = term_value(access->term, state->inputs, state->counters) +
                     value_of(state, access->in[AT_INDEX]);
  unsigned trip_bytes = access->access->trip_bytes;
  for (unsigned k = 0; k < 4; k++) {
    if (!(taken >> 8 * k & 1) ||
        (trip_bytes && state->trips_left <= access->tail + k / trip_bytes) ||
        (trip_bytes && state->nest->unroll <= access->tail + k / trip_bytes))
      continue;
    Touch touch = {access, address + k};
    memcpy(touch.counters, state->counters, sizeof touch.counters);
    ARENA_PUSH(state->arena, run->touches, run->touch_count, touch);
    state->slots[access->id].carried |= read_at(run->memory, touch.address, 1, false) << 8 * k;
    if (access->opcode == EXPR_STORE)
      run->memory[touch.address] = value_of(state, access->in[AT_VALUE]) >> 8 * k;
  }
}

static void make_access(Interpreter *state, const Expr *access, bool is_its_turn) {
  Run *run = state->run;
  uint32_t *loaded = &state->slots[access->id].carried;
  *loaded = 0;
  if (is_its_turn && access->access->is_packed) {
    make_packed_access(state, access);
    return;
  }
  if (!is_its_turn || (access->in[AT_GUARD] && !value_of(state, access->in[AT_GUARD]))) return;
  Touch touch = {access, term_value(access->term, state->inputs, state->counters) +
                             value_of(state, access->in[AT_INDEX])};
  memcpy(touch.counters, state->counters, sizeof touch.counters);
  ARENA_PUSH(state->arena, run->touches, run->touch_count, touch);
  *loaded = read_at(run->memory, touch.address, access->access->bytes, access->access->is_signed);
  uint32_t value = value_of(state, access->in[AT_VALUE]);
  if (access->opcode == EXPR_STORE)
    memcpy(run->memory + touch.address, &value, access->access->bytes);
}

static const Expr *carried_by(const Nest *nest, const Expr *expr, unsigned loop) {
  if (!expr->uses || (!nest->is_kernel && expr->loop != loop)) return NULL;
  if (expr->opcode == EXPR_HOLD) return expr;
  return expr->opcode == EXPR_LAST ? expr->in[0] : expr->next;
}

static void end_trip(Interpreter *state, unsigned loop) {
  EACH_EXPR(expr, state->nest) value_of(state, carried_by(state->nest, expr, loop));
  EACH_EXPR(expr, state->nest) {
    const Expr *source = carried_by(state->nest, expr, loop);
    if (source) state->slots[expr->id].carried = state->slots[source->id].value;
  }
  state->moment++;
}

static void run_loop(Interpreter *state, const Expr *begin);

// Returns false if an exit is taken.
static bool run_trip(Interpreter *state, unsigned loop) {
  EACH_STATEMENT(statement, state->nest) {
    if (statement->opcode == EXPR_LOOP && state->nest->loops[statement->loop].parent == loop)
      run_loop(state, statement);
    if (statement->loop != loop || !statement->uses) continue;
    if (statement->opcode == EXPR_EXIT && value_of(state, statement->in[0])) return false;
    if (expr_has(statement, IS_ACCESS)) make_access(state, statement, true);
  }
  return true;
}

static void run_loop(Interpreter *state, const Expr *begin) {
  const Loop *loop = &state->nest->loops[begin->loop];
  if (begin->in[LOOP_ENTERED] && !value_of(state, begin->in[LOOP_ENTERED])) return;
  uint32_t trips = loop->trips ? interpret_term(loop->trips, state->inputs) : MAX_TRIPS;
  uint32_t stride = loop->ragged.stride ? interpret_term(loop->ragged.stride, state->inputs) : 0;
  int32_t room = stride ? (int32_t)value_of(state, begin->in[LOOP_ROOM]) : 1;
  if (trips - 1 >= MAX_TRIPS) cr_assert_fail("a loop of %u trips", trips);
  for (uint32_t trip = 0; !trip || (trip < trips && (int32_t)(trip * stride) < room); trip++) {
    state->counters[begin->loop] = trip;
    bool goes_on = run_trip(state, begin->loop);
    end_trip(state, begin->loop);
    if (!goes_on) break;
  }
}

static void take_results(Interpreter *state) {
  for (unsigned i = 0; i < state->nest->result_count; i++)
    state->run->results[i] = value_of(state, state->nest->results[i].value);
}

static void run_iteration(Interpreter *state) {
  const bool in_turn[] = {[SECTION_INNER] = true,
                          [SECTION_BEFORE] = is_row_first(state),
                          [SECTION_AFTER] = is_row_last(state)};
  EACH_STATEMENT(access, state->nest) {
    if (access->uses && expr_has(access, IS_ACCESS))
      make_access(state, access, in_turn[access->section] && state->trips_left > access->tail);
  }
  take_results(state);
  end_trip(state, 0);
}

static void run_kernel(Interpreter *state) {
  const Nest *nest = state->nest;
  uint32_t rows = interpret_term(nest->loops[nest->row_loop].trips, state->inputs);
  uint32_t trips = interpret_term(nest->loops[nest->trip_loop].trips, state->inputs);
  for (uint32_t row = 0; row < rows; row++) {
    for (uint32_t trip = 0; trip < trips; trip += nest->unroll) {
      state->counters[nest->row_loop] = row;
      state->counters[nest->trip_loop] = trip / nest->unroll;
      state->trips_left = trips - trip;
      run_iteration(state);
    }
  }
}

Run *interpret(Arena *arena, const Nest *nest, const Inputs *inputs) {
  Interpreter state = {
      arena,      nest, inputs, ARENA_NEW(arena, Run, 1), ARENA_NEW(arena, Slot, nest->expr_count),
      .moment = 1};
  memcpy(state.run->memory, inputs->memory, sizeof inputs->memory);
  if (nest->is_kernel) {
    run_kernel(&state);
  } else {
    run_trip(&state, 0);
    take_results(&state);
  }
  return state.run;
}
