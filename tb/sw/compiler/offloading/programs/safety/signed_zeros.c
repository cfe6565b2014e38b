// Choices between a float and a zero keep the sign that C gives them.
#include <math.h>
#include <stdio.h>

#define EACH_CHOICE(X)                                                                             \
  X(0, x < 0 ? x : 0.0F)                                                                           \
  X(1, x < 0 ? 0.0F : x)                                                                           \
  X(2, x > 0 ? x : 0.0F)                                                                           \
  X(3, x > 0 ? 0.0F : x)                                                                           \
  X(4, x < 0 ? x : -0.0F)                                                                          \
  X(5, x > 0 ? x : -0.0F)                                                                          \
  X(6, x <= 0 ? x : 0.0F)                                                                          \
  X(7, x >= 0 ? x : 0.0F)                                                                          \
  X(8, x < whole ? x : whole) X(9, whole > x ? whole : x) X(10, !(x >= 0) ? x : 0.0F)

#define DEFINE(number, choice)                                                                     \
  __attribute__((noinline)) static float choice_##number(float x, int n) {                         \
    float whole = (float)n;                                                                        \
    return choice;                                                                                 \
  }
EACH_CHOICE(DEFINE)

int main(void) {
  static volatile float zeros[] = {0.0F, -0.0F};
  static volatile int none;
  for (int i = 0; i < 2; i++) {
#define PRINT(number, choice) putchar(signbit(choice_##number(zeros[i], none)) ? '-' : '+');
    EACH_CHOICE(PRINT)
    putchar('\n');
  }
}
