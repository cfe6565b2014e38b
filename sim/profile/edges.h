// edges.h: how often each jump, call and branch of a program went to each of its targets.
#pragma once
#include "sim/program/code_map.h"
#include "support/arena.h"
#include <stdint.h>

// A run is counted in two ways.
typedef enum {
  VIEW_AS_RUN,  // what the core executed
  VIEW_ON_CORE, // what it would have, had it run the offloaded calls too
  VIEWS
} View;

typedef struct Edge Edge;
struct Edge {
  uint32_t target;
  uint64_t counts[VIEWS];
  // In VIEW_ON_CORE: how often in a row it has just been taken, and the sum of the squares of all
  // such streaks. The squares tell many middling runs of a loop from a few long ones.
  uint64_t streak;
  double squares;
  Edge *next; // from the same instruction
};

typedef struct {
  Arena *arena;
  Edge **from, **latest; // for each word of the code: its edges, and the one that it took last
  CodeMap map;
} Edges;

Edges edges_create(Arena *arena, CodeMap map);

// `views` has a bit for each that sees this step.
void edges_count(Edges *edges, uint32_t pc, uint32_t target, unsigned views);

// The first of a list, or NULL.
static inline const Edge *edges_from(const Edges *edges, uint32_t pc) {
  uint32_t word = code_map_index(&edges->map, pc);
  return word < edges->map.words ? edges->from[word] : NULL;
}

// NULL if none was taken.
const Edge *edges_busiest(const Edges *edges, uint32_t pc, View view);
