#include "drawing.h"
#include <string.h>

enum { UNIT = 16 }; // positions are in sixteenths of a pixel
enum { DABS = 16, NOISE = 70 };

typedef struct {
  int x, y;
} Point;

// The pen's way, as columns 0 to 4 and rows 0 to 8.
static const char *const strokes[DIGITS] = {
    "10 30 42 46 38 18 06 02 10",    "12 20 28",    "01 10 30 41 43 08 48",
    "00 30 42 34 14 34 46 38 08",    "38 30 05 45", "40 00 04 33 45 47 38 08",
    "30 11 04 07 18 38 47 45 34 05", "00 40 18",    "24 02 10 30 42 24 06 18 38 46 24",
    "43 14 03 01 10 30 41 44 37 18",
};

int random_between(uint32_t *state, int low, int high) {
  uint32_t word = *state += 0x9e3779b9;
  word = (word ^ word >> 15) * 0x2c1b3c6d;
  word = (word ^ word >> 12) * 0x297a2d39;
  return low + (int)((uint64_t)word * (uint32_t)(high - low + 1) >> 32);
}

static void dab(uint8_t ink[SIDE][SIDE], Point at, int radius) {
  for (int y = at.y / UNIT - 2; y <= at.y / UNIT + 2; y++)
    for (int x = at.x / UNIT - 2; x <= at.x / UNIT + 2; x++) {
      if (x < 0 || x >= SIDE || y < 0 || y >= SIDE) continue;
      int dx = x * UNIT + UNIT / 2 - at.x, dy = y * UNIT + UNIT / 2 - at.y;
      int darkness = radius * radius - dx * dx - dy * dy;
      if (darkness > ink[y][x]) ink[y][x] = (uint8_t)(darkness > 255 ? 255 : darkness);
    }
}

static void draw_line(uint8_t ink[SIDE][SIDE], Point from, Point to, int radius) {
  for (int k = 0; k <= DABS; k++)
    dab(ink, (Point){from.x + (to.x - from.x) * k / DABS, from.y + (to.y - from.y) * k / DABS},
        radius);
}

void draw_digit(Picture *picture, int digit, uint32_t seed) {
  uint32_t state = seed;
  int width = random_between(&state, 24, 38), height = random_between(&state, 20, 26);
  int slant = random_between(&state, -7, 7), tilt = random_between(&state, -5, 5);
  int left = SIDE * UNIT / 2 + random_between(&state, -24, 24);
  int top = SIDE * UNIT / 2 + random_between(&state, -16, 16);
  int radius = random_between(&state, 15, 21);

  uint8_t ink[SIDE][SIDE] = {0};
  const char *stroke = strokes[digit];
  Point last = {0};
  for (size_t k = 0; k < strlen(stroke); k += 3) {
    int column = stroke[k] - '2', row = stroke[k + 1] - '4';
    Point next = {left + column * width + row * slant, top + row * height + column * tilt};
    next.x += random_between(&state, -9, 9);
    next.y += random_between(&state, -9, 9);
    if (k) draw_line(ink, last, next, radius);
    last = next;
  }

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      int value = ink[y][x] + random_between(&state, -NOISE, NOISE);
      picture->pixels[y][x] = (int8_t)((value < 0 ? 0 : value > 255 ? 255 : value) - 128);
    }
}
