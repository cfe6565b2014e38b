// main.c: finds the subcommand and runs it.
#include "arch/machine.h"
#include "cli/commands.h"
#include "cli/version.h"
#include "support/spelling.h"
#include "support/text.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
    &cc_command,     &cxx_command,     &run_command, &report_command, &image_command,
    &disasm_command, &machine_command, &ar_command,  &ranlib_command, NULL,
};

static void print_usage(FILE *stream) {
  fputs("Usage: trefoil COMMAND [options]\n\n", stream);
  for (const Command *const *command = commands; *command; command++)
    fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
  fputs("\n'trefoil COMMAND --help' tells more; 'trefoil --version' names the machine.\n\n"
        "Example:\n"
        "  trefoil cc --remarks filter.c -o filter && trefoil run --summary filter\n",
        stream);
}

static void print_version(void) {
  Machine machine = machine_built();
  printf(
      "trefoil " TREFOIL_VERSION "\n"
      "machine %08x: RV32IM, %ux%u cells, %u contexts, %u KiB SRAM, %u KiB code, %u MiB outside\n",
      machine_id(&machine), machine.rows, machine.columns, machine.contexts,
      machine_sram_bytes(&machine) >> 10, machine.code_bytes >> 10, machine.outside_bytes >> 20);
  if (machine.cache_bytes) printf("cache: %u KiB\n", machine.cache_bytes >> 10);
  if (machine.zfinx)
    printf("floating point: Zfinx, in the core and in %d cells\n",
           __builtin_popcountll(machine.floats));
}

static bool asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int dispatch(const Command *command, int argc, char **argv) {
  const char *first = argc > 1 ? argv[1] : "";
  if (first[0] == '-' && asks_for_help(first))
    fputs(command->help, stdout);
  else if (strcmp(first, "--version") == 0)
    print_version();
  else
    return command->run(argc, argv);
  return 0;
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); // the write then fails, and is reported like any other
  if (argc < 2) {
    print_usage(stderr);
    return STATUS_USAGE;
  }
  if (strcmp(argv[1], "--version") == 0) {
    print_version();
    return 0;
  }
  if (asks_for_help(argv[1])) {
    print_usage(stdout);
    return 0;
  }

  Suggestion suggestion = {.typed = argv[1]};
  for (const Command *const *command = commands; *command; command++) {
    if (strcmp(argv[1], (*command)->name) == 0) return dispatch(*command, argc - 1, argv + 1);
    spelling_offer(&suggestion, (*command)->name);
  }
  spelling_offer(&suggestion, "--help");
  spelling_offer(&suggestion, "--version");
  text_print(stderr, "trefoil: unknown command '%s'; ", argv[1]);
  if (suggestion.best)
    fprintf(stderr, "did you mean '%s'?\n", suggestion.best);
  else
    fputs("see 'trefoil --help'\n", stderr);
  return STATUS_USAGE;
}
