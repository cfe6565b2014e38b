// counters.h: where a run's cycles went. On the model alone, a cycle is one of its steps.
#pragma once
#include "arch/address_map.h"
#include "arch/machine.h"
#include "sim/program/code_map.h"
#include "support/arena.h"

// As activity_e in the RTL.
typedef enum {
  ACTIVITY_IDLE,
  ACTIVITY_LOAD,
  ACTIVITY_INIT,
  ACTIVITY_KERNEL,
  ACTIVITY_READY,
  ACTIVITY_FINAL,
  ACTIVITY_COUNT,
} Activity;

// With outside memory. Only the RTL counts it.
typedef struct {
  uint64_t misses;       // of the cache, by a load or a store
  uint64_t bus_words;    // either way
  uint64_t staged_bytes; // that DMA has moved for compiled loops
} Traffic;

typedef struct {
  uint32_t image;
  uint64_t calls, iterations;
  uint64_t checks; // calls that --check-loops compared, and found equal
  uint64_t cycles[ACTIVITY_COUNT];
  uint64_t conflict_cycles, outside_cycles, overlap_instructions;
  Traffic traffic;
  uint64_t bank_conflicts[MAP_BANKS];
  uint64_t table_accesses[4][4]; // by log2 of the copies, and of the element's bytes
  uint64_t *access_conflicts;    // [context * MACHINE_LANES + lane]
} LoopCounters;

// Equal stretches of the run. They double in length whenever there would be too many.
enum { TIMELINE_SLICES = 1024 };
typedef struct {
  uint64_t cycles[ACTIVITY_COUNT];
  uint64_t overlap_instructions;
  uint64_t waiting_cycles; // of the core, in start and wait instructions
} Slice;

enum { COUNTERS_RECENT_LOOPS = 61 };

typedef struct {
  Arena arena;
  Machine machine;
  uint64_t cycles, instructions;
  LoopCounters **loops; // in the order of their first use
  size_t loop_count;
  LoopCounters *recent_loops[COUNTERS_RECENT_LOOPS];
  CodeMap code;
  uint64_t *instruction_cycles; // for each word of the code: the cycles until it retired
  Traffic traffic, unassigned_traffic;
  Traffic *instruction_traffic; // for each word of the code; NULL until there is any
  uint32_t claiming_image;      // in flight, or last started under the present claim; or 0
  unsigned slice_shift;         // log2 of a slice's cycles
  Slice slices[TIMELINE_SLICES];
} Counters;

void counters_open(Counters *counters, const Machine *machine, CodeMap code);
void counters_close(Counters *counters);

LoopCounters *counters_loop(Counters *counters, uint32_t image);

// The array has a spare word for addresses without code.
static inline void counters_charge(Counters *counters, uint32_t pc, uint64_t cycles) {
  counters->instruction_cycles[code_map_index(&counters->code, pc)] += cycles;
}

Traffic *counters_instruction_traffic(Counters *counters, uint32_t pc);

// The slice that holds the present cycle. Idle cycles are not counted in it.
Slice *counters_slice(Counters *counters);
