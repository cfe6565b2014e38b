#include "runtime/lib/string/words.h"

char *strchr(const char *text, int value) {
  char wanted = (char)value;
  ON_CORE while (misalignment(text) && *text && *text != wanted) text++;
  if (*text && *text != wanted) {
    const Word *word = (const Word *)text;
    while (!(zero_bytes(*word) | zero_bytes(*word ^ in_every_byte((unsigned char)value)))) word++;
    ON_CORE for (text = (const char *)word; *text && *text != wanted;) text++;
  }
  return *text == wanted ? (char *)text : NULL;
}
