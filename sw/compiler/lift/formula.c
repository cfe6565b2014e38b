#include "compiler/lift/formula.h"

enum { MAX_BRANCH_DEPTH = 4, MAX_POISON_DEPTH = 8 };

static unsigned add_node(Formula *formula, FormulaNode node) {
  if (formula->count == MAX_FORMULA_NODES) return NO_NODE;
  formula->nodes[formula->count] = node;
  return formula->count++;
}

// What a rare path computes has not been lifted.
static unsigned node_for(Formula *formula, const Values *values, LLVMValueRef value) {
  for (unsigned i = 0; i < formula->count; i++)
    if (formula->nodes[i].value == value) return i;
  unsigned bits = llvm_bits(value);
  if (!bits || bits > 64 ||
      (llvm_is_in(values->invariants.root, value) && !pointer_map_get(&values->definitions, value)))
    return NO_NODE;
  if (!LLVMIsAConstantInt(value)) return add_node(formula, (FormulaNode){.value = value, bits});
  return add_node(formula, (FormulaNode){FORMULA_CONSTANT, value, bits,
                                         .constant = LLVMConstIntGetSExtValue(value)});
}

static bool has_all_inputs(const FormulaNode *node) {
  for (unsigned i = 0; i < node->in_count; i++)
    if (node->in[i] == NO_NODE) return false;
  return true;
}

// What the phi takes once `block` has run. A path that misses the phi runs out of depth.
static unsigned choice_after(Formula *formula, const Values *values, LLVMValueRef phi,
                             LLVMBasicBlockRef block, unsigned depth) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (!depth || !LLVMIsABranchInst(branch)) return NO_NODE;
  FormulaNode choice = {FORMULA_INSTRUCTION, NULL, llvm_bits(phi), LLVMSelect, .in_count = 3};
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
    choice.in[1 + i] = next == LLVMGetInstructionParent(phi)
                           ? node_for(formula, values, llvm_incoming(phi, block))
                           : choice_after(formula, values, phi, next, depth - 1);
  }
  if (!LLVMIsConditional(branch)) return choice.in[1];
  choice.in[0] = node_for(formula, values, LLVMGetCondition(branch));
  return has_all_inputs(&choice) ? add_node(formula, choice) : NO_NODE;
}

static void read_phi(Formula *formula, const Values *values, FormulaNode *node) {
  LLVMBasicBlockRef fork = pointer_map_get(&values->forks, LLVMGetInstructionParent(node->value));
  unsigned known = formula->count;
  unsigned choice =
      fork ? choice_after(formula, values, node->value, fork, MAX_BRANCH_DEPTH) : NO_NODE;
  if (choice == NO_NODE || formula->nodes[choice].value) {
    formula->count = known;
    return;
  }
  formula->nodes[choice].value = node->value;
  *node = formula->nodes[--formula->count];
}

// Leaves the kind alone if the call is no arithmetic that is known here.
static void describe_call(FormulaNode *node) {
  static const struct {
    const char *name;
    LLVMIntPredicate keeps_first;
  } extremes[] = {{"llvm.smin.", LLVMIntSLE},
                  {"llvm.smax.", LLVMIntSGE},
                  {"llvm.umin.", LLVMIntULE},
                  {"llvm.umax.", LLVMIntUGE}};
  for (size_t i = 0; i < sizeof extremes / sizeof *extremes; i++)
    if (llvm_calls(node->value, extremes[i].name))
      *node = (FormulaNode){FORMULA_EXTREME, node->value, node->bits,
                            .predicate = extremes[i].keeps_first, .in_count = 2};
  if (llvm_calls(node->value, "llvm.abs."))
    *node = (FormulaNode){FORMULA_MAGNITUDE, node->value, node->bits, .in_count = 1};
}

static void describe(FormulaNode *node) {
  LLVMValueRef value = node->value;
  node->opcode = LLVMGetInstructionOpcode(value);
  switch (node->opcode) {
  case LLVMCall: describe_call(node); return;
  case LLVMAdd:
  case LLVMSub: node->never_overflows = LLVMGetNSW(value); break;
  case LLVMOr: node->opcode = LLVMGetIsDisjoint(value) ? LLVMAdd : LLVMOr; break;
  case LLVMICmp: node->predicate = LLVMGetICmpPredicate(value); break;
  case LLVMMul:
  case LLVMSDiv:
  case LLVMSRem:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
  case LLVMAnd:
  case LLVMXor:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFreeze:
  case LLVMSelect: break;
  default: return;
  }
  node->kind = FORMULA_INSTRUCTION;
  node->in_count = (unsigned)LLVMGetNumOperands(value);
}

void formula_read(Formula *formula, const Values *values, LLVMValueRef root) {
  formula->count = 0;
  add_node(formula, (FormulaNode){.value = root, llvm_bits(root)});
  for (FormulaNode *node = formula->nodes; node < formula->nodes + formula->count; node++) {
    if (node->kind != FORMULA_LEAF || !LLVMIsAInstruction(node->value)) continue;
    if (LLVMIsAPHINode(node->value)) {
      read_phi(formula, values, node);
      continue;
    }
    FormulaNode read = *node;
    describe(&read);
    for (unsigned i = 0; i < read.in_count; i++)
      read.in[i] = node_for(formula, values, LLVMGetOperand(node->value, i));
    if (has_all_inputs(&read)) *node = read;
  }
}

static bool follows(const Formula *formula, unsigned index, FormulaSet *given) {
  const FormulaNode *node = &formula->nodes[index];
  if (*given & formula_set_of(index)) return true;
  if (node->kind == FORMULA_LEAF) return false;
  for (unsigned i = 0; i < node->in_count; i++)
    if (!follows(formula, node->in[i], given)) return false;
  *given |= formula_set_of(index);
  return true;
}

bool formula_follows_from(const Formula *formula, unsigned node, FormulaSet given) {
  return follows(formula, node, &given);
}

static bool needs_shift(const Formula *formula, unsigned index, unsigned amount, unsigned bits,
                        unsigned depth) {
  const FormulaNode *node = &formula->nodes[index];
  if (formula_is_shift(node) && node->in[1] == amount && node->bits == bits) return true;
  if (!depth || formula_is(node, LLVMFreeze)) return false;
  unsigned poisoned = 0;
  for (unsigned i = 0; i < node->in_count; i++)
    poisoned |= (unsigned)needs_shift(formula, node->in[i], amount, bits, depth - 1) << i;
  return formula_is(node, LLVMSelect) ? poisoned & 1 || poisoned == 6 : poisoned;
}

bool formula_needs_shift(const Formula *formula, unsigned node, unsigned amount, unsigned bits) {
  return needs_shift(formula, node, amount, bits, MAX_POISON_DEPTH);
}
