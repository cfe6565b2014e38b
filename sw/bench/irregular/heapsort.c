// Heapsort, whose stores are scattered over all of its 32 KiB.
#include "../programs/harness.h"

static void sift(int32_t *keys, int root, int count) {
  int32_t key = keys[root];
  for (int child; (child = 2 * root + 1) < count; root = child) {
    child += child + 1 < count && keys[child + 1] > keys[child];
    if (keys[child] <= key) break;
    keys[root] = keys[child];
  }
  keys[root] = key;
}

void sort_heap(int32_t *keys, int count) {
  for (int root = count / 2; root-- > 0;) sift(keys, root, count);
  while (--count > 0) {
    int32_t largest = keys[0];
    keys[0] = keys[count];
    keys[count] = largest;
    sift(keys, 0, count);
  }
}

void bench_case(void) {
  enum { N = 8192 };
  int32_t *keys = RANDOM(int32_t, N, INT32_MIN, INT32_MAX);
  TIMED(OPAQUE(sort_heap)(keys, N));
  bench_check(keys, N * sizeof *keys);
}
