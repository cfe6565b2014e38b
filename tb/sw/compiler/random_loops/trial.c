#include "tb/sw/compiler/random_loops/trial.h"
#include "sim/program/program.h"
#include "tb/support/programs.h"
#include "tb/sw/compiler/random_loops/generator.h"
#include "tb/sw/compiler/random_loops/settings.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// Trying the remarks' advice takes half as long again as compiling.
enum { ADVICE_PERIOD = 8 };

const char *const packed_features[] = {"unaligned", "packed", "shuffle", "dot", "sad", "saturate"};

typedef struct {
  Trials *trials;
  Arena arena;
  Settings settings;
  uint32_t first, end;
  const char *source, *program;
  const char *wanted[SEEDS_IN_A_PROGRAM]; // where each seed's line begins in the host's output
  bool ran_on_array[SEEDS_IN_A_PROGRAM];
  unsigned features[SEEDS_IN_A_PROGRAM]; // bit n: one of those loops uses packed_features[n]
} Batch;

static size_t line_length(const char *text) { return strcspn(text, "\n"); }

static void report(Batch *batch, uint32_t first, uint32_t end, const char *what, const char *why) {
  const char *source =
      scratch_text(text_of("seed-%u.c", first), random_loops_program(&batch->arena, first, end));
  const char *flags = "";
  const WordList *lists[] = {&batch->settings.language_flags, &batch->settings.trefoil_flags};
  for (unsigned list = 0; list < 2; list++)
    for (Words flag = lists[list]->items; *flag; flag++) flags = text_of("%s %s", flags, *flag);
  fprintf(stderr, "SEED=%u LOOPS=%u %s: %.*s\n  trefoil cc%s %s\n", first, end - first, what,
          (int)line_length(why), why, flags, source);
  batch->trials->failed++;
}

// A tool that hangs is killed, and fails one seed rather than stopping the soak. The seconds are
// those of the processor, so a busy host changes nothing.
static WordList tool_within(Batch *batch, const char *tool, const char *seconds) {
  WordList words = {0};
  WORDS_ADD(&batch->arena, &words, "prlimit", text_of("--cpu=%s", seconds), tool);
  return words;
}

static Outcome build(Batch *batch) {
  batch->source =
      scratch_text("loops.c", random_loops_program(&batch->arena, batch->first, batch->end));
  batch->program = scratch_path("loops");
  WordList words = tool_within(batch, batch->trials->tool, "600");
  WORDS_ADD(&batch->arena, &words, "cc", batch->source, "-o", batch->program);
  if (settings_program_of(batch->first) % ADVICE_PERIOD == 0)
    WORDS_ADD(&batch->arena, &words, text_of("--remarks=%s", scratch_path("remarks")));
  words_append(&batch->arena, &words, batch->settings.language_flags.items);
  words_append(&batch->arena, &words, batch->settings.trefoil_flags.items);
  Outcome built = command(words.items, NULL);
  if (built.status) return built;
  // The loop stays on the core and gives the right result, but a pass has made a mistake.
  static const char remark[] = "internal error";
  size_t size;
  const char *program = file_contents(batch->program, &size);
  const char *error = memmem(program, size, remark, strlen(remark));
  return error ? (Outcome){1, .err = error} : built;
}

// Returns false if the sanitizer shows a mistake in the generator.
static bool ask_host(Batch *batch) {
  WordList words = {0};
  WORDS_ADD(&batch->arena, &words, "-O0", "-fsanitize=undefined", "-fsanitize-trap=all",
            "-fno-sanitize=alignment,null,pointer-overflow,function", batch->source);
  words_append(&batch->arena, &words, batch->settings.language_flags.items);
  Outcome host = run_native(words.items, NULL);
  if (host.status) {
    report(batch, batch->first, batch->end, "is not valid C", "the host traps");
    return false;
  }
  const char *line = host.out;
  for (uint32_t seed = batch->first; seed < batch->end; seed++, line += line_length(line) + 1) {
    cr_assert(*line, "the host printed nothing for seed %u", seed);
    batch->wanted[seed - batch->first] = line;
  }
  return true;
}

static unsigned features_of_loop(Arena *arena, const Program *program, const json_t *loop) {
  const Machine *machine = &program->machine;
  LoopConfig config = {.words = arena_alloc(arena, sizeof(ContextWord) * machine->contexts *
                                                       machine_cells(machine))};
  const char *fault = program_loop_config(program, program_loop_image(program, loop), &config);
  cr_assert_null(fault, "%s", fault);
  FeatureSet used = {0};
  feature_set_add_loop(&used, machine, &config);
  unsigned features = 0;
  for (unsigned n = 0; n < PACKED_FEATURES; n++)
    if (feature_set_cells(&used, packed_features[n])) features |= 1U << n;
  return features;
}

static void note_loops_on_array(Batch *batch, const char *path) {
  Program program = {0};
  cr_assert_null(program_open(&program, batch->program));
  json_t *stats = json_load_file(path, 0, NULL), *loop;
  size_t index;
  json_array_foreach(json_object_get(stats, "loops"), index, loop) {
    const char *name = json_string_value(json_object_get(loop, "function"));
    if (!name || strncmp(name, "loop_", strlen("loop_")) != 0) continue;
    size_t n = strtoul(name + strlen("loop_"), NULL, 10) - batch->first;
    batch->ran_on_array[n] = true;
    batch->features[n] |= features_of_loop(&batch->arena, &program, loop);
  }
  program_close(&program);
  json_decref(stats);
  unlink(path);
}

// Returns the seed after the last one that it tried, since a fault ends the run.
static uint32_t run(Batch *batch, Engine engine, uint32_t first, uint32_t end) {
  const char *stats = scratch_path("stats");
  WordList words =
      tool_within(batch, engine == ON_RTL ? batch->trials->rtl_tool : batch->trials->tool, "20");
  WORDS_ADD(&batch->arena, &words, "run", "--stats", stats, "--max-cycles",
            text_of("%u", 10000000 + 1000000 * (end - first)));
  if (engine == ON_MODEL) WORDS_ADD(&batch->arena, &words, "--model");
  if (batch->trials->checks_loops) WORDS_ADD(&batch->arena, &words, "--check-loops");
  WORDS_ADD(&batch->arena, &words, batch->program, text_of("%u", first), text_of("%u", end - 1));
  Outcome outcome = command(words.items, NULL);
  cr_assert_neq(outcome.status, 2, "%s", outcome.err);
  note_loops_on_array(batch, stats);

  const char *what = engine == ON_MODEL ? "fails on the model" : "fails on the RTL";
  uint32_t seed = first;
  for (const char *line = outcome.out; seed < end && strchr(line, '\n'); seed++) {
    size_t length = line_length(line) + 1;
    if (strncmp(line, batch->wanted[seed - batch->first], length) != 0)
      report(batch, seed, seed + 1, what, "its results differ from the host's");
    line += length;
  }
  if (seed == end && outcome.status == 0) return end;
  seed = MIN(seed, end - 1);
  report(batch, seed, seed + 1, what, text_of("status %d, %s", outcome.status, outcome.err));
  return seed + 1;
}

// Halves a program that does not compile, to find the function that is to blame.
static void blame(Batch *batch, const char *message, unsigned on_rtl) {
  unsigned failed = batch->trials->failed;
  uint32_t middle = (batch->first + batch->end) / 2;
  if (middle == batch->first) {
    batch->trials->tried++;
  } else {
    trials_run(batch->trials, batch->first, middle, on_rtl);
    trials_run(batch->trials, middle, batch->end, 0);
  }
  if (batch->trials->failed == failed)
    report(batch, batch->first, batch->end, "does not compile", message);
}

static void compare(Batch *batch, unsigned on_rtl) {
  Trials *trials = batch->trials;
  if (!ask_host(batch)) return;
  uint32_t rtl_end = MIN(batch->first + on_rtl, batch->end);
  for (uint32_t seed = batch->first; seed < batch->end;)
    seed = run(batch, ON_MODEL, seed, batch->end);
  for (uint32_t seed = batch->first; seed < rtl_end;) seed = run(batch, ON_RTL, seed, rtl_end);
  trials->tried += batch->end - batch->first;
  trials->on_rtl += rtl_end - batch->first;
  for (unsigned n = 0; n < SEEDS_IN_A_PROGRAM; n++) {
    trials->on_array += batch->ran_on_array[n];
    trials->packed += batch->features[n] != 0;
    for (unsigned k = 0; k < PACKED_FEATURES; k++) trials->with[k] += batch->features[n] >> k & 1;
  }
}

void trials_run(Trials *trials, uint32_t first, uint32_t end, unsigned on_rtl) {
  Batch batch = {trials, .first = first, .end = end};
  batch.settings = settings_for(&batch.arena, first);
  Outcome built = build(&batch);
  if (built.status)
    blame(&batch, text_of("status %d, %s", built.status, built.err), on_rtl);
  else
    compare(&batch, on_rtl);
  arena_free(&batch.arena);
}
