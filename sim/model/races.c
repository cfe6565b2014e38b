#include "sim/model/races.h"
#include <stdlib.h>
#include <string.h>

enum {
  AHEAD_CAPACITY = (MACHINE_STAGES + 1) * LOOP_MAX_PHASE_CONTEXTS * MACHINE_LANES,
  WHOLE_WORD = 0xf,
};

typedef enum {
  USE_CORE_STORE,
  USE_CORE_LOAD, // of less than a word
  USE_CORE_WORD_LOAD,
  USE_ARRAY_STORE,
  USE_ARRAY_LOAD,
  USE_ARRAY_MEANT_LOAD,
  USE_COUNT,
} Use;

struct WordUse {
  uint16_t epoch;
  uint8_t bytes[USE_COUNT]; // as memory_byte_mask()
};

void races_open(Races *races, const Memory *memory) {
  *races = (Races){
      .memory = memory,
      .uses = calloc(memory_words(memory), sizeof *races->uses),
      .pcs = calloc(memory_words(memory), sizeof *races->pcs),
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
  races->uses = calloc(memory_words(races->memory), sizeof *races->uses);
  if (!races->uses) abort();
}

void races_note_start(Races *races, uint32_t image) {
  races_forget(races);
  races->suspect.valid = races->exit_has_loaded = false;
  races->is_compiled = races->all_are_compiled;
  for (size_t n = 0; n < races->compiled_count; n++)
    races->is_compiled |= races->compiled_images[n] == image;
}

// `race` has the word's address, and `bytes` says where in it the two sides meet, if they do.
static void keep_first(Race *first, unsigned bytes, Race race) {
  if (!bytes || first->valid) return;
  *first = race;
  first->address += (unsigned)__builtin_ctz(bytes);
}

static void judge(Races *races, const uint8_t *bytes, uint32_t address, uint32_t pc) {
  unsigned stored = bytes[USE_ARRAY_STORE];
  Race both_write = {true, address, pc, .core_writes = true, .array_writes = true};
  Race core_writes = {true, address, pc, .core_writes = true};
  Race array_writes = {true, address, pc, .array_writes = true};
  keep_first(&races->first, bytes[USE_CORE_STORE] & stored, both_write);
  keep_first(&races->suspect, bytes[USE_CORE_STORE] & bytes[USE_ARRAY_LOAD], core_writes);
  if (races->is_compiled) return;
  keep_first(&races->first, bytes[USE_CORE_STORE] & bytes[USE_ARRAY_MEANT_LOAD], core_writes);
  keep_first(&races->first, bytes[USE_CORE_LOAD] & stored, array_writes);
  if (stored == WHOLE_WORD) keep_first(&races->first, bytes[USE_CORE_WORD_LOAD], array_writes);
}

static void note_bytes(Races *races, Use kind, uint32_t address, unsigned count, uint32_t pc) {
  size_t word = memory_word(races->memory, address);
  WordUse *use = &races->uses[word];
  if (use->epoch != races->epoch) *use = (WordUse){.epoch = races->epoch};
  if (kind < USE_ARRAY_STORE) races->pcs[word] = pc;
  uint8_t *bytes = use->bytes;
  bytes[kind] |= memory_byte_mask(address, count);
  bool by_core = bytes[USE_CORE_STORE] | bytes[USE_CORE_LOAD] | bytes[USE_CORE_WORD_LOAD];
  if (by_core && (bytes[USE_ARRAY_STORE] || bytes[USE_ARRAY_LOAD]))
    judge(races, bytes, address & ~3U, races->pcs[word]);
}

static void note(Races *races, Use kind, MemoryAccess access, uint32_t pc) {
  if (!access.packed && memory_span(races->memory, access.address, access.bytes)) {
    if ((access.address & (access.bytes - 1)) == 0)
      note_bytes(races, kind, access.address, access.bytes, pc);
    return;
  }
  MemoryPlaces places;
  bool write = kind == USE_CORE_STORE || kind == USE_ARRAY_STORE;
  if (memory_locate(races->memory, access, write, &places) != MEMORY_OK) return;
  if (kind == USE_CORE_WORD_LOAD) kind = USE_CORE_LOAD; // an element, however wide
  for (unsigned n = 0; n < places.count; n++)
    note_bytes(races, kind, places.addresses[n], places.bytes, pc);
}

void races_note_core(Races *races, MemoryAccess access, bool write, uint32_t pc) {
  races->core_has_accessed = true;
  Use load = access.bytes == 4 ? USE_CORE_WORD_LOAD : USE_CORE_LOAD;
  note(races, write ? USE_CORE_STORE : load, access, pc);
}

// A load is known to be meant once its iteration has left the pipeline without being killed.
static void note_meant_loads(Races *races, const Array *array) {
  bool phase_over = !array->sequencer.begun;
  for (; races->ahead_first < races->ahead_end; races->ahead_first++) {
    const ArrayAccess *load = &races->ahead[races->ahead_first % AHEAD_CAPACITY];
    if (!phase_over && load->iteration + MACHINE_STAGES > array->sequencer.pass) return;
    MemoryAccess request = load->request;
    if (load->iteration > array->last_exit) continue;
    if (load->iteration == array->last_exit) {
      if (races->exit_has_loaded) continue;
      races->exit_has_loaded = true;
      request.bytes = 1;
      request.packed &= (uint8_t)-request.packed;
    }
    note(races, USE_ARRAY_MEANT_LOAD, request, 0);
  }
  if (phase_over) races->exit_has_loaded = false;
}

void races_note_array(Races *races, const Array *array) {
  if (races->core_is_done && !races->core_has_accessed) return;
  for (unsigned n = 0; n < array->effects.access_count; n++) {
    const ArrayAccess *access = &array->effects.accesses[n];
    note(races, access->write ? USE_ARRAY_STORE : USE_ARRAY_LOAD, access->request, 0);
    if (!access->write && !races->is_compiled)
      races->ahead[races->ahead_end++ % AHEAD_CAPACITY] = *access;
  }
  note_meant_loads(races, array);
}

bool races_array_has_stored(const Races *races, uint32_t address) {
  const WordUse *use = &races->uses[memory_word(races->memory, address)];
  return use->epoch == races->epoch && use->bytes[USE_ARRAY_STORE];
}
