// Calls loops of every shape that can be staged, with random sizes, alignments, strides, memories
// and overlaps, and prints a hash of what each call leaves in and round its output.
//   random_strips SEED ROUNDS
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <trefoil.h>

#ifdef __TREFOIL__
#define OUTSIDE __attribute__((section(".bss.outside")))
#else
#define OUTSIDE
#endif

enum { MAX_BYTES = 6000, MARGIN = 160, ZONE_WORDS = (MAX_BYTES + 2 * MARGIN) / 4, ZONES = 3 };
enum { FIXED_TRIPS = 4999, FIXED_ROWS = 85, FIXED_COLUMNS = 70, TAPS = 12, DELAY = 100 };

static uint32_t near[ZONES][ZONE_WORDS];
static OUTSIDE uint32_t far[ZONES][ZONE_WORDS];

// A loop reaches `rows * stride` bytes from each pointer, and `columns` is at most `stride`.
// NOLINTBEGIN(bugprone-macro-parentheses,misc-unused-parameters): all have the same parameters
#define LOOP(name, Element)                                                                        \
  typedef Element name##_element;                                                                  \
  __attribute__((noinline)) static uint32_t name(Element *out, const Element *a, const Element *b, \
                                                 int count, int rows, int columns, int stride)

LOOP(multiply, uint32_t) {
  for (int i = 0; i < count; i++) out[i] = a[i] * b[i] + 1;
  return 0;
}

LOOP(saturate, uint8_t) {
  for (int i = 0; i < count; i++) out[i] = a[i] + b[i] > 255 ? 255 : a[i] + b[i];
  return 0;
}

LOOP(reverse, uint16_t) {
  for (int i = 0; i < count; i++) out[count - 1 - i] = a[i] + 7;
  return 0;
}

LOOP(update, uint16_t) {
  for (uint16_t *end = out + count; out < end; out++) *out += 3 * *a++;
  return 0;
}

LOOP(echo, uint32_t) {
  for (int i = DELAY; i < count; i++) out[i] = out[i - DELAY] + a[i];
  return 0;
}

LOOP(interleave, uint8_t) {
  for (int i = 0; i < count / 2; i++) {
    out[2 * i] = a[i];
    out[2 * i + 1] = b[2 * i] ^ 1;
  }
  return 0;
}

LOOP(look_up, uint8_t) {
  for (int i = 0; i < count; i++) out[i] = b[a[i]];
  return 0;
}

LOOP(keep_large, uint32_t) {
  for (int i = 0; i < count; i++)
    if (a[i] >> 31) out[i] = b[i];
  return 0;
}

LOOP(reduce, uint8_t) {
  uint32_t sum = 1000, mix = 5;
  for (int i = 0; i < count; i++) {
    sum -= (a[i] - 3) * b[i];
    mix ^= a[i] << 3;
  }
  return sum * 31 + mix;
}

LOOP(fixed_length, uint8_t) {
  for (int i = 0; i < FIXED_TRIPS; i++) out[i] = (a[i] + b[i] + 1) >> 1;
  return 0;
}

LOOP(stencil, uint8_t) {
  for (int y = 1; y < rows - 1; y++)
    for (int x = 1; x < columns - 1; x++)
      out[y * stride + x] =
          a[(y - 1) * stride + x] + a[y * stride + x - 1] - a[(y + 1) * stride + x + 1];
  return 0;
}

LOOP(flip, uint16_t) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) out[(rows - 1 - y) * stride + x] = a[y * stride + x] + b[x];
  return 0;
}

LOOP(add_row_above, uint32_t) {
  for (int y = 1; y < rows; y++)
    for (int x = 0; x < columns; x++)
      out[y * stride + x] = a[(y - 1) * stride + x] + b[y * stride + x];
  return 0;
}

LOOP(brightest, uint16_t) {
  uint32_t most = 3;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) most = a[y * stride + x] > most ? a[y * stride + x] : most;
  return most;
}

LOOP(filter, int16_t) {
  int taps = columns < TAPS ? columns : TAPS;
  for (int i = 0; i < count - TAPS; i++) {
    uint32_t sum = 0;
    for (int k = 0; k < taps; k++) sum += a[i + k] * b[k];
    out[i] = (int16_t)(sum >> 12);
  }
  return 0;
}

LOOP(fixed_rows, int8_t) {
  for (int y = 0; y < FIXED_ROWS; y++) {
    int sum = 0;
    for (int x = 0; x < FIXED_COLUMNS; x++) sum += a[y * FIXED_COLUMNS + x] * b[x];
    out[y] = (int8_t)(sum >> 7);
  }
  return 0;
}

LOOP(layer, int8_t) {
  int outputs = ((columns < rows ? columns : rows) - 1) % 16 + 1;
  for (int y = 0; y < rows; y++)
    for (int r = 0; r < outputs; r++) {
      int sum = 0;
      for (int x = 0; x < columns; x++) sum += a[y * stride + x] * b[r * stride + x];
      out[y * outputs + r] = (int8_t)(sum >> 7);
    }
  return 0;
}

// NOLINTEND(bugprone-macro-parentheses,misc-unused-parameters)

__attribute__((noinline)) static uint32_t hash(uint32_t state, const uint32_t *words, int count) {
  for (int i = 0; i < count; i++) state = state * 33 + words[i];
  return state;
}

__attribute__((noinline)) static void fill(uint32_t *words, int count, uint32_t state) {
  for (int i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    words[i] = state ^ state >> 15;
  }
}

static uint32_t dice;
static int is_first_round = 1; // which has long rows and separate data, all outside

static int below(int range) {
  dice = dice * 1664525 + 1013904223;
  return (int)((uint64_t)dice * range >> 32);
}

typedef struct {
  char *pointers[ZONES];
  uint32_t *zone; // of the output
  int count, rows, columns, stride;
} Trial;

static Trial draw(int size) {
  Trial trial;
  int most = MAX_BYTES / size;
  trial.stride = is_first_round ? 160 / size + below(8) : 3 + below(below(2) ? 40 : 400 / size);
  trial.columns = below(2) ? trial.stride : trial.stride - below(trial.stride / 2);
  trial.rows = most / trial.stride - below(most / trial.stride / 2);
  trial.count = trial.rows * trial.stride;
  for (int n = 0; n < ZONES; n++) {
    uint32_t *zone = (is_first_round || below(4) ? far : near)[n];
    trial.pointers[n] = (char *)zone + MARGIN / 2 + below(32 / size) * size;
    if (!n) trial.zone = zone;
    if (n && !is_first_round && !below(6))
      trial.pointers[n] = trial.pointers[below(n)] + (below(2) ? 0 : (below(17) - 8) * size);
  }
  return trial;
}

#define TRY(name)                                                                                  \
  do {                                                                                             \
    Trial t = draw(sizeof(name##_element));                                                        \
    uint32_t result = name((void *)t.pointers[0], (void *)t.pointers[1], (void *)t.pointers[2],    \
                           t.count, t.rows, t.columns, t.stride);                                  \
    printf(#name " %08x\n", (unsigned)hash(result, t.zone, zone_words));                           \
  } while (0)

int main(int argc, char **argv) {
  int zone_words = ZONE_WORDS + 3 - argc; // which the compiler must not know
  dice = (uint32_t)atoi(argv[1]);
  for (int round = atoi(argv[2]); round > 0; round--, is_first_round = 0) {
    fill(near[0], ZONES * zone_words, dice + 1);
    TREFOIL_NO_OFFLOAD
    for (int n = 0; n < ZONES; n++) fill(far[n], zone_words, dice + 2 + n);
    TRY(multiply);
    TRY(saturate);
    TRY(reverse);
    TRY(update);
    TRY(echo);
    TRY(interleave);
    TRY(look_up);
    TRY(keep_large);
    TRY(reduce);
    TRY(fixed_length);
    TRY(stencil);
    TRY(flip);
    TRY(add_row_above);
    TRY(brightest);
    TRY(filter);
    TRY(fixed_rows);
    TRY(layer);
    printf("all %08x\n",
           (unsigned)hash(hash(0, far[0], ZONES * zone_words), near[0], ZONES * zone_words));
  }
}
