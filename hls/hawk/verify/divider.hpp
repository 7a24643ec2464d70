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

// Long division that does not restore: a step subtracts the divisor from a remainder that is not
// negative, and adds it to one that is. That is one adder, since adding is subtracting the
// complement and a borrow.
inline Quotient divide(int64_t dividend, uint32_t divisor) {
#pragma HLS inline
  const int64_t sign = fits_signed<DIVIDEND_BITS>(dividend) >> 63;
  const auto magnitude = wrap<DIVIDEND_BITS - 1>(static_cast<uint64_t>((dividend ^ sign) + (sign & 1)));
  const uint32_t d = fits<DIVISOR_BITS>(divisor);
  int32_t remainder = static_cast<int32_t>(magnitude >> 32) - static_cast<int32_t>(d);
  const bool overflows = remainder >= 0;
  uint32_t complement = 0; // of the quotient
each_bit:
  for (uint32_t i = 0; i < 32; i++) {
#pragma HLS unroll
    const uint32_t doubled = static_cast<uint32_t>(remainder) << 1 | (magnitude >> (31 - i) & 1);
    const auto flip = static_cast<uint32_t>(remainder >> 31);
    remainder = static_cast<int32_t>((doubled << 1) - (d << 1 ^ flip)) >> 1;
    complement |= static_cast<uint32_t>(remainder) >> 31 << (31 - i);
  }
  const auto negative = static_cast<uint32_t>(sign);
  return {static_cast<int32_t>((complement ^ ~negative) + (negative & 1)), overflows};
}

} // namespace verifier
} // namespace hawk

#endif
