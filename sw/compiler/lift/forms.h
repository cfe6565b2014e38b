// forms.h: evaluates a formula for many inputs at once. Each value is an affine form in two
// variables, plus an interval for what is not known exactly: abstract interpretation (Cousot and
// Cousot) in a domain where shifts, masks and comparisons stay exact on well-chosen boxes.
#pragma once
#include "compiler/lift/formula.h"

typedef __int128 Wide;

typedef struct {
  Wide low, high; // both included
} Span;

// A value's bits are those of factors[0] * u + factors[1] * v + some number of `rest`.
typedef struct {
  Wide factors[2];
  Span rest;
  bool is_poison; // in all of the box, so that any value will do
} Form;

typedef struct {
  const Formula *formula;
  Wide highest[2]; // of u and v, which begin at 0
  Span sum;        // of u + v
  FormulaSet known;
  Form forms[MAX_FORMULA_NODES];
} Box;

// Forgets all forms.
void box_open(Box *box, const Formula *formula, Wide highest_u, Wide highest_v);
void box_give(Box *box, unsigned node, Form form);
Form box_evaluate(Box *box, unsigned node);

// Whether the low bits of a form are one number in all of the box, and which.
bool box_is_constant(const Box *box, Form form, unsigned bits, int64_t *value);

Form form_of_span(Span span);
Form form_add(Form left, Form right, Wide factor); // left + factor * right

static inline Form form_of(Wide value) { return form_of_span((Span){value, value}); }
static inline Wide wide_power(unsigned exponent) { return (Wide)1 << exponent; }

static inline Span span_of_bits(unsigned bits, bool is_signed) {
  Wide low = is_signed ? -wide_power(bits - 1) : 0;
  return (Span){low, low + wide_power(bits) - 1};
}
