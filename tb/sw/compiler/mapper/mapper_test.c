#include "random_graph.h"
#include <criterion/criterion.h>

static Machine machine_of(unsigned rows, unsigned columns, unsigned reach, uint64_t multipliers) {
  Machine machine = {rows, columns, reach, .contexts = 512, .bank_bytes = 4096};
  machine.multipliers = multipliers & ((UINT64_C(1) << rows * columns) - 1);
  return machine;
}

static void expect_right(Machine machine, MapperOptions options, uint32_t seed, unsigned nodes,
                         unsigned live_ins) {
  Arena arena = {0};
  Graph graph = random_graph(&arena, &machine, seed, nodes, live_ins);
  Mapping mapping;
  const char *problem = mapper_map(&arena, &machine, &graph, &options, &mapping);
  const uint32_t trips[] = {1, 2, 5, RANDOM_GRAPH_MAX_ITERATIONS};
  for (unsigned n = 0; !problem && n < sizeof trips / sizeof *trips; n++) {
    problem = compare_with_graph(&arena, &machine, &graph, &mapping, seed + n, trips[n]);
  }
  cr_expect_null(problem, "seed %u, %u nodes on %ux%u: %s", seed, nodes, machine.rows,
                 machine.columns, problem);
  arena_free(&arena);
}

Test(mapper, random_graphs_compute_what_they_say) {
  for (uint32_t seed = 1; seed <= 150; seed++) {
    expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){0}, seed, 1 + seed % 50, 6);
  }
}

Test(mapper, random_graphs_compute_what_they_say_in_a_single_phase) {
  for (uint32_t seed = 201; seed <= 260; seed++) {
    expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){.single_phase = true}, seed,
                 1 + seed % 30, 6);
  }
}

Test(mapper, any_shape_reach_and_set_of_multipliers_will_do) {
  for (uint32_t seed = 0; seed < 50; seed++) {
    Machine machine =
        machine_of(2 + seed % 5, 2 + seed / 5 % 5, 1 + seed % 3, seed % 2 ? ~0ULL : 0x5a5a5a5a5);
    expect_right(machine, (MapperOptions){.single_phase = seed % 7 == 0}, 300 + seed, 4 + seed % 17,
                 4);
  }
}

Test(mapper, takes_700_nodes_and_26_live_ins) {
  expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){0}, 400, 700, 26);
}
