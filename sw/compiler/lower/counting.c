#include "compiler/lower/counting.h"
#include "compiler/body/build.h"
#include <stdlib.h>

// No sum or product of values within these limits wraps.
enum { MOST_SPAN = 1 << 26, MOST_FACTOR = 1 << 14 };
static const uint32_t HIGHEST = 0xe0000000;

// The loop goes on while counter < bound as unsigned numbers, or while they differ.
typedef struct {
  Linear counter, bound;
  bool is_inclusive, until_equal;
} Comparison;

typedef struct {
  Arena *arena;
  Region *region;
  Analysis *analysis;
  Loop *loop;
  bool is_hopeless;
} Counter;

static Term constant(const Counter *counter, uint32_t value) {
  return term_constant(counter->analysis, value);
}

static void require(Counter *counter, Term larger, Term smaller) {
  Inequality condition = {larger, smaller};
  Verdict verdict = inequality_verdict(counter->analysis, condition);
  counter->is_hopeless |= verdict == VERDICT_FAILS;
  if (verdict == VERDICT_OPEN)
    ARENA_PUSH(counter->arena, counter->region->conditions, counter->region->condition_count,
               condition);
}

static bool linear_operand(const Counter *counter, LLVMValueRef test, unsigned i, Linear *linear) {
  const Region *region = counter->region;
  LLVMValueRef value = LLVMGetOperand(test, i);
  return ir_bits(value) == 32 &&
         analysis_linear(counter->analysis, value, loop_latch(counter->loop), counter->loop,
                         counter->loop == region->inner ? region->outer : NULL, linear);
}

// Multiplies by 1 or -1 and adds, which keeps a comparison's order or reverses it.
static Linear transformed(const Counter *counter, Linear linear, int sign, uint32_t addend) {
  linear = linear_scale(counter->analysis, linear, constant(counter, (uint32_t)sign));
  linear.base = term_offset(counter->analysis, linear.base, addend);
  return linear;
}

static bool read_comparison(const Counter *counter, Comparison *read) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop_latch(counter->loop));
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch)) return false;
  LLVMValueRef test = LLVMGetCondition(branch);
  Linear sides[2];
  if (!LLVMIsAICmpInst(test) || !linear_operand(counter, test, 0, &sides[0]) ||
      !linear_operand(counter, test, 1, &sides[1]))
    return false;
  bool swaps = term_is(sides[0].step, 0);
  if (term_is(sides[swaps].step, 0) || !term_is(sides[!swaps].step, 0)) return false;

  LLVMIntPredicate stated = LLVMGetICmpPredicate(test);
  bool inverts = LLVMGetSuccessor(branch, 0) != loop_header(counter->loop);
  bool is_signed = stated >= LLVMIntSGT, falls;
  int order = (int)stated - (is_signed ? LLVMIntSGT : LLVMIntUGT); // >, >=, <, <=
  read->until_equal = order < 0;
  if (read->until_equal) {
    if ((stated == LLVMIntEQ) != inverts) return false;
    falls = term_range(counter->analysis, sides[swaps].step).high < 0;
  } else {
    falls = ((order < 2) != inverts) != swaps;
    read->is_inclusive = (order % 2 == 1) != inverts;
  }
  uint32_t addend = (is_signed ? 1U << 31 : 0) - falls;
  read->counter = transformed(counter, sides[swaps], falls ? -1 : 1, addend);
  read->bound = transformed(counter, sides[!swaps], falls ? -1 : 1, addend);
  return true;
}

static Term in_last_row(const Counter *counter, Linear linear) {
  Analysis *analysis = counter->analysis;
  if (term_is(linear.row_step, 0)) return linear.base;
  return term_add(
      analysis, linear.base,
      term_mul(analysis, linear.row_step, term_offset(analysis, counter->region->rows, -1)));
}

// A value that cannot go far stays between those of its first row and its last.
static void require_in_every_row(Counter *counter, Linear linear, uint32_t highest) {
  require(counter, constant(counter, highest), linear.base);
  if (term_is(linear.row_step, 0)) return;
  require(counter, constant(counter, highest), in_last_row(counter, linear));
}

static void require_short_sweep(Counter *counter, Linear linear) {
  if (term_is(linear.row_step, 0)) return;
  require(counter, constant(counter, MOST_FACTOR), counter->region->rows);
  require(counter, constant(counter, 2 * MOST_FACTOR),
          term_offset(counter->analysis, linear.row_step, MOST_FACTOR));
}

// Such a loop cannot run right round the numbers, since it would leave the memory first.
static bool steps_through_memory(const Counter *counter, Term counter_step) {
  int64_t least = term_range(counter->analysis, counter_step).high;
  const Region *region = counter->region;
  for (unsigned i = 0; i < region->block_count; i++) {
    LLVMBasicBlockRef block = region->blocks[i].block;
    if (!loop_contains(counter->loop, block) ||
        !analysis_dominates(counter->analysis, block, loop_latch(counter->loop)))
      continue;
    EACH_INSTRUCTION(instruction, block) {
      Linear address;
      int32_t step;
      if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
          analysis_linear(counter->analysis, ir_pointer(instruction), block, region->inner,
                          region->outer, &address) &&
          term_is_constant(address.step, &step) && llabs(step) >= least &&
          llabs(step) < MOST_FACTOR)
        return true;
    }
  }
  return false;
}

static void require_to_meet(Counter *counter, Linear room, Term step) {
  int32_t size = 0;
  counter->is_hopeless |= !term_is_constant(step, &size) || __builtin_popcount((unsigned)size) != 1;
  if (counter->is_hopeless || size == 1) return;
  unsigned bits = (unsigned)__builtin_ctz((unsigned)size);
  require(counter, constant(counter, 0), term_extend(counter->analysis, room.base, bits, false));
  require(counter, constant(counter, 0),
          term_extend(counter->analysis, room.row_step, bits, false));
}

static void require_no_wrap(Counter *counter, const Comparison *test, bool may_lack) {
  Analysis *analysis = counter->analysis;
  Term step = test->counter.step;
  if (may_lack || !term_is(test->counter.row_step, 0) || !term_is(test->bound.row_step, 0)) {
    require_short_sweep(counter, test->bound);
    require_in_every_row(counter, test->counter, HIGHEST);
    require_in_every_row(counter, test->bound, HIGHEST);
    return;
  }
  require(counter, term_sub(analysis, constant(counter, UINT32_MAX), step), test->bound.base);
  require(counter, term_add(analysis, test->bound.base, step), test->counter.base);
}

static Term trips_in(const Counter *counter, Term room, Term step) {
  Analysis *analysis = counter->analysis;
  Term one = constant(counter, 1);
  Term beyond_first = term_offset(analysis, term_apply(analysis, TERM_SMAX, room, one), -1);
  return term_offset(
      analysis,
      term_apply(analysis, TERM_UDIV, beyond_first, term_apply(analysis, TERM_SMAX, step, one)), 1);
}

bool counting_by_comparison(Arena *arena, Region *region, Loop *loop) {
  Analysis *analysis = region->analysis;
  Counter counter = {arena, region, analysis, loop, false};
  Comparison test = {0};
  if (!read_comparison(&counter, &test)) return false;
  unsigned earlier_conditions = region->condition_count;
  Term step = test.counter.step, zero = constant(&counter, 0);
  Linear room = linear_add(analysis, test.bound, transformed(&counter, test.counter, -1, 0));
  room = (Linear){term_offset(analysis, term_add(analysis, room.base, step), test.is_inclusive),
                  zero, room.row_step};

  require(&counter, constant(&counter, MOST_SPAN), term_offset(analysis, step, -1));
  require_short_sweep(&counter, room);
  // A row that is passed over may lack a trip. More would leave the array idle for too long.
  bool may_lack = region->skips_rows && loop == region->inner &&
                  (!test.until_equal || steps_through_memory(&counter, step));
  if (test.until_equal)
    require_to_meet(&counter, room, step);
  else
    require_no_wrap(&counter, &test, may_lack);
  Linear margin = room;
  margin.base =
      may_lack ? term_add(analysis, room.base, step) : term_offset(analysis, room.base, -1);
  require_in_every_row(&counter, margin, MOST_SPAN);
  if (counter.is_hopeless) {
    region->condition_count = earlier_conditions;
    return false;
  }

  Term first = trips_in(&counter, room.base, step);
  Term last = trips_in(&counter, in_last_row(&counter, room), step);
  *(loop == region->inner ? &region->trips : &region->rows) =
      term_apply(analysis, TERM_SMAX, first, last);
  if (loop == region->inner && region->outer && (first != last || region->skips_rows))
    region->length = (RowLength){room, step, first, last, test.until_equal || term_is(step, 1)};
  return true;
}
