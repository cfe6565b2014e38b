#include "compiler/driver/remarks.h"
#include "support/json.h"
#include "support/text.h"
#include <string.h>

static bool comes_after(const json_t *loop, const json_t *other) {
  int by_file = strcmp(json_text_at(loop, "file"), json_text_at(other, "file"));
  return by_file ? by_file > 0 : json_integer_at(loop, "line") > json_integer_at(other, "line");
}

static bool have_equal(const json_t *loop, const json_t *other, const char *key) {
  return json_equal(json_object_get(loop, key), json_object_get(other, key));
}

// A call such as std::sort() has dozens of loops. It gets a remark for each that is offloaded, or
// else for the first.
static bool adds_nothing(const json_t *loops, size_t index) {
  const json_t *loop = json_array_get(loops, index), *other;
  if (!json_object_get(loop, "library") || json_is_true(json_object_get(loop, "offloaded")))
    return false;
  size_t n;
  json_array_foreach(loops, n, other) {
    if ((n < index || json_is_true(json_object_get(other, "offloaded"))) &&
        have_equal(loop, other, "line") && have_equal(loop, other, "file") &&
        have_equal(loop, other, "library"))
      return true;
  }
  return false;
}

// Returns a new list. Loops of one line keep their order.
static json_t *users_loops(json_t *loops) {
  json_t *sorted = json_array(), *loop;
  size_t index;
  json_array_foreach(loops, index, loop) {
    if (json_is_true(json_object_get(loop, "runtime")) || adds_nothing(loops, index)) continue;
    size_t place = json_array_size(sorted);
    while (place > 0 && comes_after(json_array_get(sorted, place - 1), loop)) place--;
    json_array_insert(sorted, place, loop);
  }
  return sorted;
}

// A name with a newline must not start a line of its own.
static void print_name(FILE *stream, const json_t *loop, const char *key) {
  Arena arena = {0};
  fputs(text_printable(&arena, json_text_at(loop, key)), stream);
  arena_free(&arena);
}

static void print_place(FILE *stream, const json_t *loop) {
  print_name(stream, loop, "file");
  fprintf(stream, ":%lld: ", json_integer_at(loop, "line"));
}

static void print_note(FILE *stream, const json_t *loop, const char *lead, const char *text) {
  if (!*text) return;
  print_place(stream, loop);
  text_print(stream, "note: %s%s\n", lead, text);
}

static bool is_repeated(const json_t *list, size_t index) {
  for (size_t n = 0; n < index; n++)
    if (json_equal(json_array_get(list, n), json_array_get(list, index))) return true;
  return false;
}

static void print_table(FILE *stream, const json_t *loop, const json_t *table) {
  Arena arena = {0};
  long long copies = json_integer_at(table, "copies"), line = json_integer_at(table, "line");
  const char *name = text_printable(&arena, json_text_at(table, "name"));
  const char *which = *name  ? arena_printf(&arena, " '%s'", name)
                      : line ? arena_printf(&arena, " on line %lld", line)
                             : "";
  print_note(
      stream, loop,
      arena_printf(&arena, "table%s in %lld %s: ", which, copies, copies == 1 ? "copy" : "copies"),
      json_text_at(table, "reason"));
  arena_free(&arena);
}

static void print_offloaded(FILE *stream, const json_t *loop) {
  text_print(stream, "offloaded: II %lld (lower bound %lld), %lld operations",
             json_integer_at(loop, "ii"), json_integer_at(loop, "mii"),
             json_integer_at(loop, "operations"));
  if (json_integer_at(loop, "unroll") > 1)
    text_print(stream, ", unrolled %lld times", json_integer_at(loop, "unroll"));
  if (json_integer_at(loop, "jam") > 1)
    text_print(stream, ", %lld rows at a time", json_integer_at(loop, "jam"));
  if (json_integer_at(loop, "phases"))
    text_print(stream, ", in a chain of %lld phases", json_integer_at(loop, "phases"));
  if (json_integer_at(loop, "longest_row"))
    text_print(stream, ", for rows of up to %lld trips", json_integer_at(loop, "longest_row"));
  if (*json_text_at(loop, "bound"))
    text_print(stream, "; bound by %s", json_text_at(loop, "bound"));
  fputc('\n', stream);

  print_note(stream, loop, "this version runs only if ", json_text_at(loop, "only_if"));
  print_note(stream, loop, "data in outside memory can be staged through the SRAM ",
             json_text_at(loop, "staged"));
  if (json_integer_at(loop, "rare_line")) {
    print_place(stream, loop);
    text_print(
        stream,
        "note: the core makes each trip that reaches line %lld, and the array then starts again\n",
        json_integer_at(loop, "rare_line"));
  }
  const json_t *tables = json_object_get(loop, "tables");
  for (size_t n = 0; n < json_array_size(tables); n++)
    if (!is_repeated(tables, n)) print_table(stream, loop, json_array_get(tables, n));
}

void remarks_print(FILE *stream, json_t *loops) {
  json_t *shown = users_loops(loops), *loop;
  size_t index;
  json_array_foreach(shown, index, loop) {
    print_place(stream, loop);
    fprintf(stream, "remark: %s", json_is_true(json_object_get(loop, "block")) ? "block" : "loop");
    if (json_object_get(loop, "library")) fputs(" of ", stream);
    print_name(stream, loop, "library");
    fputs(" in '", stream);
    print_name(stream, loop, "function");
    fputs("' ", stream);
    if (json_is_true(json_object_get(loop, "offloaded")))
      print_offloaded(stream, loop);
    else
      text_print(stream, "not offloaded: %s\n", json_text_at(loop, "reason"));
    print_note(stream, loop, "", json_text_at(loop, "advice"));
  }
  json_decref(shown);
}

bool remarks_write(const char *path, json_t *loops) {
  json_t *shown = json_array(), *sorted = users_loops(loops), *loop;
  size_t index;
  json_array_foreach(sorted, index, loop) {
    json_t *copy = json_copy(loop);
    json_object_del(copy, "sources"); // an entry for each operation, which only `run` needs
    json_array_append_new(shown, copy);
  }
  json_t *remarks = json_pack("{si so}", "format", 1, "loops", shown);
  bool written = json_write(path, remarks, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  json_decref(remarks);
  json_decref(sorted);
  return written;
}
