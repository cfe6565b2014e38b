// kept_registers.h: for the routines that a launch calls on its rare paths. They keep the caller's
// registers, since a plain call would make every function with such a loop save them, whether it
// takes the path or not. The link is in t0, and the result in t1.
#pragma once

#define EACH_KEPT_REGISTER(ACCESS)                                                                 \
  ".set .Lslot, 0\n"                                                                               \
  ".irp kept, ra, t0, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n" ACCESS                 \
  " \\kept, .Lslot(sp)\n"                                                                          \
  ".set .Lslot, .Lslot + 4\n"                                                                      \
  ".endr\n"

// The body of a naked function. CALL leaves the result in a0.
#define KEEPING_REGISTERS(CALL)                                                                    \
  __asm__("addi sp, sp, -64\n" EACH_KEPT_REGISTER("sw"));                                          \
  __asm__(CALL "\nmv t1, a0");                                                                     \
  __asm__(EACH_KEPT_REGISTER("lw") "addi sp, sp, 64\njr t0")
