// marked_code.h: a program's instructions with the compiler's marks, and a way to follow them from
// one mark to the next.
#pragma once
#include "formats/marks.h"
#include "sim/profile/edges.h"
#include "sim/program/program.h"

typedef struct {
  json_t *table;  // MARKS_SECTION; NULL if the program has none, or has lost its line table
  uint32_t *code; // for each word of the edges' map,
  Mark *marks;    // and so are these
  const Edges *edges;
} MarkedCode;

MarkedCode marked_code_open(Arena *arena, const Program *program, const Edges *edges);
void marked_code_close(MarkedCode *code);

// That of a branch or a computed jump, unless it is MARK_BODY. Otherwise 0.
Mark marked_code_decision(const MarkedCode *code, uint32_t pc);

// Where an edge leads. Decisions without a mark are taken as they mostly were.
typedef struct {
  Mark decision;    // the first that it comes to; 0 if it returns or goes astray
  uint32_t pc;      // of that decision
  Mark body;        // the first MARK_BODY of another block before that, or 0
  bool goes_back;   // to a lower address, or to the same, somewhere on the way
  bool calls;       // a function on the way
  bool starts_loop; // it comes to a start instruction before any decision
} Destination;

// In VIEW_ON_CORE it passes guards and starts, which the source does not have.
Destination marked_code_follow(const MarkedCode *code, uint32_t pc, const Edge *edge, View view);
