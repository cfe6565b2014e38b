#include "compiler/lift/forms.h"
#include <sys/param.h>

// Within these, nothing overflows 128 bits.
enum { MAX_SPAN_BITS = 66, MAX_FACTOR_BITS = 32 };

static const Form POISON = {.is_poison = true};

Form form_of_span(Span span) { return (Form){.rest = span}; }

static Span scaled(Span span, Wide factor) {
  return factor < 0 ? (Span){span.high * factor, span.low * factor}
                    : (Span){span.low * factor, span.high * factor};
}

static Span sum_of(Span left, Span right) {
  return (Span){left.low + right.low, left.high + right.high};
}

Form form_add(Form left, Form right, Wide factor) {
  return (Form){
      {left.factors[0] + factor * right.factors[0], left.factors[1] + factor * right.factors[1]},
      sum_of(left.rest, scaled(right.rest, factor)),
      left.is_poison || right.is_poison};
}

static Form negated(Form form) { return form_add(form_of(0), form, -1); }
static Form unknown(unsigned bits) { return form_of_span(span_of_bits(bits, true)); }

static Span span_in_box(const Box *box, Form form) {
  for (int i = 0; i < 2; i++)
    form.rest = sum_of(form.rest, scaled((Span){0, box->highest[i]}, form.factors[i]));
  return form.rest;
}

static Span span_of(const Box *box, Form form) {
  return form.factors[0] == form.factors[1] ? sum_of(form.rest, scaled(box->sum, form.factors[0]))
                                            : span_in_box(box, form);
}

// As the number that its bits stand for.
static Form as_number(const Box *box, Form form, unsigned bits, bool is_signed) {
  Span span = span_of(box, form), all = span_of_bits(bits, is_signed);
  Wide wraps = (span.low - all.low) >> bits;
  return (span.high - all.low) >> bits == wraps ? form_add(form, form_of(wraps), -wide_power(bits))
                                                : form_of_span(all);
}

bool box_is_constant(const Box *box, Form form, unsigned bits, int64_t *value) {
  for (int i = 0; i < 2; i++) form.factors[i] %= wide_power(bits);
  Span span = span_of(box, as_number(box, form, bits, true));
  *value = (int64_t)span.low;
  return span.low == span.high;
}

// Takes the multiples of 2^bits out of the form, and returns them divided by that.
static Form take_multiples(Form *form, unsigned bits) {
  Form multiples = {0};
  for (int i = 0; i < 2; i++) {
    if (form->factors[i] & (wide_power(bits) - 1)) continue;
    multiples.factors[i] = form->factors[i] >> bits;
    form->factors[i] = 0;
  }
  return multiples;
}

static Form rounded_down(const Box *box, Form number, unsigned bits) {
  Form quotient = take_multiples(&number, bits);
  Span rest = span_of(box, number);
  quotient.rest = (Span){rest.low >> bits, rest.high >> bits};
  return quotient;
}

static Form low_bits(const Box *box, Form form, unsigned bits) {
  take_multiples(&form, bits);
  return bits ? as_number(box, form, bits, false) : form_of(0);
}

// 1 or 0, or -1 if the box holds both.
static int compare(const Box *box, LLVMIntPredicate predicate, Form left, Form right,
                   unsigned bits) {
  bool is_signed = predicate >= LLVMIntSGT || predicate <= LLVMIntNE;
  Span excess = span_of(box, form_add(as_number(box, left, bits, is_signed),
                                      as_number(box, right, bits, is_signed), -1));
  enum { LESS = 1, EQUAL = 2, GREATER = 4 };
  static const int outcomes[] = {EQUAL, LESS | GREATER, GREATER, GREATER | EQUAL,
                                 LESS,  LESS | EQUAL,   GREATER, GREATER | EQUAL,
                                 LESS,  LESS | EQUAL};
  int wanted = outcomes[predicate - LLVMIntEQ];
  int possible = (excess.low < 0 ? LESS : 0) | (excess.high > 0 ? GREATER : 0) |
                 (excess.low <= 0 && excess.high >= 0 ? EQUAL : 0);
  return !(possible & ~wanted) ? 1 : possible & wanted ? -1 : 0;
}

static int is_negative(const Box *box, Form form, unsigned bits) {
  return compare(box, LLVMIntSLT, form, form_of(0), bits);
}

static Form by_signs(const Box *box, const FormulaNode *node, Form left, Form right) {
  int one = is_negative(box, left, node->bits), other = is_negative(box, right, node->bits);
  int absorbing = node->opcode == LLVMOr, sign = one < 0 || other < 0 ? -1 : one ^ other;
  if (node->opcode != LLVMXor)
    sign = one == absorbing || other == absorbing ? absorbing : sign < 0 ? -1 : !absorbing;
  Span all = span_of_bits(node->bits, true);
  return form_of_span((Span){sign ? all.low : 0, sign == 1 ? -1 : all.high});
}

// Of the bits from `low` up to `high`. A logical shift may have lost them as a number.
static Form field_of(Box *box, unsigned index, unsigned low, unsigned high) {
  const FormulaNode *node = &box->formula->nodes[index];
  Form form = box_evaluate(box, index);
  int64_t amount;
  if (formula_is(node, LLVMLShr) && !form.factors[0] && !form.factors[1] && !low &&
      form.rest.low != form.rest.high &&
      box_is_constant(box, box_evaluate(box, node->in[1]), node->bits, &amount) && amount >= 0 &&
      amount + high <= node->bits)
    form = rounded_down(box, box_evaluate(box, node->in[0]), (unsigned)amount);
  if (high - low == node->bits) return form;
  if (!low) return low_bits(box, form, high);
  return form_add(form_of(0), low_bits(box, rounded_down(box, form, low), high - low),
                  wide_power(low));
}

// With a constant that is one run of ones, these are sums.
static Form bitwise(Box *box, const FormulaNode *node, const Form *in) {
  for (int side = 1; side >= 0; side--) {
    int64_t constant, other;
    if (!box_is_constant(box, in[side], node->bits, &constant)) continue;
    uint64_t mask = (uint64_t)constant & (uint64_t)(wide_power(node->bits) - 1);
    Form common = form_of(0);
    if (box_is_constant(box, in[!side], node->bits, &other)) {
      common = form_of(constant & other);
    } else if (mask) {
      unsigned low = (unsigned)__builtin_ctzll(mask), high = 64 - (unsigned)__builtin_clzll(mask);
      if (mask != wide_power(high) - wide_power(low)) continue;
      common = field_of(box, node->in[!side], low, high);
    }
    if (node->opcode == LLVMAnd) return common;
    return form_add(form_add(in[0], in[1], 1), common, node->opcode == LLVMOr ? -1 : -2);
  }
  return by_signs(box, node, in[0], in[1]);
}

static Form add_or_subtract(const Box *box, const FormulaNode *node, const Form *in) {
  Wide sign = node->opcode == LLVMAdd ? 1 : -1;
  if (node->never_overflows) {
    Span all = span_of_bits(node->bits, true);
    Span sum = span_of(box, form_add(as_number(box, in[0], node->bits, true),
                                     as_number(box, in[1], node->bits, true), sign));
    if (sum.low > all.high || sum.high < all.low) return POISON;
  }
  return form_add(in[0], in[1], sign);
}

static Form times(const Box *box, Form form, int64_t factor, unsigned bits) {
  int64_t constant;
  if (box_is_constant(box, form, bits, &constant))
    return form_of((uint64_t)constant * (uint64_t)factor);
  bool is_small = factor <= wide_power(MAX_FACTOR_BITS) && factor >= -wide_power(MAX_FACTOR_BITS);
  return is_small ? form_add(form_of(0), form, factor) : unknown(bits);
}

static Form divide(const Box *box, const FormulaNode *node, Form dividend, int64_t divisor) {
  Form number = as_number(box, dividend, node->bits, true);
  Span span = span_of(box, number);
  if (divisor <= 0 || divisor & (divisor - 1) || (span.low < 0 && span.high > 0))
    return unknown(node->bits);
  unsigned bits = (unsigned)__builtin_ctzll((uint64_t)divisor);
  Form quotient = span.low < 0 ? negated(rounded_down(box, negated(number), bits))
                               : rounded_down(box, number, bits);
  return node->opcode == LLVMSDiv ? quotient : form_add(number, quotient, -divisor);
}

static Form with_constant(const Box *box, const FormulaNode *node, const Form *in) {
  unsigned bits = node->bits;
  int64_t right;
  if (node->opcode == LLVMMul && box_is_constant(box, in[0], bits, &right))
    return times(box, in[1], right, bits);
  if (!box_is_constant(box, in[1], bits, &right)) return unknown(bits);
  if (node->opcode == LLVMMul) return times(box, in[0], right, bits);
  if (!formula_is_shift(node)) return divide(box, node, in[0], right);
  if (right < 0 || right >= bits) return POISON;
  if (node->opcode == LLVMShl) return times(box, in[0], (int64_t)(1ULL << right), bits);
  return rounded_down(box, as_number(box, in[0], bits, node->opcode == LLVMAShr), (unsigned)right);
}

static Form chosen(int takes_first, Form first, Form second, unsigned bits) {
  return takes_first < 0 ? unknown(bits) : takes_first ? first : second;
}

static Form select_between(Box *box, const FormulaNode *node) {
  Form condition = box_evaluate(box, node->in[0]);
  int64_t holds;
  if (condition.is_poison) return POISON;
  if (box_is_constant(box, condition, 1, &holds)) return box_evaluate(box, node->in[holds ? 1 : 2]);
  Form one = box_evaluate(box, node->in[1]), other = box_evaluate(box, node->in[2]);
  bool are_equal = !one.is_poison && !other.is_poison &&
                   box_is_constant(box, form_add(one, other, -1), node->bits, &holds) && !holds;
  return are_equal ? one : unknown(node->bits);
}

static Form compute(Box *box, const FormulaNode *node) {
  unsigned bits = node->bits;
  if (node->kind == FORMULA_LEAF) return unknown(bits);
  if (node->kind == FORMULA_CONSTANT) return form_of(node->constant);
  if (formula_is(node, LLVMSelect)) return select_between(box, node);
  Form in[2] = {0};
  for (unsigned i = 0; i < node->in_count; i++) {
    in[i] = box_evaluate(box, node->in[i]);
    if (in[i].is_poison) return formula_is(node, LLVMFreeze) ? unknown(bits) : POISON;
  }
  if (node->kind == FORMULA_EXTREME)
    return chosen(compare(box, node->predicate, in[0], in[1], bits), in[0], in[1], bits);
  if (node->kind == FORMULA_MAGNITUDE)
    return chosen(is_negative(box, in[0], bits), negated(in[0]), in[0], bits);
  unsigned source_bits = box->formula->nodes[node->in[0]].bits;
  switch (node->opcode) {
  case LLVMAdd:
  case LLVMSub: return add_or_subtract(box, node, in);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor: return bitwise(box, node, in);
  case LLVMICmp:
    return chosen(compare(box, node->predicate, in[0], in[1], source_bits), form_of(1), form_of(0),
                  1);
  case LLVMZExt:
  case LLVMSExt: return as_number(box, in[0], source_bits, node->opcode == LLVMSExt);
  case LLVMTrunc:
  case LLVMFreeze: return in[0];
  default: return with_constant(box, node, in);
  }
}

void box_open(Box *box, const Formula *formula, Wide highest_u, Wide highest_v) {
  box->formula = formula;
  box->highest[0] = highest_u;
  box->highest[1] = highest_v;
  box->sum = (Span){0, highest_u + highest_v};
  box->known = 0;
}

void box_give(Box *box, unsigned node, Form form) {
  unsigned bits = box->formula->nodes[node].bits;
  for (int i = 0; i < 2; i++)
    if (!box->highest[i]) form.factors[i] = 0;
  Span span = span_in_box(box, form);
  if (span.high - span.low > wide_power(MAX_SPAN_BITS)) form = unknown(bits);
  box->forms[node] = form_add(form, form_of(form.rest.low >> bits), -wide_power(bits));
  box->known |= formula_set_of(node);
}

Form box_evaluate(Box *box, unsigned node) {
  if (!(box->known & formula_set_of(node)))
    box_give(box, node, compute(box, &box->formula->nodes[node]));
  return box->forms[node];
}
