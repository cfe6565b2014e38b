#include "table_layout.h"
#include <trefoil.h>

typedef uint16_t __attribute__((aligned(1), may_alias)) LooseHalf;
typedef uint32_t __attribute__((aligned(1), may_alias)) LooseWord;

// Every byte from outside memory is a trip on the bus, so aligned elements are read whole.
static uint32_t element_at(const uint8_t *from, uint32_t size) {
  if (size == 1) return *from;
  if ((uintptr_t)from & (size - 1)) {
    return size == 2 ? *(const LooseHalf *)from : *(const LooseWord *)from;
  }
  return size == 2 ? *(const volatile uint16_t *)from : *(const volatile uint32_t *)from;
}

void __trefoil_table_fill(uint32_t window, const void *base, const uint32_t *index,
                          uint32_t count) {
  const uint32_t size = 1U << table_log2_size(window);
  TREFOIL_NO_OFFLOAD
  for (uint32_t i = 0; i < count; i++) {
    const uint8_t *from = (const uint8_t *)base + (index ? index[i] : i) * size;
    __trefoil_window_store(window, i, element_at(from, size), 0);
  }
}
