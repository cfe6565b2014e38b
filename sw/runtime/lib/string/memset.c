#include "runtime/lib/string/words.h"

void *memset(void *target, int value, size_t bytes) {
  unsigned char *to = target, *end = to + bytes, byte = (unsigned char)value;
  if (bytes >= FEW_BYTES) {
    ON_CORE while (misalignment(to)) *to++ = byte;
    size_t count = (size_t)(end - to) / WORD_BYTES;
    for (size_t i = 0; i < count; i++) ((Word *)to)[i] = in_every_byte(byte);
    to += count * WORD_BYTES;
  }
  ON_CORE while (to != end) *to++ = byte;
  return target;
}
