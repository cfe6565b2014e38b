#include "compiler/lift/instructions.h"
#include "compiler/lift/accesses.h"
#include "compiler/lift/fixed_point.h"
#include "compiler/lift/floats.h"
#include "compiler/lift/intrinsics.h"
#include "compiler/llvm/windows.h"
#include <sys/param.h>

enum { MAX_OPERANDS = 4, FIRST_TRIP_DEPTH = 4 };

static Expr *seen_here(Nest *nest, Expr *expr) {
  while (expr && !nest_encloses(nest, expr->scope, nest->open_loop))
    expr = build_last(nest, expr->scope, expr);
  return expr;
}

Integer values_get(Values *values, LLVMValueRef value) {
  const Integer *defined = pointer_map_get(&values->definitions, value);
  if (!defined) return invariants_value(&values->invariants, value);
  return (Integer){seen_here(values->nest, defined->low), seen_here(values->nest, defined->high),
                   defined->bits};
}

void values_define(Values *values, LLVMValueRef instruction, Integer value) {
  Integer *kept = ARENA_NEW(values->nest->arena, Integer, 1);
  *kept = value;
  pointer_map_put(values->nest->arena, &values->definitions, instruction, kept);
}

// A remainder is spelt as a difference, whose range says nothing. The minimum changes no value, and
// gives the access an extent.
static Expr *bounded_index(Values *values, LLVMValueRef index) {
  Expr *word = integer_resize(values->nest, values_get(values, index), 32, true).low;
  if (LLVMIsAZExtInst(index))
    index = LLVMGetOperand(index, 0);
  else if (llvm_bits(index) != 32)
    return word;
  if (!LLVMIsAInstruction(index) || LLVMGetInstructionOpcode(index) != LLVMURem ||
      llvm_bits(index) > 32 || !LLVMIsAConstantInt(LLVMGetOperand(index, 1)) ||
      word->opcode == EXPR_AFFINE)
    return word;
  uint32_t last = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(index, 1)) - 1;
  return expr_within(word, 0, last) ? word : build_with(values->nest, EXPR_MINU, word, last);
}

static Expr *element_address(Values *values, LLVMValueRef instruction) {
  Nest *nest = values->nest;
  int room = LLVMGetNumOperands(instruction);
  LLVMValueRef *indices = ARENA_NEW(nest->arena, LLVMValueRef, room);
  uint32_t *scales = ARENA_NEW(nest->arena, uint32_t, room), constant;
  unsigned count =
      analysis_element_offset(values->invariants.analysis, instruction, &constant, indices, scales);
  Expr *address =
      build_with(nest, EXPR_ADD, values_get(values, LLVMGetOperand(instruction, 0)).low, constant);
  for (unsigned i = 0; i < count; i++) {
    Expr *index = bounded_index(values, indices[i]);
    address = build(nest, EXPR_ADD, address, build_with(nest, EXPR_MUL, index, scales[i]));
  }
  return address;
}

// The elements that a parameter such as `table[static 256]` promises.
static uint64_t promised_elements(LLVMValueRef pointer, LLVMTypeRef element) {
  if (!LLVMIsAArgument(pointer)) return 0;
  LLVMValueRef function = LLVMGetParamParent(pointer);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != pointer) index++;
  LLVMAttributeRef bytes =
      LLVMGetEnumAttributeAtIndex(function, 1 + index, llvm_attribute_kind("dereferenceable"));
  uint64_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), element);
  return bytes && size ? LLVMGetEnumAttributeValue(bytes) / size : 0;
}

// Whether each index that depends on data stays, over all its range, in the array that it indexes.
static bool stays_in_array(Values *values, LLVMValueRef address) {
  if (values_get(values, address).low->opcode == EXPR_AFFINE) return true;
  if (!LLVMIsAGetElementPtrInst(address)) return false;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  uint64_t length = promised_elements(LLVMGetOperand(address, 0), type);
  for (int i = 1; i < LLVMGetNumOperands(address); i++) {
    LLVMValueRef operand = LLVMGetOperand(address, (unsigned)i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(operand));
      continue;
    }
    if (i > 1) {
      length = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
      type = LLVMGetElementType(type);
    }
    const Expr *index = integer_resize(values->nest, values_get(values, operand), 32, true).low;
    if (index->opcode != EXPR_AFFINE && !expr_within(index, 0, (int64_t)length - 1)) return false;
  }
  return stays_in_array(values, LLVMGetOperand(address, 0));
}

static AccessSite site_of(Values *values, LLVMValueRef instruction, Expr *address, Expr *guard) {
  AccessSite site = {instruction, address, guard,
                     .facts.memory_class = classes_of(&values->classes, instruction)};
  if (LLVMIsACallInst(instruction)) return site;
  LLVMValueRef pointer = llvm_pointer(instruction);
  site.alignment =
      MAX(LLVMGetAlignment(instruction), analysis_alignment(values->invariants.analysis, pointer));
  site.facts.cannot_fault =
      !llvm_is_in(values->invariants.root, pointer) && analysis_can_speculate(instruction);
  site.facts.stays_in_array = address->opcode != EXPR_AFFINE && stays_in_array(values, pointer);
  return site;
}

// A sum shows more of an address than the same with `or`, and of other values less.
static LLVMOpcode opcode_of(LLVMValueRef instruction, const Integer *in) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  bool is_sum = opcode == LLVMOr && in[0].bits == 32 && LLVMGetIsDisjoint(instruction) &&
                in[1].low->opcode == EXPR_AFFINE &&
                (in[0].low->opcode == EXPR_AFFINE || !in[1].low->term->part_count);
  return is_sum ? LLVMAdd : opcode;
}

static Integer compute(Values *values, LLVMValueRef instruction, Expr *guard, LlvmLoop *loop) {
  Nest *nest = values->nest;
  if (LLVMIsAGetElementPtrInst(instruction))
    return (Integer){element_address(values, instruction), NULL, 32};
  Integer idiom = fixed_point_lift(values, instruction);
  if (idiom.low) return idiom;

  Integer in[MAX_OPERANDS] = {0};
  unsigned count = (unsigned)LLVMGetNumOperands(instruction) - !!LLVMIsACallInst(instruction);
  for (unsigned i = 0; i < count; i++) in[i] = values_get(values, LLVMGetOperand(instruction, i));
  if (float_work_of(instruction)) return float_lift(nest, loop, instruction, in);
  LLVMOpcode opcode = opcode_of(instruction, in);
  AccessSite site;
  switch (opcode) {
  case LLVMLoad:
    site = site_of(values, instruction, in[0].low, guard);
    return access_load(nest, &site);
  case LLVMStore:
    site = site_of(values, instruction, in[1].low, guard);
    access_store(nest, &site, in[0]);
    return (Integer){0};
  case LLVMCall:
    if (intrinsic_is_known(instruction)) return intrinsic_lower(nest, instruction, in);
    site = site_of(values, instruction, in[0].low, guard);
    Expr *stored = llvm_calls(instruction, WINDOW_STORE_NAME) ? in[2].low : NULL;
    return (Integer){access_window(nest, &site, in[1].low, stored, in[count - 1].low), NULL, 32};
  case LLVMICmp:
    return (Integer){integer_compare(nest, LLVMGetICmpPredicate(instruction), in[0], in[1]), NULL,
                     1};
  case LLVMSelect: {
    Expr *extreme = llvm_is_float(instruction) ? float_lift_extreme(nest, instruction, in) : NULL;
    return extreme ? (Integer){extreme, NULL, 32} : integer_select(nest, in[0].low, in[1], in[2]);
  }
  default:
    if (count == 2) return integer_binary(nest, opcode, in[0], in[1]);
    return integer_resize(nest, in[0], llvm_width(instruction), opcode == LLVMSExt);
  }
}

// NULL unless the expression is arithmetic on the open loop's counter.
static Expr *in_first_trip(Nest *nest, Expr *expr, unsigned depth) {
  if (expr->scope != nest->open_loop) return expr;
  if (expr->opcode == EXPR_AFFINE)
    return build_term(nest,
                      term_in_trip(expr->term, nest->open_loop, term_constant(nest->terms, 0)));
  if (!depth || !expr_has(expr, IS_ARITHMETIC)) return NULL;
  Expr copy = *expr;
  for (int i = 0; i < EXPR_INPUTS && expr->in[i]; i++) {
    copy.in[i] = in_first_trip(nest, expr->in[i], depth - 1);
    if (!copy.in[i]) return NULL;
  }
  return build_again(nest, copy);
}

Integer instruction_lift(Values *values, LLVMValueRef instruction, Expr *guard, LlvmLoop *loop) {
  Nest *nest = values->nest;
  Integer value = compute(values, instruction, guard, loop);
  // LLVM may have proved that an extension or a shift of a counter steps evenly.
  int32_t stride;
  if (llvm_bits(instruction) < 2 || llvm_bits(instruction) > 32 ||
      value.low->opcode == EXPR_AFFINE ||
      !analysis_constant_stride(values->invariants.analysis, instruction, loop, &stride))
    return value;
  Expr *first = in_first_trip(nest, value.low, FIRST_TRIP_DEPTH);
  if (first)
    value.low =
        build(nest, EXPR_ADD, first,
              build_term(nest, term_scale(term_counter(nest->terms, nest->open_loop), stride)));
  return value;
}
