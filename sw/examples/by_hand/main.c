// Calls the loops of loops.loop:
//   trefoil cc main.c loops.loop -o by_hand && trefoil run --summary by_hand
#include <stdio.h>

int dot(const int *x, const int *y, unsigned count);
int largest_row_sum(const int *matrix, unsigned rows, unsigned columns);

// Every written loop can also be started and waited for apart.
void dot_start(const int *x, const int *y, unsigned count);
int dot_wait(void);

int main(void) {
  static const int matrix[3][4] = {{1, 2, 3, 4}, {50, -6, 7, 8}, {9, 10, -11, 12}};
  printf("dot product of rows 0 and 1: %d\n", dot(matrix[0], matrix[1], 4));
  printf("largest row sum: %d\n", largest_row_sum(matrix[0], 3, 4));

  dot_start(matrix[2], matrix[2], 4);
  printf("the core prints this while the array works: ");
  printf("%d\n", dot_wait());
  return 0;
}
