// The loops of twins.cpp, in plain C.
#include "twins.h"

TWIN void c_scale(int *out, const int *in, int count, int gain) {
  for (int i = 0; i < count; i++) out[i] = in[i] * gain + 1;
}

TWIN int c_sum(const int *in, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += in[i];
  return sum;
}

TWIN int c_dot(const int8_t *a, const int8_t *b, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

TWIN void c_blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int count) {
  for (int i = 0; i < count; i++) out[i] = (uint8_t)((a[i] + b[i] + 1) >> 1);
}

TWIN void c_saxpy(float *y, const float *x, int count, float a) {
  for (int i = 0; i < count; i++) y[i] += a * x[i];
}

TWIN int c_find(const int *in, int count, int key) {
  int i = 0;
  while (i < count && in[i] != key) i++;
  return i;
}

TWIN int c_count(const uint8_t *in, int count, uint8_t limit) {
  int found = 0;
  for (int i = 0; i < count; i++) found += in[i] > limit;
  return found;
}

TWIN void c_clamp(int *data, int count, int low, int high) {
  for (int i = 0; i < count; i++) data[i] = data[i] < low ? low : high < data[i] ? high : data[i];
}

TWIN void c_fill(int *out, int count, int value) {
  for (int i = 0; i < count; i++) out[i] = value;
}

TWIN int c_largest(const int *in, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (in[best] < in[i]) best = i;
  return in[best];
}

TWIN void c_product(int *out, const int *a, const int *b, int side) {
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      int sum = 0;
      for (int k = 0; k < side; k++) sum += a[i * side + k] * b[k * side + j];
      out[i * side + j] = sum;
    }
}
