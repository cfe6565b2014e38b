// ops.h: the operations of a cell. docs/configuration.md says what each computes.
#pragma once
#include <stdbool.h>

typedef enum {
  UNIT_NONE,
  UNIT_ALU,
  UNIT_EXIT, // a comparison that also ends the phase
  UNIT_MUL,
  UNIT_LOAD,
  UNIT_STORE,
  UNIT_PORT, // writes the CRF or a counter; row 1 only
} OpUnit;

enum { READS_A = 1, READS_B = 2, READS_C = 4, READS_AB = 3, READS_BC = 6, READS_ABC = 7 };

// In opcode order: name, mnemonic, unit, operands read when not skipped.
// clang-format off
#define OPS(X) \
  X(NOP, "nop", NONE, 0) \
  X(CONST, "const", ALU, 0) \
  X(MOV, "mov", ALU, READS_B) \
  X(ADD, "add", ALU, READS_AB) \
  X(ADD_SHR, "add.shr", ALU, READS_AB) \
  X(ADD_SRA, "add.sra", ALU, READS_AB) \
  X(SUB, "sub", ALU, READS_AB) \
  X(AND, "and", ALU, READS_AB) \
  X(AND_SHR, "and.shr", ALU, READS_AB) \
  X(ANDN, "andn", ALU, READS_AB) \
  X(OR, "or", ALU, READS_AB) \
  X(OR_SHR, "or.shr", ALU, READS_AB) \
  X(XOR, "xor", ALU, READS_AB) \
  X(XOR_SHR, "xor.shr", ALU, READS_AB) \
  X(XOR_ROR, "xor.ror", ALU, READS_AB) \
  X(SHL, "shl", ALU, READS_BC) \
  X(SHR, "shr", ALU, READS_BC) \
  X(SRA, "sra", ALU, READS_BC) \
  X(ROR, "ror", ALU, READS_BC) \
  X(SEXT8, "sext8", ALU, READS_B) \
  X(SEXT16, "sext16", ALU, READS_B) \
  X(SAT8, "sat8", ALU, READS_B) \
  X(MIN, "min", ALU, READS_AB) \
  X(MAX, "max", ALU, READS_AB) \
  X(MINU, "minu", ALU, READS_AB) \
  X(MAXU, "maxu", ALU, READS_AB) \
  X(ABSDIFF, "absdiff", ALU, READS_AB) \
  X(EQ, "eq", ALU, READS_AB) \
  X(NE, "ne", ALU, READS_AB) \
  X(LT, "lt", ALU, READS_AB) \
  X(GE, "ge", ALU, READS_AB) \
  X(LTU, "ltu", ALU, READS_AB) \
  X(GEU, "geu", ALU, READS_AB) \
  X(EXIT_EQ, "exit.eq", EXIT, READS_AB) \
  X(EXIT_NE, "exit.ne", EXIT, READS_AB) \
  X(EXIT_LT, "exit.lt", EXIT, READS_AB) \
  X(EXIT_GE, "exit.ge", EXIT, READS_AB) \
  X(EXIT_LTU, "exit.ltu", EXIT, READS_AB) \
  X(EXIT_GEU, "exit.geu", EXIT, READS_AB) \
  X(MULADD, "muladd", MUL, READS_ABC) \
  X(MULH, "mulh", MUL, READS_BC) \
  X(MULHU, "mulhu", MUL, READS_BC) \
  X(PUT, "put", PORT, READS_B) \
  X(SET, "set", PORT, READS_B) \
  X(LB, "lb", LOAD, READS_AB) \
  X(LBU, "lbu", LOAD, READS_AB) \
  X(LH, "lh", LOAD, READS_AB) \
  X(LHU, "lhu", LOAD, READS_AB) \
  X(LW, "lw", LOAD, READS_AB) \
  X(SB, "sb", STORE, READS_ABC) \
  X(SH, "sh", STORE, READS_ABC) \
  X(SW, "sw", STORE, READS_ABC) \
  X(LB_STEP, "lb.step", LOAD, READS_AB) \
  X(LBU_STEP, "lbu.step", LOAD, READS_AB) \
  X(LH_STEP, "lh.step", LOAD, READS_AB) \
  X(LHU_STEP, "lhu.step", LOAD, READS_AB) \
  X(LW_STEP, "lw.step", LOAD, READS_AB) \
  X(SB_STEP, "sb.step", STORE, READS_ABC) \
  X(SH_STEP, "sh.step", STORE, READS_ABC) \
  X(SW_STEP, "sw.step", STORE, READS_ABC)

typedef enum {
#define OPS_ENUMERATOR(name, mnemonic, unit, reads) OP_##name,
  OPS(OPS_ENUMERATOR)
#undef OPS_ENUMERATOR
  OP_COUNT // this and higher opcodes act as nop
} Op;
// clang-format on

typedef struct {
  const char *mnemonic;
  OpUnit unit;
  unsigned reads;
} OpInfo;

const OpInfo *op_info(Op op);
bool op_has_result(Op op);
bool op_is_memory(Op op);
bool op_is_stepping(Op op);
unsigned op_access_bytes(Op op); // of a load or store
Op op_stepping(Op indexed);      // the stepping form of an indexed load or store
