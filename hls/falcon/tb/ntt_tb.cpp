// Checks `ntt` against evaluation of each polynomial by Horner's rule.
#include <cstdio>
#include <random>
#include <vector>

#include "falcon/tb/transform_bench.hpp"
#include "falcon/top/ntt.hpp"

namespace {

constexpr size_t DEPTH = 1024; // of both ports
constexpr int64_t Q = 12289;

using Numbers = std::vector<int16_t>;
using plain::Words;

Numbers evaluate(const Numbers &a, uint32_t logn) {
  Numbers values(a.size());
  const int64_t psi = logn == 10 ? 7 : 49;
  int64_t x = psi;
  for (size_t j = 0; j < a.size(); j++, x = x * psi * psi % Q) {
    int64_t sum = 0;
    for (size_t i = a.size(); i-- > 0;) {
      sum = (sum * x + a[i] + 3 * Q) % Q;
    }
    size_t reversed = 0;
    for (uint32_t bit = 0; bit < logn; bit++) {
      reversed = reversed << 1 | (j >> bit & 1);
    }
    values[reversed] = static_cast<int16_t>(sum);
  }
  return values;
}

void append(Words &words, const Numbers &numbers) {
  for (size_t i = 0; i < numbers.size(); i++) {
    if (i % 4 == 0) {
      words.push_back(0);
    }
    words.back() |= static_cast<uint64_t>(static_cast<uint16_t>(numbers[i])) << i % 4 * 16;
  }
}

// Every other polynomial has only values at which the lazy reduction is at its limits.
Numbers draw(std::mt19937_64 &random, uint32_t logn, bool extreme) {
  const int16_t limits[] = {INT16_MIN, INT16_MAX, 0, -1, Q, -Q, Q - 1, 2 * Q};
  Numbers a(size_t{1} << logn);
  for (int16_t &coefficient : a) {
    coefficient = extreme ? limits[random() % 8] : static_cast<int16_t>(random());
  }
  return a;
}

} // namespace

int main() {
  bool extreme = true;
  const auto add = [&](std::mt19937_64 &random, uint32_t logn, Words &in, Words &expected) {
    extreme = !extreme;
    const Numbers a = draw(random, logn, extreme);
    append(in, a);
    append(expected, evaluate(a, logn));
  };
  const int failures = transform_bench::run(ntt, DEPTH, add);
  std::printf("ntt: %s\n", failures == 0 ? "all checks pass" : "FAILED");
  return failures == 0 ? 0 : 1;
}
