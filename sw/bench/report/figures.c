// figures.c: the whole programs, and the design's goals beside what was measured.
#include "bench/report/sections.h"
#include "bench/report/table.h"
#include <math.h>
#include <stdlib.h>

#define EACH(word, ...)                                                                            \
  for (const char *const *word = (const char *const[]){__VA_ARGS__, NULL}; *(word); (word)++)
#define PROGRAMS "jpeg", "png", "all_formats", "xxh32", "sharpen", "two_jobs"
#define ALIGNMENTS "array", "shifted-1", "shifted-2", "shifted-3"

static double cycles_of(Suite *suite, const char *name, const char *variant) {
  return results_read(suite, name, variant).cycles;
}

static double speed_up_of(Suite *suite, const char *name) {
  return cycles_of(suite, name, "no-offload") / cycles_of(suite, name, "array");
}

void print_programs(Suite *suite) {
  Table table =
      table_open(suite->arena, "Whole programs, from reset to exit",
                 "<Program|--no-offload|Trefoil|Speed-up|Loops on the array|Compiling, s|MiB");
  EACH(name, PROGRAMS) {
    Result core = results_read(suite, *name, "no-offload");
    Result array = results_read(suite, *name, "array");
    if (!core.right || !array.right) continue;
    table_add(&table, "%s", *name);
    table_add_count(&table, core.cycles);
    table_add_count(&table, array.cycles);
    table_add(&table, "%.2f×", core.cycles / array.cycles);
    table_add(&table, "%zu", array.loop_count);
    table_add(&table, "%.1f", array.compile_seconds);
    table_add_count(&table, array.compile_kib / 1024);
  }
  table_print(&table);
}

void add_figure(Table *table, const char *what, double value, Goal goal, double limit) {
  table_add(table, "%s", what);
  table_add(table, "%.*f", value < 20 ? 2 : 0, value);
  if (goal != NO_GOAL) {
    table_add(table, "%s %g", goal == AT_LEAST ? "≥" : "≤", limit);
    table_add(table, "%s", (goal == AT_LEAST ? value >= limit : value <= limit) ? "met" : "missed");
  }
  table_skip_to(table, 0);
}

static void add_speed_ups(Suite *suite, Table *table) {
  GeometricMean mean = {0};
  double best = 0, worst = INFINITY;
  for (const char *const *name = suite->names; *name; name++) {
    double speed_up = results_baseline(suite, *name) / cycles_of(suite, *name, "array");
    best = fmax(best, mean_add(&mean, speed_up));
    worst = fmin(worst, speed_up_of(suite, *name));
  }
  EACH(name, PROGRAMS) worst = fmin(worst, speed_up_of(suite, *name));
  add_figure(table, "Kernels' speed-up, geometric mean", mean_of(&mean), AT_LEAST, 8);
  add_figure(table, "Best kernel's speed-up", best, AT_LEAST, 15);
  add_figure(table, "Most cycles against --no-offload, of all kernels and programs", 1 / worst,
             AT_MOST, 1.02);
  add_figure(table, "stb_image's JPEG decoding, speed-up", speed_up_of(suite, "jpeg"), AT_LEAST,
             2.5);
  add_figure(table, "stb_image's PNG decoding, speed-up", speed_up_of(suite, "png"), AT_LEAST, 1.5);
  add_figure(table, "XXH32, speed-up", speed_up_of(suite, "xxh32"), AT_LEAST, 3);

  double longer =
      fmax(cycles_of(suite, "first_job", "array"), cycles_of(suite, "second_job", "array"));
  add_figure(table, "Two jobs, against the longer alone",
             cycles_of(suite, "two_jobs", "array") / longer, AT_MOST, 1.15);
  add_figure(table, "The same with --single-phase",
             cycles_of(suite, "two_jobs", "single-phase") / longer, NO_GOAL, 0);
}

static void add_streams(Suite *suite, Table *table) {
  double conflicts = 0, cycles_per_instruction = 0;
  EACH(name, "vector_multiply", "dot_product", "fir", "gamma_table") {
    double worst = 0;
    EACH(variant, ALIGNMENTS) {
      Result result = results_read(suite, *name, *variant);
      const Loop *loop = result_hottest_loop(&result);
      worst = fmax(worst, loop ? number_at(loop->counters, "kernel_cycles") / loop_iterations(loop)
                               : INFINITY);
    }
    add_figure(table,
               arena_printf(suite->arena, "%s: kernel cycles an iteration, worst alignment", *name),
               worst, AT_MOST, 1);
    Result core = results_read(suite, *name, "no-offload");
    cycles_per_instruction += core.cycles / core.instructions / 4;
  }
  add_figure(table, "Those four on the core alone: cycles an instruction", cycles_per_instruction,
             AT_MOST, 1.3);
  Result jpeg = results_read(suite, "jpeg", "no-offload");
  add_figure(table, "JPEG decoding on the core alone: cycles an instruction",
             jpeg.cycles / jpeg.instructions, AT_MOST, 1.3);

  EACH(name, "vector_multiply", "dot_product", "saxpy", "fir", "gamma_table", "matrix_vector",
       "sobel", "rgb_to_ycbcr") {
    EACH(variant, ALIGNMENTS) {
      Result result = results_read(suite, *name, *variant);
      conflicts = fmax(conflicts, result_total(&result, "conflict_cycles") /
                                      result_total(&result, "kernel_cycles"));
    }
  }
  add_figure(table, "Kernel cycles lost to conflicts, worst stream and alignment, %",
             100 * conflicts, AT_MOST, 5);

  Result start = results_read(suite, "start_up", "array");
  double beyond = result_total(&start, "load_cycles") + result_total(&start, "init_cycles") +
                  result_total(&start, "final_cycles");
  add_figure(table, "Cycles beyond the kernel phase, 4 live-ins and 1 live-out",
             beyond / result_total(&start, "calls"), AT_MOST, 12);
}

static int by_value(const void *left, const void *right) {
  return (*(const double *)left > *(const double *)right) -
         (*(const double *)left < *(const double *)right);
}

static void add_mapper(Suite *suite, Table *table) {
  GeometricMean interval = {0}, length = {0};
  double *seconds = NULL, at_bound = 0;
  size_t count = 0;
  for (const char *const *name = suite->names; *name; name++) {
    Result result = results_read(suite, *name, "array");
    for (size_t i = 0; i < result.loop_count; i++) {
      const json_t *remark = result.loops[i].remark;
      at_bound += mean_add(&interval, number_at(remark, "ii") / number_at(remark, "mii")) == 1;
      mean_add(&length, number_at(remark, "length") / number_at(remark, "critical_path"));
      ARENA_PUSH(suite->arena, seconds, count, number_at(remark, "map_seconds"));
    }
  }
  if (!count) return;
  qsort(seconds, count, sizeof *seconds, by_value);
  add_figure(table, "Loops at the lower bound of their II, %", 100 * at_bound / (double)count,
             AT_LEAST, 85);
  add_figure(table, "II over its bound, geometric mean", mean_of(&interval), AT_MOST, 1.1);
  add_figure(table, "Schedule over critical path, geometric mean", mean_of(&length), AT_MOST, 1.25);
  add_figure(table, "Mapping the median loop, s", seconds[count / 2], AT_MOST, 0.2);
  add_figure(table, "Mapping the worst loop, s", seconds[count - 1], AT_MOST, 3);
}

static void add_tools(Suite *suite, Table *table) {
  Result stb = results_read(suite, "all_formats", "array");
  add_figure(table, "Compiling all of stb_image, s", stb.compile_seconds, AT_MOST, 30);
  add_figure(table, "Its memory, MiB", stb.compile_kib / 1024, AT_MOST, 953);

  Result busy = results_read(suite, "busy", "array"), model = results_read(suite, "busy", "model");
  Result idle = results_read(suite, "jpeg", "no-offload");
  add_figure(table, "Checked RTL with the array busy, million cycles a second",
             busy.cycles / busy.run_seconds / 1e6, AT_LEAST, 0.7);
  add_figure(table, "The same with the array idle", idle.cycles / idle.run_seconds / 1e6, AT_LEAST,
             3);
  add_figure(table, "Its memory, MiB", fmax(busy.run_kib, idle.run_kib) / 1024, AT_MOST, 190);
  add_figure(table, "The model, million instructions a second",
             model.instructions / model.run_seconds / 1e6, AT_LEAST, 50);
}

void print_figures(Suite *suite) {
  Table table = table_open(suite->arena, "Goals", "<Figure|Measured|Goal|<Verdict");
  add_speed_ups(suite, &table);
  add_streams(suite, &table);
  add_mapper(suite, &table);
  add_tools(suite, &table);
  table_print(&table);
}
