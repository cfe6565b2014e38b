// image.c: `trefoil image`.
#include "arch/address_map.h"
#include "cli/commands.h"
#include "sim/image/flash_image.h"
#include "support/file.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = MAP_BANKS + 3 };

static const char help[] =
    "Usage: trefoil image PROGRAM -o DIR\n\n"
    "Writes a program in the forms that a design with no host starts from:\n\n"
    "  flash.bin             a checked image, which the boot loader reads from an SPI flash\n"
    "  code.hex              the instruction memory, for $readmemh\n"
    "  bank0.hex, ...        the eight banks of the SRAM, likewise\n"
    "  outside.bin           the start of outside memory, if the program has anything there\n\n"
    "  -o, --output DIR      the folder, which is made if it is missing\n\n"
    "Example:\n"
    "  trefoil cc blink.c -o blink && trefoil image blink -o blink.image\n";

typedef struct {
  const char *path;
  Contents contents; // with no bytes, an earlier file is removed
} Output;

static size_t list_outputs(Arena *arena, const Program *program, const Machine *machine,
                           Output outputs[MAX_OUTPUTS]) {
  Output *next = outputs;
  *next++ = (Output){"flash.bin", flash_image_of(arena, program)};
  *next++ = (Output){"code.hex",
                     memory_contents_as_hex(arena, program, MAP_CODE_BASE, machine->code_bytes, 1)};
  for (unsigned bank = 0; bank < MAP_BANKS; bank++) {
    *next++ = (Output){arena_printf(arena, "bank%u.hex", bank),
                       memory_contents_as_hex(arena, program, MAP_SRAM_BASE + 4 * bank,
                                              machine_sram_bytes(machine), MAP_BANKS)};
  }
  const uint32_t outside_bytes = memory_contents_extent(program, MAP_OUTSIDE_BASE);
  *next++ =
      (Output){"outside.bin", memory_contents_at(arena, program, MAP_OUTSIDE_BASE, outside_bytes)};
  return (size_t)(next - outputs);
}

static bool write_output(const Output *output) {
  const Contents *contents = &output->contents;
  if (contents->count ? file_write(output->path, contents->bytes, contents->count)
                      : unlink(output->path) == 0 || errno == ENOENT)
    return true;
  command_error(&image_command, "cannot write %s: %s", output->path, strerror(errno));
  return false;
}

static int write_outputs(Program *program, const Machine *machine, const char *path,
                         const char *folder) {
  Output outputs[MAX_OUTPUTS];
  const size_t count = list_outputs(&program->arena, program, machine, outputs);
  if (outputs[0].contents.count > FLASH_MAX_BYTES) {
    command_error(
        &image_command,
        "cannot use %s: its image has %zu bytes, and the boot loader reads %d MiB at most", path,
        outputs[0].contents.count, FLASH_MAX_BYTES >> 20);
    return 1;
  }
  for (size_t n = 0; n < count; n++) {
    outputs[n].path = arena_printf(&program->arena, "%s/%s", folder, outputs[n].path);
    if (command_overwrites(&image_command, outputs[n].path, path)) return STATUS_USAGE;
  }
  if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
    command_error(&image_command, "cannot make %s: %s", folder, strerror(errno));
    return 1;
  }
  for (size_t n = 0; n < count; n++) {
    if (!write_output(&outputs[n])) return 1;
  }
  return 0;
}

static int image_main(int argc, char **argv) {
  static const struct option known[] = {{"output", required_argument, NULL, 'o'}, {0}};
  const char *folder = NULL;
  opterr = 0;
  for (int letter; (letter = getopt_long(argc, argv, ":o:", known, NULL)) != -1;) {
    if (letter == '?') {
      command_bad_option(&image_command, argv[optind - 1], known);
      return STATUS_USAGE;
    }
    folder = letter == 'o' ? optarg : NULL;
  }
  if (optind + 1 != argc || !folder || !*folder) {
    command_error(&image_command, "it needs one program and -o DIR; see 'trefoil image --help'");
    return STATUS_USAGE;
  }

  const char *path = argv[optind];
  const Machine machine = machine_built();
  Program program;
  const char *refusal = program_open(&program, path);
  if (!refusal) refusal = program_check_fit(&program, &machine);
  if (refusal) command_error(&image_command, "cannot use %s: %s", path, refusal);
  const int status = refusal ? 1 : write_outputs(&program, &machine, path, folder);
  program_close(&program);
  return status;
}

const Command image_command = {"image", "write a program for a design that boots with no host",
                               help, image_main};
