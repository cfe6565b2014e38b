#include "sim/run/stats.h"
#include "support/json.h"
#include "support/text.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_LOOPS = 12, MAX_CORE_LOOPS = 5, MAX_CAUSES = 3, MAX_NAME_BYTES = 40 };

// Of the run. A loop that takes less on the core is left out.
static const double notable_share = 0.01;

typedef struct {
  const char *heading, *key;
} Column;

static const Column columns[] = {
    {"II", "ii"},
    {"calls", "calls"},
    {"iterations", "iterations"},
    {"load", "load_cycles"},
    {"init", "init_cycles"},
    {"kernel", "kernel_cycles"},
    {"final", "final_cycles"},
    {"conflict", "conflict_cycles"},
    {"overlap", "overlap_instructions"},
    {"misses", "misses"},
    {"bus words", "bus_words"},
    {"staged", "staged_bytes"},
};
enum { COLUMNS = 1 + sizeof columns / sizeof *columns, TRAFFIC_COLUMNS = 3 };

typedef struct {
  json_int_t cycles;
  const char *cells[COLUMNS];
} Row;

static const char *loop_name(Arena *arena, const json_t *loop) {
  const char *file = json_text_at(loop, "file"), *slash = strrchr(file, '/');
  const char *name =
      *file ? arena_printf(arena, "%s:%lld %s", slash ? slash + 1 : file,
                           json_integer_at(loop, "line"), json_text_at(loop, "function"))
            : arena_printf(arena, "0x%08llx %s", json_integer_at(loop, "image"),
                           json_text_at(loop, "function"));
  name = text_printable(arena, name);
  for (const char *byte = name; *byte; byte++) {
    if (byte - name >= MAX_NAME_BYTES && !text_continues_character(*byte)) {
      return arena_printf(arena, "%.*s...", (int)(byte - name), name);
    }
  }
  return name;
}

static Row loop_row(Arena *arena, const json_t *loop) {
  Row row = {json_integer_at(loop, "load_cycles") + json_integer_at(loop, "init_cycles") +
                 json_integer_at(loop, "kernel_cycles") + json_integer_at(loop, "final_cycles"),
             {loop_name(arena, loop)}};
  for (size_t n = 1; n < COLUMNS; n++) {
    const json_t *value = json_object_get(loop, columns[n - 1].key);
    row.cells[n] = value ? text_grouped(arena, json_integer_value(value)) : "-";
  }
  return row;
}

static int busiest_first(const void *left, const void *right) {
  const Row *a = left, *b = right;
  if (a->cycles != b->cycles) return a->cycles < b->cycles ? 1 : -1;
  return strcmp(a->cells[0], b->cells[0]);
}

static const char *aligned(Arena *arena, const Row *rows, size_t count, size_t shown_columns) {
  int widths[COLUMNS] = {0};
  for (const Row *row = rows; row < rows + count; row++) {
    for (size_t n = 0; n < COLUMNS; n++) {
      if (text_characters(row->cells[n]) > widths[n]) widths[n] = text_characters(row->cells[n]);
    }
  }
  const char *text = "";
  for (const Row *row = rows; row < rows + count; row++) {
    text = arena_printf(arena, "%s\n%s%*s", text, row->cells[0],
                        widths[0] - text_characters(row->cells[0]), "");
    for (size_t n = 1; n < shown_columns; n++)
      text = arena_printf(arena, "%s  %*s", text, widths[n], row->cells[n]);
  }
  return text;
}

// "" if the bus was not used.
static const char *traffic_of(Arena *arena, const json_t *counted) {
  json_int_t words = json_integer_at(counted, "bus_words"),
             staged = json_integer_at(counted, "staged_bytes");
  if (!words) return "";
  return arena_printf(
      arena, ", %s misses, %s bus words%s", text_grouped(arena, json_integer_at(counted, "misses")),
      text_grouped(arena, words),
      staged ? arena_printf(arena, ", %s bytes staged", text_grouped(arena, staged)) : "");
}

// "" if there are none.
static const char *core_loops(Arena *arena, const json_t *stats) {
  const json_t *loops = json_object_get(stats, "core_loops");
  const char *text = "";
  for (size_t n = 0; n < json_array_size(loops) && n < MAX_CORE_LOOPS; n++) {
    const json_t *loop = json_array_get(loops, n), *causes = json_object_get(loop, "causes");
    json_int_t cycles = json_integer_at(loop, "cycles");
    double share = (double)cycles / (double)json_integer_at(stats, "cycles");
    if (share < notable_share) break;
    text = arena_printf(arena, "%s%5.1f %%  %s: %s%s\n", *text ? text : "\nhottest on the core\n",
                        100 * share, loop_name(arena, loop), text_grouped(arena, cycles),
                        traffic_of(arena, loop));
    for (size_t k = 0; k < json_array_size(causes) && k < MAX_CAUSES; k++)
      text = arena_printf(arena, "%s         %s\n", text,
                          text_printable(arena, json_string_value(json_array_get(causes, k))));
  }
  return text;
}

const char *stats_table(Arena *arena, const json_t *stats) {
  const json_t *loops = json_object_get(stats, "loops");
  size_t count = json_array_size(loops);
  Row *rows = ARENA_NEW(arena, Row, count + 1);
  rows[0].cells[0] = "loop";
  for (size_t n = 1; n < COLUMNS; n++) rows[0].cells[n] = columns[n - 1].heading;
  json_int_t on_array = 0, cycles = json_integer_at(stats, "cycles");
  for (size_t n = 0; n < count; n++) {
    rows[n + 1] = loop_row(arena, json_array_get(loops, n));
    on_array += rows[n + 1].cycles;
  }
  qsort(rows + 1, count, sizeof *rows, busiest_first);

  const char *text = arena_printf(
      arena, "%s %s, %s instructions%s", text_grouped(arena, cycles),
      strcmp(json_text_at(stats, "engine"), "rtl") == 0 ? "cycles" : "model steps (not cycles)",
      text_grouped(arena, json_integer_at(stats, "instructions")), traffic_of(arena, stats));
  const char *on_core = core_loops(arena, stats);
  if (count == 0) return arena_printf(arena, "%s; no loop ran on the array\n%s", text, on_core);
  size_t shown = count < MAX_LOOPS ? count : MAX_LOOPS;
  text =
      arena_printf(arena, "%s; the array was busy for %.1f %%\n%s%s\n", text,
                   100.0 * (double)on_array / (double)cycles, on_core,
                   aligned(arena, rows, shown + 1,
                           COLUMNS - (json_integer_at(stats, "bus_words") ? 0 : TRAFFIC_COLUMNS)));
  return shown == count ? text
                        : arena_printf(arena, "%sand %zu shorter loops; --stats has them all\n",
                                       text, count - shown);
}
