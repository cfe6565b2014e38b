// outside.c: what it costs to have a program's data in outside memory.
#include "bench/report/sections.h"
#include <math.h>

static void add_ratio(Table *table, GeometricMean *mean, const Result *result, double bound) {
  table_add_count(table, result->cycles);
  table_add(table, "%.2f", mean_add(mean, result->cycles / bound));
}

// Data that overflow the SRAM have no cycles there, so their bus words alone are the bound.
static void print_against_sram(Suite *suite, const char *title, bool counts_words) {
  Table table = table_open(suite->arena, title,
                           "<Program|In the SRAM|Bus words|Outside|Ratio|At latency 100|Ratio");
  GeometricMean usual = {0}, slow = {0};
  for (const char *const *name = suite->names; *name; name++) {
    Result near = results_read(suite, *name, "sram"), far = results_read(suite, *name, "outside");
    Result farther = results_read(suite, *name, "latency-100");
    table_add(&table, "%s", *name);
    if (near.right && far.right && farther.right) {
      double bound =
          fmax(near.has_data_outside ? 0 : near.cycles, counts_words ? far.bus_words : 0);
      if (near.has_data_outside)
        table_add(&table, "too large");
      else
        table_add_count(&table, near.cycles);
      table_add_count(&table, far.bus_words);
      add_ratio(&table, &usual, &far, bound);
      add_ratio(&table, &slow, &farther, bound);
    } else {
      table_add(&table, "FAILED");
    }
    table_skip_to(&table, 0);
  }
  table_add(&table, "geometric mean of %u", usual.count);
  table_skip_to(&table, 4);
  table_add(&table, "%.2f", mean_of(&usual));
  table_skip_to(&table, 6);
  table_add(&table, "%.2f", mean_of(&slow));
  table_print(&table);
}

void print_outside(Suite *suite) {
  print_against_sram(suite, "Kernels on outside memory, at ten times the work", true);
}

void print_irregular(Suite *suite) {
  print_against_sram(suite, "Irregular work on outside memory", false);
}
