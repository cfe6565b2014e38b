// Calls the loops of phases.loop as the scenario that its argument names, and checks their answers.
#include <stdio.h>
#include <string.h>
#include <trefoil.h>

enum { STRIDE = 7, OFFSET = 1000, TRIPS = 600, WORDS = 24, UNTOUCHED = 0x5a5a };

extern const char phased_image[], conventional_image[];
uint32_t copy_words(const uint32_t *from, uint32_t *to);
void copy_words_preload(void);
uint32_t checked_rows(const uint32_t *matrix, unsigned rows, unsigned columns);

static int failures;

static void check(const char *what, uint32_t got, uint32_t want) {
  if (got == want) return;
  printf("%s is %lu, but should be %lu\n", what, (unsigned long)got, (unsigned long)want);
  failures++;
}

// The scenarios use x1, x3 and x4, which C reserves, so these are saved round the loop. Between
// start and wait the core counts x4 up in `rounds` rounds of three instructions, and clears x3.
static void call(const char *image, uint32_t trips, uint32_t rounds) {
  uint32_t sum, counted; // NOLINT(readability-isolate-declaration)
  __asm__ volatile("mv t1, x1; mv t2, x3; mv t3, x4; mv t4, %[rounds]\n"
                   "li x1, 0; li x3, %[stride]; li x4, %[offset]; mv x5, %[trips]\n"
                   ".insn s 0x0b, 0, x5, 0(%[image])\n"
                   "li x3, 0; li x4, 0; beqz t4, 2f\n"
                   "1: addi x4, x4, 3; addi t4, t4, -1; bnez t4, 1b\n"
                   "2: .insn s 0x0b, 2, zero, 0(zero)\n"
                   "mv %[sum], x1; mv %[counted], x4; mv x1, t1; mv x3, t2; mv x4, t3"
                   : [sum] "=&r"(sum), [counted] "=&r"(counted)
                   : [image] "r"(image), [trips] "r"(trips), [rounds] "r"(rounds),
                     [stride] "i"(STRIDE), [offset] "i"(OFFSET)
                   : "ra", "t0", "t1", "t2", "t3", "t4", "memory");
  check("the array's sum", sum, STRIDE * trips * (trips + 1) / 2 + OFFSET * trips);
  check("the core's count", counted, 3 * rounds);
}

static void copy_until_zero(void) {
  static uint32_t from[WORDS], to[WORDS];
  for (unsigned length = 1; length < WORDS / 2; length++) {
    TREFOIL_NO_OFFLOAD
    for (unsigned n = 0; n < WORDS; n++) {
      from[n] = n + 1 == length ? 0 : 100 + n;
      to[n] = UNTOUCHED;
    }
    check("the length", copy_words(from, to), length);
    TREFOIL_NO_OFFLOAD
    for (unsigned n = 0; n < WORDS; n++) check("a word", to[n], n < length ? from[n] : UNTOUCHED);
  }
}

static void preload_fetch_and_nest(unsigned calls) {
  static const uint32_t matrix[3][4] = {{1, 2, 3, 0}, {50, 6, 7, 8}, {9, 10, 11, 12}};
  uint32_t copy[4];
  copy_words_preload();
  for (unsigned n = 0; n < calls; n++) {
    check("the length", copy_words(matrix[0], copy), 4);
    call(phased_image, 3, 0);
    check("the nest's answer", checked_rows(matrix[0], 3, 4), 6 ^ 71 ^ 42);
  }
}

int main(int argc, char **argv) {
  const char *scenario = argc > 1 ? argv[1] : "";
  if (strcmp(scenario, "phased") == 0) call(phased_image, TRIPS, 0);
  if (strcmp(scenario, "conventional") == 0) call(conventional_image, TRIPS, TRIPS / 3);
  if (strcmp(scenario, "overlap") == 0) call(phased_image, TRIPS, TRIPS / 3);
  if (strcmp(scenario, "exit") == 0) copy_until_zero();
  if (strcmp(scenario, "preload") == 0) preload_fetch_and_nest(0);
  if (strcmp(scenario, "once") == 0) preload_fetch_and_nest(1);
  if (strcmp(scenario, "twice") == 0) preload_fetch_and_nest(2);
  for (uint32_t trips = 0; strcmp(scenario, "short") == 0 && trips < 8; trips++) {
    call(phased_image, trips, 0);
    call(conventional_image, trips, 0);
  }
  return failures;
}
