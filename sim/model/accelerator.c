#include "sim/model/accelerator.h"
#include "arch/image_cache.h"
#include "arch/isa.h"
#include "sim/model/trap.h"
#include <stdlib.h>

void accelerator_open(Accelerator *accelerator, const Machine *machine, Memory *memory,
                      uint32_t *crf) {
  *accelerator = (Accelerator){.array = array_create(machine, memory, crf)};
  races_open(&accelerator->races, memory);
}

void accelerator_close(Accelerator *accelerator) {
  for (unsigned n = 0; n < ACCELERATOR_RESIDENT_LOOPS; n++) {
    free(accelerator->resident[n].config.words);
    array_forget(&accelerator->resident[n].decoded);
  }
  races_close(&accelerator->races);
  array_destroy(accelerator->array);
}

static ResidentLoop *entry_for(Accelerator *accelerator, uint32_t image) {
  return &accelerator->resident[image / MAP_ROW_BYTES % ACCELERATOR_RESIDENT_LOOPS];
}

// Returns NULL, or why the image is refused.
static const char *load(Accelerator *accelerator, uint32_t image) {
  const Array *array = accelerator->array;
  uint32_t offset = image - MAP_SRAM_BASE;
  if (offset >= array->memory->sram_bytes) return "it is not in the SRAM";
  if (image % MAP_ROW_BYTES != 0) return "it is not aligned to 32 bytes";
  ResidentLoop *entry = entry_for(accelerator, image);
  if (entry->image == image) return NULL;

  array_forget(&entry->decoded);
  if (!entry->config.words) {
    entry->config.words =
        calloc((size_t)array->machine.contexts * array->cell_count, sizeof(ContextWord));
    if (!entry->config.words) abort();
  }
  const char *refusal = loop_image_decode(&array->machine, array->memory->sram + offset,
                                          array->memory->sram_bytes - offset, &entry->config);
  entry->image = refusal ? 0 : image;
  return refusal;
}

uint32_t accelerator_original(const Accelerator *accelerator, uint32_t image) {
  uint32_t header = image - MAP_ROW_BYTES;
  if (header - accelerator->cache >= accelerator->cache_bytes) return image;
  const uint8_t *word =
      memory_span(accelerator->array->memory, header + (uint32_t)offsetof(CopyHeader, image), 4);
  return word ? memory_get(word, 4) : image;
}

CommandResult accelerator_preload(Accelerator *accelerator, uint32_t image) {
  if (accelerator->state != LOOP_IDLE)
    return (CommandResult){COMMAND_TRAPS, CAUSE_LOOP_BUSY, image};
  accelerator->refusal = load(accelerator, image);
  if (accelerator->refusal) return (CommandResult){COMMAND_TRAPS, CAUSE_LOOP_IMAGE, image};
  return (CommandResult){.status = COMMAND_DONE};
}

static bool needs_crf(const Array *array) {
  return !array_ended(array) && sequencer_phase(&array->sequencer)->owns_crf;
}

CommandResult accelerator_start(Accelerator *accelerator, uint32_t image, uint32_t trips) {
  if (accelerator->state != LOOP_STARTING) {
    CommandResult loaded = accelerator_preload(accelerator, image);
    if (loaded.status == COMMAND_TRAPS) return loaded;
    ResidentLoop *entry = entry_for(accelerator, image);
    array_start_resident(accelerator->array, &entry->config, &entry->decoded, trips);
    accelerator->image = image;
    accelerator->original = accelerator_original(accelerator, image);
    races_note_start(&accelerator->races, accelerator->original);
    accelerator->state = LOOP_STARTING;
  }
  if (needs_crf(accelerator->array)) return (CommandResult){.status = COMMAND_BLOCKED};
  accelerator->state = LOOP_RELEASED;
  return (CommandResult){.status = COMMAND_DONE};
}

CommandResult accelerator_wait(Accelerator *accelerator) {
  const Array *array = accelerator->array;
  if (accelerator->state == LOOP_IDLE) return (CommandResult){.status = COMMAND_DONE};
  if (needs_crf(array)) accelerator->state = LOOP_FINISHING;
  if (!array_ended(array)) return (CommandResult){.status = COMMAND_BLOCKED};

  accelerator->state = LOOP_IDLE;
  if (!array->fault.valid) return (CommandResult){.status = COMMAND_DONE};
  const ArrayAccess *access = &array->fault.access;
  accelerator->fault_place = access->cell << 16 | access->context;
  return (CommandResult){
      COMMAND_TRAPS, CAUSE_ARRAY_OFFSET + trap_access_cause(access->write, array->fault.misaligned),
      access->request.address};
}

bool accelerator_claim(Accelerator *accelerator) {
  if (accelerator->is_claimed || accelerator->refuses_claims || accelerator->state != LOOP_IDLE)
    return true;
  accelerator->is_claimed = true;
  return false;
}

void accelerator_release(Accelerator *accelerator) { accelerator->is_claimed = false; }

void accelerator_abort(Accelerator *accelerator) { accelerator->state = LOOP_IDLE; }

void accelerator_flush(Accelerator *accelerator) {
  for (unsigned n = 0; n < ACCELERATOR_RESIDENT_LOOPS; n++) accelerator->resident[n].image = 0;
}

bool accelerator_can_advance(const Accelerator *accelerator) {
  if (accelerator->state == LOOP_IDLE || array_ended(accelerator->array)) return false;
  if (accelerator->state == LOOP_FINISHING) return true;
  return needs_crf(accelerator->array) == (accelerator->state == LOOP_STARTING);
}

uint32_t accelerator_status(const Accelerator *accelerator) {
  uint32_t status = accelerator->is_claimed ? LOOP_STATUS_CLAIMED : 0;
  if (accelerator->state == LOOP_IDLE) return status;
  if (!accelerator_can_advance(accelerator)) status |= LOOP_STATUS_READY;
  return status | LOOP_STATUS_IN_FLIGHT;
}

bool accelerator_advance(Accelerator *accelerator) {
  accelerator->steps++;
  if (!array_prepare(accelerator->array)) return false;
  array_step(accelerator->array);
  if (accelerator->state == LOOP_RELEASED)
    races_note_array(&accelerator->races, accelerator->array);
  return true;
}
