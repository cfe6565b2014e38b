// kernels.c: how fast the kernels are, and where their cycles go.
#include "bench/report/sections.h"
#include "bench/report/table.h"
#include <math.h>

void print_speed(Suite *suite) {
  Table table = table_open(suite->arena, "Speed-up over the fastest build for the core alone",
                           "<Kernel|--no-offload|clang -O3|gcc -O3|Trefoil|Speed-up");
  GeometricMean mean = {0};
  for (const char *const *name = suite->names; *name; name++) {
    table_add(&table, "%s", *name);
    static const char *const variants[] = {"no-offload", "clang", "gcc", "array"};
    Result result;
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
      result = results_read(suite, *name, variants[i]);
      if (result.right)
        table_add_count(&table, result.cycles);
      else
        table_add(&table, "FAILED");
    }
    if (result.right)
      table_add(&table, "%.2f×",
                mean_add(&mean, results_baseline(suite, *name, NULL) / result.cycles));
    table_end_row(&table);
  }
  table_add(&table, "geometric mean of %u", mean.count);
  for (size_t column = 2; column < table.columns; column++) table_add(&table, "%s", "");
  table_add(&table, "%.2f×", mean_of(&mean));
  table_print(&table);
}

static void add_loop(Table *table, const char *name, const Loop *loop) {
  table_add(table, "%s:%.0f", name, number_at(loop->remark, "line"));
  static const char *const keys[] = {"operations", "unroll", "ii",
                                     "mii",        "length", "critical_path"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    table_add_count(table, number_at(loop->remark, keys[i]));
  table_add_count(table, number_at(loop->counters, "calls"));
  table_add(table, "%.2f",
            number_at(loop->counters, "kernel_cycles") / number_at(loop->counters, "iterations") /
                number_at(loop->remark, "unroll"));
  table_add(table, "%.2f", number_at(loop->remark, "map_seconds"));
}

void print_loops(Suite *suite) {
  Table table = table_open(suite->arena, "Loops on the array",
                           "<Loop|Operations|Unrolled|II|Bound|Length|Critical path|Calls|"
                           "Cycles an iteration|Mapping, s");
  for (const char *const *name = suite->names; *name; name++) {
    Result result = results_read(suite, *name, "array");
    for (size_t i = 0; i < result.loop_count; i++) add_loop(&table, *name, &result.loops[i]);
  }
  table_print(&table);
}

enum { RESOURCES, RECURRENCE, ROUTING, CONFLICTS, START_UP, CORE, CAUSES };

static void split_loop(const Loop *loop, double cycles[CAUSES]) {
  const json_t *counters = loop->counters, *remark = loop->remark;
  double ii = number_at(remark, "ii"), mii = number_at(remark, "mii");
  double resource_ii = number_at(remark, "resource_ii");
  double conflicts = number_at(counters, "conflict_cycles");
  double working = number_at(counters, "kernel_cycles") - conflicts;
  double bodies = fmin(number_at(counters, "iterations"), working / ii);
  cycles[RESOURCES] += bodies * resource_ii;
  cycles[RECURRENCE] += bodies * (mii - resource_ii);
  cycles[ROUTING] += bodies * (ii - mii);
  cycles[CONFLICTS] += conflicts;
  cycles[START_UP] += number_at(counters, "load_cycles") + number_at(counters, "init_cycles") +
                      number_at(counters, "final_cycles") + working - bodies * ii;
}

void print_gaps(Suite *suite) {
  Table table =
      table_open(suite->arena, "Where the cycles go",
                 "<Kernel|Cycles|Resource bound|Recurrence|Routing|Conflicts|Start-up|Core");
  for (const char *const *name = suite->names; *name; name++) {
    Result result = results_read(suite, *name, "array");
    if (!result.right) continue;
    double cycles[CAUSES] = {[CORE] = result.cycles};
    for (size_t i = 0; i < result.loop_count; i++) split_loop(&result.loops[i], cycles);
    for (int cause = 0; cause < CORE; cause++) cycles[CORE] -= cycles[cause];
    table_add(&table, "%s", *name);
    table_add_count(&table, result.cycles);
    for (int cause = 0; cause < CAUSES; cause++)
      table_add(&table, "%.0f %%", 100 * fmax(cycles[cause], 0) / result.cycles);
  }
  table_print(&table);
}
