// A 1,024-point radix-2 FFT in Q15, which halves its values at every stage.
#include "../programs/harness.h"

typedef struct {
  int16_t re, im;
} Complex;

void fft(Complex *out, const Complex *in, int n, const Complex *twiddles,
         const uint16_t *reversed) {
  for (int i = 0; i < n; i++) out[i] = in[reversed[i]];

  for (int half = 1, step = n / 2; half < n; half *= 2, step /= 2)
    for (int start = 0; start < n; start += 2 * half)
      for (int k = 0; k < half; k++) {
        Complex w = twiddles[k * step], a = out[start + k], b = out[start + k + half];
        int32_t re = (w.re * b.re - w.im * b.im) >> 15, im = (w.re * b.im + w.im * b.re) >> 15;
        out[start + k].re = (int16_t)((a.re + re) >> 1);
        out[start + k].im = (int16_t)((a.im + im) >> 1);
        out[start + k + half].re = (int16_t)((a.re - re) >> 1);
        out[start + k + half].im = (int16_t)((a.im - im) >> 1);
      }
}

void bench_case(void) {
  enum { N = SCALED(1024, 8192) };
  enum {
    COSINE = SCALED(1073721611, 1073741508),
    SINE = SCALED(6588356, 823550)
  }; // of one step, in Q30
  Complex *twiddles = (Complex *)ZEROS(int16_t, N), *out = (Complex *)ZEROS(int16_t, 2 * N);
  const Complex *in = (Complex *)RANDOM(int16_t, 2 * N, -20000, 20000);
  uint16_t *reversed = ZEROS(uint16_t, N);
  int64_t re = 32767 << 15, im = 0;
  PREPARATION
  for (int k = 0; k < N / 2; k++) {
    twiddles[k] = (Complex){(int16_t)(re >> 15), (int16_t)(im >> 15)};
    int64_t turned = (re * COSINE + im * SINE) >> 30;
    im = (im * COSINE - re * SINE) >> 30;
    re = turned;
  }
  PREPARATION
  for (int i = 1; i < N; i++) reversed[i] = (uint16_t)(reversed[i / 2] / 2 + i % 2 * N / 2);
  TIMED(OPAQUE(fft)(out, in, N, twiddles, reversed));
  bench_check(out, N * sizeof *out);
}
