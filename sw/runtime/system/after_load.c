// after_load.c: what our own loaders do, and a debugger's leaves undone. GDB writes only the
// sections that have contents, and does not reset the machine.
#include "arch/isa.h"
#include <stdint.h>

// Weak, since a linker script of the user's may lack them.
extern __attribute__((weak)) char __tbss_start[], __tbss_end[], __bss_start[], __bss_end[],
    __outside_bss_start[], __outside_bss_end[];

// memset() would bring its loop's configuration into every program.
__attribute__((minsize)) static void clear(char *from, const char *end) {
  for (; from < end && (uintptr_t)from % 4; from++) *from = 0;
  for (; end - from >= 4; from += 4) *(uint32_t *)from = 0;
  for (; from < end; from++) *from = 0;
}

void __rt_after_load(void) {
  __asm__ volatile("csrwi %0, %1" : : "i"(CSR_LOOP_ABORT), "i"(LOOP_ABORT | LOOP_FLUSH) : "memory");
  clear(__tbss_start, __tbss_end);
  clear(__bss_start, __bss_end);
  clear(__outside_bss_start, __outside_bss_end);
}
