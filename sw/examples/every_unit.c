// Gives each part of the machine a little to do, in few enough cycles for a slow simulator.
#include <stdint.h>
#include <stdio.h>
#include <trefoil.h>
#include <trefoil/dma.h>

enum { COUNT = 32, ENTRIES = 8 };

static uint32_t words[COUNT], copy[COUNT];
static uint8_t bytes[COUNT];
static TREFOIL_OUTSIDE uint32_t far[COUNT], sent[COUNT];
static volatile int count = COUNT;

static uint32_t look_up(void) {
  trefoil_table *table = trefoil_table_create(words, ENTRIES, sizeof *words, 8);
  uint32_t sum = 0;
  if (!table) return 0;
  for (int i = 0; i < ENTRIES; i++) sum += trefoil_table_get(table, i, bytes[i] % ENTRIES);
  trefoil_table_destroy(table);
  return sum;
}

static uint32_t send_and_fetch(void) {
  trefoil_dma_start((trefoil_dma_transfer){sent, 0, words, 0, sizeof words, 1});
  trefoil_dma_wait();
  trefoil_dma_start((trefoil_dma_transfer){copy, 0, sent, 0, sizeof copy, 1});
  return trefoil_dma_wait() ? copy[COUNT - 1] / (uint32_t)count : 0;
}

int main(void) {
  const int n = count;
  uint32_t products = 0, outside = 0;
  float total = 0;
  for (int i = 0; i < n; i++) {
    words[i] = (uint32_t)(i + 1) * 2654435761U;
    bytes[i] = (uint8_t)(words[i] >> 24);
  }
  for (int i = 0; i < n; i++) products += bytes[i] * bytes[i];
  for (int i = 0; i < n; i++) far[i] = words[i] ^ products;
  for (int i = 0; i < n; i++) outside += far[n - 1 - i] >> 4;
#ifdef __riscv_zfinx
  for (int i = 0; i < n; i++) total += (float)bytes[i] / 7;
#endif
  printf("%lu %lu %lu %lu %d\n", (unsigned long)products, (unsigned long)outside,
         (unsigned long)look_up(), (unsigned long)send_and_fetch(), (int)total);
  return 0;
}
