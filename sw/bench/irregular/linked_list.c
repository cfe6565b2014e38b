// Searches a list whose nodes lie at random in 32 KiB, and moves each one that it finds to the
// front.
#include "../programs/harness.h"

typedef struct Node {
  struct Node *next;
  uint32_t key;
} Node;

uint32_t find_keys(Node *first, const uint32_t *keys, int count) {
  uint32_t passed = 0;
  for (int i = 0; i < count; i++) {
    Node **link = &first;
    for (; (*link)->key != keys[i]; link = &(*link)->next) passed++;
    Node *found = *link;
    *link = found->next;
    found->next = first;
    first = found;
  }
  return passed;
}

void bench_case(void) {
  enum { NODES = 4096, SEARCHES = 20 };
  const uint16_t *places = RANDOM(uint16_t, NODES, 0, UINT16_MAX);
  uint32_t *keys = RANDOM(uint32_t, SEARCHES, 0, NODES - 1), passed;
  // Last, since the host's larger nodes draw more random numbers.
  Node *nodes = (Node *)ZEROS(uint32_t, NODES * sizeof(Node) / sizeof(uint32_t));
  PREPARATION
  for (uint32_t i = 1; i < NODES; i++) {
    Node *before = &nodes[places[i] % i];
    nodes[i] = (Node){before->next, i};
    before->next = &nodes[i];
  }
  TIMED(passed = OPAQUE(find_keys)(nodes, keys, SEARCHES));
  bench_check(&passed, sizeof passed);
}
