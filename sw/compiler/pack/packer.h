// packer.h: what the rules of the packing pass ask of its frame. The pass works on demand, from the
// stores and results of an unrolled kernel, `from`, back to its loads, and builds a draft, `to`.
//
// Building is free: what nothing uses is dropped at the end, loads too. So a rule builds each way
// that it knows, and takes the cheapest. NULL stands for a way that does not exist, and every
// function passes it on. The frame orders the accesses afterwards, as their dependences demand.
#pragma once
#include "arch/machine.h"
#include "compiler/ir/nest.h"

enum { WORD_BYTES = 4 };

typedef struct PackerState PackerState; // see state.h

typedef struct {
  Nest *from; // a rule may add values to it that float, such as constants
  Nest *to;
  const Machine *machine;
  PackerState *state;
} Packer;

// Values of `from`, to lie side by side in a word. Each lane holds its value's low bits.
typedef struct {
  unsigned bytes;             // of a lane: 1 or 2
  Expr *values[WORD_BYTES];   // from the lowest lane up; NULL where any bits will do
  unsigned tails[WORD_BYTES]; // a lane matters only if the iteration covers more trips than this
} Lanes;

static inline unsigned lanes_count(const Lanes *lanes) { return WORD_BYTES / lanes->bytes; }

// A rule gives what stands for a value of `from` in `to`, or NULL to leave that to the next rule.
// pack.c lists them. A rule must not ask packer_scalar() for the very value that it is given.
typedef Expr *ScalarRule(Packer *packer, Expr *value);

// What stands for a value of `from`: by the first rule that takes it, or else as packer_copy().
Expr *packer_scalar(Packer *packer, Expr *value);
// The same operation on what stands for its inputs. Not for loads and phis.
Expr *packer_copy(Packer *packer, const Expr *value);

// The cheapest word with these lanes: a load at any address, a shuffle of other words, a packed
// operation, an invariant, or else one that is put together from scalars. Never NULL. The values
// may be any, such as `x[i] - 3` or constants, and one may stand in several lanes.
Expr *packer_word(Packer *packer, Lanes lanes);
// The same, with 0 in each lane that is NULL or does not matter. That is free for a load whose
// lanes' tails are those of its elements; otherwise it takes an operation or two.
Expr *packer_word_or_zeros(Packer *packer, Lanes lanes);

// Neighbouring narrow loads are dealt into words beforehand, across trips and rows or within one
// trip. An element's bytes are 0 there whenever its own load would be skipped.
typedef struct {
  Expr *word;    // of `to`; NULL if the value is no narrow load, or has no neighbour
  unsigned byte; // where it begins
} Place;
Place packer_place(Packer *packer, const Expr *load);

// Often narrower than the value's own.
Range packer_range(const Packer *packer, const Expr *value);
bool packer_fits(const Packer *packer, const Expr *value, unsigned bytes, bool is_signed);

bool packer_has(const Packer *packer, Opcode opcode); // some cell can do it

// An arithmetic operation on values of `to`. NULL if the machine lacks it, or it lacks an input.
Expr *packer_build(Packer *packer, Opcode opcode, Expr *first, Expr *second, Expr *third);
Expr *packer_constant(Packer *packer, uint32_t value);

// The operations that a value of `to` would add to those that are sure to be made; an access counts
// for more than one. Infinite for NULL.
double packer_cost(Packer *packer, Expr *value);
Expr *packer_cheaper(Packer *packer, Expr *one, Expr *other); // the first, if they are level
// Says that the value is sure to be used, so that it is free from now on. This only affects speed.
void packer_keep(Packer *packer, Expr *value);
