#include "runtime/lib/string/words.h"

static size_t count_equal_words(const Word *left, const unsigned char *right, size_t count) {
  const Word *words = word_around(right);
  unsigned offset = misalignment(right);
  size_t i = 0;
  if (offset == 0)
    while (i < count && left[i] == words[i]) i++;
  else
    while (i < count && left[i] == straddle(words[i], words[i + 1], offset)) i++;
  return i;
}

int memcmp(const void *first, const void *second, size_t bytes) {
  const unsigned char *left = first, *right = second, *end = left + bytes;
  if (bytes >= FEW_BYTES) {
    ON_CORE for (; misalignment(left); left++, right++) {
      if (*left != *right) return *left - *right;
    }
    size_t equal = count_equal_words((const Word *)left, right, (size_t)(end - left) / WORD_BYTES);
    left += equal * WORD_BYTES;
    right += equal * WORD_BYTES;
  }
  ON_CORE for (; left != end; left++, right++) {
    if (*left != *right) return *left - *right;
  }
  return 0;
}
