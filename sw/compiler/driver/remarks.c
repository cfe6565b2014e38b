#include "compiler/driver/remarks.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

static const char *text_at(const json_t *loop, const char *key) {
  const char *text = json_string_value(json_object_get(loop, key));
  return text ? text : "";
}

static long long number_at(const json_t *loop, const char *key) {
  return json_integer_value(json_object_get(loop, key));
}

static bool comes_after(const json_t *loop, const json_t *other) {
  int by_file = strcmp(text_at(loop, "file"), text_at(other, "file"));
  return by_file ? by_file > 0 : number_at(loop, "line") > number_at(other, "line");
}

// Returns a new list. Loops of one line keep their order.
static json_t *users_loops(json_t *loops) {
  json_t *sorted = json_array(), *loop;
  size_t index;
  json_array_foreach(loops, index, loop) {
    if (json_is_true(json_object_get(loop, "runtime"))) continue;
    size_t place = json_array_size(sorted);
    while (place > 0 && comes_after(json_array_get(sorted, place - 1), loop)) place--;
    json_array_insert(sorted, place, loop);
  }
  return sorted;
}

static void print_note(FILE *stream, const json_t *loop, const char *lead, const char *text) {
  if (*text)
    fprintf(stream, "%s:%lld: note: %s%s\n", text_at(loop, "file"), number_at(loop, "line"), lead,
            text);
}

static void print_offloaded(FILE *stream, const json_t *loop) {
  fprintf(stream, "offloaded: II %lld (lower bound %lld), %lld operations", number_at(loop, "ii"),
          number_at(loop, "mii"), number_at(loop, "operations"));
  if (number_at(loop, "unroll") > 1)
    fprintf(stream, ", unrolled %lld times", number_at(loop, "unroll"));
  if (number_at(loop, "jam") > 1) fprintf(stream, ", %lld rows at a time", number_at(loop, "jam"));
  if (*text_at(loop, "bound")) fprintf(stream, "; bound by %s", text_at(loop, "bound"));
  fputc('\n', stream);

  size_t index;
  json_t *table;
  json_array_foreach(json_object_get(loop, "tables"), index, table) {
    char lead[64];
    long long copies = number_at(table, "copies");
    snprintf(lead, sizeof lead, "table in %lld %s: ", copies, copies == 1 ? "copy" : "copies");
    print_note(stream, loop, lead, text_at(table, "reason"));
  }
}

void remarks_print(FILE *stream, json_t *loops) {
  json_t *shown = users_loops(loops), *loop;
  size_t index;
  json_array_foreach(shown, index, loop) {
    fprintf(stream, "%s:%lld: remark: loop in '%s' ", text_at(loop, "file"),
            number_at(loop, "line"), text_at(loop, "function"));
    if (json_is_true(json_object_get(loop, "offloaded")))
      print_offloaded(stream, loop);
    else
      fprintf(stream, "not offloaded: %s\n", text_at(loop, "reason"));
    print_note(stream, loop, "", text_at(loop, "advice"));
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
  char *text = json_dumps(remarks, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  size_t length = strlen(text);
  text[length] = '\n';
  bool written = file_write(path, text, length + 1);
  free(text);
  json_decref(remarks);
  json_decref(sorted);
  return written;
}
