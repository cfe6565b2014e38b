#include "sim/model/devices.h"

enum { TIMER_BYTES = 16, DEVICE_BYTES = 256 };

static bool is_register(MemoryAccess access, uint32_t base, uint32_t bytes) {
  return access.address - base < bytes && access.bytes == 4 && access.address % 4 == 0;
}

static bool is_dma(const Model *model, MemoryAccess access) {
  return is_register(access, MAP_DMA_BASE, DEVICE_BYTES) && model->machine.outside_bytes > 0;
}

static MemoryStatus status_of(bool accepted) { return accepted ? MEMORY_OK : MEMORY_BAD_ADDRESS; }

// No host is on the other side of the mailbox: nothing arrives, and what is sent stays unread.
MemoryStatus devices_load(Model *model, MemoryAccess access, uint32_t *value) {
  if (is_register(access, MAP_PERIPHERAL_BASE, MAP_REGION_BYTES)) {
    model->retired.is_timed = access.address == UART_RECEIVE;
    return status_of(peripherals_load(&model->peripherals, access.address, value));
  }
  if (access.address - MAP_DEVICE_BASE >= MAP_REGION_BYTES) {
    return memory_load(&model->memory, access, value);
  }
  if (is_register(access, MAP_TIMER_BASE, TIMER_BYTES)) {
    bool is_time = access.address < MAP_MTIMECMP;
    *value = half_of(is_time ? devices_time(model) : model->timer_compare, access.address & 4);
    model->retired.is_timed = is_time;
    return MEMORY_OK;
  }
  if (is_register(access, MAP_MAILBOX_BASE + MAILBOX_STATUS, 4)) {
    *value = model->mail_is_unread ? MAILBOX_STATUS_UNREAD : 0;
    return MEMORY_OK;
  }
  if (is_dma(model, access)) {
    model->retired.is_timed = true;
    return status_of(dma_load(&model->dma, access.address, value));
  }
  return memory_load(&model->memory, access, value);
}

static void set_timer(Model *model, uint32_t address, uint32_t value) {
  if (address < MAP_MTIMECMP) {
    model->timer_offset = with_half(devices_time(model), address & 4, value) - model->time;
  } else {
    model->timer_compare = with_half(model->timer_compare, address & 4, value);
  }
}

MemoryStatus devices_store(Model *model, MemoryAccess access, uint32_t value) {
  if (is_register(access, MAP_PERIPHERAL_BASE, MAP_REGION_BYTES)) {
    return status_of(peripherals_store(&model->peripherals, access.address, value));
  }
  if (access.address - MAP_DEVICE_BASE >= MAP_REGION_BYTES) {
    return memory_store(&model->memory, access, value);
  }
  if (is_register(access, MAP_TIMER_BASE, TIMER_BYTES)) {
    set_timer(model, access.address, value);
    return MEMORY_OK;
  }
  if (is_register(access, MAP_MAILBOX_BASE + MAILBOX_SEND, 4) && !model->mail_is_unread) {
    model->mail_is_unread = true;
    return MEMORY_OK;
  }
  if (is_dma(model, access)) {
    return status_of(dma_store(&model->dma, &model->memory, access.address, value));
  }
  return memory_store(&model->memory, access, value);
}
