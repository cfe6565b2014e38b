#include "compiler/driver/link.h"
#include "compiler/driver/back_end.h"
#include "compiler/driver/info.h"
#include "compiler/driver/link_cache.h"
#include "compiler/driver/link_errors.h"
#include "compiler/driver/link_inputs.h"
#include "compiler/driver/link_layout.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/remarks.h"
#include "compiler/driver/retreat.h"
#include "compiler/driver/task_stacks.h"
#include "compiler/driver/words.h"
#include "support/file.h"
#include "support/text.h"
#include <errno.h>
#include <string.h>

// What the latest run of the linker printed, in the scratch directory.
#define LINKER_STDOUT "linker.out"
#define LINKER_STDERR "linker.log"

// `inputs` stand for the user's. `last_words` come after them, and so overrule their options.
static bool run_linker(const Driver *driver, const LinkScripts *scripts,
                       const char *const *first_words, const WordList *inputs,
                       const char *const *last_words) {
  Arena *arena = driver->arena;
  const Job *job = driver->job;
  WordList command = {0};
  WORDS_ADD(arena, &command, LLVM_TOOLS "/ld.lld", "-m", "elf32lriscv", "-static", "--nmagic",
            "--gc-sections", "-z", "nostart-stop-gc", "--relax-gp", "--discard-locals",
            "--threads=1");
  words_append(arena, &command, first_words);
  for (size_t i = 0; i < job->directories.count; i++)
    WORDS_ADD(arena, &command, "-L", job->directories.items[i]);
  WORDS_ADD(arena, &command, "-L", driver->runtime);
  for (size_t i = 0; i < scripts->paths.count; i++)
    WORDS_ADD(arena, &command, "-T", scripts->paths.items[i]);

  if (!job->no_start_files)
    WORDS_ADD(arena, &command, arena_printf(arena, "%s/start.o", driver->runtime));
  words_append(arena, &command, inputs->items);
  // Even with -nostdlib, since generated code calls into both.
  WORDS_ADD(arena, &command, "--no-whole-archive",
            arena_printf(arena, "%s/libruntime.a", driver->runtime), LIBGCC);
  if (!job->no_libraries) WORDS_ADD(arena, &command, PICOLIBC "/lib/rv32im/ilp32/libc.a");
  words_append(arena, &command, last_words);
  ticker_show(driver->ticker, "Linking", 0, 0);
  return driver_spawn(driver, &command,
                      (Redirection){.out = driver_scratch_path(driver, LINKER_STDOUT),
                                    .err = driver_scratch_path(driver, LINKER_STDERR)});
}

// Only of the last run, since the others would repeat it.
static void pass_on_linker_messages(const Driver *driver) {
  const char *out = file_read(driver->arena, driver_scratch_path(driver, LINKER_STDOUT), NULL);
  const char *err = file_read(driver->arena, driver_scratch_path(driver, LINKER_STDERR), NULL);
  if (out) link_errors_print(driver, stdout, out);
  if (err) link_errors_explain(driver, err);
}

static bool gather_bitcode(const Driver *driver, const char *bitcode) {
  const Job *job = driver->job;
  WordList inputs = {0};
  for (size_t i = 0; i < job->input_count; i++)
    WORDS_ADD(driver->arena, &inputs, job->inputs[i].word);
  // Offloading and code generation add calls to functions that nothing names yet.
  const char *first[] = {"--undefined-glob=__trefoil_*", "--undefined=memcpy", NULL};
  const char *last[] = {"--lto-emit-llvm", "--lto-O0", "-o", bitcode, NULL};
  LinkScripts scripts = link_scripts_read(driver);
  if (run_linker(driver, &scripts, first, &inputs, last)) return true;
  pass_on_linker_messages(driver);
  return false;
}

// With these options the linker would print its map, or add to it.
static WordList without_map_options(Arena *arena, const WordList *inputs) {
  WordList others = {0};
  WORDS_ADD(arena, &others, NULL);
  for (size_t i = 0; i < inputs->count; i++)
    if (!is_among(inputs->items[i], "-M -print-map --print-map -cref --cref "))
      WORDS_ADD(arena, &others, inputs->items[i]);
  return others;
}

static bool link_native(const Driver *driver, const char *object, const Compilation *compilation,
                        const char *program, EnvironmentUse *use) {
  Arena *arena = driver->arena;
  const char *info = driver_scratch_path(driver, "info.o");
  const char *script = driver_scratch_path(driver, "supplement.ld");
  const char *files_read = driver_scratch_path(driver, "program.d");
  const char *map_file = driver_scratch_path(driver, LINK_MAP_FILE);
  const char *assembly =
      arena_printf(arena, "%s" LINK_LAYOUT_ANCHORS,
                   info_of_program(arena, &driver->job->offload.machine, compilation->loops));
  WordList inputs = {0}, last = {0};
  if (!back_end_assemble(driver, assembly, info) || !link_inputs_native(driver, &inputs))
    return false;

  const char *objects[] = {object, info, NULL};
  const char *spilled = driver_scratch_path(driver, "spilled.ld");
  const char *own[] = {"-T", spilled, object, info, NULL};
  if (!driver_write(driver, spilled, spill_script(arena, compilation->spill))) return false;
  WORDS_ADD(arena, &last, "-T", script, "--dependency-file", files_read, "-o", program);
  WordList quiet_inputs = without_map_options(arena, &inputs), mapping = {0};
  words_append(arena, &mapping, last.items);
  WORDS_ADD(arena, &mapping, "-Map", map_file);
  if (driver->job->map_file) last = mapping;
  LinkScripts scripts = link_scripts_read(driver);
  const char *supplement =
      arena_printf(arena, "%s%s", link_scripts_supplement(driver, &scripts, objects),
                   link_cache_defaults(driver));
  if (!driver_write(driver, script, supplement) ||
      !run_linker(driver, &scripts, own, &quiet_inputs, mapping.items) ||
      !outputs_spare_prerequisites(driver, files_read))
    return false;

  ElfFile unstripped = elf_file_read(arena, program);
  *use = float_environment_find_use(&unstripped);
  WordList first = {0};
  bool has_tasks = task_stacks_add_options(arena, &unstripped, &first);
  words_append(arena, &first, own);
  if (has_tasks) {
    if (!run_linker(driver, &scripts, first.items, &quiet_inputs, mapping.items)) return false;
    unstripped = elf_file_read(arena, program);
  }
  const char *corrections = link_layout_corrections(driver, &scripts, program);
  if (!corrections) return false;
  LinkMap map = link_map_read(driver);
  corrections = arena_printf(
      arena, "%s%s", corrections,
      link_cache_corrections(driver, &unstripped, &map, &compilation->hinted_sections));
  if (!*corrections && !driver->job->strips && quiet_inputs.count == inputs.count) return true;
  if (driver->job->strips) WORDS_ADD(arena, &last, "--strip-all");
  return driver_write(driver, script, arena_printf(arena, "%s%s", supplement, corrections)) &&
         run_linker(driver, &scripts, first.items, &inputs, last.items);
}

static bool deliver(const Driver *driver, const char *draft, json_t *loops) {
  const Job *job = driver->job;
  const char *refusal = info_record_needs(driver->arena, &job->offload.machine, draft);
  if (refusal) return driver_fail(driver, "%s", refusal);
  if (job->remarks) remarks_print(driver->diagnostics, loops);
  if (job->remarks_file && !remarks_write(job->remarks_file, loops))
    return driver_fail(driver, "cannot write %s: %s", job->remarks_file, strerror(errno));
  if (job->map_file &&
      !driver_copy(driver, driver_scratch_path(driver, LINK_MAP_FILE), job->map_file))
    return false;
  size_t bytes;
  const char *program = file_read(driver->arena, draft, &bytes);
  return (program && file_write_executable(job->output, program, bytes)) ||
         driver_fail(driver, "cannot write %s: %s", job->output, strerror(errno));
}

static const char *linker_log(const Driver *driver) {
  const char *log = file_read(driver->arena, driver_scratch_path(driver, LINKER_STDERR), NULL);
  return log ? log : "";
}

static bool link_object(const Driver *driver, const char *object, const Compilation *compilation,
                        const char *draft, EnvironmentUse *use) {
  while (!link_native(driver, object, compilation, draft, use))
    if (!spill_asks_to_link(driver, compilation->spill, linker_log(driver),
                            compilation->launch_count))
      return false;
  // Only a finished link shows which loop assembly the program took from archives.
  return !info_collect_written_loops(driver->arena, draft, compilation->loops) ||
         link_native(driver, object, compilation, draft, use);
}

static void note_surroundings(const Driver *driver, OffloadOptions *options) {
  LinkScripts scripts = link_scripts_read(driver);
  options->images_in_sram |= !link_scripts_mention(&scripts, ".outside.*");
}

static bool learn_use(EnvironmentUse *known, EnvironmentUse found) {
  bool is_new = found.changes_mode > known->changes_mode || found.reads_flags > known->reads_flags;
  known->changes_mode |= found.changes_mode;
  known->reads_flags |= found.reads_flags;
  return is_new;
}

// Whatever builds without offloading must build with it, so each failure that offloading may have
// caused gives up some more of it, until the failure is the program's own.
bool link_program(const Driver *driver) {
  const char *bitcode = driver_scratch_path(driver, "program.bc");
  const char *object = driver_scratch_path(driver, LINK_ERRORS_OBJECT);
  const char *draft = driver_scratch_path(driver, "program");
  const char *refusal;
  Profile *profile = profile_read(driver->arena, &driver->job->profiles, &refusal);
  if (!profile) return driver_fail(driver, "%s", refusal);
  if (!gather_bitcode(driver, bitcode)) return false;

  OffloadOptions *options = &driver->job->offload;
  note_surroundings(driver, options);
  Spill spill = spill_open(driver);
  Compilation compilation = {options,
                             memo_create(driver->arena, &options->machine),
                             driver->diagnostics,
                             .loops = json_array(),
                             .profile = profile,
                             .spill = &spill,
                             .ticker = driver->ticker,
                             .advises = driver->job->remarks || driver->job->remarks_file};
  bool compiled, linked, again;
  do {
    json_array_clear(compilation.loops);
    compiled = back_end_compile(driver, bitcode, object, &compilation);
    options->retreat.staging |= !compilation.stages; // there is none to give up
    EnvironmentUse use;
    linked = compiled && link_object(driver, object, &compilation, draft, &use);
    if ((linked && learn_use(&compilation.environment, use)) ||
        (compiled &&
         spill_asks_to_compile(driver, &spill, linker_log(driver), compilation.launch_count)))
      again = true;
    else if (!compilation.launch_count)
      break;
    else if (linked)
      again = retreat_if_overlap_is_unsafe(driver, draft);
    else if (compiled)
      again = retreat_after_link(driver, linker_log(driver));
    else
      again = retreat_wholly(driver);
    options->print_after = NULL;
  } while (again);

  if (compiled) text_print(driver->diagnostics, "%s", profile_warnings(profile));
  if (compiled) pass_on_linker_messages(driver);
  linked = linked && deliver(driver, draft, compilation.loops);
  json_decref(compilation.loops);
  return linked;
}
