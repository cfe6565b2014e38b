// Multiplies Eigen's matrices of fixed and of dynamic size, and prints how many elements differ
// from the definition. They are small whole numbers, so their sums are exact in any order.
#include <Eigen/Core>
#include <cstdio>

template <class Matrix> static void check_product(int side) {
  Matrix left(side, side), right(side, side);
  for (int i = 0; i < side * side; i++) {
    left(i) = static_cast<float>(i * 37 % 23 - 11);
    right(i) = static_cast<float>(i * side % 19 - i % 5);
  }
  Matrix product = left * right;
  int wrong = 0;
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      float sum = 0;
      for (int k = 0; k < side; k++) sum += left(i, k) * right(k, j);
      wrong += product(i, j) != sum;
    }
  printf("%d of %d\n", wrong, side * side);
}

int main(int argc, char **) {
  check_product<Eigen::Matrix4f>(3 + argc);
  check_product<Eigen::MatrixXf>(20 + argc);
}
