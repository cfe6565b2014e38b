// A small project of a program and a library, which Make, CMake and autoconf can all build.
#include "scale.h"
#include <math.h>
#include <stdio.h>

enum { COUNT = 1000 };
static int values[COUNT];

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < COUNT; i++) values[i] = i;
  scale(values, COUNT, argc + 2);
  printf("%.2f\n", sqrt(values[COUNT - argc]));
}
