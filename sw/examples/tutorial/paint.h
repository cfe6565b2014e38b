// paint.h: the function that docs/tutorial.md speeds up, in three versions.
#pragma once
#include <stdint.h>

// Looks each pixel up in a palette, and stretches the result so that `brightest` becomes 255.
void paint(uint8_t *out, const int *pixels, const uint8_t *palette, unsigned brightest, int count);
