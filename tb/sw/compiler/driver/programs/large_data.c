// More constants and variables than the SRAM holds, which is SRAM bytes.
#include <stdio.h>
#include <trefoil.h>

#ifndef SRAM
#define SRAM (512 << 10)
#endif

enum { WORDS = SRAM / 4, WEIGHTS = 512 };

const int constants[WORDS] = {1, 2, 3, [WORDS - 1] = 4};
int zeros[16 * WORDS];
int variables[WORDS / 2] = {5, 6, 7};
int busy[WORDS / 2];
int weights[WEIGHTS];

static __attribute__((noinline)) int weigh(const int *samples, int count) {
  int sum = 0;
  TREFOIL_OFFLOAD
  for (int i = 0; i < count; i++) sum += samples[i] ^ weights[i];
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  int last = WORDS - argc, sum = 0;
  zeros[16 * last] = constants[last];
  variables[argc] += constants[argc];
  for (int i = 0; i < WEIGHTS; i++) busy[i + argc] = weights[i] = i * variables[2 * argc];
  for (int i = 0; i < 8; i++) sum += weigh(busy + i, WEIGHTS - argc);
  printf("%d %d %d %d\n", zeros[16 * last - argc + 1], zeros[argc], variables[1], sum);
}
