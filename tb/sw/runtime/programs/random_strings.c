// Calls the string functions at seeded random alignments and lengths, and prints a digest for each.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trefoil.h>

enum { BYTES = 640, ROUNDS = 60 };
static char first[BYTES], second[BYTES];
static uint32_t state;

static uint32_t below(uint32_t limit) {
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

static long sign_of(int order) { return (order > 0) - (order < 0); }
static long place_of(const void *found) { return found ? (const char *)found - first : -1; }

typedef enum { COPY, MOVE, SET, COMPARE, FIND, LENGTH, FIND_IN_TEXT, COMPARE_TEXT, COPY_TEXT } Call;

// Makes `right` equal `left`, but perhaps for one byte.
static void imitate(char *right, const char *left, size_t bytes) {
  TREFOIL_NO_OFFLOAD
  for (size_t i = 0; i <= bytes; i++) right[i] = left[i];
  if (below(3)) right[below((uint32_t)bytes + 1)] = (char)below(256);
}

static long try_call(Call call) {
  size_t bytes = below(below(2) ? 24 : BYTES / 2 - 16);
  char *left = first + below(16), *right = second + below(16);
  left[bytes] = '\0';
  right[bytes + 1] = '\0';
  int wanted = below(2) ? left[below((uint32_t)bytes + 1)] : (int)below(256);
  imitate(right, left, call == COPY || call == COPY_TEXT ? 0 : bytes);
  switch (call) {
  case COPY: return (char *)memcpy(right, left, bytes) - second;
  case MOVE: return place_of(memmove(left, first + below(below(4) ? 32 : BYTES / 2), bytes));
  case SET: return place_of(memset(left, wanted, bytes));
  case COMPARE: return sign_of(memcmp(left, right, bytes));
  case FIND: return place_of(memchr(left, wanted, bytes));
  case LENGTH: return (long)strlen(left);
  case FIND_IN_TEXT: return place_of(strchr(left, wanted));
  case COMPARE_TEXT: return sign_of(strcmp(left, right));
  default:
    return strcpy(right, left) - second; // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
  }
}

int main(int argc, char **argv) {
  state = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
  for (Call call = COPY; call <= COPY_TEXT; call++) {
    uint32_t digest = 0;
    for (int round = 0; round < ROUNDS; round++) {
      TREFOIL_NO_OFFLOAD
      for (int i = 0; i < BYTES; i++) first[i] = (char)((state = state * 69069 + 1) >> 24 | 1);
      digest += (uint32_t)try_call(call);
      TREFOIL_NO_OFFLOAD
      for (int i = 0; i < BYTES; i++)
        digest = digest * 33 + (uint8_t)first[i] + 256U * (uint8_t)second[i];
    }
    printf("call %d: %08lx\n", call, (unsigned long)digest);
  }
}
