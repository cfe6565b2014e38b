#include "random_graph.h"
#include <criterion/criterion.h>
#include <string.h>

static Machine machine_of(unsigned rows, unsigned columns, unsigned reach, uint64_t multipliers) {
  Machine machine = {rows, columns, reach, .contexts = 512, .bank_bytes = 4096};
  machine.multipliers = multipliers & ((UINT64_C(1) << rows * columns) - 1);
  return machine;
}

static void expect_right(Machine machine, MapperOptions options, uint32_t seed, unsigned nodes,
                         unsigned live_ins) {
  Arena arena = {0};
  seed += 1000 * test_setting("SEED", 0);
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
  for (uint32_t seed = 1; seed <= 100; seed++) {
    expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){0}, seed, 1 + seed % 50, 6);
  }
}

Test(mapper, random_graphs_compute_what_they_say_in_a_single_phase) {
  for (uint32_t seed = 201; seed <= 260; seed++) {
    expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){.single_phase = true}, seed,
                 1 + seed % 30, 6);
  }
}

Test(mapper, packed_operations_and_accesses_go_to_the_cells_that_have_them) {
  for (uint32_t seed = 501; seed <= 540; seed++) {
    Machine machine = machine_of(4, 4, 3, ~0ULL);
    for (Extension extension = 0; extension < EXTENSION_COUNT; extension++)
      machine.extensions[extension] = seed % 2 ? 0xffff : 0x0ff0 ^ 0x3333 << extension % 3;
    machine.extensions[EXTENSION_UNALIGNED] &= machine_cells_that_do(&machine, OP_LW);
    expect_right(machine, (MapperOptions){.single_phase = seed % 5 == 0}, seed, 4 + seed % 25, 6);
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

Test(mapper, each_operation_goes_to_a_cell_that_has_it) {
  for (uint32_t seed = 0; seed < 10; seed++) {
    Machine machine = machine_of(4, 4, 3, ~0ULL);
    for (Op op = OP_ADD; op <= OP_EXIT_GEU; op++) {
      machine.omitted[op] = (op + 40 * seed) * 0x9e3779b1U >> 16 & ~(1U << op % 16);
    }
    expect_right(machine, (MapperOptions){0}, 500 + seed, 20, 4);
  }
}

Test(mapper, takes_700_nodes_and_26_live_ins) {
  expect_right(machine_of(4, 4, 3, ~0ULL), (MapperOptions){0}, 400, 700, 26);
}

static const Operand zero = {OPERAND_CONST, 0};
static Operand constant(uint32_t value) { return (Operand){OPERAND_CONST, value}; }
static Operand live_in(unsigned index) { return (Operand){OPERAND_LIVE_IN, index}; }

static Operand add(Arena *arena, Graph *graph, GraphNode node) {
  ARENA_PUSH(arena, graph->nodes, graph->node_count, node);
  return (Operand){OPERAND_NODE, graph->node_count - 1};
}

// c[i] = a[i] * b[i]
static Graph vector_product(Arena *arena, unsigned unroll) {
  Graph graph = {.repeat = REPEAT_COUNTED, .step = unroll, .slack = 1};
  Operand stride = constant(4 * unroll);
  for (int offset = 0; offset < 4 * (int)unroll; offset += 4) {
    Operand a =
        add(arena, &graph, (GraphNode){OP_LW_STEP, {live_in(10), stride}, .offset = offset});
    Operand b =
        add(arena, &graph, (GraphNode){OP_LW_STEP, {live_in(11), stride}, .offset = offset});
    Operand product = add(arena, &graph, (GraphNode){.op = OP_MULADD, .in = {zero, a, b}});
    add(arena, &graph, (GraphNode){OP_SW_STEP, {live_in(12), stride, product}, .offset = offset});
  }
  return graph;
}

// A live-out that is multiplied `count` times an iteration.
static Graph power(Arena *arena, unsigned count) {
  Graph graph = {.repeat = REPEAT_COUNTED, .step = 1};
  GraphNode node = {.op = OP_MULADD, .edge = EDGE_FIRST_B};
  node.in[IN_B] = (Operand){OPERAND_CARRIED, count - 1};
  node.in[IN_C] = node.in[IN_EDGE] = live_in(10);
  for (unsigned n = 0; n < count; n++) {
    node.in[IN_B] = add(arena, &graph, node);
    node.edge = EDGE_NONE;
  }
  ARENA_PUSH(arena, graph.live_outs, graph.live_out_count, (GraphLiveOut){count - 1, 10});
  return graph;
}

Test(mapper, three_streams_fill_all_lanes_and_never_meet_in_a_bank) {
  Arena arena = {0};
  Machine machine = machine_of(4, 4, 3, ~0ULL);
  Graph graph = vector_product(&arena, 8);
  Mapping mapping;
  cr_assert_null(mapper_map(&arena, &machine, &graph, &(MapperOptions){0}, &mapping));
  cr_expect_eq(mapping.bounds.kind, BOUND_LANES);
  cr_expect_eq(mapping.bounds.mii, 3);
  cr_expect_eq(mapping.ii, 3);
  cr_expect_eq(mapping.stalls, 0);
  cr_expect_leq(mapping.init_steps, 3);
  arena_free(&arena);
}

// Rounds of 16 look-ups, each four of which make one word of the next round.
static Graph cipher(Arena *arena, unsigned rounds) {
  Graph graph = {.repeat = REPEAT_COUNTED, .step = 1, .slack = 1};
  Operand words[2][4];
  for (int n = 0; n < 4; n++) {
    words[0][n] =
        add(arena, &graph, (GraphNode){OP_LW_STEP, {live_in(10), constant(16)}, .offset = 4 * n});
  }
  for (unsigned round = 0; round < rounds; round++) {
    for (unsigned n = 0; n < 16; n++) {
      Operand *word = &words[(round + 1) % 2][n / 4], source = words[round % 2][(n / 4 + n) % 4];
      Operand index = add(arena, &graph, (GraphNode){OP_SHR, {source, constant(8 * (n % 4))}});
      Operand entry = add(arena, &graph, (GraphNode){OP_LW, {live_in(12), index}});
      *word = n % 4 ? add(arena, &graph, (GraphNode){OP_XOR, {*word, entry}}) : entry;
    }
  }
  for (int n = 0; n < 4; n++) {
    add(arena, &graph,
        (GraphNode){
            OP_SW_STEP, {live_in(11), constant(16), words[rounds % 2][n]}, .offset = 4 * n});
  }
  return graph;
}

Test(mapper, larger_arrays_find_the_last_free_lane) {
  for (unsigned side = 5; side <= 6; side++) {
    Arena arena = {0};
    Machine machine = machine_of(side, side, 3, ~0ULL);
    Graph graph = cipher(&arena, 12);
    Mapping mapping;
    cr_assert_null(
        mapper_map(&arena, &machine, &graph, &(MapperOptions){.is_quick = true}, &mapping));
    cr_expect_eq(mapping.ii, (4 + 12 * 16 + 4) / MACHINE_LANES, "%u on %ux%u", mapping.ii, side,
                 side);
    arena_free(&arena);
  }
}

Test(mapper, a_recurrence_bounds_the_interval_and_max_ii_is_obeyed) {
  Arena arena = {0};
  Machine machine = machine_of(4, 4, 3, ~0ULL);
  Graph graph = power(&arena, 3);
  Mapping mapping;
  cr_assert_null(mapper_map(&arena, &machine, &graph, &(MapperOptions){0}, &mapping));
  cr_expect_eq(mapping.bounds.kind, BOUND_RECURRENCE);
  cr_expect_eq(mapping.bounds.mii, 6);
  cr_expect_eq(mapping.ii, 6);
  cr_expect_eq(mapping.final_steps, 1);
  cr_expect_not_null(mapper_map(&arena, &machine, &graph, &(MapperOptions){.max_ii = 5}, &mapping));
  arena_free(&arena);
}

Test(mapper, a_graph_that_cannot_map_gets_its_reason) {
  Arena arena = {0};
  Machine plain = machine_of(4, 4, 3, 0), full = machine_of(4, 4, 3, ~0ULL);
  Graph small = power(&arena, 1), slow = power(&arena, 129), wide = vector_product(&arena, 43);
  MapperOptions options = {0};
  Mapping mapping;
  cr_expect(strstr(mapper_map(&arena, &plain, &small, &options, &mapping), "it multiplies"));
  cr_expect(strstr(mapper_map(&arena, &full, &slow, &options, &mapping), "configuration memory"));
  cr_expect(strstr(mapper_map(&arena, &full, &wide, &options, &mapping), "pointers"));
  small.nodes[0].op = OP_ROR;
  full.omitted[OP_ROR] = 0xffff;
  cr_expect(strstr(mapper_map(&arena, &full, &small, &options, &mapping), "it needs 'ror'"));
  arena_free(&arena);
}

Test(mapper, the_same_graph_gives_the_same_bits) {
  Arena arena = {0};
  Machine machine = machine_of(4, 4, 3, ~0ULL);
  Graph graph = random_graph(&arena, &machine, 7, 40, 8);
  Mapping one, other;
  cr_assert_null(mapper_map(&arena, &machine, &graph, &(MapperOptions){0}, &one));
  cr_assert_null(mapper_map(&arena, &machine, &graph, &(MapperOptions){0}, &other));
  cr_assert_eq(one.config.contexts, other.config.contexts);
  cr_expect_arr_eq(one.config.words, other.config.words,
                   one.config.contexts * machine_cells(&machine) * sizeof(ContextWord));
  arena_free(&arena);
}

// Copies one word of each of `count` arrays to another, so that they meet in the banks.
static Graph copies(Arena *arena, unsigned count) {
  Graph graph = {.repeat = REPEAT_COUNTED, .step = 1};
  for (unsigned n = 0; n < count; n++) {
    Operand word = add(arena, &graph, (GraphNode){OP_LW_STEP, {live_in(11 + n), constant(4)}});
    add(arena, &graph, (GraphNode){OP_SW_STEP, {live_in(20 + n), constant(4), word}});
  }
  return graph;
}

// Polishing sees only the figures that it must beat. In so short a run, ten steps would pay for
// many stalls.
Test(mapper, polishing_shortens_a_mapping_but_not_at_the_price_of_stalls) {
  Arena arena = {0};
  Machine machine = machine_of(4, 4, 3, ~0ULL);
  const MapperOptions brief = {.iterations = 1};
  Graph graph = copies(&arena, 4);
  Mapping slow;
  cr_assert_null(mapper_map(&arena, &machine, &graph, &brief, &slow));
  slow.length += 10;
  cr_assert_gt(slow.stalls, 0.5);
  cr_expect_lt(mapper_polish(&arena, &machine, &graph, &brief, &slow).length, slow.length);
  slow.stalls = 0;
  cr_expect_eq(mapper_polish(&arena, &machine, &graph, &brief, &slow).stalls, 0);
  arena_free(&arena);
}
