// races.h: finds data that the core and a running loop both use, and one of them writes.
#pragma once
#include "sim/model/array.h"

typedef struct {
  bool valid;
  uint32_t address;
  uint32_t pc; // of the core's access
  bool core_writes, array_writes;
} Race;

typedef struct WordUse WordUse;

typedef struct {
  const Memory *memory;
  WordUse *uses; // for each word of the SRAM, then of outside memory
  uint32_t *pcs; // likewise: the core's latest access
  size_t words;
  uint16_t epoch;     // uses of other epochs are forgotten
  ArrayAccess *ahead; // a queue of the loads that an exit may yet cancel
  size_t ahead_first, ahead_end;
  bool core_has_accessed, core_is_done; // in this epoch
  Race first;
} Races;

void races_open(Races *races, const Memory *memory);
void races_close(Races *races);

// The core has learnt that the kernel is over, or none has begun: all that went before is ordered.
void races_forget(Races *races);

void races_note_core(Races *races, MemoryAccess access, bool write, uint32_t pc);

// The core will touch nothing more in this epoch. If it has touched nothing, no race is possible.
static inline void races_note_core_done(Races *races) { races->core_is_done = true; }

// After each step that the array takes beside the core.
void races_note_array(Races *races, const Array *array);
