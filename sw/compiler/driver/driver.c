#include "compiler/driver/driver.h"
#include "compiler/driver/front_end.h"
#include "compiler/driver/graph_files.h"
#include "compiler/driver/link.h"
#include "compiler/driver/outputs.h"
#include "support/file.h"
#include "support/text.h"
#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool driver_fail(const Driver *driver, const char *format, ...) {
  va_list values;
  va_start(values, format);
  ticker_hide(driver->ticker);
  fprintf(driver->diagnostics, "trefoil %s: error: ", driver->job->is_cxx ? "c++" : "cc");
  text_vprint(driver->diagnostics, format, values);
  fputc('\n', driver->diagnostics);
  va_end(values);
  return false;
}

bool driver_spawn(const Driver *driver, const WordList *command, Redirection streams) {
  for (size_t i = 0; driver->job->verbose && i < command->count; i++)
    text_print(driver->diagnostics, "%s%c", command->items[i], i + 1 < command->count ? ' ' : '\n');
  int status = process_run(command->items, streams);
  ticker_hide(driver->ticker);
  if (status < 0) driver_fail(driver, "cannot run %s: %s", command->items[0], strerror(errno));
  if (status > 128) driver_fail(driver, "%s: %s", command->items[0], strsignal(status - 128));
  return status == 0;
}

bool driver_write(const Driver *driver, const char *path, const char *text) {
  return file_write(path, text, strlen(text)) ||
         driver_fail(driver, "cannot write %s: %s", path, strerror(errno));
}

bool driver_copy(const Driver *driver, const char *from, const char *to) {
  return file_copy(from, strcmp(to, "-") == 0 ? "/dev/stdout" : to) ||
         driver_fail(driver, "cannot write %s: %s", to, strerror(errno));
}

const char *driver_scratch_path(const Driver *driver, const char *name) {
  return arena_printf(driver->arena, "%s/%s", driver->scratch, name);
}

static bool is_source(const Input *input) { return input->kind <= INPUT_LOOP; }

static bool check_file(const Driver *driver, const char *path) {
  struct stat input;
  if (strcmp(path, "-") == 0) return true;
  if (stat(path, &input) != 0 || access(path, R_OK) != 0)
    return driver_fail(driver, "%s: %s", path, strerror(errno));
  if (S_ISDIR(input.st_mode)) return driver_fail(driver, "%s: %s", path, strerror(EISDIR));
  return true;
}

static bool check_inputs(const Driver *driver) {
  const Job *job = driver->job;
  size_t sources = 0;
  for (const Input *input = job->inputs; input < job->inputs + job->input_count; input++) {
    if (input->kind != INPUT_LINKER_OPTION && !check_file(driver, input->word)) return false;
    sources += is_source(input);
  }
  if (job->stage == STAGE_INSPECT) return true;
  if (job->stage == STAGE_PROGRAM ? !job->input_count : !sources)
    return driver_fail(driver, "no input files");
  if (job->stage != STAGE_PROGRAM && job->output && sources > 1)
    return driver_fail(driver, "-o names one file, but there are %zu sources", sources);
  return true;
}

// An object that only this link needs is named like its source, for the linker's messages.
static const char *passing_object(const Driver *driver, const char *name, size_t index) {
  const char *path = driver_scratch_path(driver, name);
  if (strchr(name, '.') && access(path, F_OK) != 0) return path;
  return arena_printf(driver->arena, "%s(%zu)", path, index + 1);
}

static const char *output_for(const Driver *driver, size_t index) {
  const Job *job = driver->job;
  const char *name = basename(job->inputs[index].word), *dot = strrchr(name, '.');
  if (job->stage == STAGE_PROGRAM) return passing_object(driver, name, index);
  if (job->output) return job->output;
  return arena_printf(driver->arena, "%.*s.%c", (int)(dot ? (size_t)(dot - name) : strlen(name)),
                      name, job->stage == STAGE_ASSEMBLY ? 's' : 'o');
}

static void list_files(const Driver *driver) {
  Arena *arena = driver->arena;
  Job *job = driver->job;
  for (size_t i = 0; i < job->input_count; i++) {
    const Input *input = &job->inputs[i];
    if (input->kind != INPUT_LINKER_OPTION) WORDS_ADD(arena, &job->files_read, input->word);
    if (is_source(input) && !job->output && job->stage != STAGE_INSPECT)
      WORDS_ADD(arena, &job->outputs, output_for(driver, i));
  }
  words_append(arena, &job->files_read, job->scripts.items);
  words_append(arena, &job->files_read, job->profiles.items);
  WORDS_ADD(arena, &job->files_read, job->offload.mapping_file);

  const char *dependencies = NULL; // the last -MF overrules the others
  for (size_t i = 0; i < job->clang_outputs.count; i += 2) {
    const char *const *option = &job->clang_outputs.items[i];
    if (strcmp(option[0], "-MF") == 0)
      dependencies = option[1];
    else
      WORDS_ADD(arena, &job->outputs, option[1]);
  }
  const char *named[] = {job->output, job->remarks_file, job->map_file, job->link_rule_file,
                         dependencies};
  for (size_t i = 0; i < sizeof named / sizeof *named; i++)
    if (named[i] && strcmp(named[i], "-") != 0) WORDS_ADD(arena, &job->outputs, named[i]);
}

static bool check_outputs(const Driver *driver) {
  const Job *job = driver->job;
  list_files(driver);
  for (size_t i = 0; i < job->files_read.count; i++)
    if (!outputs_spare(driver, job->files_read.items[i])) return false;
  // As in `cc -o main.c util.c`. Only -E and -S write source text.
  for (size_t i = 0; job->stage >= STAGE_OBJECT && i < job->outputs.count; i++)
    if (file_is_source(job->outputs.items[i]))
      return driver_fail(driver, "the output would overwrite the source %s", job->outputs.items[i]);
  for (size_t i = 0; i < job->input_count; i++)
    if (job->inputs[i].kind <= INPUT_ASSEMBLY && outputs_may_be_headers(driver) &&
        !front_end_spares_headers(driver, &job->inputs[i]))
      return false;
  return outputs_are_distinct(driver);
}

static bool ask_linker(const Driver *driver) {
  WordList command = {0};
  WORDS_ADD(driver->arena, &command, LLVM_TOOLS "/ld.lld", driver->job->linker_query);
  return driver_spawn(driver, &command, (Redirection){0});
}

static bool build(const Driver *driver) {
  Job *job = driver->job;
  size_t sources = 0, number = 0;
  for (size_t i = 0; i < job->input_count; i++) sources += job->inputs[i].kind <= INPUT_ASSEMBLY;
  bool translated = true;
  for (size_t i = 0; i < job->input_count; i++) {
    if (!is_source(&job->inputs[i])) continue;
    const char *output = output_for(driver, i);
    if (job->inputs[i].kind <= INPUT_ASSEMBLY)
      ticker_show(driver->ticker, "Compiling", ++number, sources);
    translated &= front_end_translate(driver, &job->inputs[i], output);
    job->inputs[i] = (Input){.kind = INPUT_OBJECT, .word = output};
  }
  if (!translated || job->stage != STAGE_PROGRAM) return translated;
  if (!(job->offload.graph_directory ? graph_files_link(driver) : link_program(driver)))
    return false;
  return !job->link_rule_file ||
         outputs_write_link_rule(driver, driver_scratch_path(driver, "program.d"));
}

bool driver_run(Driver *driver) {
  Job *job = driver->job;
  if (job->stage == STAGE_PROGRAM && job->linker_query) return ask_linker(driver);
  if (job->stage == STAGE_PROGRAM && !job->output) job->output = "a.out";
  if (!check_inputs(driver) || !check_outputs(driver)) return false;
  if (job->stage == STAGE_INSPECT) return front_end_inspect(driver);
  if (job->stage != STAGE_PROGRAM || job->offload.print_after) return build(driver);

  // Scratch arenas come and go, and their pages would be returned and cleared again each time.
  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  driver->ticker = ARENA_NEW(driver->arena, Ticker, 1);
  ticker_open(driver->ticker, driver->diagnostics, job->verbose);
  bool built = build(driver);
  ticker_close(driver->ticker);
  driver->ticker = NULL;
  return built;
}
