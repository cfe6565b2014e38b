// ops.h: the operations of a cell. docs/configuration.md says what each computes.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef enum {
  UNIT_NONE,
  UNIT_ALU,
  UNIT_EXIT, // a comparison that also ends the phase
  UNIT_MUL,
  UNIT_LOAD,
  UNIT_STORE,
  UNIT_PORT, // writes the CRF or a counter; row 1 only
  UNIT_FLOAT,
  UNIT_FLOAT_DIV, // division and square root
} OpUnit;

enum { READS_A = 1, READS_B = 2, READS_C = 4, READS_AB = 3, READS_BC = 6, READS_ABC = 7 };

// The opcodes from OPS_FIRST_GROUP up are groups, in which aux is a sub-opcode. A stepping access
// takes one for each pointer.
enum { OPS_FIRST_GROUP = 60, OPS_OPCODES = 64, OPS_SUB_OPCODES = 32 };

// Stored programs hold these numbers and names, so rows are only ever appended.
//   latency   steps until the result can be read; a load takes the phase's slack besides
//   reads     the operands that count when the operation is not skipped
//   feature   what a cell needs in order to do it; NULL if the machine's shape alone decides
// clang-format off
// X(name, mnemonic, opcode, sub-opcode, unit, latency, reads, feature)
#define OPS(X) \
  X(NOP,      "nop",       0, 0, NONE,  1, 0,         NULL) \
  X(CONST,    "const",     1, 0, ALU,   1, 0,         NULL) \
  X(MOV,      "mov",       2, 0, ALU,   1, READS_B,   NULL) \
  X(ADD,      "add",       3, 0, ALU,   1, READS_AB,  "add") \
  X(ADD_SHR,  "add.shr",   4, 0, ALU,   1, READS_AB,  "add.shr") \
  X(ADD_SRA,  "add.sra",   5, 0, ALU,   1, READS_AB,  "add.sra") \
  X(SUB,      "sub",       6, 0, ALU,   1, READS_AB,  "sub") \
  X(AND,      "and",       7, 0, ALU,   1, READS_AB,  "and") \
  X(AND_SHR,  "and.shr",   8, 0, ALU,   1, READS_AB,  "and.shr") \
  X(ANDN,     "andn",      9, 0, ALU,   1, READS_AB,  "andn") \
  X(OR,       "or",       10, 0, ALU,   1, READS_AB,  "or") \
  X(OR_SHR,   "or.shr",   11, 0, ALU,   1, READS_AB,  "or.shr") \
  X(XOR,      "xor",      12, 0, ALU,   1, READS_AB,  "xor") \
  X(XOR_SHR,  "xor.shr",  13, 0, ALU,   1, READS_AB,  "xor.shr") \
  X(XOR_ROR,  "xor.ror",  14, 0, ALU,   1, READS_AB,  "xor.ror") \
  X(SHL,      "shl",      15, 0, ALU,   1, READS_BC,  "shl") \
  X(SHR,      "shr",      16, 0, ALU,   1, READS_BC,  "shr") \
  X(SRA,      "sra",      17, 0, ALU,   1, READS_BC,  "sra") \
  X(ROR,      "ror",      18, 0, ALU,   1, READS_BC,  "ror") \
  X(SEXT8,    "sext8",    19, 0, ALU,   1, READS_B,   "sext8") \
  X(SEXT16,   "sext16",   20, 0, ALU,   1, READS_B,   "sext16") \
  X(SAT8,     "sat8",     21, 0, ALU,   1, READS_B,   "sat8") \
  X(MIN,      "min",      22, 0, ALU,   1, READS_AB,  "min") \
  X(MAX,      "max",      23, 0, ALU,   1, READS_AB,  "max") \
  X(MINU,     "minu",     24, 0, ALU,   1, READS_AB,  "minu") \
  X(MAXU,     "maxu",     25, 0, ALU,   1, READS_AB,  "maxu") \
  X(ABSDIFF,  "absdiff",  26, 0, ALU,   1, READS_AB,  "absdiff") \
  X(EQ,       "eq",       27, 0, ALU,   1, READS_AB,  "eq") \
  X(NE,       "ne",       28, 0, ALU,   1, READS_AB,  "ne") \
  X(LT,       "lt",       29, 0, ALU,   1, READS_AB,  "lt") \
  X(GE,       "ge",       30, 0, ALU,   1, READS_AB,  "ge") \
  X(LTU,      "ltu",      31, 0, ALU,   1, READS_AB,  "ltu") \
  X(GEU,      "geu",      32, 0, ALU,   1, READS_AB,  "geu") \
  X(EXIT_EQ,  "exit.eq",  33, 0, EXIT,  1, READS_AB,  "exit.eq") \
  X(EXIT_NE,  "exit.ne",  34, 0, EXIT,  1, READS_AB,  "exit.ne") \
  X(EXIT_LT,  "exit.lt",  35, 0, EXIT,  1, READS_AB,  "exit.lt") \
  X(EXIT_GE,  "exit.ge",  36, 0, EXIT,  1, READS_AB,  "exit.ge") \
  X(EXIT_LTU, "exit.ltu", 37, 0, EXIT,  1, READS_AB,  "exit.ltu") \
  X(EXIT_GEU, "exit.geu", 38, 0, EXIT,  1, READS_AB,  "exit.geu") \
  X(MULADD,   "muladd",   39, 0, MUL,   2, READS_ABC, "multiplier") \
  X(MULH,     "mulh",     40, 0, MUL,   2, READS_BC,  "multiplier") \
  X(MULHU,    "mulhu",    41, 0, MUL,   2, READS_BC,  "multiplier") \
  X(PUT,      "put",      42, 0, PORT,  1, READS_B,   NULL) \
  X(SET,      "set",      43, 0, PORT,  1, READS_B,   NULL) \
  X(LB,       "lb",       44, 0, LOAD,  3, READS_AB,  NULL) \
  X(LBU,      "lbu",      45, 0, LOAD,  3, READS_AB,  NULL) \
  X(LH,       "lh",       46, 0, LOAD,  3, READS_AB,  NULL) \
  X(LHU,      "lhu",      47, 0, LOAD,  3, READS_AB,  NULL) \
  X(LW,       "lw",       48, 0, LOAD,  3, READS_AB,  NULL) \
  X(SB,       "sb",       49, 0, STORE, 1, READS_ABC, NULL) \
  X(SH,       "sh",       50, 0, STORE, 1, READS_ABC, NULL) \
  X(SW,       "sw",       51, 0, STORE, 1, READS_ABC, NULL) \
  X(LB_STEP,  "lb.step",  52, 0, LOAD,  3, READS_AB,  NULL) \
  X(LBU_STEP, "lbu.step", 53, 0, LOAD,  3, READS_AB,  NULL) \
  X(LH_STEP,  "lh.step",  54, 0, LOAD,  3, READS_AB,  NULL) \
  X(LHU_STEP, "lhu.step", 55, 0, LOAD,  3, READS_AB,  NULL) \
  X(LW_STEP,  "lw.step",  56, 0, LOAD,  3, READS_AB,  NULL) \
  X(SB_STEP,  "sb.step",  57, 0, STORE, 1, READS_ABC, NULL) \
  X(SH_STEP,  "sh.step",  58, 0, STORE, 1, READS_ABC, NULL) \
  X(SW_STEP,  "sw.step",  59, 0, STORE, 1, READS_ABC, NULL) \
  X(FADD,      "fadd",      62,  0, FLOAT,     3, READS_AB,  "float") \
  X(FSUB,      "fsub",      62,  1, FLOAT,     3, READS_AB,  "float") \
  X(FMUL,      "fmul",      62,  2, FLOAT,     3, READS_BC,  "float") \
  X(FMADD,     "fmadd",     62,  3, FLOAT,     3, READS_ABC, "float") \
  X(FMSUB,     "fmsub",     62,  4, FLOAT,     3, READS_ABC, "float") \
  X(FNMSUB,    "fnmsub",    62,  5, FLOAT,     3, READS_ABC, "float") \
  X(ITOF,      "itof",      62,  6, FLOAT,     3, READS_B,   "float") \
  X(UTOF,      "utof",      62,  7, FLOAT,     3, READS_B,   "float") \
  X(FTOI,      "ftoi",      62,  8, FLOAT,     3, READS_B,   "float") \
  X(FTOU,      "ftou",      62,  9, FLOAT,     3, READS_B,   "float") \
  X(FTOI_NEAR, "ftoi.near", 62, 10, FLOAT,     3, READS_B,   "float") \
  X(FFLOOR,    "ffloor",    62, 11, FLOAT,     3, READS_B,   "float") \
  X(FCEIL,     "fceil",     62, 12, FLOAT,     3, READS_B,   "float") \
  X(FTRUNC,    "ftrunc",    62, 13, FLOAT,     3, READS_B,   "float") \
  X(FROUND,    "fround",    62, 14, FLOAT,     3, READS_B,   "float") \
  X(FRINT,     "frint",     62, 15, FLOAT,     3, READS_B,   "float") \
  X(FEQ,       "feq",       62, 16, FLOAT,     1, READS_AB,  "float") \
  X(FNE,       "fne",       62, 17, FLOAT,     1, READS_AB,  "float") \
  X(FLT,       "flt",       62, 18, FLOAT,     1, READS_AB,  "float") \
  X(FNLT,      "fnlt",      62, 19, FLOAT,     1, READS_AB,  "float") \
  X(FLE,       "fle",       62, 20, FLOAT,     1, READS_AB,  "float") \
  X(FNLE,      "fnle",      62, 21, FLOAT,     1, READS_AB,  "float") \
  X(FMIN,      "fmin",      62, 22, FLOAT,     1, READS_AB,  "float") \
  X(FMAX,      "fmax",      62, 23, FLOAT,     1, READS_AB,  "float") \
  X(FSGNJ,     "fsgnj",     62, 24, FLOAT,     1, READS_AB,  "float") \
  X(FSGNJN,    "fsgnjn",    62, 25, FLOAT,     1, READS_AB,  "float") \
  X(FSGNJX,    "fsgnjx",    62, 26, FLOAT,     1, READS_AB,  "float") \
  X(FDIV,      "fdiv",      62, 27, FLOAT_DIV, 9, READS_AB,  "float.divider") \
  X(FSQRT,     "fsqrt",     62, 28, FLOAT_DIV, 9, READS_B,   "float.divider") \
  X(PADD8,      "padd8",      60,  0, ALU,   1, READS_AB,  "packed") \
  X(PADD16,     "padd16",     60,  1, ALU,   1, READS_AB,  "packed") \
  X(PSUB8,      "psub8",      60,  2, ALU,   1, READS_AB,  "packed") \
  X(PSUB16,     "psub16",     60,  3, ALU,   1, READS_AB,  "packed") \
  X(PADDS8,     "padds8",     60,  4, ALU,   1, READS_AB,  "packed") \
  X(PADDS16,    "padds16",    60,  5, ALU,   1, READS_AB,  "packed") \
  X(PSUBS8,     "psubs8",     60,  6, ALU,   1, READS_AB,  "packed") \
  X(PSUBS16,    "psubs16",    60,  7, ALU,   1, READS_AB,  "packed") \
  X(PADDUS8,    "paddus8",    60,  8, ALU,   1, READS_AB,  "packed") \
  X(PADDUS16,   "paddus16",   60,  9, ALU,   1, READS_AB,  "packed") \
  X(PSUBUS8,    "psubus8",    60, 10, ALU,   1, READS_AB,  "packed") \
  X(PSUBUS16,   "psubus16",   60, 11, ALU,   1, READS_AB,  "packed") \
  X(PMIN8,      "pmin8",      60, 12, ALU,   1, READS_AB,  "packed") \
  X(PMIN16,     "pmin16",     60, 13, ALU,   1, READS_AB,  "packed") \
  X(PMAX8,      "pmax8",      60, 14, ALU,   1, READS_AB,  "packed") \
  X(PMAX16,     "pmax16",     60, 15, ALU,   1, READS_AB,  "packed") \
  X(PMINU8,     "pminu8",     60, 16, ALU,   1, READS_AB,  "packed") \
  X(PMINU16,    "pminu16",    60, 17, ALU,   1, READS_AB,  "packed") \
  X(PMAXU8,     "pmaxu8",     60, 18, ALU,   1, READS_AB,  "packed") \
  X(PMAXU16,    "pmaxu16",    60, 19, ALU,   1, READS_AB,  "packed") \
  X(PAVGU8,     "pavgu8",     60, 20, ALU,   1, READS_AB,  "packed") \
  X(PAVGU16,    "pavgu16",    60, 21, ALU,   1, READS_AB,  "packed") \
  X(PLT8,       "plt8",       60, 22, ALU,   1, READS_AB,  "packed") \
  X(PLT16,      "plt16",      60, 23, ALU,   1, READS_AB,  "packed") \
  X(PLTU8,      "pltu8",      60, 24, ALU,   1, READS_AB,  "packed") \
  X(PLTU16,     "pltu16",     60, 25, ALU,   1, READS_AB,  "packed") \
  X(PEQ8,       "peq8",       60, 26, ALU,   1, READS_AB,  "packed") \
  X(PEQ16,      "peq16",      60, 27, ALU,   1, READS_AB,  "packed") \
  X(PABSDIFFU8, "pabsdiffu8", 60, 28, ALU,   1, READS_AB,  "packed") \
  X(PSHR16,     "pshr16",     60, 29, ALU,   1, READS_BC,  "packed") \
  X(PSRA16,     "psra16",     60, 30, ALU,   1, READS_BC,  "packed") \
  X(DOT4,       "dot4",       61,  0, MUL,   2, READS_ABC, "dot") \
  X(DOT4U,      "dot4u",      61,  1, MUL,   2, READS_ABC, "dot") \
  X(DOT4SU,     "dot4su",     61,  2, MUL,   2, READS_ABC, "dot") \
  X(DOT2,       "dot2",       61,  3, MUL,   2, READS_ABC, "dot") \
  X(DOT2U,      "dot2u",      61,  4, MUL,   2, READS_ABC, "dot") \
  X(DOT2SU,     "dot2su",     61,  5, MUL,   2, READS_ABC, "dot") \
  X(PMULADD16,  "pmuladd16",  61,  6, MUL,   2, READS_ABC, "dot") \
  X(MULQ,       "mulq",       61,  7, MUL,   2, READS_BC,  "saturate") \
  X(MULQ_SAT,   "mulq.sat",   61,  8, MUL,   2, READS_BC,  "saturate") \
  X(SRA_ROUND,  "sra.round",  61,  9, ALU,   1, READS_BC,  "saturate") \
  X(SRA_AWAY,   "sra.away",   61, 10, ALU,   1, READS_BC,  "saturate") \
  X(SAT_S8,     "sat.s8",     61, 11, ALU,   1, READS_BC,  "saturate") \
  X(SAT_S16,    "sat.s16",    61, 12, ALU,   1, READS_BC,  "saturate") \
  X(ADD_SAT,    "add.sat",    61, 13, ALU,   1, READS_AB,  "saturate") \
  X(SUB_SAT,    "sub.sat",    61, 14, ALU,   1, READS_AB,  "saturate") \
  X(SAD4,       "sad4",       61, 15, ALU,   1, READS_ABC, "sad") \
  X(PERM,       "perm",       61, 16, ALU,   1, READS_ABC, "shuffle") \
  X(WIDEN_S,    "widen.s",    61, 17, ALU,   1, READS_ABC, "shuffle") \
  X(WIDEN_U,    "widen.u",    61, 18, ALU,   1, READS_ABC, "shuffle") \
  X(BYTE_S,     "byte.s",     61, 19, ALU,   1, READS_BC,  "shuffle") \
  X(NARROW_S16, "narrow.s16", 61, 20, ALU,   1, READS_ABC, "shuffle") \
  X(NARROW_S8,  "narrow.s8",  61, 21, ALU,   1, READS_ABC, "shuffle") \
  X(NARROW_U8,  "narrow.u8",  61, 22, ALU,   1, READS_ABC, "shuffle") \
  X(LP,         "lp",         61, 30, LOAD,  3, READS_AB,  "unaligned") \
  X(SP,         "sp",         61, 31, STORE, 1, READS_ABC, "unaligned") \
  X(LP_STEP,    "lp.step",    63,  0, LOAD,  3, READS_AB,  "unaligned") \
  X(SP_STEP,    "sp.step",    63, 16, STORE, 1, READS_ABC, "unaligned")

// Below OPS_FIRST_GROUP, an operation's number is its opcode.
typedef enum {
#define OPS_ENUMERATOR(name, ...) OP_##name,
  OPS(OPS_ENUMERATOR)
#undef OPS_ENUMERATOR
  OP_COUNT, // OP_COUNT + n stands for the unassigned sub-opcodes of group n, which act as nop
} Op;
// clang-format on

enum { OP_LIMIT = OP_COUNT + OPS_OPCODES - OPS_FIRST_GROUP };

// The longest latency of the table: a union is as large as its largest member.
#define OPS_LATENCY_BYTES(name, mnemonic, opcode, sub_opcode, unit, latency, ...)                  \
  char of_##name[latency];
enum { OPS_MAX_LATENCY = sizeof(union {OPS(OPS_LATENCY_BYTES)}) };
#undef OPS_LATENCY_BYTES

// The operations that the parameter Omitted has bits for. Users set those, so this range is frozen.
enum { OPS_FIRST_OMITTABLE = 3, OPS_LAST_OMITTABLE = 38 };

// Opcode and sub-opcode in one byte, by which the hardware knows an operation.
#define OPS_CODE(opcode, sub_opcode)                                                               \
  ((opcode) < OPS_FIRST_GROUP                                                                      \
       ? (opcode)                                                                                  \
       : 128 + ((opcode) - OPS_FIRST_GROUP) * OPS_SUB_OPCODES + (sub_opcode))

typedef struct {
  const char *mnemonic;
  unsigned opcode, sub_opcode;
  OpUnit unit;
  unsigned latency, reads;
  const char *feature;
} OpInfo;

// The features for narrow integers, each of which a machine has in a mask of cells.
typedef enum {
  EXTENSION_DOT,
  EXTENSION_SATURATE,
  EXTENSION_SAD,
  EXTENSION_PACKED,
  EXTENSION_SHUFFLE,
  EXTENSION_UNALIGNED,
  EXTENSION_COUNT,
  EXTENSION_NONE = EXTENSION_COUNT,
} Extension;

const char *op_extension_name(Extension extension); // as a feature
Extension op_extension(Op op);

const OpInfo *op_info(Op op);
Op op_of_opcode(unsigned opcode, unsigned aux);
bool op_is_grouped(Op op); // it has a sub-opcode, and so no use of aux but for a pointer
bool op_has_result(Op op);
bool op_is_memory(Op op);
bool op_is_stepping(Op op);
bool op_is_packed_access(Op op); // of any of four bytes, at any address
unsigned op_access_bytes(Op op); // of a load or store; the most, of a packed one
Op op_stepping(Op indexed);      // the stepping form of an indexed load or store
