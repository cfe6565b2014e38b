// What programs expect of a C library, above all where picolibc's own semihosting falls short.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/sw/runtime/programs/"

static const char *program_of(const char *body) {
  return compile_text("main.c",
                      text_of("#include <assert.h>\n#include <errno.h>\n#include <math.h>\n"
                              "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
                              "#include <trefoil.h>\n"
                              "int main(int argc, char **argv) { %s }\n",
                              body),
                      WORDS("-lm"));
}

Test(library, arguments_arrive_as_they_were_given) {
  const char *program =
      program_of("for (int i = 1; i < argc; i++) printf(\"[%s]\", argv[i]); return !!argv[argc];");
  const char *long_one = text_of("%3000s", "x");
  Outcome run =
      run_on_both(program, WORDS("two words", "", "a\\ \"b\"\\", "größe\n", long_one, ""));
  cr_assert_str_eq(run.out, text_of("[two words][][a\\ \"b\"\\][größe\n][%s][]", long_one));
}

Test(library, stderr_is_apart_from_stdout_and_a_last_line_needs_no_newline) {
  Outcome run = run_on_both(program_of("printf(\"out\"); fputs(\"err\", stderr);"), NULL);
  cr_expect_str_eq(run.out, "out");
  cr_expect_str_eq(run.err, "err");
}

Test(library, stdin_reaches_its_end) {
  const char *program = program_of("char line[8]; int number; scanf(\"%d \", &number);"
                                   "while (fgets(line, sizeof line, stdin)) printf(\"<%s>\", line);"
                                   "printf(\"%d %d %d\", number, !!feof(stdin), ferror(stdin));");
  Outcome run = run_with(ON_RTL, NULL, program, NULL, "12 a long line\r\n\xff");
  cr_assert_str_eq(run.out, "<a long ><line\r\n><\xff>12 1 0");
}

Test(library, a_file_that_is_never_closed_keeps_its_data) {
  const char *path = scratch_path("left open.txt");
  run_on_both(program_of("fprintf(fopen(argv[1], \"w\"), \"kept %d\", argc);"), WORDS(path));
  cr_assert_str_eq(file_contents(path, NULL), "kept 2");
}

Test(library, update_mode_overwrites_in_place) {
  const char *path = scratch_text("record", "0123456789");
  run_on_both(program_of("FILE *file = fopen(argv[1], \"r+\"); fputs(\"ab\", file);"
                         "fseek(file, 5, SEEK_SET); fputc('c', file); return fclose(file);"),
              WORDS(path));
  cr_assert_str_eq(file_contents(path, NULL), "ab234c6789");
}

Test(library, errno_and_thread_local_variables_work) {
  const char *program =
      program_of("static _Thread_local volatile int set = 7, zero; static volatile int beside = 5; "
                 "zero += set;"
                 "int missing = !fopen(argv[1], \"r\") && errno == ENOENT;"
                 "strtol(\"99999999999\", NULL, 10);"
                 "printf(\"%d %d %d %d\", zero, beside, missing, errno == ERANGE);");
  cr_assert_str_eq(run_on_both(program, WORDS(scratch_path("absent"))).out, "7 5 1 1");
}

Test(library, mathematics_links_and_prints) {
  const char *program = program_of("printf(\"%.5f %.3f %lld\", sqrt(argc + 1), pow(10, argc / 2.0),"
                                   "(long long)argc << 40);");
  cr_assert_str_eq(run_on_both(program, NULL).out, "1.41421 3.162 1099511627776");
}

Test(library, blocks_move_without_touching_each_byte) {
  const char *program = compile_text("blocks.c",
                                     "#include <stdio.h>\n#include <string.h>\n"
                                     "char from[40000], to[40000];\n"
                                     "int main(int argc, char **argv) {\n"
                                     "  size_t bytes = fread(from, 1, sizeof from, stdin);\n"
                                     "  memcpy(to, from, bytes);\n"
                                     "  return fwrite(to, 1, bytes, stdout) != sizeof to;\n"
                                     "}\n",
                                     WORDS("--no-offload"));
  const char *text = text_of("%40000s", "end");
  Outcome run = run_with(ON_MODEL, NULL, program, NULL, text);
  cr_expect_str_eq(run.out, text);
  cr_expect_lt(number_at(run.stats, "instructions"), 2 * 40000);
}

Test(library, constructors_and_exit_handlers_run_in_order) {
  const char *program =
      compile_text("order.c",
                   "#include <stdio.h>\n#include <stdlib.h>\n"
                   "__attribute__((constructor)) static void first(void) { printf(\"1\"); }\n"
                   "__attribute__((destructor)) static void last(void) { printf(\"4\"); }\n"
                   "static void leave(void) { printf(\"3\"); }\n"
                   "int main(void) { atexit(leave); printf(\"2\"); exit(42); }\n",
                   NULL);
  Outcome run = run_on(ON_RTL, program, NULL);
  cr_expect_str_eq(run.out, "1234");
  cr_expect_eq(run.status, 42);
}

Test(library, a_failed_assertion_names_itself_and_keeps_earlier_output) {
  Outcome run = run_on(ON_RTL, program_of("puts(\"before\"); assert(argc == 9);"), NULL);
  cr_expect_str_eq(run.out, "before\n");
  cr_expect(strstr(run.err, "argc == 9"), "%s", run.err);
  cr_expect_geq(run.status, 125);
}

Test(library, a_program_may_use_posix_names_for_its_own_ends) {
  const char *program = compile_text("own.c",
                                     "#include <stdio.h>\n"
                                     "int read(void) { return getchar(); }\n"
                                     "void write(int c) { putchar(c); }\n"
                                     "int open = 1;\n"
                                     "int main(void) { write(read() + open); }\n",
                                     WORDS("-w"));
  cr_assert_str_eq(run_with(ON_MODEL, NULL, program, NULL, "a").out, "b");
}

Test(library, random_file_operations_match_the_host) {
  const char *program = compile(WORDS(PROGRAMS "random_files.c"));
  const char *ours = scratch_path("ours"), *hosts = scratch_path("host's");
  for (const char *const *seed = WORDS("1", "2", "3"); *seed; seed++) {
    Outcome run = run_on(ON_MODEL, program, WORDS(ours, *seed));
    Outcome host = run_native(WORDS(PROGRAMS "random_files.c"), WORDS(hosts, *seed));
    cr_expect_str_eq(run.out, host.out, "seed %s:\n%s\nthe host:\n%s", *seed, run.out, host.out);
    cr_expect_eq(command(WORDS("cmp", ours, hosts), NULL).status, 0, "seed %s", *seed);
  }
}

Test(library, random_string_calls_match_the_host) {
  Words source = WORDS(PROGRAMS "random_strings.c");
  const char *host = run_native(source, WORDS("7")).out;
  const char *on_core = compile(WORDS(source[0], "--no-offload"));
  cr_expect_str_eq(run_on(ON_MODEL, on_core, WORDS("7")).out, host, "seed 7, on the core");
  cr_expect_str_eq(run_on(ON_MODEL, compile(source), WORDS("7")).out, host, "seed 7");
}

Test(heap, random_blocks_stay_apart_spill_outside_and_merge_again) {
  const char *program = compile(WORDS(PROGRAMS "random_heap.c"));
  for (const char *const *seed = WORDS("1", "2", "3"); *seed; seed++) {
    Outcome run = run_on(ON_MODEL, program, WORDS(*seed));
    cr_expect_str_eq(run.out, "spilled 1, merged 1\n", "seed %s: %s%s", *seed, run.out, run.err);
  }
}

Test(heap, an_impossible_request_is_refused) {
  const char *program = program_of("volatile size_t large = 300 << 20; void *volatile got[] ="
                                   "{malloc(large), malloc(large * 0 - 1), calloc(large, 1 << 12)};"
                                   "return got[0] || got[1] || got[2] || errno != ENOMEM;");
  cr_assert_eq(run_on(ON_RTL, program, NULL).status, 0);
}

Test(heap, a_section_attribute_places_data_outside) {
  const char *program =
      compile_text("outside.c",
                   "#include <stdio.h>\n"
                   "__attribute__((section(\".outside\"))) int given[3] = {4, 5, 6};\n"
                   "__attribute__((section(\".bss.outside\"))) int large[1 << 20];\n"
                   "int main(int argc, char **argv) {\n"
                   "  large[argc << 19] += given[argc]++;\n"
                   "  printf(\"%x %x %d\", (unsigned)given >> 28, (unsigned)large >> 28,\n"
                   "         ((volatile int *)large)[1 << 19]);\n"
                   "}\n",
                   NULL);
  cr_assert_str_eq(run_on_both(program, NULL).out, "5 5 5");
}
