// select.h: turns an unrolled kernel into the mapper's graph, and decides how values cross between
// the core and the array: in registers, or through a block of memory when those run out.
#pragma once
#include "compiler/ir/nest.h"
#include "formats/graph.h"

enum { MIN_HANDOVER_REGISTERS = 2, MAX_HANDOVER_REGISTERS = 26 };

// Glue reads and writes the cells' static registers, which are more than the CRF's.
enum { MAX_GLUE_VARIABLES = 56 };

// Those of the CRF that carry values between core and array, in the order in which they are taken.
typedef struct {
  unsigned char numbers[MAX_GLUE_VARIABLES];
  unsigned count;
} Registers;

typedef struct {
  Graph graph; // without its orders and slack
  // Live-in i and result i take register i of the list. A NULL live-in is the block's address.
  Term live_ins[MAX_GLUE_VARIABLES];
  unsigned live_in_count;
  // The block holds these, and then the results for which no register is left.
  Term *spilled;
  unsigned spilled_count, spilled_results;
  unsigned *node_of; // by an access's id
} Selection;

Selection select_graph(const Machine *machine, const Registers *registers, const Nest *nest);
