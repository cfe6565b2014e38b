#include "compiler/offload/offload.h"
#include <llvm-c/Transforms/PassBuilder.h>

const char *offload_program(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef target,
                            const OffloadOptions *options, json_t *loops) {
  (void)loops;
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error =
      LLVMRunPasses(module, arena_printf(arena, "default<O%c>", options->level), target, settings);
  LLVMDisposePassBuilderOptions(settings);
  return error ? LLVMGetErrorMessage(error) : NULL;
}
