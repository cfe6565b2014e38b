// term.h: words that follow from a nest's inputs and from how far its loops have got.
//
// A term is a polynomial modulo 2^32 in canonical form, so equal terms are one pointer, and two
// addresses are a known distance apart exactly if they differ in their constants alone. It is
// affine in the loops' counters: each has an invariant coefficient, its stride. A term without
// counters is an *invariant*, which the core can compute ahead of the nest.
#pragma once
#include "compiler/ir/range.h"
#include "support/arena.h"

enum { MAX_NEST_LOOPS = 64 };

typedef const struct TermNode *Term;
typedef struct TermPool TermPool;

typedef enum {
  TERM_SYMBOL,    // an input of the nest
  TERM_COUNTER,   // the trips that a loop has completed since it was entered
  TERM_LOAD,      // what memory holds at in[0] when the nest begins
  TERM_OPERATION, // of invariants
  TERM_PRODUCT,   // of the kinds above
  TERM_SUM,       // a constant has no parts
} TermKind;

typedef struct {
  const char *name;
  Range range;
  bool is_address;
  const void *handle; // for whoever made the symbol
  bool is_counter;    // of a loop round the nest, from 0 or 1; only a hint
  bool is_scaled;     // likewise: such a loop multiplies or divides it, as an FFT does its span
  Term definition;    // what it is known to equal, in earlier symbols; or NULL
} Symbol;

typedef struct {
  Term factor;
  uint32_t coefficient;
} TermPart;

struct TermNode {
  TermKind kind;
  // Whatever its kind, a term is the sum of these.
  const TermPart *parts;
  unsigned part_count;
  uint32_t constant;

  const Term *in; // of a load, an operation or a product
  unsigned in_count;
  Opcode opcode;
  unsigned number; // of a symbol, or a counter's loop; a load's bytes
  bool is_signed;  // of a load
  Symbol symbol;

  Term variable;     // the term less its constant
  uint64_t counters; // a bit for each loop
  bool has_load, has_address;
  unsigned size; // of the formula, written out
  Range range;
  uint64_t key; // orders parts and factors, the same in every run
  TermPool *pool;
  Term same_hash;
};

TermPool *term_pool_create(Arena *arena);
unsigned term_symbol_count(const TermPool *pool);
Term term_symbol_at(const TermPool *pool, unsigned number);

Term term_symbol(TermPool *pool, Symbol symbol); // always a new one
Term term_constant(TermPool *pool, uint32_t value);
Term term_counter(TermPool *pool, unsigned loop);
Term term_load(Term address, unsigned bytes, bool is_signed);

Term term_add(Term left, Term right);
Term term_sub(Term left, Term right);
Term term_mul(Term left, Term right); // one of them must be invariant
Term term_offset(Term term, int64_t offset);
Term term_scale(Term term, int64_t factor);

// Any arithmetic on invariants, simplified. Inputs that the operation lacks are NULL.
Term term_operation(Opcode opcode, Term first, Term second, Term third);
Term term_apply(Opcode opcode, Term left, Term right);
Term term_with(Opcode opcode, Term left, uint32_t right);
Term term_extend(Term term, unsigned bits, bool is_signed); // its low bits
Term term_not(Term condition);

// `atom` is a symbol, counter, load or operation.
bool term_contains(Term term, Term atom);
Term term_replace(Term term, Term atom, Term by);

// The term in one trip of a loop, and what each trip adds.
Term term_in_trip(Term term, unsigned loop, Term trip);
Term term_stride(Term term, unsigned loop);

// The largest power of two, up to 2^31, that always divides it.
uint32_t term_alignment(Term term);

static inline bool term_is_invariant(Term term) { return !term->counters; }
static inline bool term_varies_in(Term term, unsigned loop) { return term->counters >> loop & 1; }

static inline bool term_is_constant(Term term, int32_t *value) {
  if (!term->part_count) *value = (int32_t)term->constant;
  return !term->part_count;
}

static inline bool term_is(Term term, int32_t value) {
  return !term->part_count && term->constant == (uint32_t)value;
}

// Whether left - right is a constant.
static inline bool term_distance(Term left, Term right, int32_t *distance) {
  if (left->variable == right->variable) *distance = (int32_t)(left->constant - right->constant);
  return left->variable == right->variable;
}

static inline bool term_is_operation(Term term, Opcode opcode) {
  return term->kind == TERM_OPERATION && term->opcode == opcode;
}
