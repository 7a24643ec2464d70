// Checks `ifft` bit for bit against plain loops, and that the forward transform undoes those.
#include <cstdio>

#include "falcon/tb/transform_bench.hpp"

uint32_t ifft(const uint64_t *slots, uint64_t *coefficients, uint32_t logn, uint32_t count);

int main() {
  int failures = 0;
  const auto reference = [&](const plain::Polynomial &parts, plain::Words &words) {
    plain::Spectrum v;
    for (size_t i = 0; i < parts.size(); i += 2) {
      v.push_back({parts[i], parts[i + 1]});
    }
    const plain::Polynomial a = plain::ifft(v);
    const plain::Spectrum again = plain::fft(a);
    for (size_t slot = 0; slot < v.size(); slot++) {
      if (!(squared_norm(again[slot] - v[slot]) < 1e-20)) {
        std::printf("slot %zu of the reference does not come back\n", slot);
        failures++;
      }
    }
    plain::append(words, a);
  };
  const int wrong_calls = transform_bench::run_on_reals(ifft, reference);
  return failures + wrong_calls == 0 ? 0 : 1;
}
