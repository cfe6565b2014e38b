#include "bench/report/results.h"
#include "support/file.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static char *contents(const Suite *suite, const char *stem, const char *extension) {
  return file_read(suite->arena, arena_printf(suite->arena, "%s.%s", stem, extension), NULL);
}

static json_t *json_in(const Suite *suite, const char *stem, const char *extension) {
  return json_load_file(arena_printf(suite->arena, "%s.%s", stem, extension), 0, NULL);
}

// Takes the line "cycles N" off the end of a program's output, and returns N or 0.
static double take_cycles(char *output) {
  char *line = strstr(output, "\ncycles ");
  if (!line) return 0;
  line[1] = '\0';
  return strtod(line + strlen("\ncycles "), NULL);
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

Result results_read(Suite *suite, const char *name, const char *variant) {
  const char *stem = arena_printf(suite->arena, "%s/%s/%s", suite->directory, name, variant);
  const char *host = arena_printf(suite->arena, "%s/%s/host", suite->directory, name);
  char *output = contents(suite, stem, "out"), *expected = contents(suite, host, "out");
  Result result = {0};
  if (output && expected) {
    take_cycles(expected);
    result.cycles = take_cycles(output);
    result.right = strcmp(output, expected) == 0;
  }
  if (!result.right) {
    fprintf(stderr, output ? "%s.out differs from the host's\n" : "%s failed\n", stem);
    suite->failed = true;
    return (Result){.cycles = NAN};
  }
  result.stats = json_in(suite, stem, "stats");
  if (strcmp(text_at(result.stats, "engine"), "rtl") != 0) {
    fprintf(stderr, "%s did not run on the RTL\n", stem);
    suite->failed = true;
  }
  result.remarks = json_object_get(json_in(suite, stem, "remarks"), "loops");
  if (result.cycles == 0) result.cycles = number_at(result.stats, "cycles");
  read_usage(contents(suite, stem, "cc-usage"), &result.compile_seconds, &result.compile_kib);
  read_usage(contents(suite, stem, "run-usage"), &result.run_seconds, &result.run_kib);
  pair_loops(suite->arena, &result);
  return result;
}

double results_baseline(Suite *suite, const char *name, const char **variant) {
  static const char *const variants[] = {"no-offload", "clang", "gcc"};
  double least = INFINITY;
  for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
    double cycles = results_read(suite, name, variants[i]).cycles;
    if (variant && (i == 0 || cycles < least)) *variant = variants[i];
    least = fmin(least, cycles);
  }
  return least;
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

double mean_add(GeometricMean *mean, double value) {
  mean->sum_of_logs += log(value);
  mean->count++;
  return value;
}

double mean_of(const GeometricMean *mean) { return exp(mean->sum_of_logs / mean->count); }
