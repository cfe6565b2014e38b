// The first instructions of every program. The loader has placed the data and zeroed .bss.
#include "arch/address_map.h"
#include "arch/isa.h"

  .weak __low_stack_bytes // see system/tasks.h

  .section .text.entry.first, "ax"
  .globl _start
  .type _start, @function
_start:
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
  la tp, __tls_base
  la sp, __stack
  la t0, __heap_start
  lui t1, %hi(__low_stack_bytes)
  addi t1, t1, %lo(__low_stack_bytes)
  beqz t1, 1f
  li t0, MAP_SRAM_BASE
1:
  csrw CSR_STACK_LIMIT, t0
  la t0, __trefoil_unhandled_trap
  csrw mtvec, t0
  csrr t0, CSR_LOOP_ABORT
  andi t0, t0, DEBUGGER_LOADED
  beqz t0, 1f
  call __rt_after_load
1:
  li ra, 0
  tail __rt_start
  .size _start, . - _start

// `trefoil run` knows this name, and reports a trap that would come here with its source line.
// Elsewhere the program reports it, on a fresh stack because the old one may be the cause.
  .globl __trefoil_unhandled_trap
  .type __trefoil_unhandled_trap, @function
__trefoil_unhandled_trap:
  csrwi CSR_LOOP_ABORT, 1
  csrw CSR_STACK_LIMIT, zero
  la sp, __stack
  csrr a0, mcause
  csrr a1, mepc
  csrr a2, mtval
  tail __rt_report_trap
  .size __trefoil_unhandled_trap, . - __trefoil_unhandled_trap
