#include "sim/profile/edges.h"

Edges edges_create(Arena *arena, CodeMap map) {
  return (Edges){arena, ARENA_NEW(arena, Edge *, map.words), ARENA_NEW(arena, Edge *, map.words),
                 map};
}

void edges_count(Edges *edges, uint32_t pc, uint32_t target, unsigned views) {
  uint32_t word = code_map_index(&edges->map, pc);
  if (word == edges->map.words) return; // the program made this code itself
  Edge **link = &edges->from[word];
  while (*link && (*link)->target != target) link = &(*link)->next;
  if (!*link) {
    *link = ARENA_NEW(edges->arena, Edge, 1);
    (*link)->target = target;
  }
  Edge *edge = *link;
  edge->counts[VIEW_AS_RUN] += views >> VIEW_AS_RUN & 1;
  if (!(views >> VIEW_ON_CORE & 1)) return;
  edge->counts[VIEW_ON_CORE]++;
  if (edges->latest[word] != edge) edge->streak = 0;
  edges->latest[word] = edge;
  edge->squares += (double)(int64_t)(2 * edge->streak++ + 1); // (n + 1)^2 - n^2
}

const Edge *edges_busiest(const Edges *edges, uint32_t pc, View view) {
  const Edge *best = NULL;
  for (const Edge *edge = edges_from(edges, pc); edge; edge = edge->next)
    if (edge->counts[view] > (best ? best->counts[view] : 0)) best = edge;
  return best;
}
