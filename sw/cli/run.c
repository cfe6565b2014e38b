// run.c: `trefoil run`.
#include "cli/run_options.h"
#include "cli/run_progress.h"
#include "sim/debug/server.h"
#include "sim/loop_check/loop_check.h"
#include "sim/profile/profiler.h"
#include "sim/run/on_board.h"
#include "sim/run/on_model.h"
#include "sim/run/stats.h"
#include "sim/session/faults.h"
#include "sim/session/wires.h"
#include "sim/wave/fst_file.h"
#include "sim/wave/layout.h"
#include "support/file.h"
#include "support/json.h"
#include "support/scratch_job.h"
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_CYCLE_LIMIT = 124, STATUS_FAULT = 125, STATUS_SIGNAL = 128 };

// Signals and the clock are looked at this often.
enum { BATCH_CYCLES = 1 << 12 };

#define NO_ROOM_FOR_WAVE                                                                           \
  "it outgrew the limit on a file's size, or the room in $TMPDIR; record less with --wave-cycles " \
  "or --wave-loop"

static const char help[] =
    "Usage: trefoil run [options] PROGRAM [ARGS...]\n\n"
    "Runs a program on the RTL, and checks it against the golden model as it goes. The program\n"
    "has your standard streams and files, and its exit status is this command's.\n\n"
    "  --model             the golden model alone: much faster, but it counts steps, not cycles\n"
    "  --check-loops       also run the core's version of every offloaded call, and compare\n"
    "  --summary           print the counters as a table, on stderr\n"
    "  --stats FILE        write the counters as JSON, as 'trefoil report' reads them\n"
    "  --max-cycles N      stop after N cycles\n"
    "  --wave FILE.fst     write a waveform, and a GTKWave layout for it in FILE.gtkw\n"
    "  --wave-cycles A:B   only from cycle A up to cycle B; either may be left out\n"
    "  --wave-loop LOOP    only while this loop runs: FILE:LINE, or the name of its function\n"
    "  --seed N            power up with random bits in every register, not zeros\n"
    "  --outside-latency N outside memory answers after N cycles, not 20\n"
    "  --gdb PORT          wait for GDB on this port of 127.0.0.1, stopped before main\n"
    "  --jtag PORT         wait for OpenOCD's remote_bitbang there instead\n"
    "  --no-host           as on a board that boots by itself: the UART, but no files\n"
    "  --gpio LEVELS       set the GPIO inputs, and print each change of the outputs\n"
    "  --port DEVICE       run on a board instead, through this serial port\n\n"
    "Status 124 means that the cycle limit was reached; 125 a fault in the program, a mismatch\n"
    "between RTL and model or between a loop's two versions, or an unusable program file.\n\n"
    "Example:\n"
    "  trefoil run --summary filter photo.jpg out.ppm\n";

// A handler can reach nothing but static storage.
static volatile sig_atomic_t caught_signal;

// The alarm ends a host call that blocked just after the signal had come.
static void catch_signal(int number) {
  if (!caught_signal) caught_signal = number;
  alarm(1);
}

// Without SA_RESTART, so that a program blocked on its input stops too.
static void catch_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGALRM};
  struct sigaction action = {.sa_handler = catch_signal}, before;
  for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) {
    sigaction(numbers[n], NULL, &before);
    if (before.sa_handler != SIG_IGN) sigaction(numbers[n], &action, NULL);
  }
}

static bool cannot_write(const char *path) {
  command_error(&run_command, "cannot write %s: %s", path, strerror(errno));
  return false;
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
  if (run->state == RUN_INTERRUPTED) {
    command_error(&run_command, "%s", run->message);
    return STATUS_SIGNAL + SIGKILL;
  }
  if (run->state == RUN_GOING) {
    command_error(&run_command, "the limit of %" PRIu64 " cycles was reached%s",
                  options->max_cycles, fault_place_on_core(run, run->model->pc));
    return STATUS_CYCLE_LIMIT;
  }
  command_error(&run_command, "%s in %s %" PRIu64 ": %s",
                run->state == RUN_FAULT ? "fault" : "mismatch", unit, cycles, run->message);
  return STATUS_FAULT;
}

// On the model alone if `on_rtl` is NULL.
static void advance(Run *run, RtlRun *on_rtl, const RunOptions *options) {
  Progress progress;
  progress_begin(&progress, run, on_rtl ? "cycles" : "steps");
  const uint64_t *cycles = &run->counters.cycles;
  while (run->state == RUN_GOING && *cycles < options->max_cycles && !caught_signal) {
    uint64_t left = options->max_cycles - *cycles;
    uint64_t until = *cycles + (left < BATCH_CYCLES ? left : BATCH_CYCLES);
    if (on_rtl)
      run_on_rtl(on_rtl, until);
    else
      run_on_model(run, until);
    progress_update(&progress);
  }
  alarm(0);
  progress_end(&progress);
}

static void tell(const char *message) { command_error(&run_command, "%s", message); }

// False if the port cannot be had.
static bool serve_debugger(RtlRun *on_rtl, const RunOptions *options) {
  Listener listener;
  if (!listener_open(&listener, options->debug_port)) {
    command_error(&run_command, "cannot listen on port %u: %s", options->debug_port,
                  strerror(errno));
    return false;
  }
  bool is_gdb = options->debugger == DEBUGGER_GDB;
  command_error(&run_command, "waiting for %s on 127.0.0.1:%u", is_gdb ? "GDB" : "OpenOCD",
                listener.port);
  (is_gdb ? server_for_gdb
          : server_for_openocd)(&(Server){on_rtl, &listener, options->max_cycles, tell});
  listener_close(&listener);
  return true;
}

static bool finish_wave(RtlRun *on_rtl, const char *wave_path) {
  Run *run = on_rtl->run;
  if (on_rtl->recorded_cycles == 0)
    command_error(&run_command,
                  "the waveform is empty: the run never reached what was to be recorded");
  const char *path = wave_layout_path(&run->arena, wave_path);
  return !path || wave_layout_write(path, &run->model->machine, on_rtl->notable_cycle) ||
         cannot_write(path);
}

static bool deliver_wave(const char *draft, const char *path) {
  if (fst_file_is_whole(draft)) return file_copy(draft, path) || cannot_write(path);
  command_error(&run_command, "cannot write %s: %s", path, NO_ROOM_FOR_WAVE);
  return false;
}

// False if a file could not be written.
static bool advance_rtl(Run *run, const RunOptions *options, const char *wave_draft) {
  const char *wave_path = options->wave_path;
  RtlRun on_rtl;
  rtl_run_open(&on_rtl, run, (unsigned)options->seed);
  if (options->outside_latency)
    on_rtl.memories.outside.latency = (uint32_t)options->outside_latency;
  if (wave_path) on_rtl.window = options->window;
  bool sound = !wave_path || rtl_open_wave(&on_rtl.rtl, wave_draft) || cannot_write(wave_path);
  if (sound && options->debugger) sound = serve_debugger(&on_rtl, options);
  if (sound) advance(run, &on_rtl, options);
  if (sound && wave_path) sound = finish_wave(&on_rtl, wave_path);
  rtl_run_close(&on_rtl);
  return sound && (!wave_path || deliver_wave(wave_draft, wave_path));
}

// So that a long run is not lost to a mistyped folder.
static bool can_write(const char *path) {
  Arena arena = {0};
  struct stat status;
  bool exists = stat(path, &status) == 0;
  bool writable = access(exists ? path : dirname(arena_printf(&arena, "%s", path)), W_OK) == 0;
  if (exists && S_ISDIR(status.st_mode)) writable = false, errno = EISDIR;
  if (!writable) cannot_write(path);
  arena_free(&arena);
  return writable;
}

static int execute(Run *run, RunOptions *options, const char *wave_draft) {
  if (!run_options_find_loop(options, &run->arena, run->program)) return STATUS_USAGE;
  if (options->stats_path && !can_write(options->stats_path)) return STATUS_FAULT;
  const char *refusal = options->check_loops ? loop_check_open(run) : NULL;
  if (refusal) {
    command_error(&run_command, "cannot check the loops of %s: %s", options->arguments[0], refusal);
    return STATUS_FAULT;
  }
  if (options->wave_path && !can_write(options->wave_path)) return STATUS_FAULT;
  if (options->summary || options->stats_path) profiler_open(run);
  run->host.is_absent = options->no_host;
  wires_connect_uart(run);
  if (options->shows_gpio) wires_connect_gpio(run, options->gpio_inputs);
  catch_signals();
  run->interruption = &caught_signal;
  run->debugger = options->debugger;
  if (options->model)
    advance(run, NULL, options);
  else if (!advance_rtl(run, options, wave_draft))
    return STATUS_FAULT;
  int status = report_ending(run, options);
  if (!options->summary && !options->stats_path) return status;

  json_t *stats = stats_json(run, options->model ? "model" : "rtl");
  if (options->summary) fputs(stats_table(&run->arena, stats), stderr);
  if (options->stats_path && !json_write(options->stats_path, stats, 0)) {
    cannot_write(options->stats_path);
    status = STATUS_FAULT;
  }
  json_decref(stats);
  return status;
}

static int execute_on_board(Run *run, Program *program, const RunOptions *options) {
  BoardRun board;
  const char *failure = board_run_open(&board, run, program, options->port);
  catch_signals();
  while (!failure && run->state == RUN_GOING && !caught_signal) failure = board_run_poll(&board);
  board_run_close(&board);

  if (caught_signal) return STATUS_SIGNAL + caught_signal;
  if (failure) {
    command_error(&run_command, "cannot run %s on %s: %s", options->arguments[0], options->port,
                  failure);
  } else if (run->state != RUN_EXITED) {
    command_error(&run_command, "fault on the board: %s", run->message);
  }
  return failure || run->state != RUN_EXITED ? STATUS_FAULT : run->status;
}

static int load_and_run(RunOptions *options, const char *wave_draft) {
  const char *path = options->arguments[0];
  Program program;
  const char *refusal = program_open(&program, path);
  Machine machine = options->port ? program.machine : machine_built(); // a board speaks for itself
  if (!refusal) refusal = program_check_fit(&program, &machine);
  int status = STATUS_FAULT;
  if (refusal) {
    command_error(&run_command, "cannot run %s: %s", path, refusal);
  } else {
    Run *run = run_create(&program, &machine, options->arguments);
    status = options->port ? execute_on_board(run, &program, options)
                           : execute(run, options, wave_draft);
    profiler_close(run);
    loop_check_close(run);
    run_destroy(run);
  }
  program_close(&program);
  return status;
}

static int record_in(void *options, const char *scratch) {
  Arena arena = {0};
  int status = load_and_run(options, arena_printf(&arena, "%s/wave.fst", scratch));
  arena_free(&arena);
  return status;
}

// The FST writer unlinks its file and others beside it, and dies if it runs out of room. So it gets
// a process and a directory of its own.
static int record(RunOptions *options) {
  int status = scratch_job_run(record_in, options);
  if (status >= 0 && status < SCRATCH_JOB_CRASHED) return status;
  command_error(&run_command, "cannot write %s: %s", options->wave_path,
                status < 0                               ? strerror(errno)
                : status == SCRATCH_JOB_CRASHED + SIGBUS ? NO_ROOM_FOR_WAVE
                                                         : strsignal(status - SCRATCH_JOB_CRASHED));
  return STATUS_FAULT;
}

// The program's arguments are likely to be its inputs.
static bool would_overwrite(const RunOptions *options) {
  const char *stats = options->stats_path, *wave = options->wave_path;
  for (const char *const *word = options->arguments; *word; word++)
    if (command_overwrites(&run_command, stats, *word) ||
        command_overwrites(&run_command, wave, *word))
      return true;
  if (!stats || !wave) return false;
  Arena arena = {0};
  const char *layout = wave_layout_path(&arena, wave);
  bool collide = file_is_same(stats, wave) || (layout && file_is_same(stats, layout));
  arena_free(&arena);
  if (collide) command_error(&run_command, "two outputs would be written to %s", stats);
  return collide;
}

static int run_main(int argc, char **argv) {
  RunOptions options;
  if (!run_options_parse(&options, argc, argv) || would_overwrite(&options)) return STATUS_USAGE;
  return options.wave_path ? record(&options) : load_and_run(&options, NULL);
}

const Command run_command = {"run", "run a program on the RTL, checked against the model", help,
                             run_main};
