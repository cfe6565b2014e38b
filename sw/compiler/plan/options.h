// options.h: what the user, and the driver after a failed link, ask of offloading.
#pragma once
#include "arch/machine.h"

// What to give up, because the program did not fit or its code was not proved safe.
typedef struct {
  uint64_t code_bytes, sram_bytes;
  bool all_loops;
  bool overlap; // of core and array
  bool staging; // which goes before anything else
} Retreat;

typedef struct {
  Machine machine;
  char level; // '0' to '3', 's' or 'z'
  bool no_offload, single_phase, quick_mapping;
  bool images_in_sram;         // none may lie in outside memory
  unsigned table_copies;       // 0 leaves the choice to the compiler
  const char *graph_directory; // --emit-graphs, or NULL
  const char *mapping_file;    // --mapping, or NULL
  const char *print_after;     // a pass, or NULL
  Retreat retreat;
} OffloadOptions;
