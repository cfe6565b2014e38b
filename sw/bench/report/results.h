// results.h: reads what scripts/bench/measure.sh has left in DIRECTORY/NAME/VARIANT.*.
#pragma once
#include "support/arena.h"
#include <jansson.h>
#include <stdbool.h>

typedef struct {
  Arena *arena;
  const char *directory;
  const char *const *names; // up to NULL
  bool failed;              // a result was missing, or not the host's
} Suite;

// What one loop did on the array, with the compiler's account of it.
typedef struct {
  json_t *counters, *remark;
} Loop;

typedef struct {
  bool right;                  // it ran, and printed what the host's build printed
  double cycles, instructions; // of the timed call, or else of the whole program
  double multiply_adds;        // of the timed call, if the program says
  double bus_words;            // likewise: the least that its data need
  bool has_data_outside;
  json_t *stats, *remarks;
  Loop *loops;
  size_t loop_count;
  double compile_seconds, compile_kib, run_seconds, run_kib;
} Result;

// Complains on stderr, and marks the suite as failed, unless the result is right.
Result results_read(Suite *suite, const char *name, const char *variant);

// The fewest cycles of the three builds for the core alone.
double results_baseline(Suite *suite, const char *name);

double number_at(const json_t *object, const char *key);
double result_total(const Result *result, const char *counter); // over all its loops
const Loop *result_hottest_loop(const Result *result);          // NULL if it has none
double loop_iterations(const Loop *loop);                       // as the source counts them

typedef struct {
  double sum_of_logs;
  unsigned count;
} GeometricMean;

double mean_add(GeometricMean *mean, double value); // returns the value
double mean_of(const GeometricMean *mean);
