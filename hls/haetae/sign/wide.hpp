// Unsigned numbers of up to 96 bits, for the fixed-point arithmetic of a mask.
#ifndef PQFPGA_HAETAE_SIGN_WIDE_HPP
#define PQFPGA_HAETAE_SIGN_WIDE_HPP

#include <stdint.h>

#include "common/wide_product.hpp"
#include "common/widths.hpp"

namespace haetae {

// Two limbs multiply in two DSP blocks, and a column of such products fits a word.
constexpr uint32_t LIMB_BITS = 24;
constexpr uint32_t LIMBS = 4;
constexpr uint32_t HALF_BITS = 2 * LIMB_BITS;

struct Wide {
  uint64_t high;
  uint64_t low; // HALF_BITS
};

// high * 2^64 + low.
constexpr Wide wide_of(uint64_t high, uint64_t low) {
  return {high << (64 - HALF_BITS) | low >> HALF_BITS, low % (uint64_t{1} << HALF_BITS)};
}

template <uint32_t BITS> Wide wrap_wide(const Wide &x) {
#pragma HLS inline
  return {wrap<BITS - HALF_BITS>(x.high), fits<HALF_BITS>(x.low)};
}

inline Wide choose(bool first, const Wide &a, const Wide &b) {
#pragma HLS inline
  return {first ? a.high : b.high, first ? a.low : b.low};
}

// The index comes from an unrolled loop.
inline uint64_t limb(const Wide &x, uint32_t index) {
#pragma HLS inline
  return low_bits<LIMB_BITS>((index < 2 ? x.low : x.high) >> index % 2 * LIMB_BITS);
}

// Modulo 2^96.
inline Wide difference(const Wide &a, const Wide &b) {
#pragma HLS inline
  const uint64_t low = a.low - b.low;
  return {wrap<HALF_BITS>(a.high - b.high - (low >> HALF_BITS & 1)), wrap<HALF_BITS>(low)};
}

// floor((a b + addend) / 2^SHIFT). Limbs that are known to be zero cost nothing.
template <uint32_t SHIFT> Wide shifted_product(const Wide &a, const Wide &b, const Wide &addend) {
#pragma HLS inline
  constexpr uint32_t FIRST = SHIFT / LIMB_BITS;
  uint64_t digits[FIRST + LIMBS + 1];
#pragma HLS array_partition variable = digits type = complete
  uint64_t carry = 0;
each_column:
  for (uint32_t k = 0; k <= FIRST + LIMBS; k++) {
#pragma HLS unroll
    uint64_t column = k < LIMBS ? limb(addend, k) : 0;
  each_term:
    for (uint32_t i = 0; i < LIMBS; i++) {
#pragma HLS unroll
      if (i <= k && k - i < LIMBS) {
        column += wide_product(limb(a, i), limb(b, k - i));
      }
    }
    column += carry;
    digits[k] = low_bits<LIMB_BITS>(column);
    carry = column >> LIMB_BITS;
  }

  constexpr uint32_t DROPPED = SHIFT % LIMB_BITS;
  const uint64_t low = digits[FIRST] | digits[FIRST + 1] << LIMB_BITS;
  const uint64_t high = digits[FIRST + 2] | digits[FIRST + 3] << LIMB_BITS;
  return {low_bits<HALF_BITS>(high >> DROPPED | digits[FIRST + 4] << (HALF_BITS - DROPPED)),
          low_bits<HALF_BITS>(low >> DROPPED | high << (HALF_BITS - DROPPED))};
}

} // namespace haetae

#endif
