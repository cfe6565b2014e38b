#include "runtime/system/cache.h"
#include "arch/isa.h"
#include "runtime/system/interrupts.h"

// The link gives these their values.
extern char __rt_cache_control[] __attribute__((weak));
extern char __rt_ordered_start[] __attribute__((weak)), __rt_ordered_end[] __attribute__((weak));

uint32_t __rt_cache_bytes;

// A core without these registers traps at the first of them, to the end of the statement.
static uint32_t try_to_turn_on(void) {
  uint32_t state = 0;
  __asm__ volatile("csrr t0, mstatus\n"
                   "csrr t1, mcause\n"
                   "csrr t2, mepc\n"
                   "csrr t3, mtval\n"
                   "la t4, 1f\n"
                   "csrrw t4, mtvec, t4\n"
                   "csrw %[start_csr], %[start]\n"
                   "csrw %[end_csr], %[end]\n"
                   "csrw %[cache_csr], %[control]\n"
                   "csrr %[state], %[cache_csr]\n"
                   "1: csrw mtvec, t4\n"
                   "csrw mtval, t3\n"
                   "csrw mepc, t2\n"
                   "csrw mcause, t1\n"
                   "csrw mstatus, t0"
                   : [state] "+r"(state)
                   : [start] "r"(__rt_ordered_start), [end] "r"(__rt_ordered_end),
                     [control] "r"(__rt_cache_control), [start_csr] "i"(CSR_ORDERED_START),
                     [end_csr] "i"(CSR_ORDERED_END), [cache_csr] "i"(CSR_CACHE)
                   : "t0", "t1", "t2", "t3", "t4", "memory");
  return state;
}

void __rt_cache_open(void) {
  if (!__rt_cache_control) return;
  uint32_t enabled = mask_interrupts(), state = try_to_turn_on();
  unmask_interrupts(enabled);
  if (state & CACHE_ON) __rt_cache_bytes = state - CACHE_ON;
}
