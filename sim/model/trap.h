// trap.h: the standard exception codes of mcause. arch/isa.h has Trefoil's own.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
  CAUSE_FETCH_MISALIGNED = 0,
  CAUSE_FETCH_ACCESS = 1,
  CAUSE_ILLEGAL_INSTRUCTION = 2,
  CAUSE_BREAKPOINT = 3,
  CAUSE_LOAD_MISALIGNED = 4,
  CAUSE_LOAD_ACCESS = 5,
  CAUSE_STORE_MISALIGNED = 6,
  CAUSE_STORE_ACCESS = 7,
  CAUSE_ECALL = 11,
};
#define CAUSE_INTERRUPT 0x80000000U

static inline uint32_t trap_access_cause(bool write, bool misaligned) {
  if (write) return misaligned ? CAUSE_STORE_MISALIGNED : CAUSE_STORE_ACCESS;
  return misaligned ? CAUSE_LOAD_MISALIGNED : CAUSE_LOAD_ACCESS;
}
