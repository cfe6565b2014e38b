// run_options.h: the command line of `trefoil run`. Both functions report their own errors.
#pragma once
#include "cli/commands.h"
#include "sim/run/on_rtl.h"

typedef struct {
  bool model, check_loops, summary;
  const char *stats_path, *wave_path, *wave_loop, *port;
  uint64_t max_cycles, seed;
  uint64_t outside_latency; // or 0 for the usual
  bool no_host, shows_gpio;
  uint32_t gpio_inputs;
  WaveWindow window;
  Debugger debugger;
  uint16_t debug_port;
  const char *const *arguments; // the program, then its own
} RunOptions;

bool run_options_parse(RunOptions *options, int argc, char **argv);

// Puts the images of the loop that --wave-loop names, if it was given, in the window.
bool run_options_find_loop(RunOptions *options, Arena *arena, const Program *program);
