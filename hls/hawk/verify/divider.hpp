// The division of RebuildS0, for a pipeline that starts one every cycle.
#ifndef PQFPGA_HAWK_VERIFY_DIVIDER_HPP
#define PQFPGA_HAWK_VERIFY_DIVIDER_HPP

#include <stdint.h>

#include "common/widths.hpp"

namespace hawk {
namespace verifier {

constexpr uint32_t DIVIDEND_BITS = 61; // with the sign
constexpr uint32_t DIVISOR_BITS = 30;

struct Quotient {
  int32_t value;  // truncated toward zero, and then taken modulo 2^32
  bool overflows; // the dividend's magnitude is at least 2^32 times the divisor; `value` is void
};

// Takes the divisor off a remainder, or adds it if `sign` is -1. That is one adder, since adding is
// subtracting the complement and a borrow. The result has 31 bits.
inline int32_t toward_zero(uint32_t remainder, int32_t sign, uint32_t divisor) {
#pragma HLS inline
  return static_cast<int32_t>((remainder << 1) - (divisor << 1 ^ static_cast<uint32_t>(sign))) >> 1;
}

// Long division that does not restore, two steps a cycle. It rounds down, so a negative quotient
// gets one more unless it is exact.
//
// A cycle should end with a subtraction. If it ends with the next complement instead, that takes a
// LUT a bit, which is 500 in all. So the sign is a shift, which takes no time, and no comparison.
inline Quotient divide(int64_t dividend, uint32_t divisor) {
#pragma HLS inline
  const auto high = static_cast<int32_t>(fits_signed<DIVIDEND_BITS>(dividend) >> 32);
  const auto low = static_cast<uint32_t>(dividend);
  const uint32_t d = fits<DIVISOR_BITS>(divisor);
  int32_t remainder = toward_zero(static_cast<uint32_t>(high), high >> 31, d);
  const bool overflows = (remainder ^ high) >> 31 == 0 || (remainder == 0 && low == 0);
  uint32_t complement = 0; // of the quotient
each_bit:
  for (uint32_t i = 0; i < 32; i++) {
#pragma HLS unroll
    const uint32_t doubled = static_cast<uint32_t>(remainder) << 1 | (low >> (31 - i) & 1);
    remainder = toward_zero(doubled, remainder >> 31, d);
    complement |= static_cast<uint32_t>(remainder) >> 31 << (31 - i);
  }
  const bool is_exact = remainder == 0 || remainder + static_cast<int32_t>(d) == 0;
  return {static_cast<int32_t>(~complement + (high >> 31 != 0 && !is_exact ? 1 : 0)), overflows};
}

} // namespace verifier
} // namespace hawk

#endif
