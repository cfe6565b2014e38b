// banks.h: what a graph shows of its addresses, and how its accesses will meet in the banks.
// Accesses with one base form a stream and lie at known distances. Bases may lie anywhere.
// Turns are a first-fit colouring of the graph of possible conflicts.
#pragma once
#include "formats/graph.h"
#include "support/arena.h"

typedef struct {
  unsigned node;
  unsigned stream; // the index of the stream's first access
  uint32_t offset, stride;
  bool has_stride;   // otherwise each iteration's base is unrelated to the last
  bool is_regular;   // it steps, if only by an unknown stride
  bool moves_by_row; // each row has a base of its own
  bool is_store;
  bool is_packed;      // it may straddle two words
  OperandKind only_at; // OPERAND_ROW_FIRST or OPERAND_ROW_LAST if it happens once a row, or else 0
  unsigned grain;      // bytes to which the base is aligned
  unsigned copies;     // of a table, or 0
  unsigned lanes;      // the one that it must use, as a bit; or 0
} BankAccess;

typedef struct {
  BankAccess *accesses;
  unsigned count, slack;
  unsigned row_iterations; // a guess, up to BANKS_MAX_ROW_ITERATIONS; 0 without rows
} Banks;

enum { BANKS_MAX_ROW_ITERATIONS = 8 };

Banks banks_of_graph(Arena *arena, const Graph *graph);

// How much two accesses get in each other's way if `other`, made `iterations` later, issues
// `steps` (0 or 1) from `one`. Two that surely collide score BANKS_CERTAIN, and two that merge less
// than nothing.
enum { BANKS_CERTAIN = 256 };
int banks_conflict_probability(const Banks *banks, const BankAccess *one, const BankAccess *other,
                               int iterations, int steps);

// Two accesses of one step may conflict if, at some alignment, they want different words of a bank.
// Returns 0 if they do not, BANKS_CERTAIN if they do in every iteration, and less if once a row.
int banks_possible_conflict(const Banks *banks, const BankAccess *one, const BankAccess *other,
                            int iterations);

// Deals the accesses into turns, within which none can conflict. Returns the number of turns.
unsigned banks_deal_turns(Arena *arena, const Banks *banks, unsigned lanes, unsigned *turn_of);
