// Whatever a program puts in a section, or an archive, is there when it runs.
#include "compiler/driver/elf_file.h"
#include "tb/support/programs.h"
#include <criterion/criterion.h>
#include <string.h>

#define PROGRAMS "tb/sw/compiler/driver/programs/"

static void must(Words words) {
  Outcome outcome = trefoil(words);
  cr_assert_eq(outcome.status, 0, "%s", outcome.err);
}

static const char *object_of(const char *name, const char *text) {
  const char *object = scratch_path(text_of("%s.o", name));
  must(WORDS("cc", "-c", scratch_text(name, text), "-o", object));
  return object;
}

static void expect_status(const char *program, int status) {
  Outcome run = run_on(ON_MODEL, program, NULL);
  cr_expect_eq(run.status, status, "status %d, not %d: %s", run.status, status, run.err);
}

static const char *default_script_with(const char *name, const char *old, const char *new) {
  const char *usual = file_contents(BUILD_DIRECTORY "/lib/trefoil/trefoil.ld", NULL);
  const char *place = strstr(usual, old);
  cr_assert(place, "no '%s' in the default script", old);
  return scratch_text(name,
                      text_of("%.*s%s%s", (int)(place - usual), usual, new, place + strlen(old)));
}

Test(link, orphans_of_every_kind_lie_where_they_work_and_outside_the_heap) {
  expect_status(compile(WORDS(PROGRAMS "orphans.c", "--no-offload")), 0);
  const char *script = default_script_with("own.ld", ". += 1024;", "");
  expect_status(compile(WORDS(PROGRAMS "orphans.c", "--no-offload", "-T", script, "-Wl,-s")), 0);
}

Test(link, an_orphan_must_leave_room_for_the_stack) {
  const char *source = scratch_text(
      "high.c", "__attribute__((section(\".high\"))) volatile int v = 1; int main() { return v; }");
  const char *script = default_script_with("own.ld", ": __sram_end;", ": 0x20010000;");
  Outcome outcome = trefoil(WORDS("cc", source, "-T", script, "-o", scratch_path("high"),
                                  "-Wl,--section-start=.high=0x2000ff00"));
  cr_expect(outcome.status == 1 && strstr(outcome.err, "too large"), "%s", outcome.err);
}

Test(link, thread_locals_keep_their_values_and_alignment) {
  const char *source = PROGRAMS "thread_locals.c";
  const char *script = default_script_with("own.ld", "MAX(32, ALIGNOF(.tbss))", "32");
  for (Words padding = WORDS("-DPADDING=4", "-DPADDING=40"); *padding; padding++) {
    expect_status(compile(WORDS(source, *padding, "-DOWN_SECTION")), 0);
    expect_status(compile(WORDS(source, *padding, "-T", script)), 0);
  }
}

static const char *native_constructor(const char *name, int amount) {
  return object_of(name, text_of("add: lui t0, %%hi(count)\nlw t1, %%lo(count)(t0)\n"
                                 "addi t1, t1, %d\nsw t1, %%lo(count)(t0)\nret\n"
                                 ".section .init_array,\"aw\"\n.word add\n",
                                 amount));
}

Test(link, a_whole_archive_gives_its_native_and_its_bitcode_members) {
  const char *native = native_constructor("native.s", 1);
  const char *bitcode = object_of(
      "bitcode.c", "extern int count; __attribute__((constructor)) void add(void) { count += 8; }");
  const char *main = object_of("main.c", "int count; int main(void) { return count; }");
  const char *mixed = scratch_path("libmixed.a"), *thin = scratch_path("thin.a");
  const char *unused = scratch_path("unused.a");
  must(WORDS("ar", "qc", mixed, native, bitcode, native));
  must(WORDS("ar", "rcT", thin, native, bitcode));
  must(WORDS("ar", "rc", unused, native_constructor("unused.s", 64)));
  expect_status(compile(WORDS(main, "-L", scratch_path(""), "-Wl,--whole-archive", "-lmixed",
                              "-Wl,--no-whole-archive", unused)),
                10);
  expect_status(
      compile(
          WORDS(main, text_of("-Wl,--push-state,--whole-archive,%s,--pop-state", thin), unused)),
      9);
}

static const char *program_that_sums(const char *section, const char *start, const char *stop,
                                     const char *option) {
  const char *native =
      scratch_text("entry.s", text_of(".section %s,\"a\"\n.balign 4\n.word 4\n", section));
  const char *text =
      text_of("#define ENTRY __attribute__((section(\"%s\"))) const int\n"
              "__attribute__((used)) static ENTRY one = 1;\n"
              "ENTRY two = 2;\n"
              "extern const int %s[] __attribute__((weak)), %s[] __attribute__((weak));\n"
              "int main(void) {\n"
              "  int sum = 0;\n"
              "  for (const int *p = %s; p < %s; p++) sum += *p;\n"
              "  return sum;\n"
              "}\n",
              section, start, stop, start, stop);
  return compile_text("set.c", text, WORDS(native, "--no-offload", option));
}

Test(link, a_set_has_all_its_entries) {
  expect_status(program_that_sums("set", "__start_set", "__stop_set", NULL), 7);
  expect_status(program_that_sums("set", "__start_set", "__stop_set", "-Wl,--gc-sections"), 7);
  const char *script = scratch_text(
      "set.ld",
      "SECTIONS { .set : { first = .; *(SORT(.set*)) last = .; } >sram } INSERT AFTER .rodata;");
  expect_status(program_that_sums(".set", "first", "last", text_of("-T%s", script)), 7);
}

Test(link, our_sections_outlive_any_script_and_keep_no_code_alive) {
  const char *script =
      default_script_with("own.ld", "*(.eh_frame .eh_frame_hdr)", "*(.eh_frame .note* .trefoil*)");
  const char *program = compile_text("noted.c",
                                     "__asm__(\".section .text.idle,\\\"ax\\\"\\nidle: ret\\n\"\n"
                                     "        \".section .trefoil.extra\\n.word idle\\n.text\");\n"
                                     "int main(void) { return 3; }\n",
                                     WORDS("-T", script));
  expect_status(program, 3);
  Arena arena = {0};
  ElfFile file = elf_file_read(&arena, program);
  unsigned found = 0;
  for (size_t n = 0; n < file.section_count; n++)
    found += strcmp(file.sections[n].name, ".trefoil.extra") == 0 ||
             strcmp(file.sections[n].name, ".note.trefoil") == 0;
  cr_expect_eq(found, 2);
  cr_expect_null(elf_file_symbol(&file, "idle"));
  arena_free(&arena);
}
