#include "table_scratch.h"
#include "runtime/system/heap.h"
#include "table_layout.h"
#include <trefoil.h>

// Returns the first row, or 0. The word before it keeps the address of the heap's block.
static uint32_t borrow(uint32_t bytes) {
  void *block = __rt_heap_extend(bytes + MAP_ROW_BYTES);
  if (!block) return 0;
  const uint32_t rows = table_first_row((uintptr_t)block + sizeof block);
  ((void **)rows)[-1] = block;
  return rows;
}

void __trefoil_release(uint32_t window) {
  if (window) __rt_heap_release(((void **)table_rows(window))[-1]);
}

uint32_t __trefoil_replicate(const void *source, uint32_t count, uint32_t size, uint32_t copies) {
  const uint32_t address = (uintptr_t)source;
  const bool is_outside = address >= MAP_OUTSIDE_BASE;
  const uint32_t end = (uintptr_t)(is_outside ? __outside_end : __sram_end);
  if (address < MAP_SRAM_BASE || address >= end || address & (size - 1)) return 0;

  const uint32_t readable = (end - address) >> table_log2(size);
  if (count > readable) count = readable;
  if (count > TABLE_MAX_COUNT) return 0;

  uint32_t rows = 0;
  TREFOIL_NO_OFFLOAD
  while (!(rows = borrow(table_bytes(count, size, copies)))) {
    copies /= 2;
    if (!copies) return 0;
  }
  const uint32_t window = table_window(rows, size, copies);
  if (is_outside) {
    __trefoil_table_fill(window, source, NULL, count);
  } else {
    // An overstated table may run on into its own copies, which the generator does not allow.
    const uint32_t below = (rows - address) >> table_log2(size);
    table_generate_from(window, address, count < below ? count : below, size);
  }
  return window;
}

uint32_t __trefoil_private_counters(uint32_t count, uint32_t size, uint32_t copies) {
  if (count > TABLE_MAX_COUNT) return 0;
  const uint32_t bytes = table_bytes(count, size, copies);
  const uint32_t rows = borrow(bytes);
  if (!rows) return 0;
  // As eight copies of words, each element clears a row.
  table_generate(table_window(rows, 4, MAP_BANKS), 0, 0, bytes / MAP_ROW_BYTES);
  return table_window(rows, size, copies) | WINDOW_PRIVATE;
}
