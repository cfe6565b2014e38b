#include "runtime/lib/string/words.h"

void *memchr(const void *data, int value, size_t bytes) {
  const unsigned char *at = data, byte = (unsigned char)value;
  if (bytes >= FEW_BYTES) {
    ON_CORE for (; misalignment(at); at++, bytes--) {
      if (*at == byte) return (void *)at;
    }
    size_t count = bytes / WORD_BYTES, passed = 0;
    while (passed < count && !zero_bytes(((const Word *)at)[passed] ^ in_every_byte(byte)))
      passed++;
    at += passed * WORD_BYTES;
    bytes -= passed * WORD_BYTES;
  }
  ON_CORE for (; bytes; at++, bytes--) {
    if (*at == byte) return (void *)at;
  }
  return NULL;
}
