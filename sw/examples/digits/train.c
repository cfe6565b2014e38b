// Trains the network in floats, on the host, by stochastic gradient descent on fresh pictures.
// Then it quantises the weights to bytes, and prints them as C.
#include "network.h"
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { TRAINING_PICTURES = 10000, CALIBRATION_PICTURES = 200 };
enum { MAX_VALUES = CONVOLVED * CONVOLVED * THIN, MAX_WEIGHTS = FEATURES * DIGITS };
static const float FIRST_RATE = 0.01F;

// A fully connected layer is a convolution whose window is its whole input.
typedef enum { INPUT, CONVOLUTION, DEPTHWISE, POOLING } Kind;

// A layer's input is the output of the one before it in the array.
typedef struct {
  Kind kind;
  int window, side, channels;
  float weights[MAX_WEIGHTS], biases[WIDE]; // by row, column, input channel and output channel
  float values[MAX_VALUES], gradients[MAX_VALUES];
  float step; // what a unit of the quantised values stands for
} Layer;

static int values_of(const Layer *layer) { return layer->side * layer->side * layer->channels; }

static int terms_of(const Layer *layer) {
  return layer->window * layer->window * (layer->kind == DEPTHWISE ? 1 : layer[-1].channels);
}

// Where in the input a row of an output pixel's window starts.
static int window_row(const Layer *layer, int pixel, int row) {
  int stride = layer->kind == POOLING ? layer->window : 1;
  int y = pixel / layer->side * stride + row, x = pixel % layer->side * stride;
  return (y * layer[-1].side + x) * layer[-1].channels;
}

static void forward_pixel(Layer *layer, int pixel) {
  const int channels = layer->channels, length = layer->window * layer[-1].channels;
  float *out = layer->values + pixel * channels;
  memcpy(out, layer->biases, (size_t)channels * sizeof *out);
  for (int row = 0; row < layer->window; row++) {
    const float *in = layer[-1].values + window_row(layer, pixel, row);
    for (int k = 0; k < length; k++) {
      const int term = row * length + k;
      if (layer->kind == POOLING)
        out[k % channels] = fmaxf(out[k % channels], in[k]);
      else if (layer->kind == DEPTHWISE)
        out[k % channels] += in[k] * layer->weights[term];
      else
        for (int c = 0; c < channels; c++) out[c] += in[k] * layer->weights[term * channels + c];
    }
  }
}

// Passes the gradient on to the input, and moves the weights against it.
static void backward_pixel(Layer *layer, int pixel, float rate) {
  const int channels = layer->channels, length = layer->window * layer[-1].channels;
  for (int c = 0; c < channels; c++) {
    const float gradient = layer->gradients[pixel * channels + c];
    if (gradient == 0) continue;
    const bool mixes = layer->kind == CONVOLUTION;
    for (int row = 0; row < layer->window; row++)
      for (int k = mixes ? 0 : c; k < length; k += mixes ? 1 : channels) {
        const int at = window_row(layer, pixel, row) + k, term = row * length + k;
        const float in = layer[-1].values[at];
        if (in == 0) continue; // the ReLU before it lets no gradient through
        if (layer->kind == POOLING) {
          if (in == layer->values[pixel * channels + c]) layer[-1].gradients[at] += gradient;
          continue;
        }
        float *weight = &layer->weights[mixes ? term * channels + c : term];
        layer[-1].gradients[at] += gradient * *weight;
        *weight -= rate * gradient * in;
      }
    if (layer->kind != POOLING) layer->biases[c] -= rate * gradient;
  }
}

static void forward(Layer *layers, int digit, uint32_t seed) {
  Picture picture;
  draw_digit(&picture, digit, seed);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      layers[0].values[y * SIDE + x] = (float)(picture.pixels[y][x] - ZERO_POINT) / 255;
  for (Layer *layer = layers + 1; layer <= layers + LAYERS; layer++) {
    for (int pixel = 0; pixel < layer->side * layer->side; pixel++) forward_pixel(layer, pixel);
    if (layer == layers + LAYERS) break;
    for (int k = 0; k < values_of(layer); k++) layer->values[k] = fmaxf(layer->values[k], 0);
  }
}

// The loss is the cross-entropy of the scores' softmax.
static void backward(Layer *layers, int digit, float rate) {
  Layer *last = layers + LAYERS;
  for (int k = 0; k < DIGITS; k++) {
    float odds = 0;
    for (int other = 0; other < DIGITS; other++)
      odds += expf(last->values[other] - last->values[k]);
    last->gradients[k] = 1 / odds - (float)(k == digit);
  }
  for (Layer *layer = last; layer > layers; layer--) {
    memset(layer[-1].gradients, 0, (size_t)values_of(layer - 1) * sizeof(float));
    for (int pixel = 0; pixel < layer->side * layer->side; pixel++)
      backward_pixel(layer, pixel, rate);
  }
}

// He's initialisation.
static void randomise(Layer *layers) {
  uint32_t state = 1;
  for (Layer *layer = layers + 1; layer <= layers + LAYERS; layer++) {
    if (layer->kind == POOLING) continue;
    const float limit = sqrtf(6 / (float)terms_of(layer));
    for (int k = 0; k < terms_of(layer) * layer->channels; k++)
      layer->weights[k] = limit * (float)random_between(&state, -1000, 1000) / 1000;
  }
}

// Gives the 255 steps of each layer's bytes to the range that its values take.
static void calibrate(Layer *layers) {
  for (int n = 0; n < CALIBRATION_PICTURES; n++) {
    forward(layers, n % DIGITS, (uint32_t)(FIRST_TRAINING_SEED + n));
    for (Layer *layer = layers; layer < layers + LAYERS; layer++)
      for (int k = 0; k < values_of(layer); k++)
        layer->step = fmaxf(layer->step, layer->values[k] / 255);
  }
  for (Layer *layer = layers; layer < layers + LAYERS; layer++)
    if (layer->kind == POOLING) layer->step = layer[-1].step;
}

// Each channel has its own, unless the results are scores that must be comparable.
static float weight_step(const Layer *layer, int channel, bool gives_scores) {
  float largest = 0;
  for (int k = 0; k < terms_of(layer) * layer->channels; k++)
    if (gives_scores || k % layer->channels == channel)
      largest = fmaxf(largest, fabsf(layer->weights[k]));
  return largest / 127;
}

static void print_layer(const Layer *layer, const char *name, bool by_output, bool gives_scores) {
  const int terms = terms_of(layer), channels = layer->channels;
  float steps[WIDE] = {0};
  for (int c = 0; c < channels; c++) steps[c] = weight_step(layer, c, gives_scores);

  printf("  .%s = {", name);
  for (int n = 0; n < terms * channels; n++) {
    int k = by_output ? n % terms * channels + n / terms : n;
    printf("%s%ld,", n % 16 ? " " : "\n    ", lroundf(layer->weights[k] / steps[k % channels]));
  }
  printf("},\n  .%s_%s = {", name, gives_scores ? "biases" : "scales");
  for (int c = 0; c < channels; c++) {
    const float sum_step = layer[-1].step * steps[c];
    const long bias = lroundf(layer->biases[c] / sum_step);
    if (gives_scores) {
      printf("\n    %ld,", bias);
      continue;
    }
    int exponent;
    const float fraction = frexpf(sum_step / layer->step, &exponent);
    assert(exponent < 0 && exponent > -32);
    printf("\n    {%ld, %ld, %d},", bias, lroundf(ldexpf(fraction, 31)), -exponent);
  }
  printf("},\n");
}

int main(void) {
  static Layer layers[1 + LAYERS] = {
      {.kind = INPUT, .side = SIDE, .channels = 1},
      {.kind = CONVOLUTION, .window = WINDOW, .side = CONVOLVED, .channels = THIN},
      {.kind = POOLING, .window = 2, .side = POOLED, .channels = THIN},
      {.kind = DEPTHWISE, .window = WINDOW, .side = FILTERED, .channels = THIN},
      {.kind = CONVOLUTION, .window = 1, .side = FILTERED, .channels = WIDE},
      {.kind = POOLING, .window = 2, .side = POOLED_AGAIN, .channels = WIDE},
      {.kind = CONVOLUTION, .window = POOLED_AGAIN, .side = 1, .channels = DIGITS},
  };
  randomise(layers);
  for (int n = 0; n < TRAINING_PICTURES; n++) {
    forward(layers, n % DIGITS, (uint32_t)(FIRST_TRAINING_SEED + n));
    backward(layers, n % DIGITS, FIRST_RATE * (1 - (float)n / (float)TRAINING_PICTURES));
  }
  calibrate(layers);

  printf("// Written by train.c.\n#include \"network.h\"\n\nconst Weights trained_weights = {\n");
  print_layer(&layers[1], "convolution", false, false);
  print_layer(&layers[3], "depthwise", false, false);
  print_layer(&layers[4], "pointwise", true, false);
  print_layer(&layers[6], "dense", true, true);
  printf("};\n");
  return fflush(stdout) != 0;
}
