#include "bench/report/results.h"
#include "support/file.h"
#include "support/json.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static char *contents(const Suite *suite, const char *stem, const char *extension, size_t *bytes) {
  return file_read(suite->arena, arena_printf(suite->arena, "%s.%s", stem, extension), bytes);
}

static json_t *json_in(const Suite *suite, const char *stem, const char *extension) {
  return json_load_file(arena_printf(suite->arena, "%s.%s", stem, extension), 0, NULL);
}

// A kernel's harness ends with a line of its own counts. Returns how many bytes come before it.
static size_t take_counts(const char *output, size_t bytes, Result *result) {
  const char *work = strstr(output, "multiply-adds ");
  if (work) result->multiply_adds = strtod(work + strlen("multiply-adds "), NULL);
  char *line = strstr(output, "\ncycles "), *rest;
  if (!line) return bytes;
  result->cycles = strtod(line + strlen("\ncycles "), &rest);
  result->instructions = strtod(rest + strcspn(rest, "0123456789"), NULL);
  const char *words = strstr(rest, "bus words ");
  if (words) result->bus_words = strtod(words + strlen("bus words "), NULL);
  result->has_data_outside = strstr(rest, ", outside");
  return (size_t)(line - output);
}

static void read_usage(const char *text, double *seconds, double *kib) {
  if (!text) return;
  char *rest;
  *seconds = strtod(text, &rest);
  *seconds += strtod(rest, &rest);
  *kib = strtod(rest, NULL);
}

static void pair_loops(Arena *arena, Result *result) {
  size_t i, j;
  json_t *counters, *remark;
  json_array_foreach(json_object_get(result->stats, "loops"), i, counters) {
    Loop loop = {counters, NULL};
    json_array_foreach(result->remarks, j, remark) {
      if (json_equal(json_object_get(remark, "symbol"), json_object_get(counters, "symbol")))
        loop.remark = remark;
    }
    // The runtime's loops have no remark. They copy and print, mostly outside the timed call.
    if (loop.remark) ARENA_PUSH(arena, result->loops, result->loop_count, loop);
  }
}

// Returns NULL, or what is wrong with the result.
static const char *check(const Suite *suite, const char *stem, const char *host, Result *result) {
  size_t bytes, expected_bytes;
  const char *output = contents(suite, stem, "out", &bytes);
  const char *expected = contents(suite, host, "out", &expected_bytes);
  if (!output || !expected) return "failed";
  bytes = take_counts(output, bytes, result);
  expected_bytes = take_counts(expected, expected_bytes, &(Result){0});
  if (bytes != expected_bytes || memcmp(output, expected, bytes) != 0)
    return "differs from the host";
  return NULL;
}

Result results_read(Suite *suite, const char *name, const char *variant) {
  const char *stem = arena_printf(suite->arena, "%s/%s/%s", suite->directory, name, variant);
  const char *host = arena_printf(suite->arena, "%s/%s/host", suite->directory, name);
  Result result = {.right = true, .stats = json_in(suite, stem, "stats")};
  result.cycles = number_at(result.stats, "cycles");
  result.instructions = number_at(result.stats, "instructions");
  const char *fault = check(suite, stem, host, &result);
  if (!fault && strcmp(variant, "model") != 0 &&
      strcmp(json_text_at(result.stats, "engine"), "rtl") != 0)
    fault = "did not run on the RTL";
  if (fault) {
    fprintf(stderr, "%s %s\n", stem, fault);
    suite->failed = true;
    return (Result){.cycles = NAN, .instructions = NAN};
  }
  result.remarks = json_object_get(json_in(suite, stem, "remarks"), "loops");
  read_usage(contents(suite, stem, "cc-usage", NULL), &result.compile_seconds, &result.compile_kib);
  read_usage(contents(suite, stem, "run-usage", NULL), &result.run_seconds, &result.run_kib);
  pair_loops(suite->arena, &result);
  return result;
}

double results_baseline(Suite *suite, const char *name) {
  double other =
      fmin(results_read(suite, name, "clang").cycles, results_read(suite, name, "gcc").cycles);
  return fmin(results_read(suite, name, "no-offload").cycles, other);
}

double result_total(const Result *result, const char *counter) {
  double total = 0;
  for (size_t i = 0; i < result->loop_count; i++)
    total += number_at(result->loops[i].counters, counter);
  return total;
}

const Loop *result_hottest_loop(const Result *result) {
  const Loop *hottest = NULL;
  for (const Loop *loop = result->loops; loop < result->loops + result->loop_count; loop++)
    if (!hottest ||
        number_at(loop->counters, "kernel_cycles") > number_at(hottest->counters, "kernel_cycles"))
      hottest = loop;
  return hottest;
}

double loop_iterations(const Loop *loop) {
  double rows_together = number_at(loop->remark, "jam");
  return number_at(loop->counters, "iterations") * (rows_together > 1 ? rows_together : 1);
}

double mean_add(GeometricMean *mean, double value) {
  mean->sum_of_logs += log(value);
  mean->count++;
  return value;
}

double mean_of(const GeometricMean *mean) { return exp(mean->sum_of_logs / mean->count); }
