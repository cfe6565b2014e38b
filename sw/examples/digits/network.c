#include "network.h"
#include <trefoil.h>

const char *const layer_names[LAYERS] = {"convolution", "pooling", "depthwise",
                                         "pointwise",   "pooling", "fully connected"};

static int8_t requantise(int32_t sum, Scale scale) {
  int32_t high = (int32_t)(((int64_t)(sum + scale.bias) * scale.multiplier + (1 << 30)) >> 31);
  int32_t value = ((high + (1 << (scale.shift - 1))) >> scale.shift) + ZERO_POINT;
  return (int8_t)(value < -128 ? -128 : value > 127 ? 127 : value);
}

static void convolution(int8_t *out, const Picture *in, const int8_t *weights,
                        const Scale *scales) {
  for (int y = 0; y < CONVOLVED; y++)
    for (int x = 0; x < CONVOLVED; x++)
      for (int c = 0; c < THIN; c++) {
        int32_t sum = 0;
        for (int i = 0; i < WINDOW; i++)
          for (int j = 0; j < WINDOW; j++)
            sum += (in->pixels[y + i][x + j] - ZERO_POINT) * weights[(i * WINDOW + j) * THIN + c];
        *out++ = requantise(sum, scales[c]);
      }
}

static int8_t larger(int8_t a, int8_t b) { return (int8_t)(a > b ? a : b); }

static void pooling(int8_t *out, const int8_t *in, int side, int channels) {
  for (int y = 0; y < side; y += 2)
    for (int x = 0; x < side; x += 2) {
      const int8_t *upper = in + (y * side + x) * channels, *lower = upper + side * channels;
      for (int c = 0; c < channels; c++)
        *out++ =
            larger(larger(upper[c], upper[channels + c]), larger(lower[c], lower[channels + c]));
    }
}

static void depthwise(int8_t *out, const int8_t *in, const int8_t *weights, const Scale *scales) {
  for (int y = 0; y < FILTERED; y++)
    for (int x = 0; x < FILTERED; x++)
      for (int c = 0; c < THIN; c++) {
        int32_t sum = 0;
        for (int i = 0; i < WINDOW; i++)
          for (int j = 0; j < WINDOW; j++)
            sum += (in[((y + i) * POOLED + x + j) * THIN + c] - ZERO_POINT) *
                   weights[(i * WINDOW + j) * THIN + c];
        *out++ = requantise(sum, scales[c]);
      }
}

static void pointwise(int8_t *out, const int8_t *in, const int8_t *weights, const Scale *scales) {
  for (int pixel = 0; pixel < FILTERED * FILTERED; pixel++)
    for (int c = 0; c < WIDE; c++) {
      int32_t sum = 0;
      for (int k = 0; k < THIN; k++)
        sum += (in[pixel * THIN + k] - ZERO_POINT) * weights[c * THIN + k];
      *out++ = requantise(sum, scales[c]);
    }
}

static void fully_connected(int32_t *out, const int8_t *in, const int8_t *weights,
                            const int32_t *biases) {
  for (int digit = 0; digit < DIGITS; digit++) {
    int32_t sum = biases[digit];
    for (int k = 0; k < FEATURES; k++) sum += (in[k] - ZERO_POINT) * weights[digit * FEATURES + k];
    out[digit] = sum;
  }
}

int network_classify(const Weights *weights, const Picture *picture, uint64_t clock[LAYERS + 1]) {
  static int8_t one[CONVOLVED * CONVOLVED * THIN], other[sizeof one];
  int32_t scores[DIGITS];
  clock[0] = trefoil_cycles();
  convolution(one, picture, weights->convolution, weights->convolution_scales);
  clock[1] = trefoil_cycles();
  pooling(other, one, CONVOLVED, THIN);
  clock[2] = trefoil_cycles();
  depthwise(one, other, weights->depthwise, weights->depthwise_scales);
  clock[3] = trefoil_cycles();
  pointwise(other, one, weights->pointwise, weights->pointwise_scales);
  clock[4] = trefoil_cycles();
  pooling(one, other, FILTERED, WIDE);
  clock[5] = trefoil_cycles();
  fully_connected(scores, one, weights->dense, weights->dense_biases);
  clock[6] = trefoil_cycles();

  int best = 0;
  for (int digit = 1; digit < DIGITS; digit++)
    if (scores[digit] > scores[best]) best = digit;
  return best;
}
