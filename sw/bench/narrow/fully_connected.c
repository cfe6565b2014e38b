// A fully connected layer of an int8 network with ReLU. It has one scale, and rounds once.
#include "../programs/harness.h"

typedef struct {
  int32_t in_zero, out_zero, multiplier, shift;
} Scale;

void fully_connected(int8_t *out, int outputs, const int8_t *in, int inputs, const int8_t *weights,
                     const int32_t *biases, Scale scale) {
  for (int o = 0; o < outputs; o++) {
    int32_t sum = biases[o];
    for (int i = 0; i < inputs; i++) sum += (in[i] - scale.in_zero) * weights[o * inputs + i];
    int64_t product = (int64_t)sum * scale.multiplier + ((int64_t)1 << (scale.shift - 1));
    int32_t value = (int32_t)(product >> scale.shift) + scale.out_zero;
    out[o] = (int8_t)(value < scale.out_zero ? scale.out_zero : value > 127 ? 127 : value);
  }
}

void bench_case(void) {
  const int inputs = bench_size(256, 251), outputs = bench_size(64, 67);
  int8_t *in = RANDOM(int8_t, inputs, -128, 127);
  int8_t *weights = RANDOM(int8_t, outputs *inputs, -127, 127), *out = ZEROS(int8_t, outputs);
  int32_t *biases = RANDOM(int32_t, outputs, -9000, 9000);
  const Scale scale = {-11, -100, 1518500250, 40};
  TIMED(OPAQUE(fully_connected)(out, outputs, in, inputs, weights, biases, scale));
  bench_check(out, outputs);
}
