// page.h: what the report's sections share: their input, and a way to write HTML that keeps users'
// text as text.
#pragma once
#include "sim/program/source_map.h"
#include <stdio.h>

typedef struct {
  FILE *out;
  Arena arena;
  const Program *program;
  const json_t *stats;
  double cycles;    // of the whole run; at least 1
  const char *unit; // "cycles", or "steps" for a run on the model
} Page;

// The format is HTML. Pass every string from the program or its statistics through page_text().
void page_put(Page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *page_text(Page *page, const char *text);

// Members of an object: 0 or "" if absent. The string is ready for the page.
double page_number(const json_t *object, const char *key);
const char *page_string(Page *page, const json_t *object, const char *key);

const char *page_count(Page *page, double count); // 1,234
const char *page_percent(Page *page, double part, double whole);
const char *page_place(Page *page, SourcePlace place); // file:line, in function

// Headings are HTML, separated by '|'. All columns but the first hold numbers.
void page_begin_table(Page *page, const char *headings);
void page_end_table(Page *page);

// A piece of a bar, in the colour that `kind` has in report.css.
void page_bar(Page *page, const char *kind, double part, double whole);

// Lines of a source file; nothing if it cannot be read.
void page_source(Page *page, const char *file, unsigned first_line, unsigned last_line);
