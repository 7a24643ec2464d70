// A double addition by the floating-point operator, or with EMULATED=1 in integer arithmetic, as a
// processor without one would do it. The operands and the sum are normal numbers or zero.
#include <stdint.h>

#include "fft/real.hpp"

#ifndef EMULATED
#define EMULATED 0
#endif

constexpr uint64_t SIGN = uint64_t{1} << 63;
constexpr uint64_t HIDDEN_BIT = uint64_t{1} << 52;
// Below the significand, so that its leading one is bit 62 and a carry still fits.
constexpr uint32_t GUARD_BITS = 10;

inline uint32_t exponent_of(uint64_t bits) { return (bits >> 52) & 0x7ff; }

inline uint64_t significand_of(uint64_t bits) {
  return exponent_of(bits) == 0 ? 0 : (bits % HIDDEN_BIT | HIDDEN_BIT) << GUARD_BITS;
}

inline uint64_t emulated_add(uint64_t a, uint64_t b) {
#pragma HLS inline
  const bool a_is_larger = (a & ~SIGN) >= (b & ~SIGN);
  const uint64_t large = a_is_larger ? a : b;
  const uint64_t small = a_is_larger ? b : a;

  // Whatever is shifted out leaves a one behind, so that the rounding sees it.
  const uint32_t gap = (exponent_of(large) - exponent_of(small)) & 0x7ff;
  const uint32_t distance = gap < 63 ? gap : 63;
  const bool inexact = (significand_of(small) << 1 << (63 - distance)) != 0;
  const uint64_t aligned = significand_of(small) >> distance | (inexact ? 1 : 0);
  uint64_t sum = significand_of(large) + ((a ^ b) & SIGN ? 0 - aligned : aligned);
  if (sum == 0) {
    return a & b & SIGN;
  }

  uint32_t leading_zeros = 0;
normalise:
  for (uint32_t step = 32; step != 0; step /= 2) {
#pragma HLS unroll
    if (sum >> (64 - step) == 0) {
      sum <<= step;
      leading_zeros |= step;
    }
  }

  // The leading one, now at bit 63, adds one to the exponent, and so does a carry of the rounding.
  const uint64_t kept = sum >> 11;
  const bool round_up = ((sum & 0x7ff) | (kept & 1)) > 0x400;
  const uint64_t exponent = exponent_of(large) - leading_zeros;
  return (large & SIGN) | ((exponent << 52) + kept + (round_up ? 1 : 0));
}

uint64_t double_add(uint64_t a, uint64_t b) {
  return EMULATED ? emulated_add(a, b) : real_to_bits(real_from_bits(a) + real_from_bits(b));
}
