// Ranges, terms and the builder's simplifications, against concrete values.
#include "arch/binary32.h"
#include "compiler/ir/build.h"
#include "compiler/ir/spell_out.h"
#include "tb/support/dice.h"
#include "tb/support/interpreter.h"
#include "tb/support/nests.h"
#include <criterion/criterion.h>
#include <string.h>
#include <sys/param.h>

enum { SYMBOLS = 3, POOL = 24 };

static int32_t edgy_word(Dice *dice) {
  static const uint32_t edges[] = {
      0, 0, 0, 1, 31, 255, 1 << 16, 1 << 30, 1U << 31, BINARY32_ONE, BINARY32_INFINITY};
  uint32_t edge = edges[dice_below(dice, sizeof edges / sizeof *edges)];
  if (dice_one_in(dice, 6)) return (int32_t)(dice_word(dice) >> dice_below(dice, 32));
  return (int32_t)(dice_one_in(dice, 2) ? edge : edge + dice_below(dice, 7) - 3);
}

static Range any_range(Dice *dice) {
  int32_t one = edgy_word(dice), other = edgy_word(dice);
  return (Range){MIN(one, other), MAX(one, other)};
}

static uint32_t word_in(Dice *dice, Range range) {
  if (dice_one_in(dice, 2)) return dice_one_in(dice, 2) ? range.low : range.high;
  return range.low + dice_word(dice) % (range.high - range.low + 1);
}

static bool holds(Range range, uint32_t word) {
  return range.low <= (int32_t)word && (int32_t)word <= range.high;
}

// The opcodes from EXPR_FSUM on may change bits.
static Opcode any_arithmetic(Dice *dice) {
  for (;;) {
    Opcode opcode = dice_below(dice, EXPR_FSUM);
    if (opcode_has(opcode, IS_ARITHMETIC)) return opcode;
  }
}

Test(ir_ranges, hold_every_value_of_an_operation) {
  Dice dice = {test_setting("SEED", 1)};
  for (int round = 0; round < 200000; round++) {
    Opcode opcode = any_arithmetic(&dice);
    Range in[] = {any_range(&dice), any_range(&dice), any_range(&dice)};
    uint32_t words[] = {word_in(&dice, in[0]), word_in(&dice, in[1]), word_in(&dice, in[2])};
    uint32_t value = opcode_evaluate(opcode, words[0], words[1], words[2]);
    Range range = range_of_operation(opcode, in);
    if (!holds(range, value) || value & ~range_bits(range))
      cr_assert_fail("%s of %#x and %#x", opcode_info(opcode)->name, words[0], words[1]);
  }
}

Test(ir_terms, equal_polynomials_are_one_term) {
  Nest *nest = nest_from("");
  Term n = symbol_named(nest, "n"), m = symbol_named(nest, "m"), i = term_counter(nest->terms, 1);
  cr_expect_eq(term_mul(term_add(n, m), term_sub(n, m)), term_sub(term_mul(n, n), term_mul(m, m)));
  cr_expect(term_is(term_scale(term_scale(n, 1 << 16), 1 << 16), 0));
  cr_expect_eq(term_stride(term_add(term_mul(term_offset(i, 3), n), m), 1), n);
}

typedef struct {
  Expr *expr;
  uint32_t value;
} Known;

// An invariant, which becomes a term, or a load, which does not.
static Known any_input(Dice *dice, Nest *nest, Inputs *inputs, unsigned number) {
  Range range = any_range(dice);
  uint32_t value = inputs->symbols[number] = word_in(dice, range);
  Term symbol = term_symbol(nest->terms, (Symbol){"s", range});
  if (dice_one_in(dice, 2)) return (Known){build_term(nest, symbol), value};
  Access *access = ARENA_NEW(nest->arena, Access, 1);
  access->bytes = 4;
  memcpy(inputs->memory + (size_t)4 * number, &value, 4);
  Expr *load = nest_add(
      nest, (Expr){EXPR_LOAD, .term = term_constant(nest->terms, 4 * number), .access = access});
  expr_confine(load, range);
  return (Known){load, value};
}

static Known any_operation(Dice *dice, Nest *nest, const Known *pool, unsigned count) {
  Known in[EXPR_INPUTS];
  for (int i = 0; i < EXPR_INPUTS; i++) {
    uint32_t constant = edgy_word(dice);
    in[i] = dice_one_in(dice, 2 + 4 * !i) ? (Known){build_constant(nest, constant), constant}
                                          : pool[dice_below(dice, count)];
  }
  Opcode opcode = any_arithmetic(dice);
  if (opcode == EXPR_SELECT && in[0].expr->type != TYPE_I1) opcode = EXPR_NE;
  return (Known){build_again(nest, (Expr){opcode, .in = {in[0].expr, in[1].expr, in[2].expr}}),
                 opcode_evaluate(opcode, in[0].value, in[1].value, in[2].value)};
}

Test(ir_builder, simplifies_terms_and_expressions_without_changing_a_value) {
  uint64_t first = test_setting("SEED", 1);
  for (uint64_t seed = first; seed < first + 4000; seed++) {
    Dice dice = {seed << 32};
    Arena arena = {0};
    Nest *nest = nest_create(&arena, term_pool_create(&arena), NULL);
    Inputs inputs = {0};
    Known pool[POOL];
    for (unsigned i = 0; i < POOL; i++)
      pool[i] =
          i < SYMBOLS ? any_input(&dice, nest, &inputs, i) : any_operation(&dice, nest, pool, i);
    const Known *last = pool + POOL - RUN_RESULTS;
    for (unsigned i = 0; i < RUN_RESULTS; i++) nest_add_result(nest, (Result){last[i].expr});
    nest_count_uses(nest);
    const Run *run = interpret(&arena, nest, &inputs);
    for (unsigned i = 0; i < RUN_RESULTS; i++)
      if (run->results[i] != last[i].value || last[i].value & ~expr_possible_bits(last[i].expr))
        cr_assert_fail("SEED=%lu: %#x, not %#x", seed, run->results[i], last[i].value);
    arena_free(&arena);
  }
}

Test(ir_builder, spells_out_what_a_machine_may_lack) {
  Dice dice = {test_setting("SEED", 1)};
  for (Opcode opcode = 0; opcode < EXPR_OPCODES; opcode++) {
    Nest *nest = spell_out_knows(opcode) ? nest_from("") : NULL;
    if (!nest) continue;
    Term n = symbol_named(nest, "n"), m = symbol_named(nest, "m");
    Term formula = spell_out(nest, opcode, build_term(nest, n), build_term(nest, m))->term;
    static Inputs inputs;
    for (int round = 0; round < 5000; round++) {
      uint32_t left = inputs.symbols[n->number] = edgy_word(&dice),
               right = inputs.symbols[m->number] = edgy_word(&dice);
      if (interpret_term(formula, &inputs) != opcode_evaluate(opcode, left, right, 0))
        cr_assert_fail("%s of %#x and %#x", opcode_info(opcode)->name, left, right);
    }
  }
}
