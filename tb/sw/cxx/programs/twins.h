// twins.h: the data on which twins.c and twins.cpp do the same work.
#pragma once
#include <stdint.h>

enum { WORDS = 1000, BYTES = 4000, SIDE = 24 };

#define TWIN __attribute__((noinline))

#ifdef __cplusplus
extern "C" {
#endif
void c_scale(int *out, const int *in, int count, int gain);
int c_sum(const int *in, int count);
int c_dot(const int8_t *a, const int8_t *b, int count);
void c_blend(uint8_t *out, const uint8_t *a, const uint8_t *b, int count);
void c_saxpy(float *y, const float *x, int count, float a);
int c_find(const int *in, int count, int key);
int c_count(const uint8_t *in, int count, uint8_t limit);
void c_clamp(int *data, int count, int low, int high);
void c_fill(int *out, int count, int value);
int c_largest(const int *in, int count);
void c_product(int *out, const int *a, const int *b, int side);
#ifdef __cplusplus
}
#endif
