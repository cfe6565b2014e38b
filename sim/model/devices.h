// devices.h: the core's loads and stores, which reach device registers as well as memory.
#pragma once
#include "sim/model/model.h"

MemoryStatus devices_load(Model *model, MemoryAccess access, uint32_t *value);
MemoryStatus devices_store(Model *model, MemoryAccess access, uint32_t value);

static inline uint64_t devices_time(const Model *model) {
  return model->time + model->timer_offset;
}

// For the 64-bit registers that are reached as two words.
static inline uint32_t half_of(uint64_t whole, bool high) { return (uint32_t)(whole >> 32 * high); }

static inline uint64_t with_half(uint64_t whole, bool high, uint32_t half) {
  return whole ^ (uint64_t)(half_of(whole, high) ^ half) << 32 * high;
}
