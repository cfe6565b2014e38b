// subject.h: the program that the simulator's tests run, which can go wrong in many ways.
#pragma once
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define SUBJECT_C "tb/sim/run/programs/faults.c"
#define SUBJECT_LOOPS "tb/sim/run/programs/loops.loop"

static inline const char *subject_program(void) {
  return compile(WORDS("--no-offload", "-Isw", SUBJECT_C, SUBJECT_LOOPS));
}

// "FILE:LINE", of the line that ends in the comment `// mark`.
static inline const char *subject_place(const char *file, const char *mark) {
  const char *text = file_contents(file, NULL), *found = strstr(text, text_of("// %s\n", mark));
  cr_assert(found, "no mark '%s' in %s", mark, file);
  unsigned line = 1;
  for (; text < found; text++) line += *text == '\n';
  return text_of("%s:%u", file, line);
}

static inline void expect_text(const char *text, const char *part) {
  cr_expect(strstr(text, part), "'%s' is not in:\n%s", part, text);
}
