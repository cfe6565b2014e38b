// array_guard.c: the compiler calls this ahead of a nest that asserts something of an array's
// elements.
#include <stdbool.h>
#include <stdint.h>

#define RETURN_WHETHER_WITHIN(Element)                                                             \
  for (const Element *next = (const Element *)start, *end = next + count; next != end; next++)     \
    if ((uint32_t)*next - low > span) return false;                                                \
  return true

// Whether each lies from `low` to `low` + `span`. `bytes` is negative for signed elements.
uint32_t __rt_all_within(uintptr_t start, uint32_t count, int32_t bytes, uint32_t low,
                         uint32_t span) {
  switch (bytes) {
  case 1: RETURN_WHETHER_WITHIN(uint8_t);
  case -1: RETURN_WHETHER_WITHIN(int8_t);
  case 2: RETURN_WHETHER_WITHIN(uint16_t);
  case -2: RETURN_WHETHER_WITHIN(int16_t);
  default: RETURN_WHETHER_WITHIN(uint32_t);
  }
}
