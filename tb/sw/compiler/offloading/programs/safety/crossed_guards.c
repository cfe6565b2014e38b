// In an unrolled iteration, two words of narrow loads each hold a byte that guards one of the
// other's.
#include <stdio.h>

static unsigned stirred(unsigned word) { return (word ^ word >> 11) * 0x2c1b3c6d; }

__attribute__((noinline)) unsigned pick(signed char *a, const signed char *b, unsigned char *c,
                                        int n, unsigned mode, int shift, int back) {
  unsigned sum = 0, odd = 0;
  for (int i = 0; i < n; i++) {
    if (stirred(stirred(stirred(stirred(stirred(c[i] + mode))))) == stirred(mode)) break;
    switch (mode & 3) {
    case 0:
      if (a[2 * i + 1] <= b[i - 1]) a[i - 3] |= 1;
      break;
    case 1:
      if ((unsigned)a[i + (shift & 3)] < (unsigned)a[i - 1])
        sum ^= mode - (a[i + 1] < 0 ? (unsigned)b[i + 1] : 7);
      else
        c[200 - i] ^= 9;
      // fall through
    case 2:
      if (a[i - back] & 1) odd = sum;
      break;
    default: break;
    }
  }
  return sum + 3 * odd;
}

int main(void) {
  static signed char bytes[700];
  static unsigned char marks[201];
  unsigned (*volatile call)(signed char *, const signed char *, unsigned char *, int, unsigned, int,
                            int) = pick;
  for (volatile int i = 0; i < 700; i++) bytes[i] = (signed char)(i * i * 29 >> 3);
  unsigned sum = call(bytes + 20, bytes + 450, marks, 200, 1, 2, 5);
  printf("%u %d\n", sum, marks[7] + marks[100] + marks[151]);
}
