#include "compiler/lift/obstacles.h"
#include "compiler/lift/divisors.h"
#include "compiler/lift/floats.h"
#include "compiler/lift/intrinsics.h"
#include "compiler/llvm/names.h"

static const char *on_line(Arena *arena, const char *what, LLVMValueRef instruction) {
  unsigned line = instruction_loc(instruction).line;
  return line ? arena_printf(arena, "%s (line %u)", what, line) : what;
}

static bool is_floating(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVectorTypeKind) return is_floating(LLVMGetElementType(type));
  return (kind >= LLVMHalfTypeKind && kind <= LLVMPPC_FP128TypeKind) || kind == LLVMBFloatTypeKind;
}

static Refusal obstacle_of_type(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  if (kind == LLVMDoubleTypeKind) return (Refusal){"it uses floating point of type 'double'"};
  if (kind != LLVMFloatTypeKind && kind != LLVMVectorTypeKind && is_floating(LLVMTypeOf(value)))
    return (Refusal){"it uses floating point of another type than 'float'"};
  if (kind == LLVMVoidTypeKind || kind == LLVMLabelTypeKind) return (Refusal){0};
  if (!llvm_width(value)) return (Refusal){"it handles a vector or a pair as a whole"};
  if (llvm_bits(value) > 64) return (Refusal){"it uses integers of more than 64 bits"};
  return (Refusal){0};
}

static Refusal obstacle_of_call(Arena *arena, LLVMValueRef call) {
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) return (Refusal){"it contains inline assembly"};
  const char *name = llvm_callee(call);
  if (!*name) return (Refusal){"it calls through a pointer"};
  if (llvm_calls(call, "__trefoil_window_") || intrinsic_is_known(call)) return (Refusal){0};
  if (llvm_calls(call, "llvm.mem")) return (Refusal){"it copies or fills a block of memory"};
  if (llvm_calls(call, "llvm.stack")) return (Refusal){"it declares an array of variable length"};
  if (llvm_calls(call, "llvm."))
    return (Refusal){arena_printf(arena, "it %s", names_of_intrinsic(call))};
  return (Refusal){
      arena_printf(arena, "it calls '%s'", names_in_source(arena, LLVMGetCalledValue(call)))};
}

static Refusal obstacle_of_operation(Arena *arena, LlvmLoop *loop, LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMStore:
    if (LLVMGetVolatile(instruction)) return (Refusal){"it has a volatile access"};
    if (LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic) return (Refusal){0};
    __attribute__((fallthrough));
  case LLVMFence:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: return (Refusal){"it has an atomic access"};
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
    if (divisor_may_be_invariant(loop, LLVMGetOperand(instruction, 1))) return (Refusal){0};
    return (Refusal){"it divides by a value that changes in the loop"};
  case LLVMFRem: return (Refusal){"it calls 'fmodf'"};
  case LLVMCall: return obstacle_of_call(arena, instruction);
  case LLVMAlloca: return (Refusal){"it declares an array of variable length"};
  case LLVMVAArg: return (Refusal){"it takes a variable argument"};
  case LLVMIndirectBr:
  case LLVMCallBr:
  case LLVMInvoke: return (Refusal){"it has a computed goto"};
  default: return (Refusal){0};
  }
}

bool obstacle_is_ignored(LLVMValueRef instruction) {
  return llvm_is_hint(instruction) || llvm_calls(instruction, "llvm.lifetime.") ||
         llvm_has_mark(instruction, MARK_COPIED_CALL);
}

static bool is_strict(LLVMValueRef instruction) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  return llvm_calls(instruction, "llvm.experimental.constrained.") ||
         (llvm_calls(instruction, "llvm.arithmetic.fence.") &&
          llvm_has_attribute(function, "strictfp"));
}

static Refusal obstacle_of_float_work(FloatBars bars, FloatWork work) {
  if (work == FLOAT_WORK_BITS) return (Refusal){0};
  return (Refusal){bars.arithmetic || work == FLOAT_WORK_ARITHMETIC ? bars.arithmetic
                                                                    : bars.division};
}

Refusal obstacle_of(const Program *program, LlvmLoop *loop, LLVMValueRef instruction) {
  Arena *arena = program->arena;
  if (obstacle_is_ignored(instruction)) return (Refusal){0};
  bool is_opaque = LLVMIsACallInst(instruction) && !llvm_calls(instruction, "llvm.");
  Refusal refusal = is_opaque ? obstacle_of_call(arena, instruction) : (Refusal){0};
  if (!refusal.reason) refusal = obstacle_of_type(instruction);
  for (int i = 0; !refusal.reason && i < LLVMGetNumOperands(instruction); i++)
    if (is_floating(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i))) ||
        !LLVMIsACallInst(instruction))
      refusal = obstacle_of_type(LLVMGetOperand(instruction, (unsigned)i));
  if (refusal.reason) return refusal;
  if (is_strict(instruction))
    return (Refusal){program->float_bars.arithmetic
                         ? program->float_bars.arithmetic
                         : "it was compiled to follow the floating-point environment"};
  FloatWork work = float_work_of(instruction);
  return work ? obstacle_of_float_work(program->float_bars, work)
              : obstacle_of_operation(arena, loop, instruction);
}

Refusal obstacle_in(const Program *program, Analysis *analysis, LlvmLoop *loop) {
  Arena *arena = program->arena;
  unsigned count = loop_block_count(loop);
  LLVMBasicBlockRef *blocks = llvm_blocks_of(arena, analysis, loop);
  Refusal unplaced = {0};
  for (unsigned i = 0; i < count; i++) {
    EACH_INSTRUCTION(instruction, blocks[i]) {
      Refusal refusal = obstacle_of(program, loop, instruction);
      if (!refusal.reason) continue;
      if (instruction_loc(instruction).line)
        return (Refusal){on_line(arena, refusal.reason, instruction)};
      unplaced = refusal;
    }
  }
  return unplaced;
}
