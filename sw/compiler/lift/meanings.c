#include "compiler/lift/meanings.h"
#include "compiler/lift/forms.h"
#include <sys/param.h>

enum { MIN_ROUNDING_OPERATIONS = 3 }; // a sum and a shift do better where they fuse with others

// That the parts add up to a function of x = q * 2^shift + r.
typedef struct {
  const Formula *formula;
  Meaning meaning;
  unsigned parts[MAX_ADDENDS], part_count;
  unsigned x;          // the word, or the product times 2^scale
  unsigned factors[2]; // NO_NODE if it is a word
  unsigned scale;
  unsigned count; // what the amount follows from, or NO_NODE
  // The case at hand.
  int64_t count_value;
  Span factor_spans[2];
  unsigned shift;
} Conjecture;

static const FormulaNode *node_at(const Conjecture *guess, unsigned index) {
  return &guess->formula->nodes[index];
}

static bool is_product(const Conjecture *guess) { return guess->factors[0] != NO_NODE; }
static Span common(Span one, Span other) {
  return (Span){MAX(one.low, other.low), MIN(one.high, other.high)};
}

// The piece of `all` that ends at the lowest cut above `low`. A cut begins a piece.
static Span piece_from(Wide low, Span all, const Wide *cuts, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (cuts[i] > low) all.high = MIN(all.high, cuts[i] - 1);
  return (Span){low, all.high};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define EACH_PIECE(piece, all, cuts)                                                               \
  for (Span piece = piece_from((all).low, all, cuts, sizeof(cuts) / sizeof *(cuts));               \
       piece.low <= (all).high;                                                                    \
       piece = piece_from(piece.high + 1, all, cuts, sizeof(cuts) / sizeof *(cuts)))
// NOLINTEND(bugprone-macro-parentheses)

static Form quotient_of(Span quotients) {
  return (Form){{quotients.low != quotients.high, 0}, .rest = {quotients.low, quotients.low}};
}

static Form evaluate(const Conjecture *guess, Box *box, Span quotients, Span remainders) {
  box_open(box, guess->formula, quotients.high - quotients.low, remainders.high - remainders.low);
  Form x = form_add((Form){{0, 1}, .rest = {remainders.low, remainders.low}},
                    quotient_of(quotients), wide_power(guess->shift));
  box_give(box, guess->x, form_add(form_of(0), x, wide_power(guess->scale)));
  for (int i = 0; i < 2 && is_product(guess); i++)
    box_give(box, guess->factors[i], form_of_span(guess->factor_spans[i]));
  if (guess->count != NO_NODE) box_give(box, guess->count, form_of(guess->count_value));
  Form sum = form_of(0);
  for (unsigned i = 0; i < guess->part_count; i++)
    sum = form_add(sum, box_evaluate(box, guess->parts[i]), 1);
  return sum;
}

static bool shifts_out(const Conjecture *guess) {
  return guess->shift >= (is_product(guess) ? 64 : 32);
}

static Form expected(const Conjecture *guess, Span quotients, Span remainders) {
  const Meaning *meaning = &guess->meaning;
  Form quotient = quotient_of(quotients);
  if (meaning->kind == MEANS_CLAMP)
    return quotients.low < meaning->low    ? form_of(meaning->low)
           : quotients.low > meaning->high ? form_of(meaning->high)
                                           : quotient;
  if (meaning->kind == MEANS_Q31_SATURATED && quotients.low > INT32_MAX) return form_of(INT32_MAX);
  Wide excess = 2 * remainders.low - wide_power(guess->shift);
  bool tie_rises = meaning->kind != MEANS_ROUNDING_AWAY || quotients.low >= 0;
  return form_add(quotient, form_of(excess > 0 || (!excess && tie_rises)), 1);
}

// The first box that is not poison sets the constant, and the others must agree.
typedef struct {
  bool is_set;
  int64_t value;
} Constant;

static bool holds_in_box(const Conjecture *guess, Span quotients, Span remainders,
                         Constant *excess) {
  Box box;
  Form found = evaluate(guess, &box, quotients, remainders);
  if (found.is_poison) return true;
  if (!shifts_out(guess)) found = form_add(found, expected(guess, quotients, remainders), -1);
  int64_t value;
  if (!box_is_constant(&box, found, node_at(guess, 0)->bits, &value)) return false;
  if (!excess->is_set) *excess = (Constant){true, value};
  return excess->value == value;
}

static bool holds_for_span(const Conjecture *guess, Span x, Constant *excess) {
  Wide unit = wide_power(guess->shift), half = unit / 2;
  Span all = {x.low >> guess->shift, x.high >> guess->shift};
  const Wide cuts[] = {
      all.low + 1, -1, 0, 1, all.high, guess->meaning.low, guess->meaning.high + 1};
  const Wide remainder_cuts[] = {1, half, half + 1};
  EACH_PIECE(quotients, all, cuts) {
    Span rest = common((Span){0, unit - 1},
                       (Span){x.low - quotients.high * unit, x.high - quotients.low * unit});
    EACH_PIECE(remainders, rest, remainder_cuts) {
      if (!holds_in_box(guess, quotients, remainders, excess)) return false;
    }
  }
  return true;
}

static Span span_of_factor(const Conjecture *guess, int side) {
  const FormulaNode *node = node_at(guess, guess->factors[side]);
  if (node->kind == FORMULA_CONSTANT) return (Span){node->constant, node->constant};
  return span_of_bits(node->bits, (side ? guess->meaning.y : guess->meaning.x).is_signed);
}

static Span product_of(Span one, Span other) {
  Wide corners[] = {one.low * other.low, one.low * other.high, one.high * other.low,
                    one.high * other.high};
  return (Span){MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3]))};
}

// A formula may test the factors for their signs, and for the one product that overflows.
static bool holds_for_shift(Conjecture *guess, Constant *excess) {
  if (!is_product(guess))
    return holds_for_span(guess, span_of_bits(node_at(guess, guess->x)->bits, true), excess);
  Wide lowest = INT32_MIN, zero = guess->count == NO_NODE ? 0 : lowest;
  const Wide cuts[] = {lowest + 1, zero, zero + 1};
  Span first = span_of_factor(guess, 0), second = span_of_factor(guess, 1);
  EACH_PIECE(one, first, cuts) {
    EACH_PIECE(other, second, cuts) {
      guess->factor_spans[0] = one;
      guess->factor_spans[1] = other;
      if (!holds_for_span(guess, product_of(one, other), excess)) return false;
    }
  }
  return true;
}

// Amounts.

static bool is_constant(const Conjecture *guess, unsigned index) {
  return node_at(guess, index)->kind == FORMULA_CONSTANT;
}

// Follows an amount back through steps that lose nothing, and with it one of its values.
static unsigned source_of_amount(const Conjecture *guess, unsigned index, int64_t *value) {
  for (;;) {
    const FormulaNode *node = node_at(guess, index);
    if (formula_is(node, LLVMZExt) || formula_is(node, LLVMSExt)) {
      index = node->in[0];
    } else if (formula_is(node, LLVMAdd) && is_constant(guess, node->in[1])) {
      *value = (int64_t)((uint64_t)*value - (uint64_t)node_at(guess, node->in[1])->constant);
      index = node->in[0];
    } else if (formula_is(node, LLVMSub) && is_constant(guess, node->in[0])) {
      *value = (int64_t)((uint64_t)node_at(guess, node->in[0])->constant - (uint64_t)*value);
      index = node->in[1];
    } else {
      return index;
    }
  }
}

static bool holds_for_all_amounts(Conjecture *guess, const FormulaNode *shift) {
  Constant offset = {0}, shifted_out = {0};
  for (int amount = 0; amount < (int)shift->bits; amount++) {
    guess->count_value = amount;
    source_of_amount(guess, shift->in[1], &guess->count_value);
    guess->shift = (unsigned)(amount + guess->meaning.shift);
    if (!holds_for_shift(guess, shifts_out(guess) ? &shifted_out : &offset)) return false;
  }
  guess->meaning.amount = node_at(guess, shift->in[1])->value;
  guess->meaning.offset = offset.value;
  guess->meaning.may_shift_out = shifted_out.is_set;
  guess->meaning.shifted_out = shifted_out.value;
  return guess->meaning.amount && offset.is_set &&
         (!is_product(guess) || !shifted_out.is_set || shifted_out.value == offset.value);
}

// By which the node divides, or 0.
static int constant_shift_of(const Conjecture *guess, const FormulaNode *node) {
  bool divides = formula_is(node, LLVMSDiv);
  if (!(divides || formula_is(node, LLVMLShr) || formula_is(node, LLVMAShr)) ||
      !is_constant(guess, node->in[1]))
    return 0;
  int64_t constant = node_at(guess, node->in[1])->constant;
  if (divides) return constant > 0 ? __builtin_ctzll((uint64_t)constant) : 0;
  return constant > 0 && constant < node->bits ? (int)constant : 0;
}

// Roundings.

static FormulaSet given_by(const Conjecture *guess) {
  FormulaSet given = formula_set_of(guess->x) | formula_set_of(guess->count);
  return given | formula_set_of(guess->factors[0]) | formula_set_of(guess->factors[1]);
}

static bool add_parts(Conjecture *guess, unsigned index) {
  const FormulaNode *node = node_at(guess, index);
  Meaning *meaning = &guess->meaning;
  bool is_full = guess->part_count + meaning->addend_count == MAX_ADDENDS;
  if (is_full) return false;
  if (formula_follows_from(guess->formula, index, given_by(guess)) && index) {
    guess->parts[guess->part_count++] = index;
  } else if (formula_is(node, LLVMAdd)) {
    return add_parts(guess, node->in[0]) && add_parts(guess, node->in[1]);
  } else {
    meaning->addends[meaning->addend_count++] = node->value;
  }
  return true;
}

// A sum with a single part has the meaning of that, which was found before.
static bool find_parts(Conjecture *guess) {
  if (!formula_is(node_at(guess, 0), LLVMAdd)) {
    guess->part_count = 1;
    return formula_follows_from(guess->formula, 0, given_by(guess));
  }
  unsigned varying = 0;
  if (!add_parts(guess, 0)) return false;
  for (unsigned i = 0; i < guess->part_count; i++) varying += !is_constant(guess, guess->parts[i]);
  return varying > 1;
}

static bool needs_shift(const Conjecture *guess, const FormulaNode *shift) {
  for (unsigned i = 0; i < guess->part_count; i++)
    if (formula_needs_shift(guess->formula, guess->parts[i], shift->in[1], shift->bits))
      return true;
  return false;
}

static unsigned operations_above(const Conjecture *guess, unsigned index, unsigned depth) {
  const FormulaNode *node = node_at(guess, index);
  if (!depth || index == guess->x || !node->in_count) return 0;
  unsigned count = node->in_count == 1 ? 0 : node->bits > 32 ? 2 : 1;
  for (unsigned i = 0; i < node->in_count; i++)
    count += operations_above(guess, node->in[i], depth - 1);
  return count;
}

static bool holds_for_constant(Conjecture *guess, int shift) {
  guess->meaning.shift = shift;
  guess->shift = (unsigned)shift;
  if (shift < 1 || shifts_out(guess) ||
      (guess->meaning.kind == MEANS_Q31_SATURATED && shift != 31) ||
      operations_above(guess, 0, 2 * MIN_ROUNDING_OPERATIONS) < MIN_ROUNDING_OPERATIONS)
    return false;
  Constant offset = {0};
  bool holds = holds_for_shift(guess, &offset);
  guess->meaning.offset = offset.value;
  return holds;
}

// The last bit may be shifted out apart from the others.
static bool rounds_by(Conjecture *guess, const FormulaNode *shift) {
  int constant = constant_shift_of(guess, shift);
  bool is_variable = formula_is_shift(shift) && !is_constant(guess, shift->in[1]);
  if (is_variable) guess->count = source_of_amount(guess, shift->in[1], &(int64_t){0});
  if (!(constant || is_variable) || guess->count == guess->x || !find_parts(guess) ||
      (is_variable && (guess->scale || !needs_shift(guess, shift))))
    return false;
  const MeaningKind kinds[] = {MEANS_ROUNDING,
                               is_product(guess) ? MEANS_Q31_SATURATED : MEANS_ROUNDING_AWAY};
  for (int n = 0; n < (is_variable && is_product(guess) ? 2 : 4); n++) {
    guess->meaning.kind = kinds[n / 2];
    guess->meaning.shift = n % 2;
    if (is_variable ? holds_for_all_amounts(guess, shift)
                    : holds_for_constant(guess, constant + n % 2 - (int)guess->scale))
      return true;
  }
  return false;
}

static bool read_factor(Conjecture *guess, int side, Input *input) {
  unsigned index = node_at(guess, guess->x)->in[side];
  const FormulaNode *node = node_at(guess, index);
  if (formula_is(node, LLVMShl) && is_constant(guess, node->in[1]) &&
      node_at(guess, node->in[1])->constant == 1) {
    guess->scale++;
    node = node_at(guess, index = node->in[0]);
  }
  bool extends = formula_is(node, LLVMSExt) || formula_is(node, LLVMZExt);
  const FormulaNode *source = node_at(guess, guess->factors[side] = extends ? node->in[0] : index);
  *input = (Input){source->value,
                   !formula_is(node, LLVMZExt) || (source->bits == 32 && LLVMGetNNeg(node->value))};
  if (!extends) return node->kind == FORMULA_CONSTANT && node->constant == (int32_t)node->constant;
  return source->bits + !input->is_signed <= 32;
}

static Conjecture about(const Formula *formula, unsigned x) {
  return (Conjecture){formula,
                      {.x = {formula->nodes[x].value, true}},
                      .x = x,
                      .factors = {NO_NODE, NO_NODE},
                      .count = NO_NODE};
}

static bool is_variable_word(const FormulaNode *node) {
  return node->value && node->kind != FORMULA_CONSTANT && node->bits > 1 && node->bits <= 32;
}

Meaning meaning_as_rounding(const Formula *formula) {
  for (unsigned x = 1; x < formula->count; x++) {
    const FormulaNode *node = &formula->nodes[x];
    Conjecture first = about(formula, x);
    if (!is_variable_word(node) && !(formula_is(node, LLVMMul) && node->bits == 64 &&
                                     read_factor(&first, 0, &first.meaning.x) &&
                                     read_factor(&first, 1, &first.meaning.y) && first.scale < 2))
      continue;
    for (unsigned shift = 0; shift < formula->count; shift++) {
      if (!formula_is_shift(&formula->nodes[shift]) &&
          !formula_is(&formula->nodes[shift], LLVMSDiv))
        continue;
      Conjecture guess = first;
      if (rounds_by(&guess, &formula->nodes[shift])) return guess.meaning;
    }
  }
  return (Meaning){0};
}

// Clamps.

static bool value_at(const Conjecture *guess, Wide x, bool is_signed, int64_t *value) {
  Box box;
  unsigned bits = node_at(guess, 0)->bits;
  Wide quotient = x >> guess->shift, remainder = x - quotient * wide_power(guess->shift);
  Form form = evaluate(guess, &box, (Span){quotient, quotient}, (Span){remainder, remainder});
  if (form.is_poison || !box_is_constant(&box, form, bits, value)) return false;
  if (!is_signed && *value < 0) *value += (int64_t)wide_power(bits);
  return true;
}

static bool clamps(Conjecture *guess, int shift) {
  Meaning *meaning = &guess->meaning;
  Span all = span_of_bits(node_at(guess, guess->x)->bits, true);
  meaning->kind = MEANS_CLAMP;
  meaning->shift = shift;
  guess->shift = (unsigned)shift;
  for (int is_signed = 0; is_signed < 2 && !shifts_out(guess); is_signed++)
    if (value_at(guess, all.low, is_signed, &meaning->low) &&
        value_at(guess, all.high, is_signed, &meaning->high) && meaning->low < meaning->high &&
        meaning->high <= INT32_MAX && holds_for_span(guess, all, &(Constant){.is_set = true}))
      return true;
  return false;
}

Meaning meaning_as_clamp(const Formula *formula) {
  for (unsigned x = 1; x < formula->count && formula->nodes->bits <= 32; x++) {
    Conjecture guess = about(formula, x);
    if (!is_variable_word(&formula->nodes[x]) || !find_parts(&guess)) continue;
    if (clamps(&guess, 0)) return guess.meaning;
    for (const FormulaNode *node = formula->nodes; node < formula->nodes + formula->count; node++)
      if (constant_shift_of(&guess, node) && node->in[0] == x &&
          clamps(&guess, constant_shift_of(&guess, node)))
        return guess.meaning;
  }
  return (Meaning){0};
}

// Sums.

// The variables are x and what is added to it, so that their sum has a span of its own.
static bool saturates_in_box(const Formula *formula, const FormulaNode *sum, Span x, Span y) {
  Wide sign = sum->opcode == LLVMAdd ? 1 : -1, first_y = sign > 0 ? y.low : y.high;
  Wide lowest = x.low + sign * first_y;
  const Wide cuts[] = {INT32_MIN, 0, (Wide)INT32_MAX + 1};
  Span all = {lowest, lowest + (x.high - x.low) + (y.high - y.low)};
  EACH_PIECE(sums, all, cuts) {
    Box box;
    box_open(&box, formula, x.high - x.low, y.high - y.low);
    box.sum = (Span){sums.low - lowest, sums.high - lowest};
    Form u = {{1, 0}, .rest = {x.low, x.low}};
    Form v = {{0, y.low == y.high ? 0 : sign}, .rest = {first_y, first_y}};
    box_give(&box, sum->in[0], u);
    box_give(&box, sum->in[1], v);
    Form wanted = sums.low < INT32_MIN   ? form_of(INT32_MIN)
                  : sums.low > INT32_MAX ? form_of(INT32_MAX)
                                         : form_add(box.forms[sum->in[0]], v, sign);
    Form found = box_evaluate(&box, 0);
    int64_t excess;
    if (!found.is_poison &&
        (!box_is_constant(&box, form_add(found, wanted, -1), 32, &excess) || excess))
      return false;
  }
  return true;
}

static bool saturates(const Formula *formula, const FormulaNode *sum) {
  const Wide x_cuts[] = {0}, y_cuts[] = {0, 1};
  Span word = span_of_bits(32, true);
  EACH_PIECE(x, word, x_cuts) {
    EACH_PIECE(y, word, y_cuts) {
      if (!saturates_in_box(formula, sum, x, y)) return false;
    }
  }
  return true;
}

Meaning meaning_as_saturated_sum(const Formula *formula) {
  const FormulaNode *nodes = formula->nodes;
  for (const FormulaNode *sum = nodes; sum < nodes + formula->count && nodes->bits == 32; sum++) {
    if (!(formula_is(sum, LLVMAdd) || formula_is(sum, LLVMSub)) || sum->bits != 32) continue;
    const FormulaNode *x = &nodes[sum->in[0]], *y = &nodes[sum->in[1]];
    if (x != y && is_variable_word(x) && is_variable_word(y) &&
        formula_follows_from(formula, 0, formula_set_of(sum->in[0]) | formula_set_of(sum->in[1])) &&
        saturates(formula, sum))
      return (Meaning){sum->opcode == LLVMAdd ? MEANS_SATURATED_SUM : MEANS_SATURATED_DIFFERENCE,
                       {x->value, true},
                       .y = {y->value, true}};
  }
  return (Meaning){0};
}
