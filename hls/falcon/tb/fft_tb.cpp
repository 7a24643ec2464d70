// Checks `fft` bit for bit against plain loops, and those against the definition of the transform.
#include <cmath>
#include <cstdio>

#include "falcon/tb/transform_bench.hpp"

uint32_t fft(const uint64_t *coefficients, uint64_t *slots, uint32_t logn, uint32_t count);

// Slot j is the value at exp(i pi (2 rev(j) + 1) / n), where rev reverses logn bits.
static bool is_value_at_root(const plain::Polynomial &a, size_t slot, const Complex &value) {
  const size_t n = a.size();
  size_t reversed = 0;
  for (size_t bit = 1; bit < n; bit *= 2) {
    reversed = 2 * reversed + ((slot & bit) != 0 ? 1 : 0);
  }
  const double step = std::acos(-1.0) / static_cast<double>(n);
  Complex sum = {0, 0};
  for (size_t i = 0; i < n; i++) {
    const double angle = step * static_cast<double>((2 * reversed + 1) * i % (2 * n));
    sum = sum + Complex{std::cos(angle), std::sin(angle)} * a[i];
  }
  return squared_norm(sum - value) < 1e-16; // the values are in the thousands
}

int main() {
  int failures = 0;
  const auto reference = [&](const plain::Polynomial &a, plain::Words &words) {
    const plain::Spectrum v = plain::fft(a);
    for (size_t slot = 0; slot < v.size(); slot++) {
      if (!is_value_at_root(a, slot, v[slot])) {
        std::printf("slot %zu of the reference is not the polynomial's value\n", slot);
        failures++;
      }
    }
    plain::append(words, v);
  };
  const int wrong_calls = transform_bench::run_on_reals(fft, reference);
  return failures + wrong_calls == 0 ? 0 : 1;
}
