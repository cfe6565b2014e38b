// A cascade of four biquad filters in direct form I, with Q14 coefficients, in place.
#include "../programs/harness.h"

typedef struct {
  int16_t b0, b1, b2, a1, a2;
  int32_t x1, x2, y1, y2;
} Section;

void biquad(int16_t *samples, int n, Section *sections, int count) {
  for (Section *s = sections; s < sections + count; s++) {
    int32_t b0 = s->b0, b1 = s->b1, b2 = s->b2, a1 = s->a1, a2 = s->a2;
    int32_t x1 = s->x1, x2 = s->x2, y1 = s->y1, y2 = s->y2;
    for (int i = 0; i < n; i++) {
      int32_t x = samples[i];
      int32_t y = (b0 * x + b1 * x1 + b2 * x2 - a1 * y1 - a2 * y2) >> 14;
      x2 = x1;
      x1 = x;
      y2 = y1;
      y1 = y;
      samples[i] = (int16_t)y;
    }
    s->x1 = x1;
    s->x2 = x2;
    s->y1 = y1;
    s->y2 = y2;
  }
}

void bench_case(void) {
  enum { N = 1024 * SCALE, SECTIONS = 4 };
  static PLACED Section sections[SECTIONS] = {
      {.b0 = 1014, .b1 = 2028, .b2 = 1014, .a1 = -17180, .a2 = 4852},
      {.b0 = 1277, .b1 = 2554, .b2 = 1277, .a1 = -21642, .a2 = 10367},
      {.b0 = 3384, .b1 = 6768, .b2 = 3384, .a1 = -6054, .a2 = 3208},
      {.b0 = 13117, .b1 = -26234, .b2 = 13117, .a1 = -25576, .a2 = 10508},
  };
  int16_t *samples = RANDOM(int16_t, N, -16000, 16000);
  TIMED(OPAQUE(biquad)(samples, N, sections, SECTIONS));
  bench_check(samples, N * sizeof *samples);
  bench_check(sections, sizeof sections);
}
