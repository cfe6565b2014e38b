// commands.h: the subcommands of `trefoil`, one a file.
#pragma once
#include <getopt.h>
#include <stdbool.h>

enum { STATUS_USAGE = 2 };

typedef struct {
  const char *name;
  const char *summary;
  const char *help;                  // usage, options and an example; printed for `NAME --help`
  int (*run)(int argc, char **argv); // argv[0] is the name; returns the exit status
} Command;

extern const Command disasm_command, machine_command;
extern const Command run_command;
extern const Command report_command, image_command;
extern const Command cc_command, cxx_command, ar_command, ranlib_command;

// Prints "trefoil NAME: MESSAGE" and a newline on stderr.
void command_error(const Command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Reports a word that is none of `options`, or lacks its value, and suggests the nearest option.
// After getopt_long() with opterr = 0 returns '?', the word is argv[optind - 1].
void command_bad_option(const Command *command, const char *word, const struct option *options);

// Reports, and returns true, if writing `output` would destroy `input`, or a source file. The
// output may be NULL.
bool command_overwrites(const Command *command, const char *output, const char *input);
