// run.c: `trefoil run`.
#include "cli/commands.h"
#include "sim/run/faults.h"
#include "sim/run/on_model.h"
#include "sim/run/stats.h"
#include "support/file.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STATUS_CYCLE_LIMIT = 124, STATUS_FAULT = 125, STATUS_SIGNAL = 128 };

// Signals and the clock are looked at this often.
enum { BATCH_CYCLES = 1 << 16 };

typedef struct {
  bool model, summary;
  const char *stats_path;
  uint64_t max_cycles;
  const char *const *arguments; // the program, then its own
} RunOptions;

static const char help[] =
    "Usage: trefoil run [options] PROGRAM [ARGS...]\n\n"
    "Runs a program on the RTL, and checks it against the golden model as it goes. The program\n"
    "has your standard streams and files, and its exit status is this command's.\n\n"
    "  --model             the golden model alone: much faster, but it counts steps, not cycles\n"
    "  --summary           print the counters as a table, on stderr\n"
    "  --stats FILE        write the counters as JSON, as 'trefoil report' reads them\n"
    "  --max-cycles N      stop after N cycles\n\n"
    "Status 124 means that the cycle limit was reached; 125 a fault in the program, a mismatch\n"
    "between RTL and model, or an unusable program file.\n\n"
    "Example:\n"
    "  trefoil run --summary filter photo.jpg out.ppm\n";

// A handler can reach nothing but static storage.
static volatile sig_atomic_t caught_signal;

static void catch_signal(int number) { caught_signal = number; }

// Without SA_RESTART, so that a program blocked on its input stops too.
static void catch_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  struct sigaction action = {.sa_handler = catch_signal}, before;
  for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) {
    sigaction(numbers[n], NULL, &before);
    if (before.sa_handler != SIG_IGN) sigaction(numbers[n], &action, NULL);
  }
}

static bool parse_count(const char *option, const char *text, uint64_t *count) {
  char *end;
  errno = 0;
  *count = strtoull(text, &end, 10);
  if (isdigit((unsigned char)*text) && *end == '\0' && errno == 0) return true;
  command_error(&run_command, "--%s needs a whole number, not '%s'", option, text);
  return false;
}

static bool parse_options(int argc, char **argv, RunOptions *options) {
  static const struct option known[] = {
      {"model", no_argument, NULL, 'm'},
      {"summary", no_argument, NULL, 'S'},
      {"stats", required_argument, NULL, 's'},
      {"max-cycles", required_argument, NULL, 'c'},
      {NULL, 0, NULL, 0},
  };
  *options = (RunOptions){.max_cycles = UINT64_MAX};
  opterr = 0;
  // "+": what follows the program's name is the program's.
  for (int letter, word = optind; (letter = getopt_long(argc, argv, "+", known, NULL)) != -1;
       word = optind) {
    switch (letter) {
    case 'm': options->model = true; break;
    case 'S': options->summary = true; break;
    case 's': options->stats_path = optarg; break;
    case 'c':
      if (!parse_count("max-cycles", optarg, &options->max_cycles)) return false;
      break;
    default: command_bad_option(&run_command, argv[word], known); return false;
    }
  }
  options->arguments = (const char *const *)argv + optind;
  if (optind == argc) command_error(&run_command, "no program; see 'trefoil run --help'");
  return optind < argc;
}

static bool write_stats(const char *path, const json_t *stats) {
  char *text = json_dumps(stats, 0);
  size_t length = strlen(text);
  text[length] = '\n';
  bool written = file_write(path, text, length + 1);
  if (!written) command_error(&run_command, "cannot write %s: %s", path, strerror(errno));
  free(text);
  return written;
}

static int report_ending(Run *run, const RunOptions *options) {
  const char *unit = options->model ? "step" : "cycle";
  uint64_t cycles = run->counters.cycles;
  if (caught_signal == SIGPIPE) return STATUS_SIGNAL + SIGPIPE;
  if (caught_signal) {
    command_error(&run_command, "interrupted in %s %" PRIu64 "%s", unit, cycles,
                  fault_place_on_core(run, run->model->pc));
    return STATUS_SIGNAL + caught_signal;
  }
  if (run->state == RUN_EXITED) return run->status;
  if (run->state == RUN_GOING) {
    command_error(&run_command, "the limit of %" PRIu64 " cycles was reached%s", cycles,
                  fault_place_on_core(run, run->model->pc));
    return STATUS_CYCLE_LIMIT;
  }
  command_error(&run_command, "%s in %s %" PRIu64 ": %s",
                run->state == RUN_FAULT ? "fault" : "mismatch", unit, cycles, run->message);
  return STATUS_FAULT;
}

static int execute(Run *run, const RunOptions *options) {
  catch_signals();
  while (run->state == RUN_GOING && run->counters.cycles < options->max_cycles && !caught_signal) {
    uint64_t left = options->max_cycles - run->counters.cycles;
    run_on_model(run, run->counters.cycles + (left < BATCH_CYCLES ? left : BATCH_CYCLES));
  }
  int status = report_ending(run, options);
  if (!options->summary && !options->stats_path) return status;

  json_t *stats = stats_json(run, "model");
  if (options->summary) fputs(stats_table(&run->arena, stats), stderr);
  if (options->stats_path && !write_stats(options->stats_path, stats)) status = STATUS_FAULT;
  json_decref(stats);
  return status;
}

static int run_main(int argc, char **argv) {
  RunOptions options;
  if (!parse_options(argc, argv, &options)) return STATUS_USAGE;

  Machine machine = machine_built();
  Program program;
  const char *refusal = program_open(&program, options.arguments[0]);
  if (!refusal) refusal = program_check_fit(&program, &machine);
  int status = STATUS_FAULT;
  if (refusal) {
    command_error(&run_command, "cannot run %s: %s", options.arguments[0], refusal);
  } else {
    Run *run = run_create(&program, &machine, options.arguments);
    status = execute(run, &options);
    run_destroy(run);
  }
  program_close(&program);
  return status;
}

const Command run_command = {"run", "run a program on the RTL, checked against the model", help,
                             run_main};
