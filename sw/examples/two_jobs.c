// Two independent jobs, one after the other in the source. The first goes to the array, and the
// second divides, so it stays on the core. The compiler lets them run at the same time.
//
//   trefoil run --summary two_jobs [SAMPLES [LIMIT]]
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 100000, DEFAULT_LIMIT = 2300 };

static short tone[MAX_SAMPLES];

// A resonator in Q14, struck once.
static void ring(short *samples, int count) {
  int previous = 0, current = 3000;
  for (int i = 0; i < count; i++) {
    int next = (31000 * current >> 14) - previous;
    previous = current;
    current = next;
    samples[i] = (short)next;
  }
}

static int count_primes(int limit) {
  int primes = 0;
  for (int candidate = 2; candidate < limit; candidate++) {
    int divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor) divisor++;
    primes += divisor * divisor > candidate;
  }
  return primes;
}

int main(int argc, char **argv) {
  int samples = argc > 1 ? (int)strtol(argv[1], NULL, 10) : MAX_SAMPLES;
  int limit = argc > 2 ? (int)strtol(argv[2], NULL, 10) : DEFAULT_LIMIT;
  if (samples < 1 || samples > MAX_SAMPLES) {
    fprintf(stderr, "two_jobs: SAMPLES must be 1 to %d\n", MAX_SAMPLES);
    return 2;
  }
  ring(tone, samples);
  int primes = count_primes(limit);
  printf("last sample %d; %d primes below %d\n", tone[samples - 1], primes, limit);
}
