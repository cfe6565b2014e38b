// context.h: the 72 bits that tell one cell what to do in one step. All zeros is an idle cell.
#pragma once
#include "arch/ops.h"
#include <stdint.h>

// Where an operand comes from.
enum {
  SRC_ZERO = 0,
  SRC_IMM = 1,
  SRC_CRF = 2,       // the register that imm names; row 1 only
  SRC_SELF = 3,      // the cell's own result
  SRC_WEST = 4,      // the register that the western neighbour shows
  SRC_NORTH = 5,     // likewise
  SRC_ROW = 6,       // + n: the result of the cell n + 1 columns to the east, wrapping
  SRC_COLUMN = 11,   // + n: the result of the cell n + 1 rows to the south, wrapping
  SRC_STATIC = 16,   // + n: register n
  SRC_ROTATING = 24, // + n: register 8 + n
  SRC_COUNT = 32,
  // As a predicate, these two codes name flags of the operation's iteration instead.
  SRC_ROW_FIRST = SRC_IMM,
  SRC_ROW_LAST = SRC_CRF,
};

// What an operation does differently at the edges of its loop.
typedef enum {
  EDGE_NONE,
  EDGE_FIRST_A, // in the phase's first iteration, the operand comes from source edge_arg
  EDGE_FIRST_B,
  EDGE_FIRST_C,
  EDGE_ROW_A, // likewise, in the first iteration of every row
  EDGE_ROW_B,
  EDGE_ROW_C,
  EDGE_TAIL, // skipped in an iteration that covers no more than edge_arg trips; see packed.h too
} EdgeMode;

typedef enum { COUNTER_TRIPS, COUNTER_ROWS, COUNTER_REPEATS } Counter; // aux of OP_SET

// From bit 0 upwards: name, width.
// clang-format off
#define CONTEXT_FIELDS(X) \
  X(op, 6) \
  X(imm, 12) \
  X(aux, 5) \
  X(a, 5) \
  X(b, 5) \
  X(c, 5) \
  X(predicate, 5) \
  X(skip_on_zero, 1) \
  X(stage, 4) \
  X(edge, 3) \
  X(edge_arg, 5) \
  X(write_source, 4) \
  X(write_register, 4) \
  X(write_stage, 4) \
  X(show, 4)

typedef struct {
#define CONTEXT_MEMBER(name, width) uint16_t name;
  CONTEXT_FIELDS(CONTEXT_MEMBER)
#undef CONTEXT_MEMBER
} ContextWord;
// clang-format on

enum { CONTEXT_POINTER_MASK = 15 }; // of aux
enum { CONTEXT_BITS = 72, CONTEXT_IMM_MIN = -2048, CONTEXT_IMM_MAX = 2047 };

static inline bool context_fits_imm(uint32_t value) {
  return (int32_t)value >= CONTEXT_IMM_MIN && (int32_t)value <= CONTEXT_IMM_MAX;
}

static inline uint32_t context_imm(const ContextWord *word) {
  return (word->imm ^ 0x800U) - 0x800U;
}

// In a ContextWord, `op` is an Op. These two convert to and from the bits that the hardware sees,
// in which an operation of a group is an opcode and, in aux, a sub-opcode.
static inline ContextWord context_to_stored(ContextWord word) {
  if (word.op >= OP_COUNT) {
    word.op = (uint16_t)(word.op - OP_COUNT + OPS_FIRST_GROUP);
  } else if (op_is_grouped(word.op)) {
    word.aux &= op_is_stepping(word.op) ? CONTEXT_POINTER_MASK : 0;
    word.aux |= (uint16_t)op_info(word.op)->sub_opcode;
    word.op = (uint16_t)op_info(word.op)->opcode;
  }
  return word;
}

static inline ContextWord context_from_stored(ContextWord word) {
  word.op = (uint16_t)op_of_opcode(word.op, word.aux);
  if (op_is_grouped(word.op)) word.aux &= op_is_stepping(word.op) ? CONTEXT_POINTER_MASK : 0;
  return word;
}

// Whether the word takes its column's read port of the CRF.
static inline bool context_names_crf(const ContextWord *word) {
  bool substitutes = word->edge != EDGE_NONE && word->edge != EDGE_TAIL;
  return word->write_source == SRC_CRF ||
         (word->op != OP_CONST && (word->a == SRC_CRF || word->b == SRC_CRF || word->c == SRC_CRF ||
                                   (substitutes && word->edge_arg == SRC_CRF)));
}

// OP_CONST keeps its 32-bit value in the fields imm to c.
static inline uint32_t context_constant(const ContextWord *word) {
  return word->imm | (uint32_t)word->aux << 12 | (uint32_t)word->a << 17 | (uint32_t)word->b << 22 |
         (uint32_t)word->c << 27;
}

static inline void context_set_constant(ContextWord *word, uint32_t value) {
  word->op = OP_CONST;
  word->imm = value & 0xfff;
  word->aux = value >> 12 & 31;
  word->a = value >> 17 & 31;
  word->b = value >> 22 & 31;
  word->c = value >> 27 & 31;
}
