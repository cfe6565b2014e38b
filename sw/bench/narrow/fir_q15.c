// A 64-tap FIR filter in Q15, which rounds and saturates. Earlier samples lie before `in`.
#include "../programs/harness.h"

void fir_q15(int16_t *out, const int16_t *in, int n, const int16_t *coefficients, int taps) {
  for (int i = 0; i < n; i++) {
    int32_t sum = 1 << 14;
    for (int k = 0; k < taps; k++) sum += coefficients[k] * in[i - k];
    sum >>= 15;
    out[i] = (int16_t)(sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum);
  }
}

void bench_case(void) {
  const int n = bench_size(512, 509), taps = bench_size(64, 63);
  int16_t *in = RANDOM(int16_t, n + taps, INT16_MIN, INT16_MAX), *out = ZEROS(int16_t, n);
  int16_t *coefficients = RANDOM(int16_t, taps, -1000, 1000);
  TIMED(OPAQUE(fir_q15)(out, in + taps, n, coefficients, taps));
  bench_check(out, n * sizeof *out);
}
