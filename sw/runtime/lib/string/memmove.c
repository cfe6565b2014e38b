#include "runtime/lib/string/words.h"

static void move_down(unsigned char *to, const unsigned char *from, size_t bytes) {
  unsigned char *end = to + bytes;
  if (bytes >= FEW_BYTES) {
    ON_CORE while (misalignment(to)) *to++ = *from++;
    size_t count = (size_t)(end - to) / WORD_BYTES;
    const Word *words = word_around(from);
    Word *targets = (Word *)to;
    unsigned offset = misalignment(from);
    if (offset == 0)
      for (size_t i = 0; i < count; i++) targets[i] = words[i];
    else
      for (size_t i = 0; i < count; i++) targets[i] = straddle(words[i], words[i + 1], offset);
    to += count * WORD_BYTES;
    from += count * WORD_BYTES;
  }
  ON_CORE while (to != end) *to++ = *from++;
}

static void move_up(unsigned char *to, const unsigned char *from, size_t bytes) {
  if (bytes >= FEW_BYTES) {
    ON_CORE for (; misalignment(to + bytes); bytes--) to[bytes - 1] = from[bytes - 1];
    size_t count = bytes / WORD_BYTES;
    bytes %= WORD_BYTES;
    const Word *words = word_around(from + bytes);
    Word *targets = (Word *)(to + bytes);
    unsigned offset = misalignment(from + bytes);
    if (offset == 0)
      for (size_t i = count; i-- > 0;) targets[i] = words[i];
    else
      for (size_t i = count; i-- > 0;) targets[i] = straddle(words[i], words[i + 1], offset);
  }
  ON_CORE while (bytes--) to[bytes] = from[bytes];
}

void *memmove(void *target, const void *source, size_t bytes) {
  if ((uintptr_t)target - (uintptr_t)source < bytes)
    move_up(target, source, bytes);
  else if ((uintptr_t)source - (uintptr_t)target < bytes)
    move_down(target, source, bytes);
  else
    memcpy(target, source, bytes);
  return target;
}
