// Products of small Gaussian integers are exact.
#include "bench/checks.hpp"

void complex_multiply(double a_re, double a_im, double b_re, double b_im, double *product);

int main() {
  static double product[1024]; // Vitis copies as many as --depth says
  for (int k = -2; k <= 2; k++) {
    complex_multiply(k, 3, 5, -7, product);
    expect(product[0] == 5 * k + 21 && product[1] == 15 - 7 * k, "complex_multiply", "wrong");
  }
  return failures() != 0;
}
