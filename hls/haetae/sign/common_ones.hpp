// The number of ones that two polynomials of bits share, all in one step of a pipeline.
//
// The counts are fields of a word, and are added two at a time. Written as one sum of many terms,
// they take twice the LUTs.
#ifndef PQFPGA_HAETAE_SIGN_COMMON_ONES_HPP
#define PQFPGA_HAETAE_SIGN_COMMON_ONES_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "haetae/challenge.hpp"

namespace haetae {

// `value` in every field of this width.
constexpr uint64_t in_every_field(uint32_t width, uint64_t value, uint32_t from = 0) {
  return from >= 64 ? 0 : value << from | in_every_field(width, value, from + width);
}

// The ones in each octal digit of the low 63 bits.
inline uint64_t ones_by_digit(uint64_t word) {
#pragma HLS inline
  constexpr uint64_t UNITS = in_every_field(3, 1) >> 3;
  const uint64_t x = word & UNITS;
  const uint64_t y = word >> 1 & UNITS;
  const uint64_t z = word >> 2 & UNITS;
  return (x ^ y ^ z) | ((x & y) | (z & (x | y))) << 1;
}

// Adds the fields of WIDTH in pairs. None has more than BITS.
template <uint32_t WIDTH, uint32_t BITS> uint64_t pair_fields(uint64_t fields) {
#pragma HLS inline
  constexpr uint64_t EVEN = in_every_field(2 * WIDTH, (1 << BITS) - 1);
  return (fields & EVEN) + (fields >> WIDTH & EVEN);
}

inline uint32_t common_ones(const BitPolynomial &a, const BitPolynomial &b) {
#pragma HLS inline
  static_assert(BIT_WORDS == 4, "the sums below are of four words");
  constexpr uint64_t UP_TO_15 = in_every_field(6, 15);
  const uint64_t first = a[0] & b[0];
  const uint64_t second = a[1] & b[1];
  const uint64_t third = a[2] & b[2];
  const uint64_t fourth = a[3] & b[3];
  const uint64_t low = pair_fields<3, 3>(ones_by_digit(first) + ones_by_digit(second));
  const uint64_t high = pair_fields<3, 3>(ones_by_digit(third) + ones_by_digit(fourth));
  const uint64_t parts =
      pair_fields<12, 6>(pair_fields<6, 5>((low & UP_TO_15) + (high & UP_TO_15)));
  const uint64_t tops = ((first >> 63) + (second >> 63)) + ((third >> 63) + (fourth >> 63));
  return static_cast<uint32_t>((low_bits<7>(parts) + low_bits<7>(parts >> 24)) +
                               (low_bits<7>(parts >> 48) + tops));
}

} // namespace haetae

#endif
