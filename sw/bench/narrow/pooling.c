// 2×2 max pooling of an int8 network.
#include "layer.h"

void pooling(int8_t *out, const int8_t *in, Shape shape, int window) {
  for (int y = 0; y + window <= shape.height; y += window)
    for (int x = 0; x + window <= shape.width; x += window)
      for (int c = 0; c < shape.channels; c++) {
        int8_t largest = INT8_MIN;
        for (int i = 0; i < window; i++)
          for (int j = 0; j < window; j++) {
            int8_t value = in[((y + i) * shape.width + x + j) * shape.channels + c];
            if (value > largest) largest = value;
          }
        *out++ = largest;
      }
}

void bench_case(void) {
  const Shape shape = {bench_size(16, 15), bench_size(16, 19), bench_size(32, 31)};
  const size_t outputs = elements_of((Shape){shape.height / 2, shape.width / 2, shape.channels});
  int8_t *in = RANDOM(int8_t, elements_of(shape), -128, 127), *out = ZEROS(int8_t, outputs);
  TIMED(OPAQUE(pooling)(out, in, shape, 2));
  bench_check(out, outputs);
}
