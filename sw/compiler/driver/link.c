#include "compiler/driver/link.h"
#include "compiler/driver/back_end.h"
#include "compiler/driver/info.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/remarks.h"
#include "support/file.h"
#include <errno.h>
#include <string.h>

typedef enum { GATHER_BITCODE, LINK_NATIVE } Pass;

static bool is_bitcode(const char *path) {
  char magic[4] = {0};
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  size_t count = fread(magic, 1, sizeof magic, file);
  fclose(file);
  return count == sizeof magic && memcmp(magic, "BC\xc0\xde", sizeof magic) == 0;
}

// Whether a word would bring in again what the first pass has gathered.
static bool is_spent(const Input *input) {
  if (input->kind == INPUT_OBJECT) return is_bitcode(input->word);
  const char *option = input->word + strspn(input->word, "-");
  return strcmp(option, "whole-archive") == 0;
}

static void add_scripts(const Driver *driver, WordList *command) {
  const WordList *scripts = &driver->job->scripts;
  bool replaces_ours = false;
  for (size_t i = 0; i < scripts->count; i++) {
    // A script that inserts its sections adds to the default one, as it would with GNU ld.
    const char *text = file_read(driver->arena, scripts->items[i], NULL);
    replaces_ours |= !text || !(strstr(text, "INSERT AFTER") || strstr(text, "INSERT BEFORE"));
  }
  if (!replaces_ours)
    WORDS_ADD(driver->arena, command, "-T",
              arena_printf(driver->arena, "%s/trefoil.ld", driver->runtime));
  for (size_t i = 0; i < scripts->count; i++)
    WORDS_ADD(driver->arena, command, "-T", scripts->items[i]);
}

static bool run_linker(const Driver *driver, Pass pass, const char *const *first_words) {
  Arena *arena = driver->arena;
  const Job *job = driver->job;
  WordList command = {0};
  WORDS_ADD(arena, &command, LLVM_TOOLS "/ld.lld", "-m", "elf32lriscv", "-static", "--nmagic",
            "--gc-sections", "--relax-gp", "--threads=1");
  words_append(arena, &command, first_words);
  for (size_t i = 0; i < job->directories.count; i++)
    WORDS_ADD(arena, &command, "-L", job->directories.items[i]);
  WORDS_ADD(arena, &command, "-L", driver->runtime);
  add_scripts(driver, &command);

  if (!job->no_start_files)
    WORDS_ADD(arena, &command, arena_printf(arena, "%s/start.o", driver->runtime));
  for (const Input *input = job->inputs; input < job->inputs + job->input_count; input++)
    if (pass == GATHER_BITCODE || !is_spent(input)) WORDS_ADD(arena, &command, input->word);
  // Even with -nostdlib, since generated code calls into both.
  WORDS_ADD(arena, &command, "--no-whole-archive",
            arena_printf(arena, "%s/libruntime.a", driver->runtime), LIBGCC);
  if (!job->no_libraries) WORDS_ADD(arena, &command, PICOLIBC "/lib/rv32im/ilp32/libc.a");

  const char *log = driver_scratch_path(driver, "linker.log");
  bool linked = driver_spawn(driver, &command, (Redirection){.err = log});
  const char *said = file_read(arena, log, NULL);
  if (said && (pass == LINK_NATIVE || !linked)) link_errors_explain(driver, said);
  return linked;
}

static bool gather_bitcode(const Driver *driver, const char *bitcode) {
  // Offloading and code generation add calls to functions that nothing names yet.
  const char *words[] = {
      "--lto-emit-llvm", "--lto-O0", "--undefined-glob=__trefoil_*", "--undefined=memcpy", "-o",
      bitcode,           NULL};
  return run_linker(driver, GATHER_BITCODE, words);
}

static bool link_native(const Driver *driver, const char *object, json_t *loops,
                        const char *program) {
  const char *info = driver_scratch_path(driver, "info.o");
  const char *assembly = info_of_program(driver->arena, &driver->job->offload.machine, loops);
  const char *words[] = {object, info, "-o", program, NULL};
  return back_end_assemble(driver, assembly, info) && run_linker(driver, LINK_NATIVE, words);
}

static bool deliver(const Driver *driver, const char *draft, json_t *loops) {
  const Job *job = driver->job;
  if (job->remarks) remarks_print(driver->diagnostics, loops);
  if (job->remarks_file && !remarks_write(job->remarks_file, loops))
    return driver_fail(driver, "cannot write %s: %s", job->remarks_file, strerror(errno));
  size_t bytes;
  const char *program = file_read(driver->arena, draft, &bytes);
  return (program && file_write_executable(job->output, program, bytes)) ||
         driver_fail(driver, "cannot write %s: %s", job->output, strerror(errno));
}

bool link_program(const Driver *driver) {
  const char *bitcode = driver_scratch_path(driver, "program.bc");
  const char *object = driver_scratch_path(driver, LINK_ERRORS_OBJECT);
  const char *draft = driver_scratch_path(driver, "program");
  json_t *loops = json_array();
  bool linked = gather_bitcode(driver, bitcode) &&
                back_end_compile(driver, bitcode, object, loops) &&
                link_native(driver, object, loops, draft);
  // Only a finished link shows which loop assembly the program took from archives.
  if (linked && info_collect_written_loops(driver->arena, draft, loops))
    linked = link_native(driver, object, loops, draft);
  linked = linked && deliver(driver, draft, loops);
  json_decref(loops);
  return linked;
}
