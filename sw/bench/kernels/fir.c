// A 32-tap FIR filter in Q15.
#include "../programs/harness.h"

void fir(int16_t *out, const int16_t *in, int n, const int16_t *coefficients, int taps) {
  for (int i = 0; i < n; i++) {
    int32_t sum = 0;
    for (int k = 0; k < taps; k++) sum += coefficients[k] * in[i + k];
    out[i] = (int16_t)(sum >> 15);
  }
}

void bench_case(void) {
  enum { N = 1024 * SCALE, TAPS = 32 };
  int16_t *in = RANDOM(int16_t, N + TAPS - 1, -32768, 32767), *out = ZEROS(int16_t, N);
  int16_t *coefficients = RANDOM(int16_t, TAPS, -1000, 1000);
  TIMED(OPAQUE(fir)(out, in, N, coefficients, TAPS));
  bench_check(out, N * sizeof *out);
}
