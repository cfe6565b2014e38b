#include "compiler/offload/heat.h"
#include <math.h>
#include <string.h>

static const double LIKELY_TRIPS = 16, HOTTEST = 1e12;

typedef struct {
  Arena *arena;
  PointerMap calls, functions;
  LLVMValueRef *indirect_calls;
  unsigned indirect_count;
} Heat;

double heat_of_block(Analysis *analysis, LLVMBasicBlockRef block) {
  double runs = 1;
  for (Loop *loop = analysis_loop_at(analysis, block); loop; loop = loop_parent(loop)) {
    unsigned trips = loop_constant_trips(analysis, loop);
    runs *= trips ? trips : LIKELY_TRIPS;
  }
  return fmin(runs, HOTTEST);
}

static double *note(Arena *arena, PointerMap *map, LLVMValueRef key, double runs) {
  double *noted = ARENA_NEW(arena, double, 1);
  *noted = runs;
  pointer_map_put(arena, map, key, noted);
  return noted;
}

static Heat survey(const Program *program) {
  Heat heat = {.arena = program->arena};
  EACH_FUNCTION(function, program->module) {
    if (LLVMIsDeclaration(function)) continue;
    Analysis *analysis = analysis_open(function);
    EACH_BLOCK(block, function) {
      EACH_INSTRUCTION(call, block) {
        if (!LLVMIsACallInst(call) || ir_calls(call, "llvm.")) continue;
        note(heat.arena, &heat.calls, call, heat_of_block(analysis, block));
        if (!*ir_callee(call) && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
          ARENA_PUSH(heat.arena, heat.indirect_calls, heat.indirect_count, call);
      }
    }
    analysis_close(analysis);
  }
  return heat;
}

static double heat_of_function(Heat *heat, LLVMValueRef function);

static double heat_of_call(Heat *heat, LLVMValueRef call) {
  const double *runs = pointer_map_get(&heat->calls, call);
  LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  return runs ? *runs * heat_of_function(heat, caller) : 0;
}

// That of its hottest call. A recursive call sees the figure so far.
static double heat_of_function(Heat *heat, LLVMValueRef function) {
  double *runs = pointer_map_get(&heat->functions, function);
  if (runs) return *runs;
  // Code generation adds calls, such as those to memcpy, that nothing shows yet.
  bool is_exported =
      LLVMGetLinkage(function) != LLVMInternalLinkage && strcmp(ir_name(function), "main") != 0;
  runs =
      note(heat->arena, &heat->functions, function, is_exported ? LIKELY_TRIPS * LIKELY_TRIPS : 1);
  bool is_pointed_at = false;
  EACH_USE(use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function)
      *runs = fmax(*runs, heat_of_call(heat, user));
    else
      is_pointed_at = true;
  }
  for (unsigned i = 0; is_pointed_at && i < heat->indirect_count; i++)
    if (LLVMGetCalledFunctionType(heat->indirect_calls[i]) == LLVMGlobalGetValueType(function))
      *runs = fmax(*runs, heat_of_call(heat, heat->indirect_calls[i]));
  return *runs = fmin(*runs, HOTTEST);
}

PointerMap heat_of_functions(const Program *program) {
  Heat heat = survey(program);
  EACH_FUNCTION(function, program->module) {
    if (!LLVMIsDeclaration(function)) heat_of_function(&heat, function);
  }
  return heat.functions;
}
