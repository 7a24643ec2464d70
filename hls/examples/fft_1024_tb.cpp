// The transform of x gives the points at which a polynomial is evaluated. Any other transform must
// then agree with Horner's rule at those points.
#include <complex>
#include <vector>

#include "bench/checks.hpp"

void fft_1024(double *polynomial);

int main() {
  const size_t slots = 512;
  std::vector<double> points(2 * slots);
  points[1] = 1;
  fft_1024(points.data());

  std::vector<double> coefficients;
  coefficients.reserve(2 * slots);
  for (size_t i = 0; i < 2 * slots; i++) {
    coefficients.push_back(static_cast<double>(i * i % 61) - 30);
  }
  std::vector<double> values = coefficients;
  fft_1024(values.data());

  for (size_t j = 0; j < slots; j++) {
    const std::complex<double> point(points[j], points[slots + j]);
    std::complex<double> value = 0;
    for (size_t i = 2 * slots; i-- != 0;) {
      value = value * point + coefficients[i];
    }
    expect(std::abs(std::pow(point, 1024) + 1.0) < 1e-9, "fft_1024", "a point is no root");
    expect(std::abs(value - std::complex<double>(values[j], values[slots + j])) < 1e-6, "fft_1024",
           "a value is wrong");
  }
  return failures() != 0;
}
