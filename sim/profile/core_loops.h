// core_loops.h: gathers the core's cycles by the loop in which they were written, and says why the
// core spent them. All copies and versions of a loop count as one.
#pragma once
#include "sim/program/source_map.h"

typedef struct {
  SourcePlace place;
  unsigned column, end_line;
  bool is_offloaded;
  json_int_t cycles; // in its lines, but not in a loop within it, and not waiting for the array
  json_int_t misses, bus_words; // of those instructions
  json_int_t array_calls;       // in which the array ran it, alone or in a nest
  const char **causes;          // sentences, the weightiest first
  size_t cause_count;
  const char *advice; // or NULL
} CoreLoop;

typedef struct {
  CoreLoop *items; // every loop that has a remark, the hottest first
  size_t count;
} CoreLoops;

// Reads "profile", "loops" and "guards" of the statistics. Those of earlier releases lack the last.
CoreLoops core_loops_gather(Arena *arena, const Program *program, const json_t *stats);

// The loop at an object's "file", "line" and "column", or NULL.
CoreLoop *core_loops_find(const CoreLoops *loops, const json_t *place);

// Whether the instruction is one of those that talk to the array.
bool core_loops_waits_at(const Program *program, uint32_t pc);
