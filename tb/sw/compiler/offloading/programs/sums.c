// Calls each of those sums at even and odd sizes, alignments and extremes, and prints a digest.
#include "sums.h"
#include <stdio.h>
#include <trefoil.h>

enum { REGION = 1200, OUT_WORDS = 200 };
static _Alignas(8) uint32_t pool[2 * REGION + OUT_WORDS];
static uint32_t state = 1;

static uint32_t any_word(void) {
  state = state * 1664525 + 1013904223;
  return state ^ state >> 15;
}

static void try_sum(const char *name, Sum *volatile sum, int element_bytes) {
  static const struct {
    int m, n, k;
    uint32_t fill; // or 0 for any
    int overlaps;  // the output lies in the second input
  } calls[] = {{8, 8, 32}, {5, 13, 35}, {7, 9, 17, 0x80008000},  {2, 11, 46, 0x80808080},
               {1, 3, 49}, {9, 10, 3},  {6, 12, 21, UINT32_MAX}, {5, 9, 20, 0, 1}};
  uint32_t digest = 0;
  TREFOIL_NO_OFFLOAD
  for (unsigned n = 0; n < sizeof calls / sizeof *calls; n++) {
    TREFOIL_NO_OFFLOAD
    for (unsigned i = 0; i < sizeof pool / sizeof *pool; i++)
      pool[i] = calls[n].fill ? calls[n].fill : any_word();
    uint32_t *out = pool + (calls[n].overlaps ? REGION + 8 : 2 * REGION);
    char *a = (char *)pool + (n & 3 & -element_bytes),
         *b = (char *)(pool + REGION) + (3 * n / 2 & 3 & -element_bytes);
    sum(out, a, b, calls[n].m, calls[n].n, calls[n].k,
        (int32_t)(any_word() >> 1 & ~15U | 5 * n % 16));
    TREFOIL_NO_OFFLOAD
    for (unsigned i = 0; i < OUT_WORDS; i++) digest = (digest ^ digest >> 13) * 69069 + out[i];
  }
  printf("%s %08lx\n", name, (unsigned long)digest);
}

int main(void) {
#define TRY(name, element_bytes) try_sum(#name, name, element_bytes);
  SUMS(TRY)
}
