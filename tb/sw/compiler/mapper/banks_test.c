#include "compiler/mapper/banks.h"
#include <criterion/criterion.h>

// Of `count` copies of a load, `spacing` bytes apart, in one step of three.
static double stalls_of(GraphNode node, unsigned count, int spacing, unsigned slack) {
  Arena arena = {0};
  GraphNode nodes[MACHINE_LANES];
  BankIssue issues[MACHINE_LANES];
  for (unsigned n = 0; n < count; n++, node.offset += spacing) {
    nodes[n] = node;
    issues[n] = (BankIssue){0, n};
  }
  Banks banks =
      banks_of_graph(&arena, &(Graph){.nodes = nodes, .node_count = count, .slack = slack});
  double stalls = banks_stalls(&banks, issues, 3);
  arena_free(&arena);
  return stalls;
}

Test(banks, a_stream_stalls_only_where_its_words_share_a_bank) {
  GraphNode words = {.op = OP_LW_STEP, .in = {{OPERAND_LIVE_IN, 1}, {OPERAND_CONST, 32}}};
  GraphNode bytes = {.op = OP_LBU_STEP, .in = {{OPERAND_LIVE_IN, 1}, {OPERAND_CONST, 8}}};
  cr_expect_eq(stalls_of(words, 8, 4, 0), 0);
  cr_expect_eq(stalls_of(bytes, 8, 1, 0), 0);
  cr_expect_eq(stalls_of(words, 8, 8, 0), 1);
  cr_expect_eq(stalls_of(words, 8, 32, 1), 6);
}

// Eight balls in eight bins put 2.6 in the fullest, on average.
Test(banks, random_indices_collide_unless_each_lane_has_a_copy) {
  GraphNode gather = {.op = OP_LW, .in = {{OPERAND_LIVE_IN, 1}, {OPERAND_CARRIED, 0}}};
  cr_expect_float_eq(stalls_of(gather, 8, 0, 0), 1.6, 0.1);
  gather.copies = 8;
  cr_expect_eq(stalls_of(gather, 8, 0, 0), 0);
}
