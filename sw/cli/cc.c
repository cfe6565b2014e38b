// cc.c: `trefoil cc` and `trefoil c++`.
#include "cli/commands.h"
#include "cli/version.h"
#include "compiler/driver/driver.h"
#include "support/scratch_job.h"
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

// Found from the tool's own place, so that an installation can be moved.
static const char *runtime_directory(Arena *arena) {
  char *prefix = arena_alloc(arena, PATH_MAX);
  if (readlink("/proc/self/exe", prefix, PATH_MAX - 1) < 0) return NULL;
  for (int level = 0; level < 2; level++) {
    char *slash = strrchr(prefix, '/');
    if (slash) *slash = '\0';
  }
  const char *directory = arena_printf(arena, "%s/lib/trefoil", prefix);
  return access(directory, R_OK) == 0 ? directory : NULL;
}

static int compile_in(void *context, const char *scratch) {
  Driver *driver = context;
  driver->scratch = scratch;
  return !driver_run(driver);
}

static int compile(Arena *arena, Job *job) {
  Driver driver = {arena, job, runtime_directory(arena), .diagnostics = stderr};
  if (!driver.runtime) return !driver_fail(&driver, "../lib/trefoil is missing beside the tool");
  int status = scratch_job_run(compile_in, &driver);
  if (status >= SCRATCH_JOB_CRASHED)
    return !driver_fail(&driver,
                        "the compiler crashed (%s) and wrote no program. This is a bug; "
                        "--no-offload or another -O level may avoid it",
                        strsignal(status - SCRATCH_JOB_CRASHED));
  if (status >= 0) return status;
  return !driver_fail(&driver, "cannot make a temporary directory: %s", strerror(errno));
}

static int run(int argc, char **argv) {
  (void)argc;
  Arena arena = {0};
  const Command *command = strcmp(argv[0], cxx_command.name) == 0 ? &cxx_command : &cc_command;
  Job job = {.stage = STAGE_PROGRAM,
             .offload.machine = machine_built(),
             .is_cxx = command == &cxx_command};
  const char *complaint = job_parse(&arena, &job, (const char *const *)argv + 1);
  int status = STATUS_USAGE;
  if (job.bad_option)
    command_bad_option(command, job.bad_option, job_options);
  else if (complaint)
    command_error(command, "error: %s", complaint);
  else if (job.verbose && !job.input_count && !job.linker_query)
    status = fputs("trefoil " TREFOIL_VERSION "\n", stderr) < 0;
  else
    status = compile(&arena, &job);
  arena_free(&arena);
  return status;
}

const Command cc_command = {
    "cc",
    "compile and link a program, moving its loops to the array",
    "Usage: trefoil cc [options] FILES... -o PROGRAM\n"
    "\n"
    "Compiles C (.c), RISC-V assembly (.s, .S) and loop assembly (.loop), and links\n"
    "them with objects and archives. Takes cc's options (-c -E -S -O -g -I -D -L -l\n"
    "-T -std -W -MD and so on), optimises at -O2 by default and defines __TREFOIL__.\n"
    "\n"
    "  --remarks           say what became of each loop, and why\n"
    "  --remarks=FILE      write the same as JSON\n"
    "  --profile FILE      decide by the counts that 'trefoil run --stats FILE' wrote\n"
    "  --no-offload        keep every loop on the core: the baseline\n"
    "  --single-phase      one configuration a loop, as in a conventional array\n"
    "  --quick-mapping     compile faster, for somewhat slower loops\n"
    "  --images-in-sram    put no loop's configuration in outside memory\n"
    "  --table-copies N    replicate tables 1, 2, 4 or 8 times; 1 is no replication\n"
    "  --emit-graphs DIR   write each loop's graph as JSON and DOT\n"
    "  --mapping FILE      use a mapping made elsewhere, if it verifies\n"
    "  --print-after=PASS  show each loop's IR after a pass, such as lift or unroll\n"
    "  -v                  show the commands that are run, and log a long link's progress\n"
    "\n"
    "Loops are offloaded when the program is linked, so remarks appear then.\n"
    "\n"
    "Example:\n"
    "  trefoil cc --remarks main.c filter.c -o filter\n",
    run,
};

const Command cxx_command = {
    "c++",
    "the same for C++",
    "Usage: trefoil c++ [options] FILES... -o PROGRAM\n"
    "\n"
    "Compiles C++20 with the containers, strings, algorithms and smart pointers of\n"
    "libc++, and without exceptions, RTTI, threads and streams. Files that end in .c\n"
    "are C++ too, unless '-x c' comes before them. The options are those of\n"
    "'trefoil cc --help'.\n"
    "\n"
    "Example:\n"
    "  trefoil c++ --remarks main.cpp filter.cpp -o filter\n",
    run,
};
