// Counts keys in a table of 32 KiB, with linear probing.
#include "../programs/harness.h"

enum { SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

typedef struct {
  uint32_t key, count;
} Slot;

void count_keys(Slot *slots, const uint16_t *keys, int count) {
  for (int i = 0; i < count; i++) {
    uint32_t key = keys[i], place = key * key * 2654435761U >> (32 - SLOT_BITS);
    while (slots[place].count && slots[place].key != key) place = (place + 1) % SLOTS;
    slots[place].key = key;
    slots[place].count++;
  }
}

void bench_case(void) {
  enum { N = 12000, DISTINCT = 2500 };
  uint16_t *keys = RANDOM(uint16_t, N, 1, DISTINCT);
  Slot *slots = (Slot *)ZEROS(uint32_t, 2 * SLOTS);
  TIMED(OPAQUE(count_keys)(slots, keys, N));
  bench_check(slots, SLOTS * sizeof *slots);
}
