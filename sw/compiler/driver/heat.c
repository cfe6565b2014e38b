#include "compiler/driver/heat.h"
#include "compiler/llvm/counts.h"
#include "compiler/llvm/frequency.h"
#include "compiler/tuning/tuning.h"
#include <math.h>

// Code that a profile has not seen run keeps the order of its guesses, behind all that ran.
static const double UNSEEN = 1e-15;

static void note(Heat *heat, PointerMap *map, const void *key, double value) {
  double *noted = ARENA_NEW(heat->arena, double, 1);
  *noted = value;
  pointer_map_put(heat->arena, map, key, noted);
}

static double noted(const PointerMap *map, const void *key) {
  const double *value = pointer_map_get(map, key);
  return value ? *value : 0;
}

Heat heat_open(const Program *program) {
  Heat heat = {program->arena, .calls = frequency_of_functions(program)};
  EACH_FUNCTION(function, program->module) {
    if (LLVMIsDeclaration(function)) continue;
    bool has_run = counts_of_calls(function) > 0;
    if (counts_are_attached(function) && !has_run)
      note(&heat, &heat.calls, function, UNSEEN * noted(&heat.calls, function));
    Analysis *analysis = analysis_open(function);
    EACH_BLOCK(block, function) {
      bool is_unseen = has_run && counts_of_block(block) <= 0;
      note(&heat, &heat.blocks, block,
           frequency_of_block(analysis, block) * (is_unseen ? UNSEEN : 1));
    }
    analysis_close(analysis);
  }
  return heat;
}

double heat_of_block(const Heat *heat, LLVMBasicBlockRef block) {
  return noted(&heat->calls, LLVMGetBasicBlockParent(block)) * noted(&heat->blocks, block);
}

static double calls_of_declared(const Heat *heat, LLVMValueRef function) {
  double calls = 0;
  EACH_USE(use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    calls += LLVMIsAInstruction(user) ? heat_of_block(heat, LLVMGetInstructionParent(user)) : 1;
  }
  return calls;
}

double heat_of_function(const Heat *heat, LLVMValueRef function) {
  if (LLVMIsDeclaration(function)) return LIKELY_REPEATS * calls_of_declared(heat, function);
  double runs = 0, instructions = 0;
  EACH_BLOCK(block, function) {
    double each = heat_of_block(heat, block);
    EACH_INSTRUCTION(instruction, block) {
      runs += each;
      instructions++;
    }
  }
  return runs / fmax(1, instructions);
}

typedef struct {
  Heat *heat;
  bool is_per_call;
  PointerMap seen;
  Reach reach;
} Walk;

static void follow(Walk *walk, LLVMValueRef pointer);

static void add(Walk *walk, double runs, Reach each) {
  walk->reach.accesses += runs * each.accesses;
  walk->reach.passes += runs * each.passes;
  walk->reach.escapes |= each.escapes;
  walk->reach.meets_asm |= each.meets_asm;
}

// A recursive call adds nothing.
static Reach reach_of_parameter(Heat *heat, LLVMValueRef parameter) {
  Reach *reach = pointer_map_get(&heat->parameters, parameter);
  if (reach) return *reach;
  reach = ARENA_NEW(heat->arena, Reach, 1);
  pointer_map_put(heat->arena, &heat->parameters, parameter, reach);
  Walk walk = {heat, .is_per_call = true};
  follow(&walk, parameter);
  return *reach = walk.reach;
}

static Reach reach_of_argument(Heat *heat, LLVMValueRef call, unsigned index) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee || index >= LLVMCountParams(callee))
    return (Reach){
        .passes = 1, .escapes = true, .meets_asm = LLVMIsAInlineAsm(LLVMGetCalledValue(call))};
  if (!LLVMIsDeclaration(callee)) return reach_of_parameter(heat, LLVMGetParam(callee, index));
  if (LLVMIsAMemIntrinsic(call) && LLVMIsAConstantInt(LLVMGetOperand(call, 2)))
    return (Reach){.accesses = (double)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)) / 4};
  return (Reach){
      .passes = 1,
      .escapes = !LLVMGetEnumAttributeAtIndex(callee, index + 1, llvm_attribute_kind("nocapture"))};
}

static void add_use(Walk *walk, LLVMValueRef user, LLVMUseRef use) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(user);
  double runs =
      walk->is_per_call ? noted(&walk->heat->blocks, block) : heat_of_block(walk->heat, block);
  unsigned index = 0;
  while (LLVMGetOperandUse(user, index) != use) index++;
  if (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && index == 1))
    add(walk, runs, (Reach){.accesses = 1});
  else if (LLVMIsACallInst(user))
    add(walk, runs, reach_of_argument(walk->heat, user, index));
  else if (!LLVMIsAICmpInst(user))
    add(walk, runs, (Reach){.passes = 1, .escapes = true});
}

static void follow(Walk *walk, LLVMValueRef pointer) {
  if (pointer_map_get(&walk->seen, pointer)) return;
  pointer_map_put(walk->heat->arena, &walk->seen, pointer, walk);
  EACH_USE(use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
        LLVMIsAConstantExpr(user))
      follow(walk, user);
    else if (LLVMIsAInstruction(user))
      add_use(walk, user, use);
    else
      add(walk, 1, (Reach){.passes = 1, .escapes = true});
  }
}

Reach heat_of_pointer(Heat *heat, LLVMValueRef pointer) {
  Walk walk = {.heat = heat};
  follow(&walk, pointer);
  return walk.reach;
}
