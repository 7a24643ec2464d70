// Cutting an integer to a width, which is how synthesis learns that width. The name says why:
//
//   fits       the value is unchanged, for every input of the IP. C simulation asserts it
//   wrap       the value is taken modulo 2^BITS, or is void whenever it is too wide
//   low_bits   the bits are a field, and those above them are something else
//
// The type cannot say whether there is a sign, since C++ makes an int of a uint8_t plus one. So
// the forms for two's complement have names of their own.
#ifndef PQFPGA_COMMON_WIDTHS_HPP
#define PQFPGA_COMMON_WIDTHS_HPP

#include <stdint.h>

#include "common/assertion.hpp"

// The width that holds 0 to `most`.
constexpr uint32_t bits_for(uint32_t most) { return most == 0 ? 0 : 1 + bits_for(most / 2); }

template <uint32_t BITS, typename Integer> inline Integer low_bits(Integer x) {
#pragma HLS inline
  static_assert(BITS < 8 * sizeof(Integer), "the type is that narrow already");
  constexpr Integer ONES = static_cast<Integer>((uint64_t{1} << BITS) - 1);
  return static_cast<Integer>(x & ONES);
}

template <uint32_t BITS, typename Integer> inline Integer wrap(Integer x) {
#pragma HLS inline
  return low_bits<BITS>(x);
}

// For 0 <= x < 2^BITS.
template <uint32_t BITS, typename Integer> inline Integer fits(Integer x) {
#pragma HLS inline
  PQFPGA_ASSERT(wrap<BITS>(x) == x);
  return wrap<BITS>(x);
}

template <uint32_t BITS> inline int32_t wrap_signed(int32_t x) {
#pragma HLS inline
  return static_cast<int32_t>(static_cast<uint32_t>(x) << (32 - BITS)) >> (32 - BITS);
}

template <uint32_t BITS> inline int64_t wrap_signed(int64_t x) {
#pragma HLS inline
  return static_cast<int64_t>(static_cast<uint64_t>(x) << (64 - BITS)) >> (64 - BITS);
}

// For -2^(BITS - 1) <= x < 2^(BITS - 1).
template <uint32_t BITS, typename Integer> inline Integer fits_signed(Integer x) {
#pragma HLS inline
  PQFPGA_ASSERT(wrap_signed<BITS>(x) == x);
  return wrap_signed<BITS>(x);
}

#endif
