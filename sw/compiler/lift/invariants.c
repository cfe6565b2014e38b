#include "compiler/lift/invariants.h"
#include "compiler/lift/definitions.h"

enum { MAX_DEPTH = 8, MAX_SIZE = 24 };

Range invariants_range(Analysis *analysis, LLVMValueRef value, unsigned word) {
  Range range = range_of_bits(llvm_width(value) - 32 * word, false);
  if (llvm_bits(value) == 32 && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind)
    analysis_range(analysis, value, &range.low, &range.high);
  return range;
}

static unsigned depth_of(const Invariants *invariants, LLVMValueRef value) {
  LlvmLoop *loop = loop_parent(invariants->root);
  while (loop && !llvm_is_in(loop, value)) loop = loop_parent(loop);
  return loop ? loop_depth(loop) : 0;
}

// The loop round the nest that carries the value from trip to trip, or NULL.
static LlvmLoop *carrier_of(const Invariants *invariants, LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) || llvm_bits(value) != 32) return NULL;
  LlvmLoop *loop = loop_parent(invariants->root);
  while (loop && loop_header(loop) != LLVMGetInstructionParent(value)) loop = loop_parent(loop);
  return loop;
}

static bool is_scaled(const Invariants *invariants, LLVMValueRef value) {
  for (unsigned i = 0; carrier_of(invariants, value) && i < LLVMCountIncoming(value); i++) {
    LLVMValueRef next = LLVMGetIncomingValue(value, i);
    if (!LLVMIsABinaryOperator(next) || LLVMGetOperand(next, 0) != value) continue;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    if (opcode == LLVMMul || opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr ||
        opcode == LLVMUDiv || opcode == LLVMSDiv)
      return true;
  }
  return false;
}

static bool is_outer_counter(const Invariants *invariants, LLVMValueRef value) {
  LlvmLoop *loop = carrier_of(invariants, value);
  LLVMValueRef first =
      loop && loop_preheader(loop) ? llvm_incoming(value, loop_preheader(loop)) : NULL;
  int32_t stride;
  return first && LLVMIsAConstantInt(first) && LLVMConstIntGetZExtValue(first) <= 1 &&
         analysis_constant_stride(invariants->analysis, value, loop, &stride) && stride == 1;
}

static Term symbol_for(Invariants *invariants, Origin origin, Term definition) {
  Origin *handle = ARENA_NEW(invariants->nest->arena, Origin, 1);
  *handle = origin;
  LLVMValueRef value = origin.value;
  return term_symbol(invariants->nest->terms,
                     (Symbol){arena_printf(invariants->nest->arena, "%s", llvm_name(value)),
                              invariants_range(invariants->analysis, value, origin.word),
                              LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind, handle,
                              is_outer_counter(invariants, value), is_scaled(invariants, value),
                              definition});
}

Term invariants_entry(Invariants *invariants, LLVMValueRef phi, unsigned word) {
  return symbol_for(invariants, (Origin){phi, word, true, loop_depth(invariants->root) - 1}, NULL);
}

static Term term_of(Invariants *invariants, LLVMValueRef value, unsigned word, unsigned depth);

static Term element_address(Invariants *invariants, LLVMValueRef address, unsigned depth) {
  Arena *arena = invariants->nest->arena;
  int room = LLVMGetNumOperands(address);
  LLVMValueRef *indices = ARENA_NEW(arena, LLVMValueRef, room);
  uint32_t *scales = ARENA_NEW(arena, uint32_t, room), constant;
  unsigned count =
      analysis_element_offset(invariants->analysis, address, &constant, indices, scales);
  Term sum = term_offset(term_of(invariants, LLVMGetOperand(address, 0), 0, depth), constant);
  for (unsigned i = 0; i < count; i++) {
    Term index =
        term_extend(term_of(invariants, indices[i], 0, depth), llvm_bits(indices[i]), true);
    sum = term_add(sum, term_scale(index, scales[i]));
  }
  return sum;
}

// NULL if it is not a sum or a product of words.
static Term taken_apart(Invariants *invariants, LLVMValueRef value, unsigned depth) {
  LLVMOpcode opcode =
      LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
  if (opcode == LLVMGetElementPtr) return element_address(invariants, value, depth);
  if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr)
    return term_of(invariants, LLVMGetOperand(value, 0), 0, depth);
  if (opcode == LLVMOr && LLVMIsAInstruction(value) && LLVMGetIsDisjoint(value)) opcode = LLVMAdd;
  LLVMValueRef second = opcode ? LLVMGetOperand(value, LLVMGetNumOperands(value) > 1) : NULL;
  bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                   (opcode == LLVMShl && LLVMIsAConstantInt(second)) ||
                   (opcode == LLVMXor && second == LLVMConstAllOnes(LLVMTypeOf(value)));
  if (!is_linear) return NULL;
  static const Opcode opcodes[] = {[LLVMAdd] = EXPR_ADD,
                                   [LLVMSub] = EXPR_SUB,
                                   [LLVMMul] = EXPR_MUL,
                                   [LLVMShl] = EXPR_SHL,
                                   [LLVMXor] = EXPR_XOR};
  Term left = term_of(invariants, LLVMGetOperand(value, 0), 0, depth);
  return term_apply(opcodes[opcode], left, term_of(invariants, second, 0, depth));
}

// Only the bounds of inner loops need to be related.
static Term definition(Invariants *invariants, LLVMValueRef value, unsigned depth) {
  if (!depth || !loop_child_count(invariants->root) || !definition_is_known(value)) return NULL;
  Term operands[EXPR_INPUTS];
  for (unsigned i = 0; i < definition_operand_count(value); i++)
    operands[i] = term_of(invariants, LLVMGetOperand(value, i), 0, depth - 1);
  return definition_of(invariants->nest, value, operands);
}

static Term term_of(Invariants *invariants, LLVMValueRef value, unsigned word, unsigned depth) {
  Nest *nest = invariants->nest;
  if (LLVMIsUndef(value) || LLVMIsNull(value)) return term_constant(nest->terms, 0);
  if (LLVMIsAConstantFP(value))
    value = LLVMConstBitCast(value, LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(value))));
  if (LLVMIsAConstantInt(value) && llvm_bits(value) <= 64)
    return term_constant(nest->terms, (uint32_t)(LLVMConstIntGetZExtValue(value) >> 32 * word));
  Term term = pointer_map_get(&invariants->terms[word], value);
  if (term) return term;
  Origin origin = {value, word, .depth = depth_of(invariants, value)};
  if (llvm_bits(value) == 32 && depth) term = taken_apart(invariants, value, depth - 1);
  if (term && term->size <= MAX_SIZE)
    ARENA_PUSH(nest->arena, invariants->source->known, invariants->source->known_count,
               {term, origin});
  else
    term = symbol_for(invariants, origin, definition(invariants, value, depth));
  pointer_map_put(nest->arena, &invariants->terms[word], value, (void *)term);
  return term;
}

Integer invariants_value(Invariants *invariants, LLVMValueRef value) {
  Nest *nest = invariants->nest;
  unsigned bits = llvm_width(value);
  // Seeing through an extension saves multiplications.
  if (bits > 32 && (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)))
    return integer_resize(nest, invariants_value(invariants, LLVMGetOperand(value, 0)), bits,
                          LLVMIsASExtInst(value));
  Expr *low = build_term(nest, term_of(invariants, value, 0, MAX_DEPTH));
  return (Integer){low, bits > 32 ? build_term(nest, term_of(invariants, value, 1, 0)) : NULL,
                   bits};
}
