// narrow.c: how fast the kernels of 8- and 16-bit data are. NAME/odd holds the results of the same
// programs at odd sizes and alignments.
#include "bench/report/sections.h"

static const char *odd_case(const Suite *suite, const char *name) {
  return arena_printf(suite->arena, "%s/odd", name);
}

static void add_speed_up(Suite *suite, Table *table, const char *name, GeometricMean *mean) {
  double baseline = results_baseline(suite, name);
  Result array = results_read(suite, name, "array");
  table_add_count(table, baseline);
  if (!array.right) {
    table_add(table, "FAILED");
    table_add(table, "%s", "");
    return;
  }
  table_add_count(table, array.cycles);
  table_add(table, "%.2f×", mean_add(mean, baseline / array.cycles));
}

void print_narrow(Suite *suite) {
  Table table = table_open(suite->arena, "Narrow kernels",
                           "<Kernel|Core|Trefoil|Speed-up|Odd: core|Trefoil|Speed-up");
  GeometricMean usual = {0}, odd = {0};
  for (const char *const *name = suite->names; *name; name++) {
    table_add(&table, "%s", *name);
    add_speed_up(suite, &table, *name, &usual);
    add_speed_up(suite, &table, odd_case(suite, *name), &odd);
  }
  table_add(&table, "geometric mean of %u", usual.count);
  table_skip_to(&table, 3);
  table_add(&table, "%.2f×", mean_of(&usual));
  table_skip_to(&table, 6);
  table_add(&table, "%.2f×", mean_of(&odd));
  table_print(&table);
}

static void add_rate(Suite *suite, Table *table, const char *name) {
  Result array = results_read(suite, name, "array");
  if (!array.right) {
    table_add(table, "FAILED");
    table_add(table, "%s", "");
    return;
  }
  table_add_count(table, array.cycles);
  table_add(table, "%.2f", array.multiply_adds / array.cycles);
}

void print_products(Suite *suite) {
  Table table =
      table_open(suite->arena, "Narrow matrix products",
                 "<Product|Cycles|Multiply-adds a cycle|Odd: cycles|Multiply-adds a cycle");
  for (const char *const *name = suite->names; *name; name++) {
    table_add(&table, "%s", *name);
    add_rate(suite, &table, *name);
    add_rate(suite, &table, odd_case(suite, *name));
  }
  table_print(&table);
}
