// The add-compare-select steps of a soft-decision Viterbi decoder for a rate-1/2 code.
#include "../programs/harness.h"

// `expected` holds the two code bits of each butterfly's first branch, as 0 or 255. The metrics
// alternate between two arrays. Returns the one that holds the last.
int32_t *viterbi(uint8_t *decisions, const uint8_t *symbols, int steps, const uint8_t *expected,
                 int states, int32_t *metrics, int32_t *next) {
  int half = states / 2;
  for (int step = 0; step < steps; step++, decisions += states) {
    int first = symbols[2 * step], second = symbols[2 * step + 1];
    for (int s = 0; s < half; s++) {
      int32_t cost = (expected[2 * s] ^ first) + (expected[2 * s + 1] ^ second);
      int32_t even_low = metrics[s] + cost, even_high = metrics[s + half] + (510 - cost);
      int32_t odd_low = metrics[s] + (510 - cost), odd_high = metrics[s + half] + cost;
      next[2 * s] = even_high < even_low ? even_high : even_low;
      next[2 * s + 1] = odd_high < odd_low ? odd_high : odd_low;
      decisions[2 * s] = even_high < even_low;
      decisions[2 * s + 1] = odd_high < odd_low;
    }
    int32_t *previous = metrics;
    metrics = next;
    next = previous;
  }
  return metrics;
}

void bench_case(void) {
  enum { STATES = 64, STEPS = 128 * SCALE };
  uint8_t *expected = ZEROS(uint8_t, STATES), *decisions = ZEROS(uint8_t, STATES *STEPS);
  PREPARATION
  for (unsigned i = 0; i < STATES; i++)
    expected[i] = __builtin_parity((i & ~1U) & (i & 1 ? 0133 : 0171)) ? 255 : 0;
  uint8_t *symbols = RANDOM(uint8_t, 2 * STEPS, 0, 255);
  int32_t *metrics = ZEROS(int32_t, STATES), *next = ZEROS(int32_t, STATES);
  TIMED(metrics = OPAQUE(viterbi)(decisions, symbols, STEPS, expected, STATES, metrics, next));
  bench_check(decisions, STATES * STEPS);
  bench_check(metrics, STATES * sizeof *metrics);
}
