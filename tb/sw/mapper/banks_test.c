#include "mapper/stalls.h"
#include "tb/support/programs.h"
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
  double stalls = stalls_expected(&banks, issues, 3);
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

// Eight words in a row touch nine, unless they are aligned.
Test(banks, packed_accesses_may_want_the_next_bank_too) {
  GraphNode packed = {.op = OP_LP_STEP, .in = {{OPERAND_LIVE_IN, 1}, {OPERAND_CONST, 32}}};
  cr_expect_eq(stalls_of(packed, 7, 4, 0), 0);
  cr_expect_gt(stalls_of(packed, 8, 4, 0), 0.5);
}

// Eight balls in eight bins put 2.6 in the fullest, on average.
Test(banks, random_indices_collide_unless_each_lane_has_a_copy) {
  GraphNode gather = {.op = OP_LW, .in = {{OPERAND_LIVE_IN, 1}, {OPERAND_CARRIED, 0}}};
  cr_expect_float_eq(stalls_of(gather, 8, 0, 0), 1.6, 0.1);
  gather.copies = 8;
  cr_expect_eq(stalls_of(gather, 8, 0, 0), 0);
}

Test(banks, full_streams_lose_under_a_twentieth_at_any_alignment) {
  const char *source = "tb/sw/mapper/programs/streams.c", *program = compile(WORDS(source));
  for (Words shift = WORDS("0", "1", "2", "3", "4", "5", "6", "7"); *shift; shift++) {
    Outcome run = run_on(ON_RTL, program, WORDS(*shift));
    if (**shift == '3') cr_expect_str_eq(run.out, run_native(WORDS(source), WORDS("3")).out);
    for (Words loop = WORDS("filter", "interpolate"); *loop; loop++) {
      cr_expect_lt(20 * loop_counter(&run, *loop, "conflict_cycles"),
                   loop_counter(&run, *loop, "kernel_cycles"), "%s, shifted by %s", *loop, *shift);
    }
  }
}
