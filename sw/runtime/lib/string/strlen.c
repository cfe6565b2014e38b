#include "runtime/lib/string/words.h"

size_t strlen(const char *text) {
  const char *at = text;
  ON_CORE for (; misalignment(at); at++) {
    if (!*at) return (size_t)(at - text);
  }
  const Word *word = (const Word *)at;
  while (!zero_bytes(*word)) word++;
  ON_CORE for (at = (const char *)word; *at;) at++;
  return (size_t)(at - text);
}
