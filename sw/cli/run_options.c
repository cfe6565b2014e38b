#include "cli/run_options.h"
#include "sim/program/source_map.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct option known[] = {
    {"model", no_argument, NULL, 'm'},
    {"summary", no_argument, NULL, 'S'},
    {"stats", required_argument, NULL, 's'},
    {"max-cycles", required_argument, NULL, 'c'},
    {"wave", required_argument, NULL, 'w'},
    {"wave-cycles", required_argument, NULL, 'r'},
    {"wave-loop", required_argument, NULL, 'l'},
    {"seed", required_argument, NULL, 'x'},
    {"outside-latency", required_argument, NULL, 'o'},
    {"no-host", no_argument, NULL, 'n'},
    {"gpio", required_argument, NULL, 'i'},
    {"port", required_argument, NULL, 'p'},
    {"check-loops", no_argument, NULL, 'k'},
    {"gdb", required_argument, NULL, 'g'},
    {"jtag", required_argument, NULL, 'j'},
    {NULL, 0, NULL, 0},
};

// Returns what follows the digits, if there are any and they fit; otherwise `text`.
static const char *read_count(const char *text, uint64_t *count) {
  if (!isdigit((unsigned char)*text)) return text;
  char *end;
  errno = 0;
  *count = strtoull(text, &end, 10);
  return errno == 0 ? end : text;
}

static bool parse_count(const char *option, const char *text, uint64_t *count) {
  if (*text && !*read_count(text, count)) return true;
  command_error(&run_command, "--%s needs a whole number, not '%s'", option, text);
  return false;
}

static bool parse_latency(const char *text, uint64_t *cycles) {
  if (!parse_count("outside-latency", text, cycles)) return false;
  if (*cycles >= OUTSIDE_MIN_LATENCY_CYCLES && *cycles <= OUTSIDE_MAX_LATENCY_CYCLES) return true;
  command_error(&run_command, "--outside-latency takes %d to %d cycles, not %s",
                OUTSIDE_MIN_LATENCY_CYCLES, OUTSIDE_MAX_LATENCY_CYCLES, text);
  return false;
}

static bool parse_range(const char *text, WaveWindow *window) {
  const char *colon = read_count(text, &window->first);
  if (*colon == ':' && !*read_count(colon + 1, &window->end) && window->first < window->end)
    return true;
  command_error(&run_command, "--wave-cycles needs a range such as 1000:5000, not '%s'", text);
  return false;
}

static bool parse_debugger(RunOptions *options, Debugger debugger, const char *option) {
  uint64_t port = 0;
  if (options->debugger && options->debugger != debugger) {
    command_error(&run_command, "--gdb and --jtag exclude each other");
    return false;
  }
  if (!*optarg || *read_count(optarg, &port) || port > UINT16_MAX) {
    command_error(&run_command, "--%s needs a port from 0 to 65535, not '%s'", option, optarg);
    return false;
  }
  options->debugger = debugger;
  options->debug_port = (uint16_t)port;
  return true;
}

static bool parse_levels(const char *text, uint32_t *levels) {
  const size_t digits =
      strncasecmp(text, "0x", 2) == 0 ? strspn(text + 2, "0123456789abcdefABCDEF") : 0;
  *levels = (uint32_t)strtoul(text, NULL, 16);
  if (digits > 0 && digits <= 2 * sizeof *levels && !text[2 + digits]) return true;
  command_error(&run_command, "--gpio needs the levels of up to 32 pins, such as 0x100, not '%s'",
                text);
  return false;
}

static bool take_option(RunOptions *options, int letter, const char *word) {
  switch (letter) {
  case 'm': options->model = true; return true;
  case 'k': options->check_loops = true; return true;
  case 'S': options->summary = true; return true;
  case 's': options->stats_path = optarg; return true;
  case 'w': options->wave_path = optarg; return true;
  case 'l': options->wave_loop = optarg; return true;
  case 'p': options->port = optarg; return true;
  case 'g': return parse_debugger(options, DEBUGGER_GDB, "gdb");
  case 'j': return parse_debugger(options, DEBUGGER_OPENOCD, "jtag");
  case 'n': options->no_host = true; return true;
  case 'i': options->shows_gpio = true; return parse_levels(optarg, &options->gpio_inputs);
  case 'r': return parse_range(optarg, &options->window);
  case 'c': return parse_count("max-cycles", optarg, &options->max_cycles);
  case 'x': return parse_count("seed", optarg, &options->seed);
  case 'o': return parse_latency(optarg, &options->outside_latency);
  default: command_bad_option(&run_command, word, known); return false;
  }
}

static const char *find_contradiction(const RunOptions *options) {
  bool limits_wave =
      options->wave_loop || options->window.first > 0 || options->window.end < UINT64_MAX;
  if (!options->arguments[0]) return "no program; see 'trefoil run --help'";
  if (limits_wave && !options->wave_path)
    return "--wave-cycles and --wave-loop need --wave FILE.fst";
  if (options->model && options->wave_path)
    return "the model has no signals; --wave needs the RTL, so leave out --model";
  if (options->model && options->outside_latency)
    return "the model has no bus; --outside-latency needs the RTL, so leave out --model";
  if (options->no_host && options->debugger)
    return "a debugger is a host; use --no-host or the debugger";
  if (options->no_host && options->arguments[1]) return "with --no-host a program has no arguments";
  if (options->debugger && options->model)
    return "the model has no debug module; --gdb and --jtag need the RTL, so leave out --model";
  if (options->debugger && options->check_loops)
    return "--check-loops cannot follow what a debugger changes; use one or the other";
  bool simulates = options->no_host || options->shows_gpio || options->debugger || options->model ||
                   options->check_loops || options->summary || options->stats_path ||
                   options->wave_path || options->seed || options->outside_latency ||
                   options->max_cycles != UINT64_MAX;
  if (options->port && simulates) return "--port runs on a board, and takes no other option";
  return NULL;
}

bool run_options_parse(RunOptions *options, int argc, char **argv) {
  *options = (RunOptions){.max_cycles = UINT64_MAX, .window.end = UINT64_MAX};
  opterr = 0;
  // "+": what follows the program's name is the program's.
  for (int letter, word = optind; (letter = getopt_long(argc, argv, "+", known, NULL)) != -1;
       word = optind) {
    if (!take_option(options, letter, argv[word])) return false;
  }
  options->arguments = (const char *const *)argv + optind;
  const char *contradiction = find_contradiction(options);
  if (contradiction) command_error(&run_command, "%s", contradiction);
  return !contradiction;
}

// A file may be named by any tail of its path.
static bool names_loop(Arena *arena, const char *name, SourcePlace place) {
  if (place.function && strcmp(name, place.function) == 0) return true;
  return place.file && source_same_file(name, arena_printf(arena, "%s:%u", place.file, place.line));
}

bool run_options_find_loop(RunOptions *options, Arena *arena, const Program *program) {
  if (!options->wave_loop) return true;
  WaveWindow *window = &options->window;
  const char *choices = "";
  for (size_t n = 0; n < json_array_size(program_loops(program)); n++) {
    uint32_t image = program_loop_image(program, json_array_get(program_loops(program), n));
    if (!image) continue;
    SourcePlace place = source_of_loop(program, image);
    if (names_loop(arena, options->wave_loop, place))
      ARENA_PUSH(arena, window->images, window->image_count, image);
    choices = arena_printf(arena, "%s\n  %s", choices, source_describe(arena, place, image));
  }
  if (window->image_count > 0) return true;
  command_error(&run_command, "no loop on the array is called '%s'; %s%s", options->wave_loop,
                *choices ? "there are" : "the program has none", choices);
  return false;
}
