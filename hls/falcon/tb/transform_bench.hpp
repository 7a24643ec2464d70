// What the benches of `fft`, `ifft` and `ntt` share: the calls to make, and the comparison.
#ifndef PQFPGA_FALCON_TB_TRANSFORM_BENCH_HPP
#define PQFPGA_FALCON_TB_TRANSFORM_BENCH_HPP

#include <stdint.h>

#include <cstdio>
#include <random>

#include "falcon/interface.hpp"
#include "falcon/tb/plain_falcon.hpp"

namespace transform_bench {

constexpr uint64_t UNTOUCHED = 0xa5a5a5a5a5a5a5a5;

// Full mantissas over 20 binades, and some zeros of both signs.
inline plain::Polynomial random_reals(std::mt19937_64 &random, size_t size) {
  plain::Polynomial reals(size);
  for (Real &real : reals) {
    const uint64_t bits = random();
    const uint64_t sign = bits & 0x8000000000000000;
    const uint64_t exponent = 1013 + random() % 20;
    real = real_from_bits(random() % 16 == 0 ? sign : sign | exponent << 52 | bits << 12 >> 12);
  }
  return reals;
}

// Returns the number of wrong calls. `depth` is that of both ports, and `add(random, logn, in,
// expected)` appends one polynomial's worth of input, and what `top` must make of it.
template <typename Top, typename Add> int run(Top top, size_t depth, Add add) {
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
  std::mt19937_64 random(1); // NOLINT: a bench has to repeat
  int failures = 0;
  for (const Call &call : calls) {
    plain::Words in;
    plain::Words expected;
    for (uint32_t i = 0; call.status == falcon::STATUS_OK && i < call.count; i++) {
      add(random, call.logn, in, expected);
    }
    in.resize(depth, UNTOUCHED);
    expected.resize(depth, UNTOUCHED);
    plain::Words out(depth, UNTOUCHED);
    const uint32_t status = top(in.data(), out.data(), call.logn, call.count);
    if (status != call.status || out != expected) {
      std::printf("logn %u, count %u: status %u, %s words\n", call.logn, call.count, status,
                  out == expected ? "right" : "wrong");
      failures++;
    }
  }
  return failures;
}

// `reference(reals, words)` appends what `top` must make of random reals.
template <typename Top, typename Reference> int run_on_reals(Top top, Reference reference) {
  constexpr size_t DEPTH = 4096;
  return run(top, DEPTH,
             [&](std::mt19937_64 &random, uint32_t logn, plain::Words &in, plain::Words &expected) {
               const plain::Polynomial reals = random_reals(random, falcon::degree(logn));
               plain::append(in, reals);
               reference(reals, expected);
             });
}

} // namespace transform_bench

#endif
