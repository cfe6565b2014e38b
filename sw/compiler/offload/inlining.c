#include "compiler/offload/inlining.h"
#include <string.h>

// LLVM counts 5 for an instruction, and by itself stops at 225. Whatever the threshold, it gives up
// counting at about 600.
static const char THRESHOLD_KEY[] = "function-inline-threshold", THRESHOLD[] = "1000";

enum { MOST_COPIES = 16 }; // the instruction memory is small

static bool is_worth_copying(LLVMValueRef instruction) {
  if (!*ir_callee(instruction) || LLVMIsDeclaration(LLVMGetCalledValue(instruction))) return false;
  unsigned calls = 0;
  EACH_USE(use, LLVMGetCalledValue(instruction)) {
    if (++calls > MOST_COPIES) return false;
  }
  return true;
}

void inlining_favour_loops(Program *program) {
  LLVMAttributeRef threshold = LLVMCreateStringAttribute(
      LLVMGetModuleContext(program->module), THRESHOLD_KEY, (unsigned)strlen(THRESHOLD_KEY),
      THRESHOLD, (unsigned)strlen(THRESHOLD));
  EACH_FUNCTION(function, program->module) {
    if (LLVMIsDeclaration(function)) continue;
    Analysis *analysis = analysis_open(function);
    EACH_BLOCK(block, function) {
      if (!analysis_loop_at(analysis, block)) continue;
      EACH_INSTRUCTION(instruction, block) {
        if (is_worth_copying(instruction))
          LLVMAddCallSiteAttribute(instruction, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                   threshold);
      }
    }
    analysis_close(analysis);
  }
}
