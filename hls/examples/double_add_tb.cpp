// Compares the bits of each sum with this computer's.
#include <cmath>
#include <cstdint>
#include <random>

#include "bench/checks.hpp"
#include "fft/real.hpp"

uint64_t double_add(uint64_t a, uint64_t b);

static void check(double a, double b) {
  const uint64_t sum = double_add(real_to_bits(a), real_to_bits(b));
  expect(sum == real_to_bits(a + b), "double_add", "a sum is wrong");
}

int main() {
  const double half_step = std::ldexp(1, -53);
  const double edges[] = {0.0, -0.0, 1, -1, half_step, 3 * half_step, half_step - 1, 1e300};
  for (const double a : edges) {
    for (const double b : edges) {
      check(a, b);
    }
  }
  std::mt19937_64 random(1);
  for (int gap = 0; gap < 70; gap++) {
    const auto a = static_cast<double>(static_cast<int64_t>(random()));
    const auto b = static_cast<double>(static_cast<int64_t>(random()));
    check(std::ldexp(a, -gap), b);
    check(a, std::ldexp(b, -gap) - a);
  }
  return failures() != 0;
}
