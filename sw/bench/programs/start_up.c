// Starts a short loop with four live-ins and one live-out again and again, to show what that costs.
#include <stdio.h>
#include <trefoil.h>

enum { CALLS = 1000, TRIPS = 16 };

static unsigned weigh(const unsigned *a, const unsigned *b, unsigned mask, unsigned sum) {
  TREFOIL_OFFLOAD
  for (int i = 0; i < TRIPS; i++) sum += (a[i] & mask) * b[i];
  return sum;
}

int main(void) {
  static unsigned data[2 * TRIPS];
  unsigned (*volatile opaque)(const unsigned *, const unsigned *, unsigned, unsigned) = weigh;
  unsigned sum = 1;
  TREFOIL_NO_OFFLOAD
  for (unsigned call = 0; call < CALLS; call++) {
    data[call % (2 * TRIPS)] = sum;
    sum = opaque(data, data + TRIPS, ~call, sum + call);
  }
  printf("%08x\n", sum);
}
