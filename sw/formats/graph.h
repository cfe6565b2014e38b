// graph.h: one iteration of a loop as cell operations: all that the mapper knows of a program.
#pragma once
#include "arch/loop_image.h"
#include "arch/packed.h"
#include "support/src_loc.h"

typedef enum {
  OPERAND_CONST,     // any 32-bit value; an unused operand is the constant 0
  OPERAND_LIVE_IN,   // value is a register of the CRF, read at the start
  OPERAND_NODE,      // value is a node of this iteration, which comes earlier in the list
  OPERAND_CARRIED,   // value is any node, of the iteration before; see GraphNode.edge
  OPERAND_ROW_FIRST, // the two flags are for predicates only
  OPERAND_ROW_LAST,
} OperandKind;

typedef struct {
  OperandKind kind;
  uint32_t value;
} Operand;

static inline bool operand_equal(Operand a, Operand b) {
  return a.kind == b.kind && a.value == b.value;
}

// IN_EDGE is what replaces a, b or c under EDGE_FIRST_* or EDGE_ROW_*.
enum { IN_A, IN_B, IN_C, IN_PREDICATE, IN_EDGE, IN_COUNT };

typedef struct {
  Op op; // never OP_NOP, OP_PUT or OP_SET; OP_CONST has its value in in[IN_B]
  Operand in[IN_COUNT];
  bool skip_on_zero; // false with a predicate of constant 0: never skipped
  bool pinned;
  EdgeMode edge;   // a carried operand has no value in the first iteration unless this gives one
  unsigned tail;   // edge_arg of EDGE_TAIL; of a packed access, with PACKED_TAIL_HALVES
  unsigned shift;  // aux; none if the operation steps, or has a sub-opcode
  int32_t offset;  // imm of a stepping access
  unsigned lane;   // that a pinned access must use
  unsigned copies; // of the table, if the access goes through a window; only affects speed
  unsigned group;  // if not 0, the accesses that share it lie at their `place` from one address;
  int32_t place;   // both only affect speed
  SrcLoc loc;
} GraphNode;

// `to`, `distance` iterations later, issues at least `latency` steps after `from`. Two accesses
// with latency 0 share a step only if their lanes keep them in order.
typedef struct {
  unsigned from, to, latency, distance;
} GraphOrder;

// The node's result in the last live iteration goes to this register of the CRF.
typedef struct {
  unsigned node, crf_register;
} GraphLiveOut;

// The start instruction gives the trip count. Holding stores and live-outs back until every older
// iteration's exits are known is the mapper's duty, and needs no GraphOrder.
typedef struct {
  GraphNode *nodes;
  GraphOrder *orders;
  GraphLiveOut *live_outs;
  unsigned node_count, order_count, live_out_count;
  Repeat repeat;
  unsigned step, slack;
  unsigned row_iterations; // likely in a row, or 0 if unknown; only affects speed
  unsigned rows_register;  // with REPEAT_ROWS: the CRF register that holds the number of rows
} Graph;

enum { GRAPH_CRF_REGISTERS = 32 };

// How many of in[] the node's word takes from sources.
static inline int graph_input_count(const GraphNode *node) {
  if (node->op == OP_CONST) return 0;
  return node->edge == EDGE_NONE || node->edge == EDGE_TAIL ? IN_EDGE : IN_COUNT;
}

// A constant predicate needs no source, unless it picks some bytes of a packed access.
static inline bool graph_predicate_is_folded(const GraphNode *node) {
  Operand predicate = node->in[IN_PREDICATE];
  return predicate.kind == OPERAND_CONST &&
         (!op_is_packed_access(node->op) || packed_predicate_is_uniform(predicate.value));
}

// The field of a word that gives the source of an input.
static inline uint16_t *graph_input_field(ContextWord *word, int input) {
  uint16_t *const fields[IN_COUNT] = {&word->a, &word->b, &word->c, &word->predicate,
                                      &word->edge_arg};
  return fields[input];
}

static inline const char *graph_input_name(int input) {
  static const char *const names[IN_COUNT] = {"a", "b", "c", "predicate", "edge"};
  return names[input];
}
