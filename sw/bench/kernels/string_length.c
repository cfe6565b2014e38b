// strlen, as a loop over bytes.
#include "../programs/harness.h"

size_t string_length(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

void bench_case(void) {
  enum { LENGTH = 4096 * SCALE - 1 };
  char *text = RANDOM(char, LENGTH + 1, ' ', '~');
  text[LENGTH] = '\0';
  uint32_t length;
  TIMED(length = (uint32_t)OPAQUE(string_length)(text));
  bench_check(&length, sizeof length);
}
