// main.c: prints the benchmark's tables. It fails if any result is missing or not the host's.
//
//   report DIRECTORY SECTION,... NAMES...
#include "bench/report/sections.h"
#include <string.h>

static const struct {
  const char *name;
  void (*print)(Suite *suite);
} sections[] = {
    {"speed", print_speed},         {"loops", print_loops},
    {"gaps", print_gaps},           {"ideas", print_ideas},
    {"speed-ups", print_speed_ups}, {"programs", print_programs},
    {"figures", print_figures},     {"replication", print_replication},
    {"library", print_library},     {"floats", print_floats},
    {"fast-math", print_fast_math}, {"narrow", print_narrow},
    {"products", print_products},   {"features", print_features},
    {"outside", print_outside},     {"irregular", print_irregular},
};

static bool print_section(Suite *suite, const char *name) {
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
    if (strcmp(sections[i].name, name) != 0) continue;
    sections[i].print(suite);
    return true;
  }
  fprintf(stderr, "report: there is no section '%s'\n", name);
  return false;
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("Usage: report DIRECTORY SECTION,... NAMES...\n", stderr);
    return 2;
  }
  Arena arena = {0};
  Suite suite = {.arena = &arena, .directory = argv[1], .names = (const char *const *)argv + 3};
  for (char *rest = argv[2]; rest;)
    if (!print_section(&suite, strsep(&rest, ","))) suite.failed = true;
  arena_free(&arena);
  return suite.failed;
}
