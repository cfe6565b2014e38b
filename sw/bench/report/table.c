#include "bench/report/table.h"
#include "support/text.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Table table_open(Arena *arena, const char *title, const char *headings) {
  printf("\n### %s\n\n", title);
  Table table = {.arena = arena};
  for (char *rest = arena_printf(arena, "%s", headings); rest;)
    table_add(&table, "%s", strsep(&rest, "|"));
  table.columns = table.count;
  return table;
}

void table_add(Table *table, const char *format, ...) {
  char cell[256];
  va_list values;
  va_start(values, format);
  vsnprintf(cell, sizeof cell, format, values);
  va_end(values);
  ARENA_PUSH(table->arena, table->cells, table->count, arena_printf(table->arena, "%s", cell));
}

void table_add_count(Table *table, double count) {
  table_add(table, "%s", text_grouped(table->arena, llround(count)));
}

void table_skip_to(Table *table, size_t column) {
  while (table->count % table->columns != column) table_add(table, "%s", "");
}

static void print_rule(const Table *table, const int *widths) {
  for (size_t column = 0; column < table->columns; column++) {
    fputs("|-", stdout);
    for (int i = 0; i < widths[column]; i++) putchar('-');
    putchar(*table->cells[column] == '<' ? '-' : ':');
  }
  puts("|");
}

void table_print(const Table *table) {
  int *widths = ARENA_NEW(table->arena, int, table->columns);
  for (size_t i = 0; i < table->count; i++) {
    int width = text_characters(table->cells[i]);
    if (width > widths[i % table->columns]) widths[i % table->columns] = width;
  }
  for (size_t i = 0; i < table->count; i++) {
    size_t column = i % table->columns;
    int flush_left = *table->cells[column] == '<';
    const char *text = table->cells[i] + (i == column && flush_left);
    int padding = widths[column] - text_characters(text);
    printf("| %*s%s%*s ", flush_left ? 0 : padding, "", text, flush_left ? padding : 0, "");
    if (column + 1 == table->columns) puts("|");
    if (i + 1 == table->columns) print_rule(table, widths);
  }
}
