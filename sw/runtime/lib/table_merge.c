// table_merge.c: sums private counters, in loops that the compiler offloads like any other.
#include "table_layout.h"
#include "table_scratch.h"
#include <trefoil.h>

// All ones if there are at least so many copies.
typedef struct {
  uint32_t two, four, eight;
} CopyMasks;

// Lanes that share a copy read one word, which costs nothing more; the masks count it once.
static inline __attribute__((always_inline)) uint32_t sum_of_copies(uint32_t window, uint32_t index,
                                                                    CopyMasks masks) {
#define LANE(k) __trefoil_window_load(window, index, k)
  return (LANE(0) + (LANE(4) & masks.two)) + ((LANE(2) + LANE(6)) & masks.four) +
         (((LANE(1) + LANE(3)) + (LANE(5) + LANE(7))) & masks.eight);
#undef LANE
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define DEFINE_MERGE(name, Counter)                                                                \
  static void name(uint32_t window, Counter *restrict target, uint32_t count, CopyMasks masks) {   \
    for (uint32_t i = 0; i < count; i++) {                                                         \
      const Counter sum = (Counter)sum_of_copies(window, i, masks);                                \
      if (sum) target[i] += sum;                                                                   \
    }                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_MERGE(merge_bytes, uint8_t)
DEFINE_MERGE(merge_halves, uint16_t)
DEFINE_MERGE(merge_words, uint32_t)

void __trefoil_merge_counters(uint32_t window, void *target, uint32_t count) {
  const uint32_t log2_copies = table_log2_copies(window);
  const CopyMasks masks = {.two = -(uint32_t)(log2_copies >= 1),
                           .four = -(uint32_t)(log2_copies >= 2),
                           .eight = -(uint32_t)(log2_copies >= 3)};
  switch (table_log2_size(window)) {
  case 0: merge_bytes(window, target, count, masks); break;
  case 1: merge_halves(window, target, count, masks); break;
  default: merge_words(window, target, count, masks); break;
  }
}
