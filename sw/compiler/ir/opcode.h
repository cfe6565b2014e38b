// opcode.h: the IR's operations, and the one table of their properties.
#pragma once
#include "arch/ops.h"
#include <stdint.h>

// An i1 is 0 or 1, and may stand wherever an i32 may. Narrower and wider integers exist only in
// lift/, which spells them out in words. An f32 is a word that a float operation has made. Any word
// may stand for one, so loads, phis and selects carry floats as they are, and a bit cast is free.
typedef enum { TYPE_VOID, TYPE_I1, TYPE_I32, TYPE_F32 } Type;

typedef enum {
  EXPR_AFFINE, // `term`; constants and invariants too
  EXPR_PHI,    // in[0] in its loop's first trip, then `next` of the trip before
  EXPR_LAST,   // in[0] as it is in the last trip of `loop`

  EXPR_LOOP,    // opens `loop`, which runs if in[LOOP_ENTERED]
  EXPR_END,     // closes it
  EXPR_LOAD,    // at term + in[AT_INDEX], if in[AT_GUARD]; otherwise 0
  EXPR_STORE,   // likewise, of in[AT_VALUE]
  EXPR_HOISTED, // the place of a load that the core makes beforehand, which no store may change
  EXPR_EXIT,    // leaves `loop` if in[0]
  EXPR_CHECK,   // the program aborts if both inputs hold; see transform/checks.h

  EXPR_ROW_FIRST,
  EXPR_ROW_LAST,
  EXPR_IN_ROW,   // term < in[0], signed: the trip is not beyond its row's end
  EXPR_HOLD,     // in[0] as it was in the row's first trip
  EXPR_TAIL,     // in[1] if the iteration covers more than `tail` trips, otherwise in[0]
  EXPR_VARIABLE, // what the compound's variable that `term` names holds as the glue begins

  EXPR_SELECT, // in[0] ? in[1] : in[2]
  EXPR_SEXT8,
  EXPR_SEXT16,
  EXPR_ADD,
  EXPR_SUB,
  EXPR_MUL,
  EXPR_MULH,
  EXPR_MULHU,
  EXPR_UDIV,       // by 0 it gives the dividend
  EXPR_RECIPROCAL, // the low word of (2^64 - 1) / (in[0] + 2^32 * in[1]), where 0 counts as 1
  EXPR_RECIPROCAL_HIGH,
  EXPR_AND,
  EXPR_OR,
  EXPR_XOR,
  EXPR_MIN,
  EXPR_MAX,
  EXPR_MINU,
  EXPR_MAXU,
  EXPR_SHL, // amounts count modulo 32
  EXPR_SHR,
  EXPR_SRA,
  EXPR_ROR,
  EXPR_ABSDIFF,
  EXPR_EQ,
  EXPR_NE,
  EXPR_LT,
  EXPR_GE,
  EXPR_LTU,
  EXPR_GEU,

  // These do what the cell operation of the same name does. Their inputs are the operands that it
  // reads, in the order a, b, c. First come those on whole words, which ir/spell_out.h can replace.
  EXPR_MULQ,
  EXPR_MULQ_SAT,
  EXPR_SRA_ROUND,
  EXPR_SRA_AWAY,
  EXPR_SAT_S8,
  EXPR_SAT_S16,
  EXPR_ADD_SAT,
  EXPR_SUB_SAT,

  // These work on bytes and halves, and only pack/ makes them.
  EXPR_DOT4,
  EXPR_DOT4U,
  EXPR_DOT4SU,
  EXPR_DOT2,
  EXPR_DOT2U,
  EXPR_DOT2SU,
  EXPR_SAD4,
  EXPR_PMULADD16,
  EXPR_PADD8,
  EXPR_PADD16,
  EXPR_PSUB8,
  EXPR_PSUB16,
  EXPR_PADDS8,
  EXPR_PADDS16,
  EXPR_PSUBS8,
  EXPR_PSUBS16,
  EXPR_PADDUS8,
  EXPR_PADDUS16,
  EXPR_PSUBUS8,
  EXPR_PSUBUS16,
  EXPR_PMIN8,
  EXPR_PMIN16,
  EXPR_PMAX8,
  EXPR_PMAX16,
  EXPR_PMINU8,
  EXPR_PMINU16,
  EXPR_PMAXU8,
  EXPR_PMAXU16,
  EXPR_PAVGU8,
  EXPR_PAVGU16,
  EXPR_PLT8,
  EXPR_PLT16,
  EXPR_PLTU8,
  EXPR_PLTU16,
  EXPR_PEQ8,
  EXPR_PEQ16,
  EXPR_PABSDIFFU8,
  EXPR_PSHR16,
  EXPR_PSRA16,
  EXPR_PERM,
  EXPR_WIDEN_S,
  EXPR_WIDEN_U,
  EXPR_BYTE_S,
  EXPR_NARROW_S16,
  EXPR_NARROW_S8,
  EXPR_NARROW_U8,

  // These round to nearest even, and every NaN that they make is the canonical one. Negation and
  // fabsf change only the sign bit, so they are `xor` and `and`.
  EXPR_FADD,
  EXPR_FSUB,
  EXPR_FMUL,
  EXPR_FMADD, // in[0] + in[1] * in[2], rounded once
  EXPR_FDIV,
  EXPR_FSQRT,
  EXPR_FMIN,
  EXPR_FMAX,
  EXPR_FSGNJ, // in[0] with the sign of in[1]
  EXPR_ITOF,
  EXPR_UTOF,
  EXPR_FTOI, // towards zero; out of range, these three give any word
  EXPR_FTOU,
  EXPR_FTOI_NEAR,
  EXPR_FFLOOR,
  EXPR_FCEIL,
  EXPR_FTRUNC,
  EXPR_FROUND,
  EXPR_FRINT,
  EXPR_FEQ,
  EXPR_FNE,
  EXPR_FLT,
  EXPR_FNLT,
  EXPR_FLE,
  EXPR_FNLE,

  // What the user's options allow is part of the operation, so no pass can lose track of it.
  EXPR_FSUM,         // fadd that may be regrouped
  EXPR_FPRODUCT,     // fmul likewise
  EXPR_FMUL_FUSABLE, // fmul that the sums which take it need not round
  EXPR_OPCODES
} Opcode;

enum { AT_INDEX, AT_VALUE, AT_GUARD, EXPR_INPUTS };
enum { LOOP_ENTERED, LOOP_ROOM };

typedef enum {
  IS_ARITHMETIC = 1 << 0, // a function of its inputs alone
  IS_COMMUTATIVE = 1 << 1,
  IS_ASSOCIATIVE = 1 << 2,
  IS_SHIFT = 1 << 3,
  IS_COMPARISON = 1 << 4, // of integers
  IS_STATEMENT = 1 << 5,  // has a place in program order
  IS_ACCESS = 1 << 6,
  IS_ROW_FLAG = 1 << 7,
  HAS_TERM = 1 << 8,
  ONLY_IN_TREE = 1 << 9,
  ONLY_IN_KERNEL = 1 << 10,
  ONLY_ON_CORE = 1 << 11, // so a kernel has it only in terms
  IS_FLOAT = 1 << 12,
  HAS_OPPOSITE = 1 << 13,
  IS_PACKED = 1 << 14, // arch/packed.h defines it, and no term holds it
} Property;

typedef struct {
  const char *name;
  // A letter for each input: w is an i32, c an i1, and - none. A capital may be absent.
  const char *inputs;
  Type type; // the widest that it can have
  unsigned properties;
  Op cell_op;        // that computes it alone, or OP_NOP
  uint32_t identity; // if associative
  Opcode opposite;   // gives 1 just where it gives 0
} OpcodeInfo;

const OpcodeInfo *opcode_info(Opcode opcode);

static inline bool opcode_has(Opcode opcode, Property property) {
  return opcode_info(opcode)->properties & property;
}

// Of an arithmetic operation.
uint32_t opcode_evaluate(Opcode opcode, uint32_t first, uint32_t second, uint32_t third);

// The cell operation that does `opcode` and, by a constant amount, a shift of its second input; or
// OP_NOP.
Op opcode_fused_with_shift(Opcode opcode, Opcode shift);

// Steps from the inputs to the value, where a load has slack.
unsigned opcode_latency(Opcode opcode);

const char *type_name(Type type);
