#include "arch/ops.h"
#include <string.h>

const OpInfo *op_info(Op op) {
#define OPS_ROW(name, mnemonic, opcode, sub_opcode, unit, latency, reads, feature)                 \
  {mnemonic, opcode, sub_opcode, UNIT_##unit, latency, reads, feature},
  static const OpInfo table[OP_COUNT] = {OPS(OPS_ROW)};
#undef OPS_ROW
  return &table[op < OP_COUNT ? op : OP_NOP];
}

const char *op_extension_name(Extension extension) {
  static const char *const names[EXTENSION_COUNT] = {"dot",    "saturate", "sad",
                                                     "packed", "shuffle",  "unaligned"};
  return names[extension];
}

Extension op_extension(Op op) {
  const char *feature = op > OP_FSQRT ? op_info(op)->feature : NULL;
  for (Extension extension = 0; feature && extension < EXTENSION_COUNT; extension++) {
    if (strcmp(feature, op_extension_name(extension)) == 0) return extension;
  }
  return EXTENSION_NONE;
}

Op op_of_opcode(unsigned opcode, unsigned aux) {
  if (opcode < OPS_FIRST_GROUP) return (Op)opcode;
  if (opcode == op_info(OP_LP_STEP)->opcode)
    return aux < op_info(OP_SP_STEP)->sub_opcode ? OP_LP_STEP : OP_SP_STEP;
  for (unsigned op = OPS_FIRST_GROUP; op < OP_COUNT; op++) {
    if (op_info(op)->opcode == opcode && op_info(op)->sub_opcode == aux) return (Op)op;
  }
  return (Op)(OP_COUNT + opcode - OPS_FIRST_GROUP);
}

bool op_is_grouped(Op op) { return op_info(op)->opcode >= OPS_FIRST_GROUP; }

bool op_has_result(Op op) {
  OpUnit unit = op_info(op)->unit;
  return unit != UNIT_NONE && unit != UNIT_STORE && unit != UNIT_PORT;
}

bool op_is_memory(Op op) { return (op >= OP_LB && op <= OP_SW_STEP) || op_is_packed_access(op); }

bool op_is_stepping(Op op) {
  return (op >= OP_LB_STEP && op <= OP_SW_STEP) || op == OP_LP_STEP || op == OP_SP_STEP;
}

bool op_is_packed_access(Op op) { return op >= OP_LP && op <= OP_SP_STEP; }

unsigned op_access_bytes(Op op) {
  static const unsigned bytes[] = {1, 1, 2, 2, 4, 1, 2, 4};
  return op_is_packed_access(op) ? 4 : bytes[(op - OP_LB) % (OP_LB_STEP - OP_LB)];
}

Op op_stepping(Op indexed) {
  return (Op)(indexed + (op_is_packed_access(indexed) ? OP_LP_STEP - OP_LP : OP_LB_STEP - OP_LB));
}
