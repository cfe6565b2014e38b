// passes.h: optimises a whole program and moves its loops to the array.
#pragma once
#include "compiler/driver/float_environment.h"
#include "compiler/driver/profile.h"
#include "compiler/driver/spill.h"
#include "compiler/plan/memo.h"
#include "compiler/plan/options.h"
#include "support/process.h"
#include "support/ticker.h"
#include <jansson.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

// What goes in and out of one compilation, beside the module.
typedef struct {
  const OffloadOptions *options;
  Memo *memo;
  FILE *listing; // for --print-after
  // Gets a remark for every loop. An offloaded one has, beside the keys that users see, "symbol"
  // and "sources": [{"context", "cell", "file", "line"}] for its operations. Loops of the runtime
  // have "runtime": true.
  json_t *loops;
  Profile *profile;
  Spill *spill;
  Ticker *ticker;
  EnvironmentUse environment; // as far as an earlier link has shown
  bool advises;               // remarks were asked for, so it is worth the time to try advice
  unsigned launch_count;      // set on return
  bool stages;                // likewise
  // Likewise: the sections of code that may lie outside the ordered range. Without `items`, all
  // may.
  WordList hinted_sections;
} Compilation;

// Needs the linked, internalised and not yet optimised module; leaves it ready for code generation.
// Each image becomes a 32-byte aligned symbol in a section of its own, .rodata.SYMBOL or
// .outside.SYMBOL.
// Returns NULL, or diagnostics that fail the compilation, one a line.
const char *passes_run(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef target,
                       Compilation *compilation);
