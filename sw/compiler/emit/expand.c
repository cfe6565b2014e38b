#include "compiler/emit/expand.h"
#include "compiler/emit/float_terms.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
  LLVMValueRef value;
  unsigned depth; // as in Origin
} Value;

LLVMBasicBlockRef expand_preheader(const SourceLoop *loop) {
  EACH_USE(use, LLVMBasicBlockAsValue(loop->header)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) && LLVMGetInstructionParent(user) != loop->latch)
      return LLVMGetInstructionParent(user);
  }
  return NULL;
}

static LLVMBuilderRef builder_at_end(const Program *program, LLVMBasicBlockRef block) {
  LLVMPositionBuilderBefore(program->builder, LLVMGetBasicBlockTerminator(block));
  // A call must have a place in the source, which a block that LLVM made may lack.
  LLVMMetadataRef scope = LLVMGetSubprogram(LLVMGetBasicBlockParent(block));
  if (scope && !LLVMGetCurrentDebugLocation2(program->builder))
    LLVMSetCurrentDebugLocation2(
        program->builder,
        LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(program->module), 0, 0, scope, NULL));
  return program->builder;
}

LLVMBuilderRef expand_builder(const Expander *expander) {
  return builder_at_end(expander->program, expander->block);
}

static unsigned own_depth(const Expander *expander) { return expander->loop->depth - 1; }

static LLVMBuilderRef builder_for(const Expander *expander, unsigned depth) {
  const SourceLoop *loop = expander->loop;
  while (loop->depth > depth + 1 && !loop->parent->is_closed) loop = loop->parent;
  return builder_at_end(expander->program,
                        loop == expander->loop ? expander->block : expand_preheader(loop));
}

static Value remember(Expander *expander, Term term, Value value) {
  Value *kept = ARENA_NEW(expander->program->arena, Value, 1);
  *kept = value;
  pointer_map_put(expander->program->arena, &expander->values, term, kept);
  return value;
}

void expand_bind(Expander *expander, Term atom, LLVMValueRef value) {
  remember(expander, atom, (Value){value, own_depth(expander)});
}

Expander expand_alone(Program *program, LLVMBasicBlockRef block) {
  static const SourceLoop nowhere = {.depth = 1};
  return (Expander){program, &nowhere, .block = block};
}

Expander expand_fork(const Expander *expander, LLVMBasicBlockRef block) {
  Expander fork = *expander;
  size_t bytes = fork.values.capacity * sizeof *fork.values.entries;
  fork.block = block;
  if (bytes)
    fork.values.entries =
        memcpy(arena_alloc(fork.program->arena, bytes), fork.values.entries, bytes);
  return fork;
}

static Value value_from(const Expander *expander, Origin origin) {
  LLVMBuilderRef builder = builder_for(expander, origin.depth);
  LLVMValueRef value = origin.is_entry
                           ? llvm_incoming(origin.value, expand_preheader(expander->loop))
                           : origin.value;
  if (LLVMTypeOf(value) == expander->program->pointer)
    return (Value){LLVMBuildPtrToInt(builder, value, expander->program->word, ""), origin.depth};
  if (llvm_is_float(value)) value = LLVMBuildBitCast(builder, value, expander->program->word, "");
  if (origin.word)
    value = LLVMBuildLShr(builder, value, LLVMConstInt(LLVMTypeOf(value), 32, false), "");
  return (Value){LLVMBuildIntCast2(builder, value, expander->program->word, false, ""),
                 origin.depth};
}

static Value constant(const Expander *expander, uint32_t value) {
  return (Value){program_word(expander->program, value), 0};
}

static Value binary(const Expander *expander, LLVMOpcode opcode, Value left, Value right) {
  unsigned depth = MAX(left.depth, right.depth);
  return (Value){LLVMBuildBinOp(builder_for(expander, depth), opcode, left.value, right.value, ""),
                 depth};
}

static Value value_of(Expander *expander, Term term);

static unsigned operations_in(Term sum) {
  unsigned count = sum->constant != 0;
  for (const TermPart *part = sum->parts; part < sum->parts + sum->part_count; part++)
    count += 1 + (part->coefficient != 1 && part->coefficient != UINT32_MAX) +
             (part->factor->kind == TERM_PRODUCT ? part->factor->in_count - 1 : 0);
  return count;
}

// The value at hand that leaves the least to compute when it is added or subtracted, or NULL.
static const KnownValue *best_start(const Expander *expander, Term sum, bool *subtracts) {
  const KnownValue *best = NULL;
  unsigned least = operations_in(sum);
  for (unsigned i = 0; i < 2 * expander->loop->known_count; i++) {
    const KnownValue *known = &expander->loop->known[i / 2];
    unsigned left = 1 + operations_in((i % 2 ? term_add : term_sub)(sum, known->term));
    if (left >= least) continue;
    least = left;
    best = known;
    *subtracts = i % 2;
  }
  return best;
}

// What changes least is summed first, so that it can leave the loops.
static Value sum_of_parts(Expander *expander, Term sum) {
  Value total = constant(expander, 0);
  for (unsigned depth = 0; depth <= own_depth(expander); depth++) {
    for (unsigned i = 0; i < 2 * sum->part_count; i++) {
      const TermPart *part = &sum->parts[i % sum->part_count];
      bool is_negative = (int32_t)part->coefficient < 0;
      Value value = value_of(expander, part->factor);
      if (value.depth != depth || is_negative != (i >= sum->part_count)) continue;
      uint32_t size = is_negative ? -part->coefficient : part->coefficient;
      if (size != 1) value = binary(expander, LLVMMul, value, constant(expander, size));
      total = LLVMIsNull(total.value) && !is_negative
                  ? value
                  : binary(expander, is_negative ? LLVMSub : LLVMAdd, total, value);
    }
  }
  return total;
}

static Value sum_of(Expander *expander, Term sum) {
  bool subtracts = false;
  const KnownValue *start = best_start(expander, sum, &subtracts);
  if (start) {
    Value rest = value_of(expander, (subtracts ? term_add : term_sub)(sum, start->term));
    return binary(expander, subtracts ? LLVMSub : LLVMAdd, rest,
                  value_from(expander, start->origin));
  }
  if (sum->constant && sum->part_count)
    return binary(expander, LLVMAdd, value_of(expander, sum->variable),
                  constant(expander, sum->constant));
  return sum->part_count ? sum_of_parts(expander, sum) : constant(expander, sum->constant);
}

static LLVMValueRef frozen(LLVMBuilderRef builder, LLVMValueRef value) {
  return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(builder, value, "");
}

static LLVMValueRef compare(LLVMBuilderRef builder, Opcode opcode, LLVMValueRef left,
                            LLVMValueRef right) {
  static const LLVMIntPredicate predicates[EXPR_OPCODES] = {
      [EXPR_EQ] = LLVMIntEQ,   [EXPR_NE] = LLVMIntNE,   [EXPR_LT] = LLVMIntSLT,
      [EXPR_GE] = LLVMIntSGE,  [EXPR_LTU] = LLVMIntULT, [EXPR_GEU] = LLVMIntUGE,
      [EXPR_MIN] = LLVMIntSLT, [EXPR_MAX] = LLVMIntSGT, [EXPR_MINU] = LLVMIntULT,
      [EXPR_MAXU] = LLVMIntUGT};
  return LLVMBuildICmp(builder, predicates[opcode], left, right, "");
}

static LLVMValueRef high_product(const Program *program, LLVMValueRef left, LLVMValueRef right,
                                 bool is_signed) {
  LLVMBuilderRef builder = program->builder;
  LLVMTypeRef wide = LLVMInt64TypeInContext(LLVMGetModuleContext(program->module));
  left = LLVMBuildIntCast2(builder, left, wide, is_signed, "");
  LLVMValueRef product =
      LLVMBuildMul(builder, left, LLVMBuildIntCast2(builder, right, wide, is_signed, ""), "");
  return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, LLVMConstInt(wide, 32, false), ""),
                        program->word, "");
}

static LLVMValueRef reciprocal_word(const Program *program, LLVMValueRef low, LLVMValueRef high,
                                    unsigned word) {
  LLVMBuilderRef builder = program->builder;
  LLVMTypeRef wide = LLVMInt64TypeInContext(LLVMGetModuleContext(program->module));
  high = LLVMBuildShl(builder, LLVMBuildZExt(builder, high, wide, ""),
                      LLVMConstInt(wide, 32, false), "");
  LLVMValueRef divisor =
      frozen(builder, LLVMBuildOr(builder, high, LLVMBuildZExt(builder, low, wide, ""), ""));
  divisor =
      LLVMBuildOr(builder, divisor,
                  LLVMBuildZExt(builder, LLVMBuildIsNull(builder, divisor, ""), wide, ""), "");
  LLVMValueRef whole = LLVMBuildUDiv(builder, LLVMConstAllOnes(wide), divisor, "");
  return LLVMBuildTrunc(builder,
                        LLVMBuildLShr(builder, whole, LLVMConstInt(wide, 32ULL * word, false), ""),
                        program->word, "");
}

// Where the builder stands. No operation may be undefined, whatever its inputs.
static LLVMValueRef operate(const Program *program, Opcode opcode, LLVMValueRef left,
                            LLVMValueRef right, LLVMValueRef third) {
  static const LLVMOpcode plain[EXPR_OPCODES] = {
      [EXPR_ADD] = LLVMAdd, [EXPR_AND] = LLVMAnd,  [EXPR_OR] = LLVMOr,   [EXPR_XOR] = LLVMXor,
      [EXPR_SHL] = LLVMShl, [EXPR_SHR] = LLVMLShr, [EXPR_SRA] = LLVMAShr};
  LLVMBuilderRef builder = program->builder;
  LLVMValueRef zero = program_word(program, 0);
  if (opcode_has(opcode, IS_FLOAT))
    return float_terms_operate(program, opcode, (LLVMValueRef[]){left, right, third});
  if (opcode_has(opcode, IS_SHIFT))
    right = LLVMBuildAnd(builder, right, program_word(program, 31), "");
  if (plain[opcode]) return LLVMBuildBinOp(builder, plain[opcode], left, right, "");
  if (opcode_has(opcode, IS_COMPARISON))
    return LLVMBuildZExt(builder, compare(builder, opcode, left, right), program->word, "");
  switch (opcode) {
  case EXPR_SELECT:
    return LLVMBuildSelect(builder, compare(builder, EXPR_NE, left, zero), right, third, "");
  case EXPR_SEXT8:
  case EXPR_SEXT16: {
    LLVMValueRef spare = program_word(program, opcode == EXPR_SEXT8 ? 24 : 16);
    return LLVMBuildAShr(builder, LLVMBuildShl(builder, left, spare, ""), spare, "");
  }
  case EXPR_MULH:
  case EXPR_MULHU: return high_product(program, left, right, opcode == EXPR_MULH);
  case EXPR_UDIV:
    return LLVMBuildUDiv(
        builder, left,
        operate(program, EXPR_MAXU, frozen(builder, right), program_word(program, 1), NULL), "");
  case EXPR_RECIPROCAL:
  case EXPR_RECIPROCAL_HIGH:
    return reciprocal_word(program, left, right, opcode != EXPR_RECIPROCAL);
  case EXPR_ROR: {
    LLVMValueRef low = LLVMBuildLShr(builder, left, right, "");
    return LLVMBuildOr(
        builder, low, operate(program, EXPR_SHL, left, LLVMBuildNeg(builder, right, ""), NULL), "");
  }
  case EXPR_ABSDIFF: {
    LLVMValueRef larger = operate(program, EXPR_MAX, left, right, NULL);
    return LLVMBuildSub(builder, larger, operate(program, EXPR_MIN, left, right, NULL), "");
  }
  default: return LLVMBuildSelect(builder, compare(builder, opcode, left, right), left, right, "");
  }
}

static Value operation_of(Expander *expander, Term term) {
  Value in[EXPR_INPUTS] = {0};
  // Ahead of the loops, a division would cost its many cycles even if the nest never ran.
  bool divides = opcode_has(term->opcode, ONLY_ON_CORE) &&
                 (term->opcode != EXPR_UDIV || term->in[1]->part_count);
  // And a loop round the nest may change the rounding mode.
  unsigned depth = divides || opcode_has(term->opcode, IS_FLOAT) ? own_depth(expander) : 0;
  for (unsigned i = 0; i < term->in_count; i++) {
    in[i] = value_of(expander, term->in[i]);
    depth = MAX(depth, in[i].depth);
  }
  builder_for(expander, depth);
  return (Value){operate(expander->program, term->opcode, in[0].value, in[1].value, in[2].value),
                 depth};
}

static Value load_of(Expander *expander, Term term) {
  const Program *program = expander->program;
  LLVMValueRef address = expand_term(expander, term->in[0]);
  LLVMBuilderRef builder = expand_builder(expander);
  LLVMTypeRef type = LLVMIntTypeInContext(LLVMGetModuleContext(program->module), 8 * term->number);
  LLVMValueRef load =
      LLVMBuildLoad2(builder, type, LLVMBuildIntToPtr(builder, address, program->pointer, ""), "");
  return (Value){LLVMBuildIntCast2(builder, load, program->word, term->is_signed, ""),
                 own_depth(expander)};
}

static Value compute(Expander *expander, Term term) {
  for (unsigned i = 0; term->part_count && i < expander->loop->known_count; i++)
    if (expander->loop->known[i].term == term)
      return value_from(expander, expander->loop->known[i].origin);
  switch (term->kind) {
  case TERM_SYMBOL: return value_from(expander, *(const Origin *)term->symbol.handle);
  case TERM_LOAD: return load_of(expander, term);
  case TERM_OPERATION: return operation_of(expander, term);
  case TERM_SUM: return sum_of(expander, term);
  default: {
    Value product = value_of(expander, term->in[0]);
    for (unsigned i = 1; i < term->in_count; i++)
      product = binary(expander, LLVMMul, product, value_of(expander, term->in[i]));
    return product;
  }
  }
}

static Value value_of(Expander *expander, Term term) {
  const Value *known = pointer_map_get(&expander->values, term);
  return known ? *known : remember(expander, term, compute(expander, term));
}

LLVMValueRef expand_term(Expander *expander, Term term) {
  LLVMValueRef value = value_of(expander, term).value;
  expand_builder(expander);
  return value;
}

unsigned expand_depth(const SourceLoop *loop, Term term) {
  if (term->has_load || (term_is_operation(term, EXPR_UDIV) && term->in[1]->part_count) ||
      (term->kind == TERM_OPERATION && opcode_has(term->opcode, IS_FLOAT)))
    return loop->depth - 1;
  if (term->kind == TERM_SYMBOL)
    return term->symbol.handle ? ((const Origin *)term->symbol.handle)->depth : 0;
  unsigned depth = 0;
  for (unsigned i = 0; i < (term->kind == TERM_SUM ? term->part_count : term->in_count); i++) {
    unsigned own = expand_depth(loop, term->kind == TERM_SUM ? term->parts[i].factor : term->in[i]);
    depth = MAX(depth, own);
  }
  return depth;
}

LLVMValueRef expand_condition(Expander *expander, Term condition) {
  bool compares = condition->kind == TERM_OPERATION && opcode_has(condition->opcode, IS_COMPARISON);
  LLVMValueRef left = expand_term(expander, compares ? condition->in[0] : condition);
  LLVMValueRef right =
      compares ? expand_term(expander, condition->in[1]) : program_word(expander->program, 0);
  LLVMBuilderRef builder = expand_builder(expander);
  left = frozen(builder, left);
  return compare(builder, compares ? condition->opcode : EXPR_NE, left, frozen(builder, right));
}
