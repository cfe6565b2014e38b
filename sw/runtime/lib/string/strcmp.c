#include "runtime/lib/string/words.h"

int strcmp(const char *first, const char *second) {
  const unsigned char *left = (const unsigned char *)first, *right = (const unsigned char *)second;
  // Most strings differ at once.
  if (*left != *right) return *left - *right;
  size_t i = 0;
  if (!(misalignment(left) | misalignment(right))) {
    const Word *lefts = (const Word *)left, *rights = (const Word *)right;
    while (!((lefts[i] ^ rights[i]) | zero_bytes(lefts[i]))) i++;
    ON_CORE for (i *= WORD_BYTES; left[i] && left[i] == right[i];) i++;
  } else {
    while (left[i] && left[i] == right[i]) i++;
  }
  return left[i] - right[i];
}
