// The LiteX example's program for Trefoil. It is mailed a count, squares that many words of the
// SoC's memory in place, and raises a flag in its SRAM. Once the host has lowered that, it mails
// their sum, and then how many of two stray transfers failed.
#include "sharing.h"
#include <arch/address_map.h>
#include <trefoil/dma.h>
#include <trefoil/mailbox.h>

static uint32_t copy[SAMPLES];
static volatile uint32_t flag;

static bool move(void *target, const void *source, size_t bytes) {
  trefoil_dma_start((trefoil_dma_transfer){target, 0, source, 0, bytes, 1});
  return trefoil_dma_wait();
}

int main(void) {
  uint32_t *shared = (uint32_t *)MAP_OUTSIDE_BASE;
  trefoil_mailbox_send((uintptr_t)&flag);
  uint32_t count = trefoil_mailbox_receive(), sum = 0;
  for (uint32_t n = 0; n < count; n++) shared[n] *= shared[n];
  flag = 1;
  while (flag) continue;

  move(copy, shared, count * sizeof *copy);
  for (uint32_t n = 0; n < count; n++) sum += copy[n];
  trefoil_mailbox_send(sum);

  uint32_t *beyond = shared + SHARED_WORDS;
  trefoil_mailbox_send(!move(beyond, copy + 1, 64) + !move(copy, beyond, 64));
  return 0;
}
