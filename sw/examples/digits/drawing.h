// drawing.h: pictures of digits, each slanted, scaled, shaken and speckled in its own way.
#pragma once
#include <stdint.h>

enum { SIDE = 18, DIGITS = 10 };

// The trainer takes its seeds from here up, so it has seen no picture of a lower seed.
enum { FIRST_TRAINING_SEED = 1000000000 };

// From -128 for the paper to 127 for ink.
typedef struct {
  int8_t pixels[SIDE][SIDE];
} Picture;

// Only integers are used, so every machine draws the same.
void draw_digit(Picture *picture, int digit, uint32_t seed);

// Steps the generator. Both bounds are inclusive.
int random_between(uint32_t *state, int low, int high);
