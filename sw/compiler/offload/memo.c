#include "compiler/offload/memo.h"
#include <string.h>

struct Mapped {
  Graph graph;
  MapperOptions options;
  const int *polishes; // the node_of_word of the mapping that this one improves, or NULL
  Mapping mapping;
  const char *failure;
};

// Padding that differs only costs a second mapping, which is the same as the first.
static bool same_bytes(const void *one, const void *other, size_t bytes) {
  return !bytes || memcmp(one, other, bytes) == 0;
}

static bool same_graph(const Graph *one, const Graph *other) {
  Graph figures = *other;
  figures.nodes = one->nodes;
  figures.orders = one->orders;
  figures.live_outs = one->live_outs;
  return same_bytes(one, &figures, sizeof figures) &&
         same_bytes(one->nodes, other->nodes, one->node_count * sizeof *one->nodes) &&
         same_bytes(one->orders, other->orders, one->order_count * sizeof *one->orders) &&
         same_bytes(one->live_outs, other->live_outs, one->live_out_count * sizeof *one->live_outs);
}

// The other options hold for the whole program.
static const Mapped *recall(const Program *program, const Mapped *wanted) {
  for (unsigned i = program->mapped_count; i--;) {
    const Mapped *known = &program->mapped[i];
    if (known->polishes == wanted->polishes && same_graph(&known->graph, &wanted->graph) &&
        known->options.max_ii == wanted->options.max_ii &&
        known->options.iterations == wanted->options.iterations)
      return known;
  }
  return NULL;
}

const char *memo_map(Program *program, const Graph *graph, const MapperOptions *options,
                     Mapping *mapping) {
  Mapped job = {*graph, *options, .mapping = *mapping};
  const Mapped *known = recall(program, &job);
  if (!known) {
    job.failure = mapper_map(program->arena, program->machine, graph, options, &job.mapping);
    ARENA_PUSH(program->arena, program->mapped, program->mapped_count, job);
    known = &job;
  }
  *mapping = known->mapping;
  return known->failure;
}

Mapping memo_polish(Program *program, const Graph *graph, const MapperOptions *options,
                    const Mapping *mapping) {
  Mapped job = {*graph, *options, .polishes = mapping->node_of_word};
  const Mapped *known = recall(program, &job);
  if (known) return known->mapping;
  job.mapping = mapper_polish(program->arena, program->machine, graph, options, mapping);
  ARENA_PUSH(program->arena, program->mapped, program->mapped_count, job);
  return job.mapping;
}
