// What a user sees at the terminal: help, the summary, progress and Ctrl-C.
#include "arch/machine.h"
#include "subject.h"
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

Test(terminal, every_command_has_help_with_an_example) {
  const char *usage = trefoil(WORDS("--help")).out;
  unsigned commands = 0;
  for (const char *line = strstr(usage, "\n\n") + 2; *line == ' '; line = strchr(line, '\n') + 1) {
    const char *name = text_of("%.*s", (int)strcspn(line + 2, " "), line + 2);
    Outcome help = trefoil(WORDS(name, "--help"));
    cr_expect_eq(help.status, 0);
    expect_text(help.out, text_of("Usage: trefoil %s", name));
    expect_text(help.out, "Example");
    commands++;
  }
  cr_expect_geq(commands, 7);
}

Test(terminal, help_after_other_words_says_how_to_ask) {
  Outcome late = trefoil(WORDS("cc", "main.c", "--help"));
  cr_expect_neq(late.status, 0);
  expect_text(late.err, "goes alone: trefoil cc --help");
}

Test(terminal, the_version_names_the_machine) {
  Machine machine = machine_built();
  expect_text(trefoil(WORDS("--version")).out,
              text_of("machine %08x: RV32IM, %ux%u cells", machine_id(&machine), machine.rows,
                      machine.columns));
}

Test(terminal, the_summary_is_an_aligned_table_on_stderr) {
  Outcome run = run_with(ON_RTL, WORDS("--summary"), subject_program(), WORDS("no-race"), NULL);
  cr_expect_str_eq(run.out, "so far\n");
  const char *heading = strstr(run.err, "\nloop "), *row = strstr(run.err, "\nloops.loop:1 fill ");
  cr_assert(heading && row, "%s", run.err);
  cr_expect_eq(strcspn(heading + 1, "\n"), strcspn(row + 1, "\n"), "%s", run.err);
  size_t column_end = (size_t)(strstr(heading, "iterations") - heading) + strlen("iterations");
  cr_expect_arr_eq(row + column_end - 4, " 200 ", 5, "%s", run.err);
}

// Types Ctrl-C once the terminal has shown `cue`, and returns all that it showed.
static Outcome interrupt_on_terminal(Words words, const char *cue) {
  int terminal, status;
  pid_t child = forkpty(&terminal, NULL, NULL, NULL);
  cr_assert_geq(child, 0);
  if (child == 0) {
    signal(SIGINT, SIG_DFL);
    _exit(execv(words[0], (char *const *)words));
  }
  const char *shown = "";
  char chunk[256];
  for (ssize_t count; (count = read(terminal, chunk, sizeof chunk)) > 0;) {
    shown = text_of("%s%.*s", shown, (int)count, chunk);
    if (!cue || !strstr(shown, cue)) continue;
    cr_assert_eq(write(terminal, "\3", 1), 1);
    cue = NULL;
  }
  waitpid(child, &status, 0);
  close(terminal);
  return (Outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                   .out = shown};
}

Test(terminal, a_long_run_shows_progress_and_ctrl_c_leaves_its_files_readable, .timeout = 120) {
  const char *wave = scratch_path("wave.fst"), *stats = scratch_path("stats.json");
  Outcome run =
      interrupt_on_terminal(WORDS(trefoil_path(), "run", "--wave", wave, "--wave-cycles=:2000",
                                  "--stats", stats, subject_program(), "spin"),
                            "million cycles");
  cr_expect_eq(run.status, 128 + SIGINT);
  expect_text(run.out, "\r\033[Ktrefoil run: interrupted in cycle");
  expect_text(run.out, subject_place(SUBJECT_C, "spin"));
  json_t *counters = json_load_file(stats, 0, NULL);
  cr_expect_gt(number_at(counters, "cycles"), 2000);
  json_decref(counters);
  expect_text(command(WORDS("fst2vcd", wave), NULL).out, "\n#1999000\n");
}

Test(terminal, ctrl_c_stops_a_program_that_waits_for_input, .timeout = 60) {
  Outcome run =
      interrupt_on_terminal(WORDS(trefoil_path(), "run", subject_program(), "input"), "so far");
  cr_expect_eq(run.status, 128 + SIGINT, "%s", run.out);
}

// The second source is the terminal, so the compiler is still at work when the key is pressed.
Test(terminal, ctrl_c_leaves_no_file_of_the_compiler_behind, .timeout = 60) {
  const char *room = scratch_path("room"), *first = scratch_text("first.c", "#warning begun\n");
  command(WORDS("mkdir", room), NULL);
  Outcome cc =
      interrupt_on_terminal(WORDS("/usr/bin/env", text_of("TMPDIR=%s", room), trefoil_path(), "cc",
                                  first, "-", "-o", text_of("%s/program", room)),
                            "1 warning generated");
  cr_expect_eq(cc.status, 128 + SIGINT, "%s", cc.out);
  cr_expect_str_empty(command(WORDS("ls", "-A", room), NULL).out);
}

Test(terminal, a_pipe_gets_no_progress) {
  Outcome run = command(WORDS("timeout", "-s", "TERM", "1.6", trefoil_path(), "run", "--model",
                              subject_program(), "spin"),
                        NULL);
  cr_expect_eq(strncmp(run.err, "trefoil run: interrupted", strlen("trefoil run: interrupted")), 0,
               "%s", run.err);
}
