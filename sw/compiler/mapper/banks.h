// banks.h: what a graph shows of its addresses, and how its accesses will meet in the banks.
// Accesses with one base form a stream and lie at known distances. Bases may lie anywhere.
#pragma once
#include "compiler/graph/graph.h"
#include "support/arena.h"

typedef struct {
  unsigned node;
  unsigned stream; // the index of the stream's first access
  uint32_t offset, stride;
  bool has_stride; // otherwise each iteration's base is unrelated to the last
  bool is_regular; // it steps, if only by an unknown stride
  bool is_store;
  unsigned grain;  // bytes to which the base is aligned
  unsigned copies; // of a table, or 0
} BankAccess;

typedef struct {
  BankAccess *accesses;
  unsigned count, slack;
} Banks;

// Leaves out what happens only once a row.
Banks banks_of_graph(Arena *arena, const Graph *graph);

// How much two accesses get in each other's way if `other`, made `iterations` later, issues
// `steps` (0 or 1) from `one`. Two that surely collide score BANKS_CERTAIN, and two that merge less
// than nothing.
enum { BANKS_CERTAIN = 256 };
int banks_friction(const Banks *banks, const BankAccess *one, const BankAccess *other,
                   int iterations, int steps);

typedef struct {
  int time;
  unsigned lane;
} BankIssue;

// Cycles an iteration that the array would stall, over a fixed sample of alignments. `issues` is
// indexed like the accesses.
double banks_stalls(const Banks *banks, const BankIssue *issues, int ii);
