// flow.h: the control flow within one trip of a loop: a graph without cycles, in which each inner
// loop is one node.
#pragma once
#include "compiler/ir/nest.h"
#include "compiler/llvm/values.h"
#include "support/pointer_map.h"

enum { MAX_FLOW_NODES = 128 };

typedef unsigned __int128 NodeSet;

typedef struct {
  LLVMBasicBlockRef block; // or the header of
  LlvmLoop *child;
  NodeSet successors;
  NodeSet dominators, post_dominators; // both include the node itself
  unsigned ways_on;                    // edges, less the exits that discard the trip
} FlowNode;

enum { EDGE_REPEATS = -1, EDGE_LEAVES = -2 };

typedef struct {
  unsigned from;
  int to;                           // a node, or one of the above
  LLVMBasicBlockRef source, target; // the source may be in an inner loop
} FlowEdge;

typedef struct {
  FlowNode *nodes; // in an order that runs forward
  FlowEdge *edges; // by their `from`
  unsigned node_count, edge_count;
} Flow;

// A trip that leaves the outermost loop is made again by the core, so with `exits_discard` nothing
// depends on an exit's not having been taken.
Refusal flow_find(Arena *arena, Analysis *analysis, LlvmLoop *loop, bool exits_discard, Flow *flow);

// The same without the `rare` blocks: an edge to one of them leaves. The edges to the `fatal` ones,
// which lie outside the loop, are left out. Either set may be NULL.
Refusal flow_find_common(Arena *arena, Analysis *analysis, LlvmLoop *loop, bool exits_discard,
                         const PointerMap *rare, const PointerMap *fatal, Flow *flow);

unsigned flow_nearest_dominator(const Flow *flow, unsigned node);

static inline NodeSet node_set_of(unsigned index) { return (NodeSet)1 << index; }
static inline bool node_set_has(NodeSet set, unsigned index) { return set >> index & 1; }
