// What FreeRTOS's RISC-V port asks of a chip, under the name that its assembly includes. A task's
// only state beyond the integer registers is fcsr. The array's is not saved: a loop runs on.
#pragma once

#define portasmHAS_MTIME 1
#define portasmHAS_SIFIVE_CLINT 0

// clang-format off
#ifdef __riscv_zfinx
#define portasmADDITIONAL_CONTEXT_SIZE 1

// Word 0 of a frame is the port's, for the pc. It has already saved t0, and restores it later.
// The hint tells the link that these are not uses of the mode or the flags.
.macro portasmSAVE_ADDITIONAL_REGISTERS
  addi sp, sp, -4
  slti zero, zero, 3
  csrr t0, fcsr
  sw t0, 4(sp)
.endm

.macro portasmRESTORE_ADDITIONAL_REGISTERS
  lw t0, 4(sp)
  slti zero, zero, 3
  csrw fcsr, t0
  addi sp, sp, 4
.endm
#else
#define portasmADDITIONAL_CONTEXT_SIZE 0

.macro portasmSAVE_ADDITIONAL_REGISTERS
.endm

.macro portasmRESTORE_ADDITIONAL_REGISTERS
.endm
#endif
