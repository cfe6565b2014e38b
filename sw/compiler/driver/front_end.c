#include "compiler/driver/front_end.h"
#include "compiler/driver/back_end.h"
#include "compiler/driver/cxx_gaps.h"
#include "compiler/driver/info.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/words.h"
#include "formats/loopasm/loopasm.h"
#include "support/file.h"
#include "support/text.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool wants_colour(const Driver *driver) {
  const char *terminal = getenv("TERM");
  bool wanted = isatty(fileno(driver->diagnostics)) && terminal && strcmp(terminal, "dumb") != 0 &&
                !getenv("NO_COLOR");
  for (size_t i = 0; i < driver->job->clang.count; i++)
    wanted |= is_among(driver->job->clang.items[i],
                       "-fcolor-diagnostics -fdiagnostics-color -fdiagnostics-color=always ");
  return wanted;
}

// Clang prints the names of files as they are. Of escapes, only those for its colours get through.
static bool run_clang(const Driver *driver, WordList *command) {
  const char *log = driver_scratch_path(driver, "clang.log");
  words_append(driver->arena, command, driver->job->clang_outputs.items);
  bool succeeded = driver_spawn(driver, command, (Redirection){.err = log});
  const char *said = file_read(driver->arena, log, NULL);
  const char *notes = said && !succeeded ? cxx_gaps_explain(driver->arena, said) : "";
  for (const char *escape; said && wants_colour(driver) && (escape = strstr(said, "\033["));) {
    const char *last = escape + 2 + strspn(escape + 2, "01234567;");
    bool is_colour = *last == 'm';
    text_print(driver->diagnostics, "%.*s", (int)((is_colour ? escape : last) - said), said);
    if (is_colour) fprintf(driver->diagnostics, "%.*sm", (int)(last - escape), escape);
    said = last + is_colour;
  }
  if (said) text_print(driver->diagnostics, "%s%s", said, notes);
  return succeeded;
}

// Clang heeds -fassociative-math only if it may also ignore the sign of zero. A sum can be
// reordered without that, so the plain flag gets just the licence that it names.
static bool asks_to_reassociate(const Job *job) {
  bool asks = false;
  for (size_t i = 0; i < job->clang.count; i++) {
    const char *flag = job->clang.items[i];
    if (strcmp(flag, "-fassociative-math") == 0) asks = true;
    if (is_among(
            flag,
            "-fno-associative-math -fno-fast-math -fno-unsafe-math-optimizations -ffp-model=* "))
      asks = false;
  }
  return asks;
}

static bool is_cxx(const Input *source) {
  return source->language && starts_with(source->language, "c++");
}

// libc++'s headers wrap the C library's, and so come before them.
static void add_library_headers(const Driver *driver, bool for_cxx, WordList *command) {
  Arena *arena = driver->arena;
  for (size_t i = 0; i < driver->job->clang.count; i++)
    for_cxx &= strcmp(driver->job->clang.items[i], "-nostdinc++") != 0;
  if (for_cxx)
    WORDS_ADD(arena, command, "-isystem", arena_printf(arena, "%s/include/c++", driver->runtime),
              "-isystem", LIBCXX);
  WORDS_ADD(arena, command, "-isystem", arena_printf(arena, "%s/include", driver->runtime),
            "-isystem", arena_printf(arena, "%s/include/libc", driver->runtime), "-isystem",
            PICOLIBC "/include");
}

static WordList clang_command(const Driver *driver, bool for_cxx) {
  Arena *arena = driver->arena;
  const Job *job = driver->job;
  WordList command = {0};
  WORDS_ADD(arena, &command, LLVM_TOOLS "/clang", "--target=" CORE_TRIPLE,
            job->offload.machine.zfinx ? "-march=rv32im_zfinx" : "-march=rv32im", "-mabi=ilp32",
            "-mtune=" CORE_TUNING, "-D__TREFOIL__", "-D__STDC_NO_THREADS__=1", "-Qunused-arguments",
            "-Wno-atomic-alignment", "-ffp-contract=off",
            arena_printf(arena, "-O%c", job->offload.level ? job->offload.level : '2'));
  // Clang would cut from each path what it shares with this directory, were it spelt plainly.
  char directory[PATH_MAX];
  if (getcwd(directory, sizeof directory))
    WORDS_ADD(arena, &command, arena_printf(arena, "-fdebug-compilation-dir=/.%s", directory));
  if (wants_colour(driver)) WORDS_ADD(arena, &command, "-fcolor-diagnostics");
  if (job->is_fast) WORDS_ADD(arena, &command, "-ffast-math");
  if (for_cxx) WORDS_ADD(arena, &command, "-std=gnu++20", "-D_GNU_SOURCE");
  words_append(arena, &command, job->clang.items);
  if (asks_to_reassociate(job)) WORDS_ADD(arena, &command, "-Xclang", "-mreassociate");
  // These overrule the user's, so that a build which only allows exceptions still works.
  if (for_cxx) WORDS_ADD(arena, &command, "-fno-exceptions", "-fno-rtti", "-nostdinc++");
  if (!job->no_library_headers) add_library_headers(driver, for_cxx, &command);
  return command;
}

static void add_source(Arena *arena, WordList *command, const Input *source) {
  // Clang would take stdin for nothing, and MAIN.C for C++.
  const char *dot = strrchr(source->word, '.');
  const char *unstated = !dot || strcmp(dot, ".C") == 0 ? "c" : "none";
  WORDS_ADD(arena, command, "-x", source->language ? source->language : unstated, source->word);
}

bool front_end_spares_headers(const Driver *driver, const Input *source) {
  if (strcmp(source->word, "-") == 0) return true; // it can be read only once
  const char *rule = driver_scratch_path(driver, "headers.d");
  WordList command = clang_command(driver, is_cxx(source));
  WORDS_ADD(driver->arena, &command, "-M", "-MF", rule, "-o", "/dev/null");
  add_source(driver->arena, &command, source);
  process_run(command.items, (Redirection){.err = "/dev/null"}); // the real run reports any error
  return outputs_spare_prerequisites(driver, rule);
}

bool front_end_inspect(const Driver *driver) {
  const Job *job = driver->job;
  size_t sources = 0, cxx_sources = 0;
  for (size_t i = 0; i < job->input_count; i++) {
    sources += job->inputs[i].kind <= INPUT_ASSEMBLY;
    cxx_sources += is_cxx(&job->inputs[i]);
  }
  if (cxx_sources && cxx_sources < sources)
    return driver_fail(driver, "preprocess or check C and C++ in separate commands");
  WordList command = clang_command(driver, cxx_sources > 0);
  for (size_t i = 0; i < job->input_count; i++)
    if (job->inputs[i].kind <= INPUT_ASSEMBLY) add_source(driver->arena, &command, &job->inputs[i]);
  if (job->output) WORDS_ADD(driver->arena, &command, "-o", job->output);
  return run_clang(driver, &command);
}

static bool translate_loops(const Driver *driver, const char *path, const char *output) {
  const char *assembly;
  json_t *loops = json_array();
  const char *error =
      loopasm_translate(driver->arena, &driver->job->offload.machine, path, &assembly, loops);
  const char *record = info_of_written_loops(driver->arena, loops);
  json_decref(loops);
  if (error) {
    text_print(driver->diagnostics, "%s\n", error);
    return false;
  }
  assembly = arena_printf(driver->arena, "%s\n%s", assembly, record);
  if (driver->job->stage != STAGE_ASSEMBLY) return back_end_assemble(driver, assembly, output);
  return file_write(output, assembly, strlen(assembly)) ||
         driver_fail(driver, "cannot write %s: %s", output, strerror(errno));
}

// Left alone, clang would name both after an object that the user never sees.
static void name_dependencies_after_program(const Driver *driver, WordList *command) {
  const Job *job = driver->job;
  const char *dot = strrchr(basename(job->output), '.');
  int stem = (int)(dot ? (size_t)(dot - job->output) : strlen(job->output));
  if (!job->names_dependency_file)
    WORDS_ADD(driver->arena, command, "-MF",
              arena_printf(driver->arena, "%.*s.d", stem, job->output));
  if (!job->names_dependency_target) WORDS_ADD(driver->arena, command, "-MQ", job->output);
}

bool front_end_translate(const Driver *driver, const Input *source, const char *output) {
  if (source->kind == INPUT_LOOP) return translate_loops(driver, source->word, output);

  Arena *arena = driver->arena;
  const Job *job = driver->job;
  WordList command = clang_command(driver, is_cxx(source));
  // Remarks and faults name source lines, whatever the user asked for.
  if (!job->has_debug_info) WORDS_ADD(arena, &command, "-gline-tables-only");
  if (job->stage == STAGE_PROGRAM && job->writes_dependencies)
    name_dependencies_after_program(driver, &command);
  if (source->kind == INPUT_C && job->stage != STAGE_ASSEMBLY)
    WORDS_ADD(arena, &command, "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Xclang",
              "-record-command-line", "-Xclang", job_record(arena, job));
  WORDS_ADD(arena, &command, job->stage == STAGE_ASSEMBLY ? "-S" : "-c", "-o", output);
  add_source(arena, &command, source);
  return run_clang(driver, &command);
}
