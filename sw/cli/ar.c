// ar.c: `trefoil ar` and `trefoil ranlib`. Only the archiver of the compiler's own LLVM can index
// its bitcode.
#include "cli/commands.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

static int become(const Command *command, char *tool, char **argv) {
  argv[0] = tool;
  execv(tool, argv);
  command_error(command, "cannot run %s: %s", tool, strerror(errno));
  return 1;
}

static int run_ar(int argc, char **argv) {
  (void)argc;
  return become(&ar_command, LLVM_TOOLS "/llvm-ar", argv);
}

static int run_ranlib(int argc, char **argv) {
  (void)argc;
  return become(&ranlib_command, LLVM_TOOLS "/llvm-ranlib", argv);
}

const Command ar_command = {
    "ar",
    "make, list or unpack an archive of objects",
    "Usage: trefoil ar OPERATION ARCHIVE [OBJECTS...]\n"
    "\n"
    "Takes the operations of ar: rcs to add or replace, t to list, x to extract, d to delete.\n"
    "Loops in an archive are inlined and offloaded like any others.\n"
    "\n"
    "Example:\n"
    "  trefoil ar rcs libfilter.a blur.o sharpen.o\n",
    run_ar,
};

const Command ranlib_command = {
    "ranlib",
    "index an archive",
    "Usage: trefoil ranlib ARCHIVE...\n"
    "\n"
    "Example:\n"
    "  trefoil ranlib libfilter.a\n",
    run_ranlib,
};
