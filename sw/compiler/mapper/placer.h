// placer.h: moves one task to the cell and time where it and its routes cost least.
#pragma once
#include "compiler/mapper/router.h"
#include "compiler/mapper/timing.h"

typedef struct {
  Layout *layout;
  Router router;
  Timing timing;
  Cost *link_history; // grows while a link is broken
  int *accesses;      // in each context
  uint32_t random;
} Placer;

uint32_t placer_random(Placer *placer, uint32_t range);

// A task may land where a link to a neighbour breaks, at a price; the neighbour then has to move.
void placer_move(Placer *placer, unsigned task);
