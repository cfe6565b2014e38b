// select.h: turns an unrolled body into the mapper's graph, and decides how values cross between
// the core and the array: in registers, or through a block of memory when those run out.
#pragma once
#include "compiler/body/body.h"
#include "compiler/graph/graph.h"

enum { SELECTION_REGISTERS = 26 };

typedef struct {
  Graph graph; // without its orders and slack
  // Live-in i and result i use selection_register(i). A NULL live-in is the block's address.
  Term live_ins[SELECTION_REGISTERS];
  unsigned live_in_count;
  // The block holds these, and then the results beyond SELECTION_REGISTERS.
  Term *spilled;
  unsigned spilled_count, spilled_results;
  unsigned *node_of; // by an access's id
} Selection;

// `rows` is NULL unless the body has rows.
Selection select_graph(const Machine *machine, Body *body, Term rows);

unsigned selection_register(unsigned index);
