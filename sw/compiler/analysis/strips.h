// strips.h: what a launch must know to run a nest on copies of its data, and to strip-mine its
// outermost loop, without another configuration. Each address is a *pointer* and an offset. If the
// nest uses a pointer for nothing else, then adding to it moves the data, or skips trips.
#pragma once
#include "compiler/analysis/strip_carries.h"

typedef struct {
  Term start, end; // NULL if it is empty
} StripSpan;

typedef struct {
  Term pointer; // a symbol, load or operation
  const MemoryClass *memory_class;
  // As in arch/staging.h. Both are empty if the bytes that it stores cannot be named, or if an
  // index has no bound. It must then point into the SRAM.
  StripSpan loads, stores;
  Term stride;
} StripPointer;

typedef struct {
  StripPointer *pointers;
  unsigned pointer_count;
  Term is_possible; // the spans are right, and the pointers without any lie in the SRAM
  Term trips;       // of the outermost loop
  Term told_trips;  // a symbol for Loop.strip_trips, or NULL if the configuration has them fixed
  Term accessed_bytes, stepped_bytes; // roughly: by all accesses, and by the outermost loop's trips
  double max_bytes;                   // that it can reach; may be infinite
  const StripCarry *carries;          // NULL unless the loop can be cut into strips
  unsigned result_count;
} Strips;

// Needs the loops counted. Returns NULL if no data can be moved.
Strips *strips_find(const Nest *tree);

static inline bool strips_can_move(const StripPointer *pointer) {
  return pointer->loads.start || pointer->stores.start;
}
