#include "sim/checker/memories.h"
#include "sim/session/faults.h"
#include <stdlib.h>
#include <string.h>

static uint32_t *bank_word(const Rtl *rtl, size_t word) {
  return &rtl->banks[word % MAP_BANKS][word / MAP_BANKS];
}

// For an address in the SRAM or in outside memory.
static uint8_t *rtl_byte(const Memories *memories, uint32_t address) {
  if (address >= MAP_OUTSIDE_BASE) return memories->outside.bytes + (address - MAP_OUTSIDE_BASE);
  return (uint8_t *)bank_word(memories->rtl, (address - MAP_SRAM_BASE) / 4) + address % 4;
}

static void copy_to_rtl(Memories *memories, uint32_t address, const uint8_t *bytes,
                        uint32_t count) {
  if (address >= MAP_OUTSIDE_BASE) {
    outside_memory_write(&memories->outside, address - MAP_OUTSIDE_BASE, bytes, count);
    return;
  }
  for (uint32_t n = 0; n < count; n++) *rtl_byte(memories, address + n) = bytes[n];
}

static void differ(Memories *memories, uint32_t address, const char *when, const char *place) {
  Run *run = memories->run;
  uint32_t word = address & ~3U, on_rtl, on_model;
  memcpy(&on_rtl, rtl_byte(memories, word), 4);
  memcpy(&on_model, memory_span(&run->model->memory, word, 4), 4);
  run_end(run, RUN_MISMATCH, "%s, the RTL has 0x%08x at %s, but the model 0x%08x%s", when, on_rtl,
          fault_address(run, word), on_model, place);
}

// Returns the first address at which the two sides differ, or 0.
static uint32_t find_difference(const Memories *memories, uint32_t address, uint32_t count,
                                bool skips_taint) {
  const uint8_t *on_model = memory_span(&memories->run->model->memory, address, count);
  for (uint32_t n = 0; n < count; n++) {
    if (*rtl_byte(memories, address + n) != on_model[n] &&
        !(skips_taint && taint_is_in_word(&memories->taint, address + n)))
      return address + n;
  }
  return 0;
}

static bool host_reads(void *context, uint32_t address, void *bytes, uint32_t count) {
  Memories *memories = context;
  Run *run = memories->run;
  if (!run_read(run, address, bytes, count)) return false;
  uint32_t different = find_difference(memories, address, count, false);
  if (different) {
    taint_check_output(&memories->taint, different, memories->rtl->probe->flags & PROBE_DMA_BUSY);
    differ(memories, different, "in what the host is to read",
           fault_place_on_core(run, run->model->pc));
  }
  return run->state == RUN_GOING;
}

static bool host_writes(void *context, uint32_t address, const void *bytes, uint32_t count) {
  Memories *memories = context;
  if (!run_write(memories->run, address, bytes, count)) return false;
  copy_to_rtl(memories, address, bytes, count);
  return true;
}

void memories_open(Memories *memories, Run *run, const Rtl *rtl) {
  Model *model = run->model;
  size_t words = model->memory.sram_bytes / 4;
  *memories = (Memories){.run = run,
                         .rtl = rtl,
                         .stored = ARENA_NEW(&run->arena, StoredWord, words),
                         .stored_words = ARENA_NEW(&run->arena, uint32_t, words)};
  taint_open(&memories->taint, run);
  outside_memory_open(&memories->outside, model->memory.outside_bytes);
  // The RTL's accesses reach the wires, and the model only follows.
  memories->outside.peripherals = model->peripherals;
  model->peripherals.wires = (PeripheralWires){0};
  memcpy(rtl->code, model->code, model->machine.code_bytes);
  for (size_t word = 0; word < words; word++)
    memcpy(bank_word(rtl, word), model->memory.sram + 4 * word, 4);
  for (size_t n = 0; n < run->program->segment_count; n++) {
    const Segment *segment = &run->program->segments[n];
    if (segment->address >= MAP_OUTSIDE_BASE)
      copy_to_rtl(memories, segment->address, segment->contents, segment->content_bytes);
  }
  memcpy(&model->x[1], &rtl->crf[1], sizeof model->x - sizeof *model->x);
  run->host.memory = (TargetMemory){memories, host_reads, host_writes};
}

void memories_close(Memories *memories) {
  outside_memory_close(&memories->outside);
  taint_close(&memories->taint);
}

void memories_adopt(Memories *memories) {
  Model *model = memories->run->model;
  const OutsideMemory *outside = &memories->outside;
  for (size_t word = 0; word < model->memory.sram_bytes / 4; word++)
    memcpy(model->memory.sram + 4 * word, bank_word(memories->rtl, word), 4);
  if (model->machine.cache_bytes) { // it may have held stores to any address
    free(model->memory.outside);
    model->memory.outside = calloc(outside->byte_count, 1);
    if (!model->memory.outside) abort();
  }
  if (outside->written_end) memcpy(model->memory.outside, outside->bytes, outside->written_end);
  memcpy(&model->x[1], &memories->rtl->crf[1], sizeof model->x - sizeof *model->x);
  memories_forget_stores(memories);
  taint_close(&memories->taint);
  taint_open(&memories->taint, memories->run);
}

static void note_bytes(Memories *memories, const ArrayAccess *store, uint32_t address,
                       unsigned count) {
  if (address >= MAP_OUTSIDE_BASE) return;
  uint32_t word = (address - MAP_SRAM_BASE) / 4;
  StoredWord *stored = &memories->stored[word];
  if (stored->bytes == 0) memories->stored_words[memories->stored_count++] = word;
  *stored = (StoredWord){(uint8_t)(stored->bytes | ((1U << count) - 1) << address % 4),
                         (uint8_t)store->cell, (uint16_t)store->context};
}

void memories_note_store(Memories *memories, const ArrayAccess *store) {
  MemoryPlaces places;
  memory_locate(&memories->run->model->memory, store->request, true, &places);
  for (unsigned n = 0; n < places.count; n++)
    note_bytes(memories, store, places.addresses[n], places.bytes);
}

void memories_compare_stores(Memories *memories) {
  Run *run = memories->run;
  for (size_t n = 0; n < memories->stored_count && run->state == RUN_GOING; n++) {
    uint32_t word = memories->stored_words[n];
    const uint8_t *on_rtl = (const uint8_t *)bank_word(memories->rtl, word),
                  *on_model = run->model->memory.sram + 4 * word;
    if (memcmp(on_rtl, on_model, 4) == 0 ||
        taint_is_in_word(&memories->taint, MAP_SRAM_BASE + 4 * word))
      continue;
    const StoredWord *stored = &memories->stored[word];
    for (unsigned byte = 0; byte < 4; byte++) {
      if (!(stored->bytes >> byte & 1) || on_rtl[byte] == on_model[byte]) continue;
      differ(memories, MAP_SRAM_BASE + 4 * word, "after a loop's store",
             fault_place_on_array(run, stored->context, stored->cell));
    }
  }
  memories_forget_stores(memories);
}

void memories_forget_stores(Memories *memories) {
  while (memories->stored_count > 0)
    memories->stored[memories->stored_words[--memories->stored_count]].bytes = 0;
}

void memories_compare_all(Memories *memories) {
  const Memory *memory = &memories->run->model->memory;
  uint32_t different = find_difference(memories, MAP_SRAM_BASE, memory->sram_bytes, true);
  if (!different && memory->outside)
    different = find_difference(memories, MAP_OUTSIDE_BASE, memories->outside.written_end, true);
  if (different) differ(memories, different, "at the end of the run", "");
}
