// report.h: one self-contained HTML page on where a run's cycles went.
#pragma once
#include "sim/program/program.h"
#include <stdio.h>

// Returns NULL, or why these are not the statistics of a run of this program.
const char *report_check_stats(const Program *program, const json_t *stats);

// Source files are read from where the program was compiled, or else from the current directory.
void report_write(FILE *out, const char *title, const Program *program, const json_t *stats);
