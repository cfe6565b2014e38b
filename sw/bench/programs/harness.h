// harness.h: feeds a kernel, times one call of it and sums up its results. Each file in kernels/
// holds a kernel and a bench_case() that uses these. The same code runs on the host.
#pragma once
#include <stddef.h>
#include <stdint.h>

void bench_case(void);

// Both return memory from malloc(). Given a seed as its argument, the program shifts each array by
// a few elements, to try other alignments with the same data.
void *bench_zeros(size_t count, size_t size);
void *bench_random(size_t count, size_t size, int32_t low, int32_t high); // both inclusive
#define ZEROS(Type, count) ((Type *)bench_zeros(count, sizeof(Type)))
#define RANDOM(Type, count, low, high) ((Type *)bench_random(count, sizeof(Type), low, high))

// Given "odd" as its argument, the program takes the second size, and every array starts at an odd
// element.
int bench_size(int usual, int odd);

// -DBENCH_TENFOLD asks for ten times the work, and -DBENCH_OUTSIDE for all data in outside memory.
// That includes the static objects that are PLACED.
#ifdef BENCH_TENFOLD
#define SCALED(usual, tenfold) (tenfold)
#else
#define SCALED(usual, tenfold) (usual)
#endif
#define SCALE SCALED(1, 10)
#ifdef BENCH_OUTSIDE
#define PLACED __attribute__((section(".outside")))
#else
#define PLACED
#endif

// Smooth shapes with some noise, since neighbouring pixels of a photograph are alike.
uint8_t *bench_picture(int width, int height);

// Adds results to the checksum that is compared with the host's.
void bench_check(const void *data, size_t bytes);

// Says how much work the timed call does.
void bench_multiply_adds(int count);

// Times an expression. Calling through OPAQUE hides the sizes and addresses from the optimiser.
void bench_start(void);
void bench_stop(void);
#define TIMED(...) (bench_start(), (void)(__VA_ARGS__), bench_stop())
#define OPAQUE(kernel) ((__typeof__(&(kernel)) volatile){kernel})

// Before a loop that only prepares data, to keep it out of the array's counters.
#ifdef __TREFOIL__
#define PREPARATION _Pragma("clang loop pipeline(disable) unroll(disable)")
#else
#define PREPARATION
#endif
