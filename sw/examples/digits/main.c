// Draws a digit, shows it, and has the network read it. `make digits` trains the network first.
//
//   digits [DIGIT [SEED]]
#include "network.h"
#include <stdio.h>
#include <stdlib.h>

// Returns -1 unless the whole word is a number below `limit`.
static long number_below(const char *word, long limit) {
  char *end;
  long number = strtol(word, &end, 10);
  return end != word && !*end && number >= 0 && number < limit ? number : -1;
}

static void show(const Picture *picture) {
  static const char shades[] = "  .:+*#@";
  for (int y = 0; y < SIDE; y++) {
    char line[2 * SIDE + 1] = {0};
    for (int x = 0; x < 2 * SIDE; x++) line[x] = shades[(picture->pixels[y][x / 2] + 128) / 32];
    printf("|%s|\n", line);
  }
}

int main(int argc, char **argv) {
  long digit = argc > 1 ? number_below(argv[1], DIGITS) : 3;
  long seed = argc > 2 ? number_below(argv[2], FIRST_TRAINING_SEED) : 1;
  if (digit < 0 || seed < 0 || argc > 3) {
    fprintf(stderr, "Usage: digits [DIGIT [SEED]], with a seed below %d\n", FIRST_TRAINING_SEED);
    return 2;
  }
  Picture picture;
  draw_digit(&picture, (int)digit, (uint32_t)seed);
  show(&picture);

  uint64_t clock[LAYERS + 1];
  int answer = network_classify(&trained_weights, &picture, clock);
  printf("The network reads %d.\n\n%-16s%8s\n", answer, "Layer", "Cycles");
  for (int layer = 0; layer < LAYERS; layer++)
    printf("%-16s%8lu\n", layer_names[layer], (unsigned long)(clock[layer + 1] - clock[layer]));
  printf("%-16s%8lu\n", "all", (unsigned long)(clock[LAYERS] - clock[0]));
}
