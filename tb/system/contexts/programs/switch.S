// The scheduler's trap entry. It saves a context on that context's own stack, and resumes whichever
// scheduler_trap() returns. Word n of a frame is xn, but word 0 is the pc and word 2 fcsr. It saves
// nothing of the array's.
.macro each_register instruction
  .irp n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  \instruction x\n, 4 * \n(sp)
  .endr
.endm

  .text
  .balign 4
  .globl scheduler_entry
scheduler_entry:
  addi sp, sp, -128
  each_register sw
  csrr t0, mepc
  sw t0, 0(sp)
#ifdef __riscv_zfinx
  slti zero, zero, 3 // so that float loops still offload
  csrr t0, fcsr
  sw t0, 8(sp)
#endif
  mv a0, sp
  csrr a1, mcause
  bltz a1, 1f
  li t0, 11 // ecall; any other exception is a fault, for the runtime to report
  beq a1, t0, 1f
  tail __trefoil_unhandled_trap
1:
  call scheduler_trap
  mv sp, a0
  lw t0, 0(sp)
  csrw mepc, t0
#ifdef __riscv_zfinx
  lw t0, 8(sp)
  slti zero, zero, 3
  csrw fcsr, t0
#endif
  each_register lw
  addi sp, sp, 128
  mret
