// A loop on outside data, in a program that leaves FREE_BYTES of the SRAM. With an argument its
// pointers overlap, against their `restrict`.
#include <stdint.h>
#include <stdio.h>

#ifndef SRAM_BYTES
#define SRAM_BYTES (512 * 1024)
#endif
#ifndef FREE_BYTES
#define FREE_BYTES 50000
#endif

enum { WORDS = 3000 };

__attribute__((section(".bss.ballast"))) volatile char ballast[SRAM_BYTES - FREE_BYTES];
__attribute__((section(".bss.outside"))) static uint32_t in[WORDS], out[WORDS + 1];
static volatile int words = WORDS;

__attribute__((noinline)) static void step(uint32_t *restrict to, const uint32_t *restrict from,
                                           int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

int main(int argc, char **argv) {
  (void)argv;
  ballast[argc] = 1;
  uint32_t *volatile from = argc > 1 ? out : in;
  step(in, out, words);
  step(out + 1, from, words);
  printf("%u %u %u\n", (unsigned)out[0], (unsigned)out[1], (unsigned)out[WORDS]);
}
