// state.h: what the files of the packing pass's frame share.
#pragma once
#include "compiler/pack/packer.h"

// What a word's lanes hold of their values.
typedef enum {
  FORM_LOW,      // the low bits
  FORM_SIGNED,   // the nearest number that a signed lane holds
  FORM_UNSIGNED, // likewise
  FORM_MASK,     // of a condition: all ones or 0
} Form;

typedef struct Group Group;     // see groups.h
typedef struct Request Request; // for a word, with its answer
typedef struct Loaded Loaded;   // a packed load of the draft

// Of an expression of the kernel.
typedef struct {
  Range range;
  bool has_range;
  Expr *scalar;
  const Group *home;   // of a narrow load
  bool loads_home;     // of a home's first member: that word is being made
  uint64_t *ancestors; // a bit for each statement that must come before it, by `statement`
  unsigned statement;  // its place among them
  Request *requests;   // whose first lane it is
} Facts;

// Of an expression of the draft.
typedef struct {
  unsigned visit;
  bool is_kept;
  bool is_mask;  // of a row's tail, which many accesses share
  double share;  // of a load's cost that one use should bear, or 0 for all
  Expr *old_phi; // that a phi stands for; or else
  const Lanes *old_phis;
  Form form;
} Notes;

// Records by id, which begin as zeros and never move.
typedef struct {
  char **blocks;
  unsigned block_count;
} SideTable;

struct PackerState {
  SideTable facts, notes;
  bool has[EXPR_OPCODES];
  bool spares_lanes; // scalars are picked out of words, rather than loaded
  unsigned visit;
  Loaded *loaded;
  Expr **open_phis; // of the draft, which are kept and still lack their next values
  unsigned open_phi_count;
  ScalarRule *const *rules; // NULL ends them
};

Facts *packer_facts(const Packer *packer, const Expr *old);
Notes *packer_notes(const Packer *packer, const Expr *draft);

// As packer_build(), where the last input is a constant.
Expr *packer_with(Packer *packer, Opcode opcode, Expr *first, uint32_t second);

// Packed opcodes come in pairs, with that for halves after that for bytes.
static inline Opcode opcode_for_lanes(Opcode of_bytes, unsigned bytes) {
  return (Opcode)(of_bytes + bytes - 1); // NOLINT(*EnumCastOutOfRange): one of that pair
}

// The low bits of `value` in each lane.
static inline uint32_t in_every_lane(uint32_t value, unsigned bytes) {
  return bytes == 1 ? (value & 0xff) * 0x01010101U : (value & 0xffff) * 0x00010001U;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define EACH_LANE(k, lanes)                                                                        \
  for (unsigned k = 0; k < lanes_count(lanes); k++)                                                \
    if ((lanes)->values[k])
// NOLINTEND(bugprone-macro-parentheses)
