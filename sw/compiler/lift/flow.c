#include "compiler/lift/flow.h"

static bool node_holds(const FlowNode *node, LLVMBasicBlockRef block) {
  return node->child ? loop_contains(node->child, block) : node->block == block;
}

static int node_of(const Flow *flow, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < flow->node_count; i++)
    if (node_holds(&flow->nodes[i], block)) return (int)i;
  return EDGE_LEAVES;
}

static bool is_new_target(LLVMValueRef branch, unsigned index) {
  for (unsigned i = 0; i < index; i++)
    if (LLVMGetSuccessor(branch, i) == LLVMGetSuccessor(branch, index)) return false;
  return true;
}

static bool is_among(const PointerMap *blocks, LLVMBasicBlockRef block) {
  return blocks && pointer_map_get(blocks, block);
}

// Returns false if an edge runs backwards.
static bool add_edges(Arena *arena, LlvmLoop *loop, const PointerMap *rare, const PointerMap *fatal,
                      Flow *flow, unsigned from, LLVMBasicBlockRef source) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(source);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
    int to = target == loop_header(loop) ? EDGE_REPEATS : node_of(flow, target);
    if (is_among(rare, target)) to = EDGE_LEAVES;
    if ((to == (int)from && flow->nodes[from].child) || !is_new_target(branch, i) ||
        is_among(fatal, target) ||
        (to == EDGE_LEAVES && !llvm_is_exit(loop, target) && !is_among(rare, target)))
      continue;
    if (to >= 0 && to <= (int)from) return false;
    ARENA_PUSH(arena, flow->edges, flow->edge_count, {from, to, source, target});
  }
  return true;
}

static void find_dominators(Flow *flow, bool exits_discard) {
  FlowNode *nodes = flow->nodes;
  NodeSet ends = 0;
  nodes[0].dominators = 1;
  for (const FlowEdge *edge = flow->edges; edge < flow->edges + flow->edge_count; edge++) {
    if (edge->to == EDGE_LEAVES && exits_discard) continue;
    nodes[edge->from].ways_on++;
    if (edge->to < 0) {
      ends |= node_set_of(edge->from);
      continue;
    }
    NodeSet through = nodes[edge->from].dominators | node_set_of((unsigned)edge->to);
    nodes[edge->from].successors |= node_set_of((unsigned)edge->to);
    nodes[edge->to].dominators =
        nodes[edge->to].dominators ? nodes[edge->to].dominators & through : through;
  }
  for (unsigned i = flow->node_count; i--;) {
    NodeSet common = node_set_has(ends, i) ? 0 : ~(NodeSet)0;
    for (unsigned to = i + 1; to < flow->node_count; to++)
      if (node_set_has(nodes[i].successors, to)) common &= nodes[to].post_dominators;
    nodes[i].post_dominators = common | node_set_of(i);
  }
}

Refusal flow_find(Arena *arena, Analysis *analysis, LlvmLoop *loop, bool exits_discard,
                  Flow *flow) {
  return flow_find_common(arena, analysis, loop, exits_discard, NULL, NULL, flow);
}

Refusal flow_find_common(Arena *arena, Analysis *analysis, LlvmLoop *loop, bool exits_discard,
                         const PointerMap *rare, const PointerMap *fatal, Flow *flow) {
  *flow = (Flow){0};
  if (!loop_preheader(loop)) return (Refusal){"a computed goto enters it"};
  LLVMBasicBlockRef *blocks = llvm_blocks_of(arena, analysis, loop);
  unsigned count = 0;
  for (unsigned i = 0; i < loop_block_count(loop); i++)
    if (!is_among(rare, blocks[i])) blocks[count++] = blocks[i];
  for (unsigned i = 0; i < count; i++) {
    LlvmLoop *holder = analysis_loop_at(analysis, blocks[i]);
    if (holder != loop && (loop_parent(holder) != loop || loop_header(holder) != blocks[i]))
      continue;
    if (flow->node_count == MAX_FLOW_NODES) return (Refusal){"it has too many branches"};
    ARENA_PUSH(arena, flow->nodes, flow->node_count,
               {blocks[i], .child = holder == loop ? NULL : holder});
  }
  for (unsigned from = 0; from < flow->node_count; from++)
    for (unsigned i = 0; i < count; i++)
      if (node_holds(&flow->nodes[from], blocks[i]) &&
          !add_edges(arena, loop, rare, fatal, flow, from, blocks[i]))
        return (Refusal){"a goto jumps into a loop inside it"};
  find_dominators(flow, exits_discard);
  return (Refusal){0};
}

unsigned flow_nearest_dominator(const Flow *flow, unsigned node) {
  unsigned nearest = node - 1;
  while (!node_set_has(flow->nodes[node].dominators, nearest)) nearest--;
  return nearest;
}
