// offload.h: optimises a whole program and moves its loops to the array.
#pragma once
#include "arch/machine.h"
#include "support/arena.h"
#include <jansson.h>
#include <llvm-c/TargetMachine.h>

typedef struct {
  Machine machine;
  char level; // '0' to '3', 's' or 'z'
  bool no_offload, single_phase, quick_mapping;
  unsigned table_copies;       // 0 leaves the choice to the compiler
  const char *graph_directory; // --emit-graphs, or NULL
  const char *mapping_file;    // --mapping, or NULL
} OffloadOptions;

// Needs the linked, internalised and not yet optimised module; leaves it ready for code generation.
// Each image becomes a 32-byte aligned symbol in a section of its own, .rodata.SYMBOL.
//
// Appends a remark to the array `loops` for every loop. An offloaded one has, beside the keys that
// users see, "symbol" and "sources": [{"context", "cell", "file", "line"}] for its operations.
// Loops of the runtime have "runtime": true.
//
// Returns NULL, or diagnostics that fail the compilation, one a line.
const char *offload_program(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef target,
                            const OffloadOptions *options, json_t *loops);
