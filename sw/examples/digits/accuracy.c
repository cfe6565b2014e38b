// Counts how many pictures the int8 network reads correctly, of some that it was not trained on.
#include "network.h"
#include <stdio.h>

enum { PICTURES = 1000 };

int main(void) {
  int correct = 0;
  for (int seed = 0; seed < PICTURES; seed++) {
    Picture picture;
    uint64_t clock[LAYERS + 1];
    draw_digit(&picture, seed % DIGITS, (uint32_t)seed);
    correct += network_classify(&trained_weights, &picture, clock) == seed % DIGITS;
  }
  printf("%d of %d unseen pictures are read correctly.\n", correct, PICTURES);
}
