// Packed loads and stores at every alignment, with every tail and with bytes left out.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 48, SHORTEST = 29 };

static uint8_t from[BYTES], to[BYTES];

__attribute__((noinline)) static void overlay(uint8_t *out, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++)
    if (in[i] > 99) out[i] = in[i] + out[i];
}

int main(void) {
  uint32_t hash = 1;
  for (int call = 0; call < 16; call++) {
#pragma clang loop pipeline(disable)
    for (int i = 0; i < BYTES; i++) from[i] = (hash = hash * 69069 + to[i] + 1) >> 24;
    overlay(to + call % 4, from + call / 4, SHORTEST + (call + call / 4) % 4);
  }
  char text[8];
  puts(utoa(hash >> 8, text, 16));
}
