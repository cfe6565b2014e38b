// table.h: prints a table as Markdown whose columns also line up in a terminal.
#pragma once
#include "support/arena.h"

typedef struct {
  Arena *arena;
  size_t columns, count;
  const char **cells; // row by row, the headings first
} Table;

// `headings` are separated by '|'. A column is set flush right unless its heading starts with '<'.
Table table_open(Arena *arena, const char *title, const char *headings);
void table_add(Table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));
void table_add_count(Table *table, double count); // with thousands separated
void table_skip_to(Table *table, size_t column);  // with empty cells; 0 ends the row
void table_print(const Table *table);
