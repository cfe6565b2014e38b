// Runs one job after another, for ever. It keeps to x24 to x31, and survives a loop that overwrites
// those or the job.
#include "arch/isa.h"
#include "job.h"

#define job x24
#define first x25
#define second x26
#define third x27
#define churn x28
#define handler_first x30
#define handler_second x31

.macro fetch register, word
  lw \register, 4 * (\word)(job)
.endm

.macro unless option, label
  fetch first, JOB_OPTIONS
  andi first, first, \option
  beqz first, \label
.endm

// Starts four rows, unless the channel is still busy.
.macro transfer channel, outside, sram
  li first, \channel
  lw second, DMA_STATUS(first)
  bnez second, 8f
  li second, \outside
  sw second, DMA_OUTSIDE(first)
  li second, \sram
  sw second, DMA_SRAM(first)
  fetch second, JOB_DMA_BYTES
  sw second, DMA_ROW_BYTES(first)
  sw second, DMA_SRAM_STRIDE(first)
  addi second, second, 20
  sw second, DMA_OUTSIDE_STRIDE(first)
  li second, 4
  sw second, DMA_ROWS(first)
8:
.endm

  .section .text.entry.first, "ax"
  .globl _start, between_jobs, generating
_start:
  la first, handler
  csrw mtvec, first
  csrwi CSR_CACHE, CACHE_ON
  li first, MAP_MTIMECMP
  sw zero, 4(first)
  sw zero, 0(first)
  csrsi mstatus, 8
between_jobs: // the test writes the next job when this retires
  li job, JOB
  .rept 3
  nop
  .endr
  fetch first, JOB_INTERRUPTS
  csrw mie, first
  li first, MAP_SWITCH_BASE
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  fetch second, JOB_SWITCHES + \n
  sw second, 4 * \n(first)
  .endr
  .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
  fetch x\n, \n
  .endr

  unless OPTION_DMA, 1f
  transfer DMA_INWARD, OUTSIDE_FIXED_DATA, DMA_SRAM_TARGET
  transfer DMA_OUTWARD, DMA_OUTSIDE_TARGET, FIXED_DATA
1:
  unless OPTION_FLUSH, 1f
  csrwi CSR_LOOP_ABORT, LOOP_FLUSH
1:
  fetch second, JOB_IMAGE
  unless OPTION_PRELOAD, 1f
  .insn s ISA_OPCODE_LOOP, ISA_FUNCT3_PRELOAD, zero, 0(second)
1:
  fetch third, JOB_TRIPS
  .insn s ISA_OPCODE_LOOP, ISA_FUNCT3_START, third, 0(second)

  li job, JOB
  fetch third, JOB_WORK
  andi third, third, 63
  beqz third, 2f
1:
  andi first, churn, DATA_BYTES - 4
  add first, first, job
  lw second, CORE_DATA - JOB(first)
  add churn, churn, second
  sb churn, CORE_DATA - JOB + 1(first)
  lb second, CORE_DATA - JOB + 3(first)
  lbu second, CORE_DATA - JOB + 1(first)
  lh second, CORE_DATA - JOB(first)
  lhu second, CORE_DATA - JOB + 2(first)
  mul second, churn, churn
  add churn, second, third
  addi third, third, -1
  bnez third, 1b
2:
  unless OPTION_TABLE, 1f
  li first, GENERATOR_SOURCE
  li second, FIXED_DATA
  sw second, 0(first)
  sw zero, GENERATOR_INDEX - GENERATOR_SOURCE(first)
  fetch second, JOB_TABLE
  sw second, GENERATOR_TARGET - GENERATOR_SOURCE(first)
  fetch second, JOB_TABLE_COUNT
  andi second, second, 127
generating:
  sw second, GENERATOR_COUNT - GENERATOR_SOURCE(first)
1:
  unless OPTION_POLL, 2f
1:
  csrr first, CSR_LOOP_STATUS
  addi first, first, -LOOP_STATUS_IN_FLIGHT
  beqz first, 1b
2:
  unless OPTION_ABORT, 1f
  csrwi CSR_LOOP_ABORT, LOOP_ABORT
1:
  .insn s ISA_OPCODE_LOOP, ISA_FUNCT3_WAIT, zero, 0(zero)
  fence // the test looks at outside memory
  j between_jobs

handler:
  csrr handler_first, mcause
  bltz handler_first, 1f
  csrr handler_first, CSR_LOOP_FAULT
  csrr handler_first, mepc
  addi handler_first, handler_first, 4
  csrw mepc, handler_first
  mret
1:
  li handler_first, 1 << IRQ_LOOP_READY
  csrc mie, handler_first
  li handler_first, JOB
  lw handler_second, 4 * JOB_PERIOD(handler_first)
  andi handler_second, handler_second, 255
  rdtime handler_first
  add handler_second, handler_second, handler_first
  addi handler_second, handler_second, 32
  li handler_first, MAP_MTIMECMP
  sw handler_second, 0(handler_first)
  mret
