// A 3×3 depthwise convolution of an int8 network, without padding.
#include "layer.h"

void depthwise(const Layer *layer, int8_t *out, const int8_t *in) {
  const int width = layer->in.width, channels = layer->in.channels;
  const int window = layer->window, stride = layer->stride;
  for (int y = 0; y < layer->out.height; y++)
    for (int x = 0; x < layer->out.width; x++)
      for (int c = 0; c < channels; c++) {
        int32_t sum = layer->biases[c];
        for (int i = 0; i < window; i++)
          for (int j = 0; j < window; j++) {
            int8_t value = in[((y * stride + i) * width + x * stride + j) * channels + c];
            sum += (value - layer->in_zero) * layer->weights[(i * window + j) * channels + c];
          }
        *out++ = requantise(sum, layer->multipliers[c], layer->shifts[c], layer->out_zero);
      }
}

void bench_case(void) {
  const Shape shape = {bench_size(10, 9), bench_size(10, 11), bench_size(64, 61)};
  Layer layer = random_layer(shape, shape.channels, 3, 1, 0, 9 * shape.channels);
  int8_t *in = RANDOM(int8_t, elements_of(shape), -128, 127);
  int8_t *out = ZEROS(int8_t, elements_of(layer.out));
  TIMED(OPAQUE(depthwise)(&layer, out, in));
  bench_check(out, elements_of(layer.out));
}
