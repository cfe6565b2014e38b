#include "runtime/lib/string/words.h"

static void copy_words(Word *restrict to, const unsigned char *restrict from, size_t count) {
  const Word *words = word_around(from);
  unsigned offset = misalignment(from);
  if (offset == 0)
    for (size_t i = 0; i < count; i++) to[i] = words[i];
  else
    for (size_t i = 0; i < count; i++) to[i] = straddle(words[i], words[i + 1], offset);
}

void *memcpy(void *restrict target, const void *restrict source, size_t bytes) {
  unsigned char *to = target, *end = to + bytes;
  const unsigned char *from = source;
  if (bytes >= FEW_BYTES) {
    ON_CORE while (misalignment(to)) *to++ = *from++;
    size_t count = (size_t)(end - to) / WORD_BYTES;
    copy_words((Word *)to, from, count);
    to += count * WORD_BYTES;
    from += count * WORD_BYTES;
  }
  ON_CORE while (to != end) *to++ = *from++;
  return target;
}
