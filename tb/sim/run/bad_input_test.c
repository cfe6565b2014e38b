// Unusable program files and command lines.
#include "subject.h"
#include "tb/support/dice.h"
#include <elf.h>
#include <unistd.h>

static void expect_refusal(Words words, int status, const char *cause) {
  Outcome run = trefoil(words);
  cr_expect_eq(run.status, status, "status %d for '%s'", run.status, cause);
  cr_expect_str_empty(run.out);
  expect_text(run.err, cause);
}

static void expect_unusable(const char *path, const char *cause) {
  const char *stats = scratch_path("stats.json");
  expect_refusal(WORDS("run", "--stats", stats, path), 125,
                 text_of("cannot run %s: %s", path, cause));
  cr_expect_neq(access(stats, F_OK), 0);
}

Test(run_input, that_is_no_program_is_refused_with_the_cause) {
  expect_unusable(scratch_path("missing"), "No such file");
  expect_unusable("tb", "Is a directory");
  expect_unusable("/dev/zero", "it is not a regular file");
  expect_unusable(scratch_text("empty", ""), "it is not an ELF file");
  expect_unusable(SUBJECT_C, "it is not an ELF file");
  expect_unusable(trefoil_path(), "it was built for another processor");
  const char *huge = scratch_text("huge", "");
  cr_assert_eq(truncate(huge, 1L << 32), 0);
  expect_unusable(huge, "it is too large");
}

Test(run_input, that_is_truncated_is_refused) {
  size_t bytes;
  const char *file = file_contents(subject_program(), &bytes);
  for (size_t kept = SELFMAG; kept < bytes; kept *= 3)
    expect_unusable(scratch_bytes("cut", file, kept), "the file is truncated");
  expect_unusable(scratch_bytes("cut", file, bytes - 1), "the file is truncated");
}

Test(run_input, for_another_machine_or_too_large_for_this_is_refused) {
  size_t bytes;
  char *file = (char *)file_contents(subject_program(), &bytes);
  const Elf32_Ehdr *header = (const Elf32_Ehdr *)file;
  Elf32_Phdr *segment = (Elf32_Phdr *)(file + header->e_phoff);
  while (segment->p_type != PT_LOAD) segment++;
  segment->p_memsz = 8 << 20;
  expect_unusable(scratch_bytes("large", file, bytes), "it is too large: it needs 8388608 bytes");

  char *rows = memmem(file, bytes, "\"rows\"", strlen("\"rows\""));
  cr_assert(rows);
  rows += strcspn(rows, "23456");
  *rows = *rows == '5' ? '6' : '5';
  expect_unusable(scratch_bytes("other", file, bytes), "it was built for another machine");
}

Test(run_input, with_any_damage_never_crashes_run_or_report) {
  const char *program = subject_program(), *stats = scratch_path("stats.json");
  Dice dice = {test_setting("SEED", 1)};
  for (unsigned n = 0; n < 40; n++) {
    size_t bytes;
    char *file = (char *)file_contents(program, &bytes);
    // The headers at both ends, or else the debug information between them.
    for (unsigned flips = n % 3 == 2 ? 400 : 4; flips > 0; flips--) {
      size_t place = dice_below(&dice, n % 3 == 2 ? bytes / 2 : 1024 >> 2 * (n % 3));
      file[n % 3 == 1 ? place : bytes - 1 - place] = (char)dice_word(&dice);
    }
    const char *damaged = scratch_bytes("damaged", file, bytes);
    Outcome run =
        trefoil(WORDS("run", "--model", "--max-cycles=100000", "--stats", stats, damaged, "null"));
    cr_assert_lt(run.status, 128, "case %u: %s", n, run.err);
    Outcome report = trefoil(WORDS("report", damaged, "--stats", stats, "-o", "/dev/null"));
    cr_assert_leq(report.status, 1, "case %u: %s", n, report.err);
  }
}

Test(run_options, that_are_wrong_say_what_is_right) {
  const char *program = subject_program(), *wave = scratch_path("wave.fst");
  expect_refusal(WORDS("run"), 2, "no program");
  expect_refusal(WORDS("rnu", program), 2, "did you mean 'run'?");
  expect_refusal(WORDS("run", "--sumary", program), 2, "did you mean '--summary'?");
  expect_refusal(WORDS("run", "-model", program), 2, "did you mean '--model'?");
  expect_refusal(WORDS("run", "--stats"), 2, "'--stats' needs a value");
  expect_refusal(WORDS("run", "--max-cycles", "-1", program), 2, "needs a whole number");
  expect_refusal(WORDS("run", "--max-cycles", "1e6", program), 2, "needs a whole number");
  expect_refusal(WORDS("run", "--model", "--wave", wave, program), 2, "--wave needs the RTL");
  expect_refusal(WORDS("run", "--wave-loop", "sum", program), 2, "need --wave");
  expect_refusal(WORDS("run", "--wave", wave, "--wave-cycles", "9:3", program), 2, "needs a range");
  expect_refusal(WORDS("run", "--wave", wave, "--wave-loop", "nothing", program), 2, ", in sum");
}

Test(run_options, with_unwritable_outputs_are_refused_before_the_run) {
  const char *program = subject_program(), *nowhere = scratch_path("missing/file");
  expect_refusal(WORDS("run", "--stats", nowhere, program), 125, "cannot write");
  expect_refusal(WORDS("run", "--wave", nowhere, program), 125, "cannot write");
  expect_refusal(WORDS("run", "--stats", program, program), 2, "would destroy");
}
