// Keeps the array and the banks busy for millions of cycles, to show how fast the simulator is.
#include <stdio.h>

enum { COUNT = 16384, PASSES = 300 };
static unsigned a[COUNT], b[COUNT], c[COUNT];

int main(void) {
  for (unsigned i = 0; i < COUNT; i++) a[i] = b[i] = i * 2654435761U;
  for (unsigned pass = 0; pass < PASSES; pass++)
    for (int i = 0; i < COUNT; i++) c[i] = (c[i] >> 3 ^ pass) + a[i] * b[i];
  unsigned sum = 0;
  for (int i = 0; i < COUNT; i++) sum += c[i];
  printf("%08x\n", sum);
}
