// Mixes two channels of 16-bit sound, each with a gain in Q15, and saturates.
#include "../programs/harness.h"

void mix(int16_t *out, const int16_t *a, int16_t a_gain, const int16_t *b, int16_t b_gain, int n) {
  for (int i = 0; i < n; i++) {
    int32_t sample = (a[i] * a_gain + b[i] * b_gain) >> 15;
    if (sample > INT16_MAX) sample = INT16_MAX;
    if (sample < INT16_MIN) sample = INT16_MIN;
    out[i] = (int16_t)sample;
  }
}

void bench_case(void) {
  const int n = bench_size(4096, 4093);
  int16_t *a = RANDOM(int16_t, n, INT16_MIN, INT16_MAX), *out = ZEROS(int16_t, n);
  int16_t *b = RANDOM(int16_t, n, INT16_MIN, INT16_MAX);
  TIMED(OPAQUE(mix)(out, a, 29000, b, 23000, n));
  bench_check(out, n * sizeof *out);
}
