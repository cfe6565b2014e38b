// scratch.c: the files and strings of a test. Criterion gives each test a process of its own.
#include "support/file.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Arena arena;

// The runner makes this directory, and its workers inherit the variable.
static const char root_variable[] = "TREFOIL_TEST_SCRATCH";

const char *text_of(const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text;
  int length = vasprintf(&text, format, values);
  va_end(values);
  cr_assert_geq(length, 0);
  const char *kept = arena_printf(&arena, "%s", text);
  free(text);
  return kept;
}

const char *text_of_json(const json_t *json) {
  char *dump = json_dumps(json, JSON_ENCODE_ANY);
  const char *kept = arena_printf(&arena, "%s", dump ? dump : "nothing");
  free(dump);
  return kept;
}

ReportHook(PRE_ALL)(struct criterion_test_set *tests) {
  (void)tests;
  // A script's background job ignores this signal, and so would the programs that tests interrupt.
  signal(SIGINT, SIG_DFL);
  const char *root = file_scratch_directory(&arena);
  if (!root) abort();
  setenv(root_variable, root, 1);
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats) {
  if (stats->tests_failed == 0)
    file_remove_tree(getenv(root_variable));
  else
    fprintf(stderr, "The tests' files are in %s\n", getenv(root_variable));
}

const char *scratch_path(const char *name) {
  static char *directory;
  if (!directory) {
    directory = arena_printf(&arena, "%s/%s.%s.XXXXXX", getenv(root_variable),
                             criterion_current_suite->name, criterion_current_test->name);
    cr_assert(mkdtemp(directory), "cannot make %s: %s", directory, strerror(errno));
  }
  return text_of("%s/%s", directory, name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t count) {
  const char *path = scratch_path(name);
  cr_assert(file_write(path, bytes, count), "cannot write %s: %s", path, strerror(errno));
  return path;
}

const char *scratch_text(const char *name, const char *text) {
  return scratch_bytes(name, text, strlen(text));
}

const char *file_contents(const char *path, size_t *count) {
  const char *contents = file_read(&arena, path, count);
  cr_assert(contents, "cannot read %s: %s", path, strerror(errno));
  return contents;
}
