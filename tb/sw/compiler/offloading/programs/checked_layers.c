// Nests as libraries write them: every index is checked, sizes are fields, and the arithmetic is a
// function that is not inlined. Each runs on as many random shapes as the argument says. One in
// three has a flaw, and must then stop at the same check, with the same results so far.
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

#define APART __attribute__((noinline))
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__))

enum { ROOM = 4096, MAX_CHANNELS = 24 };

static jmp_buf on_failure;
static uint32_t state = 1;

APART _Noreturn static void fail(int line) { longjmp(on_failure, line); }

static int below(int limit) {
  state = state * 1664525 + 1013904223;
  return (int)((state >> 12) % (unsigned)limit);
}

typedef struct {
  int8_t *elements;
  int rows, columns, depth;
} Tensor;

static int8_t *at(const Tensor *tensor, int row, int column, int level) {
  REQUIRE(row >= 0 && row < tensor->rows);
  REQUIRE(column >= 0 && column < tensor->columns);
  REQUIRE(level >= 0 && level < tensor->depth);
  return &tensor->elements[(row * tensor->columns + column) * tensor->depth + level];
}

APART int8_t scale_down(int32_t sum, int shift) {
  REQUIRE(shift > 0 && shift < 20);
  int32_t rounded = (sum + (1 << (shift - 1))) >> shift;
  return (int8_t)(rounded < -128 ? -128 : rounded > 127 ? 127 : rounded);
}

typedef struct {
  Tensor in, out;
  const int8_t *weights, *shifts;
  int rows, columns; // of the input, as the loops believe
  int window, margin, stride, group_inputs, group_outputs, outputs;
} Layer;

APART void convolve(const Layer layer[static 1], int y, int width) {
  Layer is = *layer;
  for (int x = 0; x < width; x++)
    for (int output = 0; output < is.outputs; output++) {
      int32_t sum = 0;
      for (int down = 0; down < is.window; down++)
        for (int across = 0; across < is.window; across++) {
          int row = y * is.stride + down - is.margin, column = x * is.stride + across - is.margin;
          if (row < 0 || row >= is.rows || column < 0 || column >= is.columns) continue;
          int pixel = (output * is.window + down) * is.window + across;
          for (int input = 0; input < is.group_inputs; input++)
            sum +=
                is.weights[pixel * is.group_inputs + input] *
                *at(&layer->in, row, column, output / is.group_outputs * is.group_inputs + input);
        }
      *at(&layer->out, y, x, output) = scale_down(sum, is.shifts[output]);
    }
}

// One index falls, and another is checked only behind a test of its own.
APART void mirror(const Layer *layer, int y, int width) {
  Layer is = *layer;
  for (int x = 0; x < width; x++)
    for (int level = 0; level < is.outputs; level++) {
      int value = level < is.group_inputs ? *at(&is.in, y, x, level) : 0;
      *at(&is.out, y, width - 1 - x, level) = (int8_t)(value + level);
    }
}

APART void rescale(const Layer *layer, int y, int width) {
  Layer is = *layer;
  for (int i = 0; i < width * is.outputs; i++)
    is.out.elements[i] = scale_down(is.weights[i] * 99, 7 + y);
}

static int8_t inputs[ROOM], weights[4 * ROOM], outputs[ROOM];

static Layer any_layer(void) {
  int groups = below(4) ? 1 : 2, window = 1 + below(5);
  Layer layer = {.weights = weights,
                 .shifts = outputs + ROOM - MAX_CHANNELS,
                 .rows = 2,
                 .columns = 4 + below(9),
                 .window = window,
                 .margin = below(4) ? window / 2 : 1,
                 .stride = 1 + !below(4)};
  layer.group_inputs = 1 + below(MAX_CHANNELS / groups);
  layer.group_outputs = 1 + below(MAX_CHANNELS / groups);
  layer.outputs = groups * layer.group_outputs;
  layer.in = (Tensor){inputs + below(4), layer.rows, layer.columns, groups * layer.group_inputs};
  layer.out = (Tensor){outputs + below(4), layer.rows, layer.columns, layer.outputs};
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < MAX_CHANNELS; i++) outputs[ROOM - MAX_CHANNELS + i] = (int8_t)(7 + below(13));
  return layer;
}

static void spoil(Layer *layer) {
  int *sizes[] = {&layer->in.rows,     &layer->in.columns, &layer->in.depth,    &layer->out.rows,
                  &layer->out.columns, &layer->out.depth,  &layer->group_inputs};
  int flaw = below(11);
  if (flaw < 7)
    --*sizes[flaw];
  else if (flaw < 10)
    outputs[ROOM - MAX_CHANNELS + (flaw == 7 ? layer->outputs - 1 : 0)] = below(2) ? 20 : 0;
  else // the results overwrite the shifts, which were in range until then
    layer->out.elements =
        outputs + ROOM - MAX_CHANNELS - (2 * layer->columns - 1) * layer->outputs + layer->outputs;
}

static void try_layer(void (*volatile work)(const Layer *, int, int), const Layer *layer) {
  int line = setjmp(on_failure);
  if (!line) work(layer, 1, layer->columns / layer->stride);
  uint32_t digest = 0;
  for (unsigned i = 0; i < ROOM; i++) digest += (uint32_t)outputs[i] * (2 * i + 1);
  printf("%d %08x\n", line, (unsigned)digest);
}

int main(int argc, char **argv) {
  for (unsigned i = 0; i < 4 * ROOM; i++)
    inputs[i % ROOM] = weights[i] = (int8_t)(i * i * 40503 >> 9);
  for (int n = argc > 1 ? atoi(argv[1]) : 0; n > 0; n--) {
    Layer layer = any_layer();
    if (n % 3 == 0) spoil(&layer);
    try_layer(convolve, &layer);
    try_layer(mirror, &layer);
    try_layer(rescale, &layer);
  }
}
