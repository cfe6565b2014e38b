// Loops over bytes and halves, and the nests of small networks and filters. Each runs at many sizes
// and alignments, and the digest covers the bytes round its output too. With an argument, each runs
// once, at sizes that suit it, and its steps are printed instead.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <trefoil.h>

typedef int8_t s8;
typedef uint8_t u8;
typedef int16_t s16;

typedef void Subject(void *output, const void *first, const void *second, int n, int size);

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

// clang-format off
#define SUBJECT(name, Out, In, ...) \
  static void name(void *output, const void *first, const void *second, int n, int size) { \
    Out *out = output; const In *a = first, *b = second; __VA_ARGS__ }
#define MAP(name, Out, In, ...) SUBJECT(name, Out, In, for (int i = 0; i < 16 * n + size; i++) __VA_ARGS__;)
#define WINDOW for (int i = 0; i < size; i++) for (int j = 0; j < size; j++)

MAP(saturating, u8, u8, out[i] = clamp(a[i] + b[i], 0, 255))
MAP(subtracting, s16, s16, out[i] = clamp(a[i] - b[i], INT16_MIN, INT16_MAX))
MAP(averaging, u8, u8, out[i] = (a[i] + b[i] + 1) >> 1)
MAP(keying, s8, s8, if (a[i] > b[i]) out[i] = a[i])
MAP(narrowing, s8, s16, out[i] = clamp(a[i] >> 5, -128, 127))
MAP(reversing, u8, u8, out[i] = a[900 - i])
MAP(blending, u8, u8, out[i] = (a[i] * 77 + b[i] * 178 + 127) / 255)

SUBJECT(pooling, s8, s8, for (int x = 0; x < 4; x++) for (int c = 0; c < n; c++) {
  int most = -128;
  WINDOW most = a[(i * 8 + x + j) * n + c] > most ? a[(i * 8 + x + j) * n + c] : most;
  out[x * n + c] = most; })
SUBJECT(depthwise, s8, s8, for (int x = 0; x < 4; x++) for (int c = 0; c < n; c++) {
  int sum = 0;
  WINDOW sum += (a[(i * 8 + x + j) * n + c] + 7) * b[(i * size + j) * n + c];
  out[x * n + c] = clamp(sum >> 8, -128, 127); })
SUBJECT(padded, s8, s8, for (int y = 0; y < size; y++) for (int x = 0; x < size; x++) for (int f = 0; f < size + 5; f++) {
  int sum = 0;
  WINDOW {
    if (y + i - 1 < 0 || y + i - 1 >= size || x + j - 1 < 0 || x + j - 1 >= size) continue;
    for (int c = 0; c < n; c++) sum += a[((y + i - 1) * size + x + j - 1) * n + c] * b[((f * size + i) * size + j) * n + c];
  }
  out[(y * size + x) * 16 + f] = clamp(sum >> 10, -128, 127); })
SUBJECT(gathering, u8, u8, for (int y = 0; y < n; y++) for (int x = 0; x < n / 2; x++, out += size)
  if (x < 1 || y > n - 3) memset(out, 9, size); else memcpy(out, a + (y * n + x - 1) * size, size);)

// Two words of state for each section follow the samples.
SUBJECT(cascade, s16, s16, int32_t *state = (int32_t *)(out + 500 + ((uintptr_t)out / 2 & 1));
  for (int s = 0; s < size + 1; s++) {
    int older = (s16)state[2 * s], old = (s16)state[2 * s + 1], near = a[s] >> 2, far = b[s] >> 2;
    for (int i = 0; i < 12 * n; i++) {
      int y = (s16)(out[i] + ((near * old + far * older) >> 14));
      older = old, out[i] = old = y;
    }
    state[2 * s] = older, state[2 * s + 1] = old; })
SUBJECT(checksum, u8, u8, const uint32_t *table = (const uint32_t *)(b - ((uintptr_t)b & 3)); uint32_t crc = size;
  for (int i = 0; i < 20 * n; i++) crc = table[(crc ^ a[i]) & 255] ^ crc >> 8;
  memcpy(out, &crc, sizeof crc);)

#define SUBJECTS(X) X(saturating, 1) X(subtracting, 2) X(averaging, 1) X(keying, 1) X(narrowing, 2) \
  X(reversing, 1) X(blending, 1) X(pooling, 1) X(depthwise, 1) X(padded, 1) X(gathering, 1) X(cascade, 2) X(checksum, 1)
// clang-format on

enum { IN_WORDS = 2100, OUT_WORDS = 700, SUITED = 32 };
static uint32_t in[IN_WORDS], area[OUT_WORDS];

static void fill(uint32_t *words, int count, uint32_t seed) {
  TREFOIL_NO_OFFLOAD
  for (int i = 0; i < count; i++) {
    seed = seed * 1664525 + 1013904223;
    words[i] = seed ^ seed >> 15;
  }
}

static void try_subject(const char *name, Subject *volatile subject, int bytes, int calls) {
  uint32_t digest = 0, start = 0;
  TREFOIL_NO_OFFLOAD
  for (int call = 0; call < calls; call++) {
    int n = call ? SUITED - 2 * call - call / 4 % 2 : SUITED, size = 1 + (call + 2) % 4;
    fill(area, OUT_WORDS, call);
    start = trefoil_cycles();
    subject((char *)area + 4 + (call & 3 & -bytes), (char *)in + (call / 2 & 3 & -bytes),
            (char *)(in + 200) + (call / 3 & 3 & -bytes), n, size);
    start = trefoil_cycles() - start;
    TREFOIL_NO_OFFLOAD
    for (int i = 0; i < OUT_WORDS; i++) digest = (digest ^ digest >> 13) * 69069 + area[i];
  }
  printf("%s %lu\n", name, (unsigned long)(calls > 1 ? digest : start));
}

int main(int argc, char **argv) {
  (void)argv;
  fill(in, IN_WORDS, 1);
#define TRY(name, bytes) try_subject(#name, name, bytes, argc > 1 ? 1 : 16);
  SUBJECTS(TRY)
}
