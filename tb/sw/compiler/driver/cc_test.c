// `trefoil cc` takes what cc takes.
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROJECT "tb/sw/compiler/driver/programs/project/"

static Outcome must(Words words) {
  Outcome outcome = trefoil(words);
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
  return outcome;
}

static const char *object_of(const char *name, const char *text) {
  const char *object = scratch_path(text_of("%s.o", name));
  must(WORDS("cc", "-c", scratch_text(name, text), "-o", object));
  return object;
}

static int status_of(const char *program) { return run_on(ON_MODEL, program, NULL).status; }

Test(cc, takes_only_the_members_of_an_archive_that_are_needed) {
  const char *wanted = object_of("wanted.c", "int native(void); int f(void) { return native(); }");
  const char *native =
      object_of("native.S", "#define N 5\n.globl native\nnative: li a0, N\ntail g");
  const char *back = object_of("back.c", "int g(int n) { return n + 2; }");
  const char *unwanted = object_of("unwanted.c", "int absent(void); int main(void) { absent(); }");
  must(WORDS("ar", "rc", scratch_path("libparts.a"), back, unwanted, wanted, native));
  must(WORDS("ranlib", scratch_path("libparts.a")));
  const char *main = object_of("main.c", "int f(void); int main(void) { return f(); }");
  cr_assert_eq(status_of(compile(WORDS(main, "-L", scratch_path(""), "-lparts", "-lm"))), 7);
}

Test(cc, whole_archive_takes_every_member) {
  const char *archive = scratch_path("plugins.a");
  must(WORDS("ar", "rcs", archive,
             object_of("plugin.c", "extern int count;\n"
                                   "__attribute__((constructor)) void add(void) { count += 3; }"),
             object_of("data.s", ".data\n.globl count\ncount: .word 1\n")));
  const char *main = object_of("main.c", "extern int count; int main(void) { return count; }");
  cr_assert_eq(status_of(compile(WORDS(main, "-Wl,--whole-archive", archive))), 4);
}

Test(cc, static_names_in_two_files_stay_apart_and_weak_ones_yield) {
  const char *other = object_of("other.c", "static int n = 1; int f(void) { return n; }\n"
                                           "int hook(void) { return 20; }");
  const char *main = object_of("main.c", "static int n = 2; int f(void);\n"
                                         "__attribute__((weak)) int hook(void) { return 0; }\n"
                                         "int main(void) { return n + f() + hook(); }");
  cr_assert_eq(status_of(compile(WORDS(main, other))), 23);
}

Test(cc, objects_remember_no_offload) {
  const char *object = scratch_path("scale.o");
  must(WORDS("cc", "--no-offload", "-c", PROJECT "scale.c", "-o", object));
  Outcome run = run_on(ON_MODEL, compile(WORDS(PROJECT "main.c", object)), NULL);
  cr_expect_str_eq(run.out, "54.74\n");
  cr_expect_eq(json_array_size(json_object_get(run.stats, "loops")), 0);
}

Test(cc, every_optimisation_level_gives_the_same_result) {
  for (const char *const *level = WORDS("-O0", "-O1", "-O3", "-Os", "-Oz", "-Og"); *level;
       level++) {
    const char *program = compile(WORDS(*level, "-g", PROJECT "main.c", PROJECT "scale.c"));
    cr_expect_str_eq(run_on(ON_MODEL, program, NULL).out, "54.74\n", "at %s", *level);
  }
}

Test(cc, preprocesses_with_the_users_definitions) {
  scratch_text("found.h", "FROM_HEADER\n");
  const char *source = scratch_text("text.c", "#include <found.h>\n__TREFOIL__ A B __OPTIMIZE__\n");
  Outcome outcome =
      must(WORDS("cc", "-E", "-P", "-DA=2", "-D", "B=3", "-I", scratch_path(""), source));
  cr_assert_str_eq(outcome.out, "FROM_HEADER\n1 2 3 1\n");
}

Test(cc, a_dependency_file_names_the_users_output) {
  const char *program = scratch_path("app");
  must(WORDS("cc", "-MMD", scratch_text("app.c", "#include \"" PROJECT "scale.h\"\nint main() {}"),
             "-I.", "-o", program));
  const char *rule = file_contents(scratch_path("app.d"), NULL);
  cr_expect(strstr(rule, text_of("%s:", program)) == rule, "%s", rule);
  cr_expect(strstr(rule, "scale.h"), "%s", rule);
}

Test(cc, a_byte_order_mark_and_crlf_change_nothing) {
  const char *text = "\xef\xbb\xbf#include <stdio.h>\r\n#define SUM(a, b) \\\r\n\ta + b\r\n"
                     "int main(void) {\r\n\tprintf(\"%d\", SUM(__LINE__, 1));\r\n}\r\n";
  const char *program = compile_text("SAVED ON WINDOWS.C", text, NULL);
  cr_assert_str_eq(run_on(ON_MODEL, program, NULL).out, "6");
}

Test(cc, remarks_name_a_source_as_the_user_did) {
  const char *source =
      scratch_text("far.c", "volatile int v;\nint main(void) { while (v) v = v - 1; }\n");
  command(WORDS("mkdir", scratch_path("beside")), NULL);
  Outcome outcome = command(
      WORDS("env", "-C", scratch_path("beside"), trefoil_path(), "cc", "--remarks", source), NULL);
  cr_assert(strstr(outcome.err, text_of("%s:2: remark", source)), "%s", outcome.err);
}

#define PLACED "__attribute__((section(\".mine\"))) volatile int placed = 9; extern char mark[];\n"

Test(cc, a_linker_script_can_add_a_section) {
  const char *script = scratch_text(
      "extra.ld",
      "SECTIONS { .mine : ALIGN(256) { mark = .; *(.mine) } >sram } INSERT AFTER .bss;");
  const char *program = compile_text(
      "main.c",
      PLACED "int main(void) { return placed + *(volatile int *)mark + (int)mark % 256; }",
      WORDS("-T", script));
  cr_assert_eq(status_of(program), 18);
}

Test(cc, a_linker_script_can_replace_the_default) {
  const char *usual = file_contents(BUILD_DIRECTORY "/lib/trefoil/trefoil.ld", NULL);
  const char *rest = strstr(usual, ".rodata :");
  const char *script =
      scratch_text("own.ld", text_of("%.*s .mine : { mark = .; *(.mine) } >sram\n%s",
                                     (int)(rest - usual), usual, rest));
  const char *program =
      compile_text("main.c", PLACED "int main(void) { return placed + ((int)mark >> 24); }",
                   WORDS(text_of("-Wl,-T,%s", script)));
  cr_assert_eq(status_of(program), 9 + 0x20);
}

Test(cc, building_again_gives_the_same_file) {
  size_t bytes, bytes_again;
  const char *program = file_contents(compile(WORDS("sw/examples/two_jobs.c")), &bytes);
  const char *again = file_contents(compile(WORDS("sw/examples/two_jobs.c")), &bytes_again);
  cr_assert_eq(bytes, bytes_again);
  cr_expect_arr_eq(program, again, bytes);
}
