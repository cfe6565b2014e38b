#include "compiler/driver/retarget.h"
#include "compiler/llvm/values.h"
#include "support/src_loc.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

#define FEATURES_KEY "target-features"
#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

static const char *features_of(Arena *arena, LLVMValueRef function) {
  unsigned length = 0;
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, WHOLE_FUNCTION, FEATURES_KEY, strlen(FEATURES_KEY));
  const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return text ? arena_printf(arena, "%.*s", (int)length, text) : NULL;
}

static void set_features(LLVMValueRef function, const char *features) {
  LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
  LLVMAddAttributeAtIndex(function, WHOLE_FUNCTION,
                          LLVMCreateStringAttribute(context, FEATURES_KEY, strlen(FEATURES_KEY),
                                                    features, (unsigned)strlen(features)));
}

static LLVMValueRef with_flags_of(LLVMValueRef call, LLVMValueRef value) {
  if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(call))
    LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(call));
  return value;
}

static LLVMValueRef unfused(LLVMBuilderRef builder, LLVMValueRef call) {
  LLVMValueRef product = with_flags_of(
      call, LLVMBuildFMul(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), ""));
  return with_flags_of(call, LLVMBuildFAdd(builder, product, LLVMGetOperand(call, 2), ""));
}

static LLVMValueRef call_intrinsic(LLVMBuilderRef builder, LLVMValueRef like, const char *name,
                                   LLVMValueRef *arguments, unsigned count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(like));
  LLVMTypeRef types[] = {LLVMTypeOf(like), LLVMTypeOf(arguments[0])};
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID(name, strlen(name)), types, types[0] == types[1] ? 1 : 2);
  return with_flags_of(
      like, LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, ""));
}

static LLVMValueRef strict_step(LLVMBuilderRef builder, LLVMValueRef call, const char *name,
                                LLVMValueRef x, LLVMValueRef y) {
  LLVMValueRef arguments[] = {x, y, LLVMGetOperand(call, 3), LLVMGetOperand(call, 4)};
  LLVMValueRef step = call_intrinsic(builder, call, name, arguments, 4);
  LLVMAddCallSiteAttribute(step, WHOLE_FUNCTION,
                           LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(call)),
                                                   llvm_attribute_kind("strictfp"), 0));
  return step;
}

static LLVMValueRef strictly_unfused(LLVMBuilderRef builder, LLVMValueRef call) {
  LLVMValueRef product = strict_step(builder, call, "llvm.experimental.constrained.fmul",
                                     LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
  return strict_step(builder, call, "llvm.experimental.constrained.fadd", product,
                     LLVMGetOperand(call, 2));
}

static bool is_librarys(LLVMValueRef function) {
  unsigned length = 0;
  if (LLVMIsDeclaration(function)) return true;
  const char *file = LLVMGetDebugLocFilename(function, &length);
  return length && src_loc_is_in_runtime((SrcLoc){.file = file});
}

static bool has_type(LLVMValueRef call, const char *wanted) {
  char *type = LLVMPrintTypeToString(LLVMGetCalledFunctionType(call));
  bool is_same = strcmp(type, wanted) == 0;
  LLVMDisposeMessage(type);
  return is_same;
}

// Clang leaves these as calls in case they set errno, which the library's never do. Its
// -fno-math-errno would miss stored objects, and lets LLVM rewrite pow() to other bits.
static LLVMValueRef as_intrinsic(LLVMBuilderRef builder, LLVMValueRef call) {
  static const struct {
    const char *name, *type, *intrinsic;
  } functions[] = {
      {"sqrtf", "float (float)", "llvm.sqrt"},
      {"sqrt", "double (double)", "llvm.sqrt"}, // LLVM narrows it where that is exact
      {"fmaf", "float (float, float, float)", "llvm.fma"},
      {"lrintf", "i32 (float)", "llvm.lrint"},
      {"lroundf", "i32 (float)", "llvm.lround"},
  };
  for (size_t n = 0; n < sizeof functions / sizeof *functions; n++) {
    if (strcmp(llvm_callee(call), functions[n].name) != 0 || !has_type(call, functions[n].type) ||
        !is_librarys(LLVMGetCalledValue(call)) ||
        LLVMGetCallSiteEnumAttribute(call, WHOLE_FUNCTION, llvm_attribute_kind("nobuiltin")) ||
        LLVMGetCallSiteEnumAttribute(call, WHOLE_FUNCTION, llvm_attribute_kind("strictfp")))
      continue;
    LLVMValueRef arguments[3];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) arguments[i] = LLVMGetOperand(call, i);
    return call_intrinsic(builder, call, functions[n].intrinsic, arguments, count);
  }
  return NULL;
}

// Code that was compiled for a core without Zfinx has never been fused, although Clang's default
// allowed it. A wider licence, as from -ffp-contract=fast, is in the flags and so is kept.
static LLVMValueRef replacement(LLVMBuilderRef builder, LLVMValueRef call, bool had_zfinx) {
  LLVMPositionBuilderBefore(builder, call);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
  if (!had_zfinx && llvm_calls(call, "llvm.fmuladd.")) return unfused(builder, call);
  if (!had_zfinx && llvm_calls(call, "llvm.experimental.constrained.fmuladd."))
    return strictly_unfused(builder, call);
  return as_intrinsic(builder, call);
}

static void replace_calls(LLVMBuilderRef builder, LLVMValueRef function, bool had_zfinx) {
  EACH_BLOCK(block, function) {
    for (LLVMValueRef next = LLVMGetFirstInstruction(block), call; (call = next);) {
      next = LLVMGetNextInstruction(call);
      LLVMValueRef value = LLVMIsACallInst(call) ? replacement(builder, call, had_zfinx) : NULL;
      if (!value) continue;
      LLVMReplaceAllUsesWith(call, value);
      LLVMInstructionEraseFromParent(call);
    }
  }
}

void retarget_module(Arena *arena, LLVMModuleRef module, const Machine *machine) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  EACH_FUNCTION(function, module) {
    const char *features = features_of(arena, function);
    bool had_zfinx = features && strstr(features, "+zfinx");
    // Of two words on one feature, the later holds.
    if (features && had_zfinx != machine->zfinx)
      set_features(function, arena_printf(arena, "%s,%czfinx", features, had_zfinx ? '-' : '+'));
    if (machine->zfinx) replace_calls(builder, function, had_zfinx);
  }
  LLVMDisposeBuilder(builder);
}

static bool computes_floats(LLVMValueRef function) {
  EACH_BLOCK(block, function) {
    EACH_INSTRUCTION(instruction, block) {
      if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMFloatTypeKind) return true;
    }
  }
  return false;
}

void retarget_schedule_floats(Arena *arena, LLVMModuleRef module) {
  EACH_FUNCTION(function, module) {
    const char *features = computes_floats(function) ? features_of(arena, function) : NULL;
    if (features) set_features(function, arena_printf(arena, "%s,+use-postra-scheduler", features));
  }
}

void retarget_add_feature(Arena *arena, LLVMTargetMachineRef target, LLVMValueRef function,
                          const char *feature) {
  char *usual = LLVMGetTargetMachineFeatureString(target);
  const char *own = features_of(arena, function);
  set_features(function, arena_printf(arena, "%s,%s", own ? own : usual, feature));
  LLVMDisposeMessage(usual);
}
