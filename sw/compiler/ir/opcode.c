#include "compiler/ir/opcode.h"
#include "arch/binary32.h"
#include "arch/machine.h"
#include "arch/packed.h"
#include <stddef.h>

enum {
  SYMMETRIC = IS_ARITHMETIC | IS_COMMUTATIVE,
  MONOID = SYMMETRIC | IS_ASSOCIATIVE,
  SHIFT = IS_ARITHMETIC | IS_SHIFT,
  COMPARISON = IS_ARITHMETIC | IS_COMPARISON | HAS_OPPOSITE,
  PACKED = IS_ARITHMETIC | IS_PACKED,
  FLOAT = IS_ARITHMETIC | IS_FLOAT,
  FLOAT_TEST = FLOAT | HAS_OPPOSITE,
  ACCESS = IS_STATEMENT | IS_ACCESS | HAS_TERM,
};

// clang-format off
static const OpcodeInfo OPCODES[EXPR_OPCODES] = {
  [EXPR_AFFINE]    = {"affine",    "---", TYPE_I32,  .properties = HAS_TERM},
  [EXPR_PHI]       = {"phi",       "w--", TYPE_I32,  .properties = 0},
  [EXPR_LAST]      = {"last",      "w--", TYPE_I32,  .properties = 0},
  [EXPR_LOOP]      = {"loop",      "CW-", TYPE_VOID, .properties = IS_STATEMENT | ONLY_IN_TREE},
  [EXPR_END]       = {"end",       "---", TYPE_VOID, .properties = IS_STATEMENT | ONLY_IN_TREE},
  [EXPR_LOAD]      = {"load",      "W-C", TYPE_I32,  .properties = ACCESS, .cell_op = OP_LW},
  [EXPR_STORE]     = {"store",     "WwC", TYPE_VOID, .properties = ACCESS, .cell_op = OP_SW},
  [EXPR_HOISTED]   = {"hoisted",   "---", TYPE_VOID, .properties = ACCESS | ONLY_IN_TREE},
  [EXPR_EXIT]      = {"exit",      "c--", TYPE_VOID, .properties = IS_STATEMENT},
  [EXPR_CHECK]     = {"check",     "cc-", TYPE_VOID, .properties = IS_STATEMENT | ONLY_IN_TREE},
  [EXPR_ROW_FIRST] = {"row_first", "---", TYPE_I1,   .properties = IS_ROW_FLAG | ONLY_IN_KERNEL},
  [EXPR_ROW_LAST]  = {"row_last",  "---", TYPE_I1,   .properties = IS_ROW_FLAG | ONLY_IN_KERNEL},
  [EXPR_IN_ROW]    = {"in_row",    "w--", TYPE_I1,   .properties = HAS_TERM | ONLY_IN_KERNEL},
  [EXPR_HOLD]      = {"hold",      "w--", TYPE_I32,  .properties = ONLY_IN_KERNEL},
  [EXPR_TAIL]      = {"tail",      "ww-", TYPE_I32,  .properties = ONLY_IN_KERNEL},
  [EXPR_VARIABLE]  = {"variable",  "---", TYPE_I32,  .properties = HAS_TERM | ONLY_IN_KERNEL},
  [EXPR_SELECT]    = {"select",    "cww", TYPE_I32,  .properties = IS_ARITHMETIC},
  [EXPR_SEXT8]     = {"sext8",     "w--", TYPE_I32,  IS_ARITHMETIC, .cell_op = OP_SEXT8},
  [EXPR_SEXT16]    = {"sext16",    "w--", TYPE_I32,  IS_ARITHMETIC, .cell_op = OP_SEXT16},
  [EXPR_ADD]       = {"add",       "ww-", TYPE_I32,  MONOID, OP_ADD, .identity = 0},
  [EXPR_SUB]       = {"sub",       "ww-", TYPE_I32,  IS_ARITHMETIC, .cell_op = OP_SUB},
  [EXPR_MUL]       = {"mul",       "ww-", TYPE_I32,  MONOID, OP_MULADD, .identity = 1},
  [EXPR_MULH]      = {"mulh",      "ww-", TYPE_I32,  SYMMETRIC, .cell_op = OP_MULH},
  [EXPR_MULHU]     = {"mulhu",     "ww-", TYPE_I32,  SYMMETRIC, .cell_op = OP_MULHU},
  [EXPR_UDIV]      = {"udiv",      "ww-", TYPE_I32,  .properties = IS_ARITHMETIC | ONLY_ON_CORE},
  [EXPR_RECIPROCAL]      = {"reciprocal",      "ww-", TYPE_I32, .properties = IS_ARITHMETIC | ONLY_ON_CORE},
  [EXPR_RECIPROCAL_HIGH] = {"reciprocal_high", "ww-", TYPE_I32, .properties = IS_ARITHMETIC | ONLY_ON_CORE},
  [EXPR_AND]       = {"and",       "ww-", TYPE_I32,  MONOID, OP_AND, .identity = UINT32_MAX},
  [EXPR_OR]        = {"or",        "ww-", TYPE_I32,  MONOID, OP_OR, .identity = 0},
  [EXPR_XOR]       = {"xor",       "ww-", TYPE_I32,  MONOID, OP_XOR, .identity = 0},
  [EXPR_MIN]       = {"min",       "ww-", TYPE_I32,  MONOID, OP_MIN, .identity = INT32_MAX},
  [EXPR_MAX]       = {"max",       "ww-", TYPE_I32,  MONOID, OP_MAX, .identity = 1U << 31},
  [EXPR_MINU]      = {"minu",      "ww-", TYPE_I32,  MONOID, OP_MINU, .identity = UINT32_MAX},
  [EXPR_MAXU]      = {"maxu",      "ww-", TYPE_I32,  MONOID, OP_MAXU, .identity = 0},
  [EXPR_SHL]       = {"shl",       "ww-", TYPE_I32,  SHIFT, .cell_op = OP_SHL},
  [EXPR_SHR]       = {"shr",       "ww-", TYPE_I32,  SHIFT, .cell_op = OP_SHR},
  [EXPR_SRA]       = {"sra",       "ww-", TYPE_I32,  SHIFT, .cell_op = OP_SRA},
  [EXPR_ROR]       = {"ror",       "ww-", TYPE_I32,  SHIFT, .cell_op = OP_ROR},
  [EXPR_ABSDIFF]   = {"absdiff",   "ww-", TYPE_I32,  SYMMETRIC, .cell_op = OP_ABSDIFF},
  [EXPR_EQ]        = {"eq",        "ww-", TYPE_I1,   COMPARISON | SYMMETRIC, OP_EQ, .opposite = EXPR_NE},
  [EXPR_NE]        = {"ne",        "ww-", TYPE_I1,   COMPARISON | SYMMETRIC, OP_NE, .opposite = EXPR_EQ},
  [EXPR_LT]        = {"lt",        "ww-", TYPE_I1,   COMPARISON, OP_LT, .opposite = EXPR_GE},
  [EXPR_GE]        = {"ge",        "ww-", TYPE_I1,   COMPARISON, OP_GE, .opposite = EXPR_LT},
  [EXPR_LTU]       = {"ltu",       "ww-", TYPE_I1,   COMPARISON, OP_LTU, .opposite = EXPR_GEU},
  [EXPR_GEU]       = {"geu",       "ww-", TYPE_I1,   COMPARISON, OP_GEU, .opposite = EXPR_LTU},
  [EXPR_MULQ]       = {"mulq",       "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_MULQ},
  [EXPR_MULQ_SAT]   = {"mulq_sat",   "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_MULQ_SAT},
  [EXPR_SRA_ROUND]  = {"sra_round",  "ww-", TYPE_I32, PACKED, .cell_op = OP_SRA_ROUND},
  [EXPR_SRA_AWAY]   = {"sra_away",   "ww-", TYPE_I32, PACKED, .cell_op = OP_SRA_AWAY},
  [EXPR_SAT_S8]     = {"sat_s8",     "ww-", TYPE_I32, PACKED, .cell_op = OP_SAT_S8},
  [EXPR_SAT_S16]    = {"sat_s16",    "ww-", TYPE_I32, PACKED, .cell_op = OP_SAT_S16},
  [EXPR_ADD_SAT]    = {"add_sat",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_ADD_SAT},
  [EXPR_SUB_SAT]    = {"sub_sat",    "ww-", TYPE_I32, PACKED, .cell_op = OP_SUB_SAT},
  [EXPR_DOT4]       = {"dot4",       "www", TYPE_I32, PACKED, .cell_op = OP_DOT4},
  [EXPR_DOT4U]      = {"dot4u",      "www", TYPE_I32, PACKED, .cell_op = OP_DOT4U},
  [EXPR_DOT4SU]     = {"dot4su",     "www", TYPE_I32, PACKED, .cell_op = OP_DOT4SU},
  [EXPR_DOT2]       = {"dot2",       "www", TYPE_I32, PACKED, .cell_op = OP_DOT2},
  [EXPR_DOT2U]      = {"dot2u",      "www", TYPE_I32, PACKED, .cell_op = OP_DOT2U},
  [EXPR_DOT2SU]     = {"dot2su",     "www", TYPE_I32, PACKED, .cell_op = OP_DOT2SU},
  [EXPR_SAD4]       = {"sad4",       "www", TYPE_I32, PACKED, .cell_op = OP_SAD4},
  [EXPR_PMULADD16]  = {"pmuladd16",  "www", TYPE_I32, PACKED, .cell_op = OP_PMULADD16},
  [EXPR_PADD8]      = {"padd8",      "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADD8},
  [EXPR_PADD16]     = {"padd16",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADD16},
  [EXPR_PSUB8]      = {"psub8",      "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUB8},
  [EXPR_PSUB16]     = {"psub16",     "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUB16},
  [EXPR_PADDS8]     = {"padds8",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADDS8},
  [EXPR_PADDS16]    = {"padds16",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADDS16},
  [EXPR_PSUBS8]     = {"psubs8",     "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUBS8},
  [EXPR_PSUBS16]    = {"psubs16",    "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUBS16},
  [EXPR_PADDUS8]    = {"paddus8",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADDUS8},
  [EXPR_PADDUS16]   = {"paddus16",   "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PADDUS16},
  [EXPR_PSUBUS8]    = {"psubus8",    "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUBUS8},
  [EXPR_PSUBUS16]   = {"psubus16",   "ww-", TYPE_I32, PACKED, .cell_op = OP_PSUBUS16},
  [EXPR_PMIN8]      = {"pmin8",      "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMIN8},
  [EXPR_PMIN16]     = {"pmin16",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMIN16},
  [EXPR_PMAX8]      = {"pmax8",      "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMAX8},
  [EXPR_PMAX16]     = {"pmax16",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMAX16},
  [EXPR_PMINU8]     = {"pminu8",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMINU8},
  [EXPR_PMINU16]    = {"pminu16",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMINU16},
  [EXPR_PMAXU8]     = {"pmaxu8",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMAXU8},
  [EXPR_PMAXU16]    = {"pmaxu16",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PMAXU16},
  [EXPR_PAVGU8]     = {"pavgu8",     "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PAVGU8},
  [EXPR_PAVGU16]    = {"pavgu16",    "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PAVGU16},
  [EXPR_PLT8]       = {"plt8",       "ww-", TYPE_I32, PACKED, .cell_op = OP_PLT8},
  [EXPR_PLT16]      = {"plt16",      "ww-", TYPE_I32, PACKED, .cell_op = OP_PLT16},
  [EXPR_PLTU8]      = {"pltu8",      "ww-", TYPE_I32, PACKED, .cell_op = OP_PLTU8},
  [EXPR_PLTU16]     = {"pltu16",     "ww-", TYPE_I32, PACKED, .cell_op = OP_PLTU16},
  [EXPR_PEQ8]       = {"peq8",       "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PEQ8},
  [EXPR_PEQ16]      = {"peq16",      "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PEQ16},
  [EXPR_PABSDIFFU8] = {"pabsdiffu8", "ww-", TYPE_I32, PACKED | SYMMETRIC, .cell_op = OP_PABSDIFFU8},
  [EXPR_PSHR16]     = {"pshr16",     "ww-", TYPE_I32, PACKED, .cell_op = OP_PSHR16},
  [EXPR_PSRA16]     = {"psra16",     "ww-", TYPE_I32, PACKED, .cell_op = OP_PSRA16},
  [EXPR_PERM]       = {"perm",       "www", TYPE_I32, PACKED, .cell_op = OP_PERM},
  [EXPR_WIDEN_S]    = {"widen_s",    "www", TYPE_I32, PACKED, .cell_op = OP_WIDEN_S},
  [EXPR_WIDEN_U]    = {"widen_u",    "www", TYPE_I32, PACKED, .cell_op = OP_WIDEN_U},
  [EXPR_BYTE_S]     = {"byte_s",     "ww-", TYPE_I32, PACKED, .cell_op = OP_BYTE_S},
  [EXPR_NARROW_S16] = {"narrow_s16", "www", TYPE_I32, PACKED, .cell_op = OP_NARROW_S16},
  [EXPR_NARROW_S8]  = {"narrow_s8",  "www", TYPE_I32, PACKED, .cell_op = OP_NARROW_S8},
  [EXPR_NARROW_U8]  = {"narrow_u8",  "www", TYPE_I32, PACKED, .cell_op = OP_NARROW_U8},
  [EXPR_FADD]      = {"fadd",      "ww-", TYPE_F32,  FLOAT | SYMMETRIC, .cell_op = OP_FADD},
  [EXPR_FSUB]      = {"fsub",      "ww-", TYPE_F32,  FLOAT, .cell_op = OP_FSUB},
  [EXPR_FMUL]      = {"fmul",      "ww-", TYPE_F32,  FLOAT | SYMMETRIC, .cell_op = OP_FMUL},
  [EXPR_FMADD]     = {"fmadd",     "www", TYPE_F32,  FLOAT, .cell_op = OP_FMADD},
  [EXPR_FDIV]      = {"fdiv",      "ww-", TYPE_F32,  FLOAT, .cell_op = OP_FDIV},
  [EXPR_FSQRT]     = {"fsqrt",     "w--", TYPE_F32,  FLOAT, .cell_op = OP_FSQRT},
  [EXPR_FMIN]      = {"fmin",      "ww-", TYPE_F32,  FLOAT | MONOID, OP_FMIN, .identity = BINARY32_NAN},
  [EXPR_FMAX]      = {"fmax",      "ww-", TYPE_F32,  FLOAT | MONOID, OP_FMAX, .identity = BINARY32_NAN},
  [EXPR_FSGNJ]     = {"fsgnj",     "ww-", TYPE_F32,  FLOAT, .cell_op = OP_FSGNJ},
  [EXPR_ITOF]      = {"itof",      "w--", TYPE_F32,  FLOAT, .cell_op = OP_ITOF},
  [EXPR_UTOF]      = {"utof",      "w--", TYPE_F32,  FLOAT, .cell_op = OP_UTOF},
  [EXPR_FTOI]      = {"ftoi",      "w--", TYPE_I32,  FLOAT, .cell_op = OP_FTOI},
  [EXPR_FTOU]      = {"ftou",      "w--", TYPE_I32,  FLOAT, .cell_op = OP_FTOU},
  [EXPR_FTOI_NEAR] = {"ftoi_near", "w--", TYPE_I32,  FLOAT, .cell_op = OP_FTOI_NEAR},
  [EXPR_FFLOOR]    = {"ffloor",    "w--", TYPE_F32,  FLOAT, .cell_op = OP_FFLOOR},
  [EXPR_FCEIL]     = {"fceil",     "w--", TYPE_F32,  FLOAT, .cell_op = OP_FCEIL},
  [EXPR_FTRUNC]    = {"ftrunc",    "w--", TYPE_F32,  FLOAT, .cell_op = OP_FTRUNC},
  [EXPR_FROUND]    = {"fround",    "w--", TYPE_F32,  FLOAT, .cell_op = OP_FROUND},
  [EXPR_FRINT]     = {"frint",     "w--", TYPE_F32,  FLOAT, .cell_op = OP_FRINT},
  [EXPR_FEQ]       = {"feq",       "ww-", TYPE_I1,   FLOAT_TEST | SYMMETRIC, OP_FEQ, .opposite = EXPR_FNE},
  [EXPR_FNE]       = {"fne",       "ww-", TYPE_I1,   FLOAT_TEST | SYMMETRIC, OP_FNE, .opposite = EXPR_FEQ},
  [EXPR_FLT]       = {"flt",       "ww-", TYPE_I1,   FLOAT_TEST, OP_FLT, .opposite = EXPR_FNLT},
  [EXPR_FNLT]      = {"fnlt",      "ww-", TYPE_I1,   FLOAT_TEST, OP_FNLT, .opposite = EXPR_FLT},
  [EXPR_FLE]       = {"fle",       "ww-", TYPE_I1,   FLOAT_TEST, OP_FLE, .opposite = EXPR_FNLE},
  [EXPR_FNLE]      = {"fnle",      "ww-", TYPE_I1,   FLOAT_TEST, OP_FNLE, .opposite = EXPR_FLE},
  [EXPR_FSUM]      = {"fsum",      "ww-", TYPE_F32,  FLOAT | MONOID, OP_FADD, .identity = BINARY32_SIGN},
  [EXPR_FPRODUCT]  = {"fproduct",  "ww-", TYPE_F32,  FLOAT | MONOID, OP_FMUL, .identity = BINARY32_ONE},
  [EXPR_FMUL_FUSABLE] = {"fmul_fusable", "ww-", TYPE_F32,  FLOAT | SYMMETRIC, .cell_op = OP_FMUL},
};

static const struct { Opcode opcode, shift; Op fused; } FUSIONS[] = {
  {EXPR_ADD, EXPR_SHL, OP_ADD}, {EXPR_ADD, EXPR_SHR, OP_ADD_SHR}, {EXPR_ADD, EXPR_SRA, OP_ADD_SRA},
  {EXPR_SUB, EXPR_SHL, OP_SUB},
  {EXPR_AND, EXPR_SHL, OP_AND}, {EXPR_AND, EXPR_SHR, OP_AND_SHR},
  {EXPR_OR,  EXPR_SHL, OP_OR},  {EXPR_OR,  EXPR_SHR, OP_OR_SHR},
  {EXPR_XOR, EXPR_SHL, OP_XOR}, {EXPR_XOR, EXPR_SHR, OP_XOR_SHR}, {EXPR_XOR, EXPR_ROR, OP_XOR_ROR},
};
// clang-format on

const OpcodeInfo *opcode_info(Opcode opcode) { return &OPCODES[opcode]; }

static uint64_t reciprocal_of(uint32_t low, uint32_t high) {
  return low || high ? UINT64_MAX / ((uint64_t)high << 32 | low) : UINT64_MAX;
}

static FloatResult evaluate_float(Opcode opcode, uint32_t first, uint32_t second, uint32_t third) {
  const Rounding even = ROUND_NEAREST_EVEN;
  switch (OPCODES[opcode].cell_op) {
  case OP_FADD: return binary32_add(first, second, even);
  case OP_FSUB: return binary32_add(first, second ^ BINARY32_SIGN, even);
  case OP_FMUL: return binary32_multiply(first, second, even);
  case OP_FMADD: return binary32_fma(second, third, first, even);
  case OP_FDIV: return binary32_divide(first, second, even);
  case OP_FSQRT: return binary32_sqrt(first, even);
  case OP_FMIN: return binary32_min(first, second);
  case OP_FMAX: return binary32_max(first, second);
  case OP_FSGNJ: return (FloatResult){.bits = (first & ~BINARY32_SIGN) | (second & BINARY32_SIGN)};
  case OP_ITOF:
  case OP_UTOF: return binary32_from_integer(first, opcode == EXPR_ITOF, even);
  case OP_FTOI:
  case OP_FTOU: return binary32_to_integer(first, opcode == EXPR_FTOI, ROUND_TO_ZERO);
  case OP_FTOI_NEAR: return binary32_to_integer(first, true, even);
  case OP_FFLOOR: return binary32_round(first, ROUND_DOWN);
  case OP_FCEIL: return binary32_round(first, ROUND_UP);
  case OP_FTRUNC: return binary32_round(first, ROUND_TO_ZERO);
  case OP_FROUND: return binary32_round(first, ROUND_NEAREST_AWAY);
  case OP_FRINT: return binary32_round(first, even);
  case OP_FEQ: return binary32_equal(first, second);
  case OP_FLT: return binary32_less(first, second);
  case OP_FLE: return binary32_less_or_equal(first, second);
  default:
    return (FloatResult){.bits = !opcode_evaluate(OPCODES[opcode].opposite, first, second, 0)};
  }
}

uint32_t opcode_evaluate(Opcode opcode, uint32_t first, uint32_t second, uint32_t third) {
  if (opcode_has(opcode, IS_FLOAT)) return evaluate_float(opcode, first, second, third).bits;
  if (opcode_has(opcode, IS_PACKED)) {
    Op op = OPCODES[opcode].cell_op;
    return op_info(op)->reads & READS_A ? packed_compute(op, first, second, third)
                                        : packed_compute(op, 0, first, second);
  }
  int32_t left = (int32_t)first, right = (int32_t)second;
  switch (opcode) {
  case EXPR_SELECT: return first ? second : third;
  case EXPR_SEXT8: return (uint32_t)(int8_t)first;
  case EXPR_SEXT16: return (uint32_t)(int16_t)first;
  case EXPR_ADD: return first + second;
  case EXPR_SUB: return first - second;
  case EXPR_MUL: return first * second;
  case EXPR_MULH: return (uint32_t)((int64_t)left * right >> 32);
  case EXPR_MULHU: return (uint32_t)((uint64_t)first * second >> 32);
  case EXPR_UDIV: return second ? first / second : first;
  case EXPR_RECIPROCAL: return (uint32_t)reciprocal_of(first, second);
  case EXPR_RECIPROCAL_HIGH: return (uint32_t)(reciprocal_of(first, second) >> 32);
  case EXPR_AND: return first & second;
  case EXPR_OR: return first | second;
  case EXPR_XOR: return first ^ second;
  case EXPR_MIN: return left < right ? first : second;
  case EXPR_MAX: return left > right ? first : second;
  case EXPR_MINU: return first < second ? first : second;
  case EXPR_MAXU: return first > second ? first : second;
  case EXPR_SHL: return first << (second & 31);
  case EXPR_SHR: return first >> (second & 31);
  case EXPR_SRA: return (uint32_t)(left >> (second & 31));
  case EXPR_ROR: return first >> (second & 31) | first << (-second & 31);
  case EXPR_ABSDIFF: return left < right ? second - first : first - second;
  case EXPR_EQ: return first == second;
  case EXPR_NE: return first != second;
  case EXPR_LT: return left < right;
  case EXPR_GE: return left >= right;
  case EXPR_LTU: return first < second;
  case EXPR_GEU: return first >= second;
  default: __builtin_trap();
  }
}

Op opcode_fused_with_shift(Opcode opcode, Opcode shift) {
  for (size_t i = 0; i < sizeof FUSIONS / sizeof *FUSIONS; i++)
    if (FUSIONS[i].opcode == opcode && FUSIONS[i].shift == shift) return FUSIONS[i].fused;
  return OP_NOP;
}

unsigned opcode_latency(Opcode opcode) {
  if (opcode == EXPR_AFFINE || opcode == EXPR_PHI) return 0;
  return machine_latency(OPCODES[opcode].cell_op ? OPCODES[opcode].cell_op : OP_MOV, 1);
}

const char *type_name(Type type) {
  static const char *const names[] = {
      [TYPE_VOID] = "void", [TYPE_I1] = "i1", [TYPE_I32] = "i32", [TYPE_F32] = "f32"};
  return names[type];
}
