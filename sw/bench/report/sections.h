// sections.h: the tables of `make bench`. Each reads the results of the suite's names, and prints.
#pragma once
#include "bench/report/results.h"

void print_speed(Suite *suite); // against the baselines
void print_loops(Suite *suite); // each loop's schedule and counters
void print_gaps(Suite *suite);  // the cycles above the bound, by cause
