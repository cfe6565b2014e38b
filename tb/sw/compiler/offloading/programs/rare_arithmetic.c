// The rare path only computes, so its checkpoint may be scheduled after all of it.
#include <stdio.h>

unsigned list[200], weights[2] = {3, 5};

static unsigned stir(unsigned v) { return (v ^ v >> 11) * 739982445; }

unsigned scan(const unsigned *first, const unsigned *rest, int n, unsigned x, unsigned y) {
  unsigned v = x + y, step = 2 * x + y;
  const unsigned *w = first;
  for (int i = 0; i < n && list[i]; i++, w = rest) {
    v = i == (int)(x & 31) ? stir(stir(stir(stir(stir(stir(v + 4096)))))) : step;
    v += *w * step;
  }
  return v;
}

int main(void) {
  for (int i = 0; i < 199; i++) list[i] = 1;
  __auto_type volatile call = scan;
  printf("%u\n", call(weights, weights + 1, 100, 30, 7));
}
