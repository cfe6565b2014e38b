#include "sim/model/devices.h"

enum { TIMER_BYTES = 16 };

static bool is_timer(MemoryAccess access) {
  return access.address - MAP_TIMER_BASE < TIMER_BYTES && access.bytes == 4 &&
         access.address % 4 == 0;
}

MemoryStatus devices_load(Model *model, MemoryAccess access, uint32_t *value) {
  if (!is_timer(access)) return memory_load(&model->memory, access, value);
  bool is_time = access.address < MAP_MTIMECMP;
  *value = half_of(is_time ? devices_time(model) : model->timer_compare, access.address & 4);
  model->retired.is_timed = is_time;
  return MEMORY_OK;
}

MemoryStatus devices_store(Model *model, MemoryAccess access, uint32_t value) {
  if (!is_timer(access)) return memory_store(&model->memory, access, value);
  if (access.address < MAP_MTIMECMP) {
    model->timer_offset = with_half(devices_time(model), access.address & 4, value) - model->time;
  } else {
    model->timer_compare = with_half(model->timer_compare, access.address & 4, value);
  }
  return MEMORY_OK;
}
