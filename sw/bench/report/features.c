// features.c: what each packed feature gains, beside what it costs.
#include "bench/report/sections.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name, *variant;
} features[] = {
    {"unaligned", "no-unaligned"},
    {"packed", "no-packed"},
    {"shuffle", "no-shuffle"},
    {"dot", "no-dot"},
    {"sad", "no-sad"},
    {"saturate", "no-saturate"},
    {"all", "none"},
};
enum { FEATURES = sizeof features / sizeof *features };

// After a comment, the file has a name and a number on each line.
static void add_luts(Suite *suite, Table *table) {
  const char *path = arena_printf(suite->arena, "%s/feature_luts.txt", suite->directory);
  const char *text = file_read(suite->arena, path, NULL);
  table_add(table, "LUTs");
  for (size_t n = 0; n < FEATURES; n++) {
    const char *key = arena_printf(suite->arena, "\n%s ", features[n].name);
    const char *line = text ? strstr(text, key) : NULL;
    if (line)
      table_add_count(table, strtod(line + strlen(key), NULL));
    else
      table_add(table, "unknown");
  }
}

void print_features(Suite *suite) {
  const char *headings = "<Kernel";
  for (size_t n = 0; n < FEATURES; n++)
    headings = arena_printf(suite->arena, "%s|%s", headings, features[n].name);
  Table table = table_open(suite->arena, "What each packed feature gains", headings);
  GeometricMean means[FEATURES] = {0};
  for (const char *const *name = suite->names; *name; name++) {
    Result with = results_read(suite, *name, "array");
    table_add(&table, "%s", *name);
    for (size_t n = 0; n < FEATURES; n++) {
      Result without = results_read(suite, *name, features[n].variant);
      if (with.right && without.right)
        table_add(&table, "%.2f×", mean_add(&means[n], without.cycles / with.cycles));
      else
        table_add(&table, "FAILED");
    }
  }
  table_add(&table, "geometric mean");
  for (size_t n = 0; n < FEATURES; n++) table_add(&table, "%.2f×", mean_of(&means[n]));
  add_luts(suite, &table);
  table_print(&table);
}
