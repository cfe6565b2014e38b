// function_unit.h: what a cell computes. In a header, so that the array's inner loop can inline it.
#pragma once
#include "arch/packed.h"
#include <stdint.h>

static inline uint32_t function_unit_rotate(uint32_t value, unsigned amount) {
  return value >> amount | value << (-amount & 31);
}

uint32_t function_unit_float(Op op, uint32_t a, uint32_t b, uint32_t c);

// For every operation with a result, except const and the loads.
__attribute__((always_inline)) static inline uint32_t function_unit(Op op, uint32_t a, uint32_t b,
                                                                    uint32_t c, unsigned aux) {
  int32_t signed_a = (int32_t)a, signed_b = (int32_t)b, scaled = signed_b >> aux;
  switch (op) {
  case OP_MOV: return b;
  case OP_ADD: return a + (b << aux);
  case OP_ADD_SHR: return a + (b >> aux);
  case OP_ADD_SRA: return a + (uint32_t)scaled;
  case OP_SUB: return a - (b << aux);
  case OP_AND: return a & b << aux;
  case OP_AND_SHR: return a & b >> aux;
  case OP_ANDN: return a & ~(b << aux);
  case OP_OR: return a | b << aux;
  case OP_OR_SHR: return a | b >> aux;
  case OP_XOR: return a ^ b << aux;
  case OP_XOR_SHR: return a ^ b >> aux;
  case OP_XOR_ROR: return a ^ function_unit_rotate(b, aux);
  case OP_SHL: return b << c % 32;
  case OP_SHR: return b >> c % 32;
  case OP_SRA: return (uint32_t)(signed_b >> c % 32);
  case OP_ROR: return function_unit_rotate(b, c % 32);
  case OP_SEXT8: return (uint32_t)(int8_t)b;
  case OP_SEXT16: return (uint32_t)(int16_t)b;
  case OP_SAT8: return scaled > UINT8_MAX ? UINT8_MAX : (uint32_t)(scaled < 0 ? 0 : scaled);
  case OP_MIN: return signed_a < signed_b ? a : b;
  case OP_MAX: return signed_a < signed_b ? b : a;
  case OP_MINU: return a < b ? a : b;
  case OP_MAXU: return a < b ? b : a;
  case OP_ABSDIFF: return signed_a >= signed_b ? a - b : b - a;
  case OP_EQ:
  case OP_EXIT_EQ: return a == b;
  case OP_NE:
  case OP_EXIT_NE: return a != b;
  case OP_LT:
  case OP_EXIT_LT: return signed_a < signed_b;
  case OP_GE:
  case OP_EXIT_GE: return signed_a >= signed_b;
  case OP_LTU:
  case OP_EXIT_LTU: return a < b;
  case OP_GEU:
  case OP_EXIT_GEU: return a >= b;
  case OP_MULADD: return a + b * c;
  case OP_MULH: return (uint32_t)((int64_t)signed_b * (int32_t)c >> 32);
  case OP_MULHU: return (uint32_t)((uint64_t)b * c >> 32);
  default: return op > OP_FSQRT ? packed_compute(op, a, b, c) : function_unit_float(op, a, b, c);
  }
}
