#include "sim/model/races.h"
#include <stdlib.h>
#include <string.h>

enum { AHEAD_CAPACITY = (MACHINE_STAGES + 1) * LOOP_MAX_PHASE_CONTEXTS * MACHINE_LANES };

typedef enum { SIDE_CORE, SIDE_ARRAY } Side;

// For each side, the bytes read in the low four bits, and those written above them.
struct WordUse {
  uint16_t epoch;
  uint8_t bytes[2];
};

void races_open(Races *races, const Memory *memory) {
  size_t words = ((size_t)memory->sram_bytes + memory->outside_bytes) / 4;
  *races = (Races){
      .memory = memory,
      .uses = calloc(words, sizeof *races->uses),
      .pcs = calloc(words, sizeof *races->pcs),
      .words = words,
      .ahead = calloc(AHEAD_CAPACITY, sizeof *races->ahead),
  };
  if (!races->uses || !races->pcs || !races->ahead) abort();
}

void races_close(Races *races) {
  free(races->uses);
  free(races->pcs);
  free(races->ahead);
}

void races_forget(Races *races) {
  races->ahead_first = races->ahead_end;
  races->core_has_accessed = races->core_is_done = false;
  if (++races->epoch != 0) return;
  // Fresh pages, since clearing would touch them all.
  free(races->uses);
  races->uses = calloc(races->words, sizeof *races->uses);
  if (!races->uses) abort();
}

static void note_bytes(Races *races, Side side, uint32_t address, unsigned count, bool write,
                       uint32_t pc) {
  size_t word =
      (address < MAP_OUTSIDE_BASE ? address - MAP_SRAM_BASE
                                  : address - MAP_OUTSIDE_BASE + races->memory->sram_bytes) /
      4;
  WordUse *use = &races->uses[word];
  if (use->epoch != races->epoch) *use = (WordUse){.epoch = races->epoch};
  if (side == SIDE_CORE) races->pcs[word] = pc;

  unsigned bytes = ((1U << count) - 1) << address % 4, others = use->bytes[!side];
  use->bytes[side] |= (uint8_t)(write ? bytes << 4 : bytes);
  bool other_writes = others >> 4 & bytes;
  if (races->first.valid || !(other_writes || (write && (others & bytes)))) return;
  races->first = (Race){
      .valid = true,
      .address = address,
      .pc = races->pcs[word],
      .core_writes = side == SIDE_CORE ? write : other_writes,
      .array_writes = side == SIDE_ARRAY ? write : other_writes,
  };
}

static void note(Races *races, Side side, MemoryAccess access, bool write, uint32_t pc) {
  if (memory_span(races->memory, access.address, access.bytes)) {
    if (access.address % access.bytes == 0) {
      note_bytes(races, side, access.address, access.bytes, write, pc);
    }
    return;
  }
  MemoryPlaces places;
  if (memory_locate(races->memory, access, write, &places) != MEMORY_OK) return;
  for (unsigned n = 0; n < places.count; n++) {
    note_bytes(races, side, places.addresses[n], places.bytes, write, pc);
  }
}

void races_note_core(Races *races, MemoryAccess access, bool write, uint32_t pc) {
  races->core_has_accessed = true;
  note(races, SIDE_CORE, access, write, pc);
}

void races_note_array(Races *races, const Array *array) {
  if (races->core_is_done && !races->core_has_accessed) return;
  for (unsigned n = 0; n < array->effects.access_count; n++) {
    const ArrayAccess *access = &array->effects.accesses[n];
    if (access->write) {
      note(races, SIDE_ARRAY, access->request, true, 0);
    } else {
      races->ahead[races->ahead_end++ % AHEAD_CAPACITY] = *access;
    }
  }

  // A load counts once its iteration has left the pipeline without being killed.
  bool phase_over = array_ended(array) || !array->sequencer.begun;
  for (; races->ahead_first < races->ahead_end; races->ahead_first++) {
    const ArrayAccess *load = &races->ahead[races->ahead_first % AHEAD_CAPACITY];
    if (!phase_over && load->iteration + MACHINE_STAGES > array->sequencer.pass) break;
    if (load->iteration <= array->last_exit) note(races, SIDE_ARRAY, load->request, false, 0);
  }
}
