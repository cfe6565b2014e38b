// What an RTOS needs of the runtime: stacks that lie anywhere, and a C library that tasks can
// share.
#include "arch/machine.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/system/contexts/programs/"
#define SHARING PROGRAMS "sharing.c", PROGRAMS "scheduler.c", PROGRAMS "switch.S", "--no-offload"

enum { LINES_OF_EACH_TASK = 4 * 24 };

static void expect_whole_lines(const Outcome *run, const char *stacks) {
  cr_assert_eq(run->status, 0, "%s stacks: %s", stacks, run->err);
  const char *lines[] = {"aaaaaaaaaaaaaaaa\n", "bbbbbbbbbbbbbbbb\n"};
  unsigned counts[2] = {0}, turns = 0, last = 0;
  for (const char *at = run->out; *at; at += strlen(lines[0])) {
    unsigned task = *at == 'b';
    cr_assert(!strncmp(at, lines[task], strlen(lines[task])), "a mingled line: %.40s", at);
    counts[task]++;
    turns += task != last;
    last = task;
  }
  cr_expect(counts[0] == LINES_OF_EACH_TASK && counts[1] == LINES_OF_EACH_TASK, "%u and %u lines",
            counts[0], counts[1]);
  cr_expect_gt(turns, LINES_OF_EACH_TASK / 2, "the tasks took only %u turns", turns);
}

static void expect_fault(const char *program, const char *kind, const char *cause,
                         const char *function) {
  Outcome run = run_on(ON_MODEL, program, WORDS(kind));
  cr_expect(run.status == 125 && strstr(run.err, cause) && strstr(run.err, function), "%d: %s",
            run.status, run.err);
}

Test(tasks, stacks_lie_anywhere_and_the_main_one_is_still_guarded) {
  const char *program = compile(WORDS(SHARING, machine_built().outside_bytes ? "-DOUTSIDE" : NULL));
  for (Words stacks = WORDS("static", "heap", "main", "outside"); *stacks; stacks++) {
    Outcome run = run_on(ON_MODEL, program, WORDS(*stacks));
    expect_whole_lines(&run, *stacks);
  }
  expect_fault(program, "overflow", "stack overflow", "recurse");
  expect_fault(program, "fault", "null pointer", "stray");
}

Test(tasks, the_library_takes_the_programs_own_locks) {
  const char *program = compile(WORDS(SHARING, PROGRAMS "spin_locks.c", "-Wl,-s"));
  Outcome run = run_on(ON_MODEL, program, WORDS("heap"));
  expect_whole_lines(&run, "heap");
  json_t *waits = json_loads(run.err, 0, NULL);
  cr_expect_gt(number_at(waits, "library"), 0);
  cr_expect_gt(number_at(waits, "stdout"), 0);
  json_decref(waits);
}

// Their code replaces sp too.
Test(tasks, alloca_and_longjmp_leave_the_stack_all_free_memory) {
  const char *source = text_of("#include <setjmp.h>\n"
                               "static jmp_buf state;\n"
                               "int main(int count, char **words) {\n"
                               "  if (setjmp(state)) return 0;\n"
                               "  for (int n = 0; n < count; n++) {\n"
                               "    volatile char half[count * %u];\n"
                               "    half[n] = 1;\n"
                               "  }\n"
                               "  longjmp(state, 1);\n"
                               "}\n",
                               4 * machine_built().bank_bytes);
  for (Words level = WORDS("-O0", "-O2"); *level; level++) {
    Outcome run =
        run_on(ON_MODEL, compile_text("half.c", source, WORDS(*level, "--no-offload")), NULL);
    cr_expect_eq(run.status, 0, "%s: %s", *level, run.err);
  }
}
