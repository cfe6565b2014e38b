// A 3×3 convolution of an int8 network, padded so that the picture keeps its size.
#include "layer.h"

void convolution(const Layer *layer, int8_t *out, const int8_t *in) {
  const int height = layer->in.height, width = layer->in.width, depth = layer->in.channels;
  const int window = layer->window;
  for (int y = 0; y < layer->out.height; y++)
    for (int x = 0; x < layer->out.width; x++)
      for (int filter = 0; filter < layer->out.channels; filter++) {
        int32_t sum = layer->biases[filter];
        for (int i = 0; i < window; i++)
          for (int j = 0; j < window; j++) {
            int row = y * layer->stride + i - layer->padding;
            int column = x * layer->stride + j - layer->padding;
            if (row < 0 || row >= height || column < 0 || column >= width) continue;
            const int8_t *pixel = in + (row * width + column) * depth;
            const int8_t *weights = layer->weights + ((filter * window + i) * window + j) * depth;
            for (int c = 0; c < depth; c++) sum += (pixel[c] - layer->in_zero) * weights[c];
          }
        *out++ =
            requantise(sum, layer->multipliers[filter], layer->shifts[filter], layer->out_zero);
      }
}

void bench_case(void) {
  const Shape shape = {bench_size(6, 5), bench_size(6, 7), bench_size(32, 29)};
  const int filters = bench_size(16, 15);
  Layer layer = random_layer(shape, filters, 3, 1, 1, filters * 9 * shape.channels);
  int8_t *in = RANDOM(int8_t, elements_of(shape), -128, 127);
  int8_t *out = ZEROS(int8_t, elements_of(layer.out));
  TIMED(OPAQUE(convolution)(&layer, out, in));
  bench_check(out, elements_of(layer.out));
}
