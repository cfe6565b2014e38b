// layer.h: a layer of an int8 network, whose tensors are laid out by row, column and channel.
#pragma once
#include "../programs/harness.h"

typedef struct {
  int height, width, channels;
} Shape;

typedef struct {
  Shape in, out;
  int window, stride, padding;
  int in_zero, out_zero;
  const int8_t *weights;
  const int32_t *biases, *multipliers, *shifts; // for each output channel
} Layer;

// Scales by a Q31 multiplier and then by a power of two, rounding each time.
static inline int8_t requantise(int32_t sum, int32_t multiplier, int shift, int zero) {
  int32_t high = (int32_t)(((int64_t)sum * multiplier + (1 << 30)) >> 31);
  int32_t value = ((high + (1 << (shift - 1))) >> shift) + zero;
  if (value < -128) value = -128;
  if (value > 127) value = 127;
  return (int8_t)value;
}

static inline size_t elements_of(Shape shape) {
  return (size_t)shape.height * shape.width * shape.channels;
}

static inline Layer random_layer(Shape in, int channels, int window, int stride, int padding,
                                 size_t weights) {
  Layer layer = {.in = in, .window = window, .stride = stride, .padding = padding};
  layer.out = (Shape){(in.height + 2 * padding - window) / stride + 1,
                      (in.width + 2 * padding - window) / stride + 1, channels};
  layer.in_zero = -11;
  layer.out_zero = 5;
  layer.weights = RANDOM(int8_t, weights, -127, 127);
  layer.biases = RANDOM(int32_t, channels, -9000, 9000);
  layer.multipliers = RANDOM(int32_t, channels, 1 << 30, INT32_MAX);
  layer.shifts = RANDOM(int32_t, channels, 7, 10);
  return layer;
}
