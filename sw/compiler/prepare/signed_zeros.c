#include "compiler/prepare/signed_zeros.h"

static bool is_constant_but_zero(LLVMValueRef value) {
  LLVMBool is_rounded;
  return LLVMIsAConstantFP(value) && LLVMConstRealGetDouble(value, &is_rounded) != 0;
}

// `x > 0 ? x : 0`, for which fmax is right.
static bool rectifies(LLVMValueRef choice, LLVMValueRef test) {
  LLVMValueRef other = LLVMGetOperand(choice, 2);
  return LLVMGetFCmpPredicate(test) == LLVMRealOGT && LLVMIsAConstantFP(other) &&
         LLVMIsNull(other) && LLVMGetOperand(test, 0) == LLVMGetOperand(choice, 1);
}

static bool may_meet_both_zeros(LLVMValueRef choice) {
  LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(choice, 0));
  if (!test || !LLVMCanValueUseFastMathFlags(choice)) return false;
  return !(LLVMGetFastMathFlags(choice) & LLVMFastMathNoSignedZeros) &&
         !is_constant_but_zero(LLVMGetOperand(test, 0)) &&
         !is_constant_but_zero(LLVMGetOperand(test, 1)) && !rectifies(choice, test);
}

void signed_zeros_protect(const Program *program) {
  EACH_FUNCTION(function, program->module) {
    EACH_BLOCK(block, function) {
      EACH_INSTRUCTION(choice, block) {
        if (!LLVMIsASelectInst(choice) || !may_meet_both_zeros(choice)) continue;
        LLVMPositionBuilderBefore(program->builder, choice);
        LLVMSetOperand(choice, 0, LLVMBuildFreeze(program->builder, LLVMGetOperand(choice, 0), ""));
      }
    }
  }
}
