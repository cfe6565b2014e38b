#include "paint.h"

void paint(uint8_t *restrict out, const int *restrict pixels, const uint8_t *restrict palette,
           unsigned brightest, int count) {
  unsigned factor = (255U << 16) / brightest + 1; // exact for bytes
  for (int i = 0; i < count; i++) out[i] = (uint8_t)(palette[pixels[i]] * factor >> 16);
}
