// Checks `ntt` against evaluation of each polynomial by Horner's rule.
#include <cstdio>
#include <random>
#include <vector>

#include "falcon/interface.hpp"
#include "falcon/top/ntt.hpp"

namespace {

constexpr size_t DEPTH = 1024; // of both ports
constexpr uint64_t UNTOUCHED = 0xa5a5a5a5a5a5a5a5;
constexpr int64_t Q = 12289;

using Numbers = std::vector<int16_t>;
using Words = std::vector<uint64_t>;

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
Numbers draw(std::mt19937 &random, uint32_t logn, bool extreme) {
  const int16_t limits[] = {INT16_MIN, INT16_MAX, 0, -1, Q, -Q, Q - 1, 2 * Q};
  Numbers a(size_t{1} << logn);
  for (int16_t &coefficient : a) {
    coefficient = extreme ? limits[random() % 8] : static_cast<int16_t>(random());
  }
  return a;
}

} // namespace

int main() {
  struct Call {
    uint32_t logn;
    uint32_t count;
    uint32_t status;
  };
  const Call calls[] = {
      {10, 1, falcon::STATUS_OK},
      {9, 1, falcon::STATUS_OK},
      {8, 1, falcon::STATUS_BAD_PARAMETER_SET},
      {11, 1, falcon::STATUS_BAD_PARAMETER_SET},
      {9, 0, falcon::STATUS_BAD_COUNT},
      {9, falcon::MAX_BATCH + 1, falcon::STATUS_BAD_COUNT},
      {10, 4, falcon::STATUS_OK},
      {9, 8, falcon::STATUS_OK},
  };
  std::mt19937 random(1); // NOLINT: a bench has to repeat
  int failures = 0;
  for (const Call &call : calls) {
    Words in;
    Words expected;
    for (uint32_t i = 0; call.status == falcon::STATUS_OK && i < call.count; i++) {
      const Numbers a = draw(random, call.logn, i % 2 != 0);
      append(in, a);
      append(expected, evaluate(a, call.logn));
    }
    in.resize(DEPTH, UNTOUCHED);
    expected.resize(DEPTH, UNTOUCHED);
    Words out(DEPTH, UNTOUCHED);
    const uint32_t status = ntt(in.data(), out.data(), call.logn, call.count);
    if (status != call.status || out != expected) {
      std::printf("FAIL: logn %u, count %u, status %u\n", call.logn, call.count, status);
      failures++;
    }
  }
  std::printf("ntt: %s\n", failures == 0 ? "pass" : "FAIL");
  return failures == 0 ? 0 : 1;
}
