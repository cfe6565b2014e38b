// sections.h: the tables of `make bench`. Each reads the results of the suite's names, and prints.
#pragma once
#include "bench/report/results.h"
#include "bench/report/table.h"

void print_speed(Suite *suite);     // against the baselines
void print_library(Suite *suite);   // the same, under another title
void print_floats(Suite *suite);    // against those that use Zfinx
void print_fast_math(Suite *suite); // the same, under another title
void print_narrow(Suite *suite);    // against the baselines, at usual and at odd sizes
void print_products(Suite *suite);  // in multiply-adds a cycle
void print_features(Suite *suite);  // without each packed feature
void print_outside(Suite *suite);   // with all data in outside memory
void print_irregular(Suite *suite); // likewise, of programs that are not streams
void print_loops(Suite *suite);     // each loop's schedule and counters
void print_gaps(Suite *suite);      // the cycles above the bound, by cause
void print_ideas(Suite *suite);     // without phases, and without replicated tables
void print_speed_ups(Suite *suite); // a name and a number on each line, for plots

// These also read the whole programs, and know their names.
void print_programs(Suite *suite);
void print_figures(Suite *suite);     // streams, the mapper and the simulators
void print_replication(Suite *suite); // the table programs at each number of copies

// A row of a table of two columns.
void add_figure(Table *table, const char *what, double value);
