#include "compiler/driver/ordering.h"
#include "arch/address_map.h"
#include "compiler/driver/asm_effects.h"
#include "compiler/driver/retarget.h"
#include "compiler/driver/words.h"
#include "compiler/llvm/unshared.h"
#include "support/pointer_map.h"

#define WHOLE ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

// Attributes of a statement of assembly. Unlike metadata, they outlast every pass.
#define BARRIER "trefoil-barrier"   // a fence goes before it
#define ACCESSES "trefoil-accesses" // and one after it
#define OPAQUE "trefoil-opaque"     // and its function into the ordered range

#define OPAQUE_MODULE "trefoil.opaque"

// How far a poll is followed: through wrappers of its barrier, and from its test to its load.
enum { MAX_WRAPPERS = 3, MAX_TEST_DEPTH = 8 };

static void mark(LLVMValueRef statement, const char *key) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(statement));
  LLVMAddCallSiteAttribute(statement, WHOLE,
                           LLVMCreateStringAttribute(context, key, (unsigned)strlen(key), "", 0));
}

static LLVMValueRef assembly_of(LLVMValueRef instruction) {
  bool calls = LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction);
  return calls ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
}

static bool is_marked(LLVMValueRef instruction, const char *key) {
  return assembly_of(instruction) &&
         LLVMGetCallSiteStringAttribute(instruction, WHOLE, key, (unsigned)strlen(key));
}

static bool is_runtimes(LLVMValueRef instruction) {
  return src_loc_is_in_runtime(instruction_loc(instruction));
}

static void mark_statement(LLVMValueRef statement, bool is_naked) {
  LLVMValueRef assembly = assembly_of(statement);
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
  AsmEffects effects = asm_effects_of(text, length);
  const char *constraints = LLVMGetInlineAsmConstraintString(assembly, &length);
  bool names_memory = strstr(constraints, "~{memory}") || strchr(constraints, '*');
  if (!names_memory && !LLVMGetInlineAsmHasSideEffects(assembly)) return;

  if (effects.accesses > (is_naked || effects.repeats ? 0 : 1)) mark(statement, OPAQUE);
  if (is_naked) return; // it may be a table of jumps, which nothing must shift
  if (names_memory || effects.accesses) mark(statement, BARRIER);
  if (effects.accesses) mark(statement, ACCESSES);
}

void ordering_open(const Program *program) {
  size_t length;
  const char *text = LLVMGetModuleInlineAsm(program->module, &length);
  if (asm_effects_of(text, length).accesses)
    LLVMGetOrInsertNamedMetadata(program->module, OPAQUE_MODULE, strlen(OPAQUE_MODULE));
  EACH_FUNCTION(function, program->module) {
    EACH_BLOCK(block, function) {
      EACH_INSTRUCTION(statement, block) {
        if (assembly_of(statement) && !is_runtimes(statement))
          mark_statement(statement, llvm_has_attribute(function, "naked"));
      }
    }
  }
}

bool ordering_is_opaque(LLVMValueRef function) {
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(statement, block) {
      if (is_marked(statement, OPAQUE)) return true;
    }
  }
  return false;
}

bool ordering_has_opaque_code(LLVMModuleRef module) {
  EACH_FUNCTION(function, module) {
    if (ordering_is_opaque(function)) return true;
  }
  return LLVMGetNamedMetadata(module, OPAQUE_MODULE, strlen(OPAQUE_MODULE));
}

// Which accesses a host may see.

// LLVM's own analysis takes any volatile access for an escape.
static bool escapes(LLVMValueRef address) {
  EACH_USE(use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    bool stays = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                 llvm_calls(user, "llvm.lifetime.") ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
                 (LLVMIsAGetElementPtrInst(user) && !escapes(user));
    if (!stays) return true;
  }
  return false;
}

static bool may_be_shared(LLVMValueRef pointer) {
  if (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMIntToPtr &&
      LLVMIsAConstantInt(LLVMGetOperand(pointer, 0))) {
    uint64_t address = LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 0));
    return address - MAP_SRAM_BASE < MAP_REGION_BYTES ||
           address - MAP_OUTSIDE_BASE < MAP_REGION_BYTES;
  }
  LLVMValueRef object = analysis_object(pointer);
  if (LLVMIsAAllocaInst(object)) return escapes(object);
  return !LLVMIsAGlobalVariable(object) || !starts_with(llvm_name(object), "__trefoil_");
}

// Atomic accesses become calls to the runtime, which orders them itself.
static bool is_shared_access(LLVMValueRef instruction) {
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         LLVMGetVolatile(instruction) && !unshared_is_marked(instruction) &&
         !is_runtimes(instruction) && may_be_shared(llvm_pointer(instruction));
}

static bool is_shared_copy(LLVMValueRef call) {
  return LLVMIsAMemIntrinsic(call) && !LLVMIsNull(LLVMGetOperand(call, 3)) && !is_runtimes(call) &&
         (may_be_shared(LLVMGetOperand(call, 0)) ||
          (!LLVMIsAMemSetInst(call) && may_be_shared(LLVMGetOperand(call, 1))));
}

// Polls. In `while (!flag) barrier();` no barrier follows the load that sees the flag, and none
// need precede it. So that load is made volatile.

static bool holds_barrier(LLVMBasicBlockRef block, unsigned wrappers) {
  EACH_INSTRUCTION(instruction, block) {
    if (LLVMIsAFenceInst(instruction) || is_marked(instruction, BARRIER)) return true;
    LLVMValueRef callee =
        LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    if (wrappers && callee && !LLVMIsDeclaration(callee) && LLVMCountBasicBlocks(callee) == 1 &&
        holds_barrier(LLVMGetEntryBasicBlock(callee), wrappers - 1))
      return true;
  }
  return false;
}

static bool advances(LlvmLoop *loop, LLVMValueRef value, unsigned depth) {
  if (!llvm_is_in(loop, value)) return false;
  if (!depth || LLVMIsAPHINode(value)) return true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (advances(loop, LLVMGetOperand(value, (unsigned)i), depth - 1)) return true;
  return false;
}

static void note_polled(Arena *arena, LlvmLoop *loop, LLVMValueRef value, unsigned depth,
                        PointerMap *polled) {
  if (!depth || !llvm_is_in(loop, value)) return;
  if (LLVMIsALoadInst(value)) {
    if (!advances(loop, llvm_pointer(value), MAX_TEST_DEPTH))
      pointer_map_put(arena, polled, llvm_pointer(value), loop);
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    note_polled(arena, loop, LLVMGetOperand(value, (unsigned)i), depth - 1, polled);
}

static void order_poll(Arena *arena, Analysis *analysis, LlvmLoop *loop) {
  LLVMValueRef function = LLVMGetBasicBlockParent(loop_header(loop));
  PointerMap polled = {0};
  EACH_BLOCK(block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; loop_contains(loop, block) && i < LLVMGetNumSuccessors(end); i++)
      if (!loop_contains(loop, LLVMGetSuccessor(end, i)))
        note_polled(arena, loop, end, MAX_TEST_DEPTH, &polled);
  }
  // The first test may have moved ahead of the loop.
  EACH_BLOCK(block, function) {
    LlvmLoop *around = analysis_loop_at(analysis, block);
    if (around != loop && around != loop_parent(loop)) continue;
    EACH_INSTRUCTION(load, block) {
      if (LLVMIsALoadInst(load) && pointer_map_get(&polled, llvm_pointer(load)))
        LLVMSetVolatile(load, true);
    }
  }
}

static void order_polls(Arena *arena, LLVMValueRef function) {
  Analysis *analysis = NULL;
  PointerMap seen = {0};
  EACH_BLOCK(block, function) {
    if (!holds_barrier(block, MAX_WRAPPERS)) continue;
    if (!analysis) analysis = analysis_open(function);
    LlvmLoop *loop = analysis_loop_at(analysis, block);
    if (!loop || pointer_map_get(&seen, loop)) continue;
    pointer_map_put(arena, &seen, loop, loop);
    order_poll(arena, analysis, loop);
  }
  if (analysis) analysis_close(analysis);
}

// Fences and hints.

static void put_fence_before(const Program *program, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(program->builder, instruction);
  LLVMBuildFence(program->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
}

static void put_fence_after(const Program *program, LLVMValueRef instruction) {
  if (!LLVMIsATerminatorInst(instruction)) {
    put_fence_before(program, LLVMGetNextInstruction(instruction));
    return;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, i));
    while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
    put_fence_before(program, first);
  }
}

// LLVM prints the hint with each instruction of a non-temporal access. It would lose it by merging
// the access with a plain one at the end of another block, which it never does across assembly.
static void put_hint(const Program *program, LLVMValueRef access, unsigned nontemporal) {
  LLVMContextRef context = LLVMGetModuleContext(program->module);
  LLVMValueRef one = program_word(program, 1);
  LLVMSetMetadata(access, nontemporal, LLVMMDNodeInContext(context, &one, 1));
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
  LLVMPositionBuilderBefore(program->builder, LLVMGetNextInstruction(access));
  LLVMBuildCall2(program->builder, type,
                 LLVMGetInlineAsm(type, "", 0, "", 0, true, false, LLVMInlineAsmDialectATT, false),
                 NULL, 0, "");
}

static void order_function(const Program *program, LLVMValueRef function) {
  LLVMContextRef context = LLVMGetModuleContext(program->module);
  unsigned nontemporal = LLVMGetMDKindIDInContext(context, "nontemporal", strlen("nontemporal"));
  bool has_hints = false;
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(instruction, block) {
      LLVMSetMetadata(instruction, nontemporal, NULL); // the user's would flush the cache
      bool copies = is_shared_copy(instruction);
      if (copies || is_marked(instruction, BARRIER)) put_fence_before(program, instruction);
      if (copies || is_marked(instruction, ACCESSES)) put_fence_after(program, instruction);
      if (LLVMIsAFenceInst(instruction)) LLVMSetAtomicSingleThread(instruction, false);
      if (!is_shared_access(instruction)) continue;
      put_hint(program, instruction, nontemporal);
      has_hints = true;
    }
  }
  if (has_hints) retarget_add_feature(program->arena, program->target, function, "+zihintntl");
  // The outliner would drop hints, and take code out of the ordered range.
  if (has_hints || ordering_is_opaque(function))
    LLVMAddAttributeAtIndex(
        function, WHOLE,
        LLVMCreateStringAttribute(context, "nooutline", strlen("nooutline"), "", 0));
}

void ordering_close(const Program *program) {
  EACH_FUNCTION(function, program->module) order_polls(program->arena, function);
  EACH_FUNCTION(function, program->module) order_function(program, function);
}
