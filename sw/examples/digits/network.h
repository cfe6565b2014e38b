// network.h: an int8 network that reads a digit. Tensors are laid out by row, column and channel.
#pragma once
#include "drawing.h"

enum { WINDOW = 3, THIN = 16, WIDE = 32 }; // the last two are numbers of channels

// The side of each layer's output. Nothing is padded.
enum {
  CONVOLVED = SIDE - WINDOW + 1,
  POOLED = CONVOLVED / 2,
  FILTERED = POOLED - WINDOW + 1,
  POOLED_AGAIN = FILTERED / 2,
  FEATURES = POOLED_AGAIN * POOLED_AGAIN * WIDE,
};

// The byte that stands for 0 in every tensor. So saturating a result is its ReLU too.
enum { ZERO_POINT = -128 };

// Takes a channel's sum to a byte: (sum + bias) × multiplier / 2^31 / 2^shift.
typedef struct {
  int32_t bias, multiplier, shift;
} Scale;

typedef struct {
  int8_t convolution[WINDOW * WINDOW * THIN]; // by row, column and channel
  Scale convolution_scales[THIN];
  int8_t depthwise[WINDOW * WINDOW * THIN]; // likewise
  Scale depthwise_scales[THIN];
  int8_t pointwise[WIDE * THIN]; // by output and input
  Scale pointwise_scales[WIDE];
  int8_t dense[DIGITS * FEATURES]; // likewise
  int32_t dense_biases[DIGITS];
} Weights;

extern const Weights trained_weights; // train.c writes their file

enum { LAYERS = 6 };
extern const char *const layer_names[LAYERS];

// Returns the digit. `clock` gets the cycle counter before each layer and after the last.
int network_classify(const Weights *weights, const Picture *picture, uint64_t clock[LAYERS + 1]);
