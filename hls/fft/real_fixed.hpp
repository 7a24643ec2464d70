// Conversions between the real type and fixed-point numbers. They work on the bit pattern, which
// saves a chain of floating-point operators.
#ifndef PQFPGA_FFT_REAL_FIXED_HPP
#define PQFPGA_FFT_REAL_FIXED_HPP

#include "common/widths.hpp"
#include "fft/real.hpp"

constexpr uint32_t REAL_EXPONENT_BIAS = 1023;
constexpr uint32_t REAL_MANTISSA_BITS = 52;

inline uint32_t real_biased_exponent(Real x) {
#pragma HLS inline
  return low_bits<11>(static_cast<uint32_t>(real_to_bits(x) >> REAL_MANTISSA_BITS));
}

// The 53 significant bits of a normal number.
inline uint64_t real_significand(Real x) {
#pragma HLS inline
  constexpr uint64_t LEADING_ONE = uint64_t{1} << REAL_MANTISSA_BITS;
  return LEADING_ONE | (real_to_bits(x) & (LEADING_ONE - 1));
}

// Whether |x| < 2^WHOLE_BITS. False for NaN.
template <uint32_t WHOLE_BITS> inline bool real_fits(Real x) {
#pragma HLS inline
  return real_biased_exponent(x) < REAL_EXPONENT_BIAS + WHOLE_BITS;
}

// Whether 2^EXPONENT <= x < 2^(EXPONENT + 1).
template <uint32_t EXPONENT> inline bool real_is_in_octave(Real x) {
#pragma HLS inline
  return real_to_bits(x) >> REAL_MANTISSA_BITS == REAL_EXPONENT_BIAS + EXPONENT;
}

// floor(x * 2^FRACTION_BITS) if real_fits<WHOLE_BITS>(x), else some number of the same width.
// A subnormal counts as zero, as it does in the floating-point operators.
template <uint32_t WHOLE_BITS, uint32_t FRACTION_BITS> inline int64_t real_floor_fixed(Real x) {
#pragma HLS inline
  constexpr uint32_t WIDTH = WHOLE_BITS + FRACTION_BITS;
  static_assert(WIDTH <= REAL_MANTISSA_BITS, "the result is cut from the significand");
  constexpr uint32_t TOP_EXPONENT = REAL_EXPONENT_BIAS + WHOLE_BITS - 1;
  const uint32_t exponent = real_biased_exponent(x);
  const bool negative = real_to_bits(x) >> 63 != 0 && exponent != 0;

  // floor(-m / 2^k) = ~((m - 1) >> k), so one shifter serves both signs.
  constexpr uint32_t CUT_BITS = REAL_MANTISSA_BITS + 1 - WIDTH;
  const uint64_t kept = real_significand(x) >> CUT_BITS;
  const bool borrows = real_to_bits(x) >> 63 != 0 && low_bits<CUT_BITS>(real_to_bits(x)) == 0;
  const uint64_t top = borrows ? fits<WIDTH>(kept - 1) : kept;
  const uint32_t shift = exponent < TOP_EXPONENT - 63 ? 63 : wrap<6>(TOP_EXPONENT - exponent);
  // The borrow and a shift by fours fill a cycle.
  const uint64_t by_fours = top >> (shift & ~3U);
  const uint64_t by_twos = (shift & 2) != 0 ? by_fours >> 2 : by_fours;
  const int64_t shifted = static_cast<int64_t>((shift & 1) != 0 ? by_twos >> 1 : by_twos);
  return negative ? ~shifted : shifted;
}

// trunc(x * 2^63) for |x| < 1, scaled in the exponent. A zero becomes 2^-960, and so gives 0.
inline int64_t real_truncate_fraction(Real x) {
#pragma HLS inline
  const uint64_t scaled = real_to_bits(x) + (uint64_t{63} << REAL_MANTISSA_BITS);
  return static_cast<int64_t>(real_from_bits(scaled));
}

// The integer as a real, exactly, for |value| < 2^BITS. Zero gives +0.
template <uint32_t BITS> inline Real real_from_integer(int32_t value) {
#pragma HLS inline
  static_assert(BITS > 16 && BITS < 32, "five levels of shifts");
  constexpr uint32_t MASK = (1U << BITS) - 1;
  const uint32_t pattern = static_cast<uint32_t>(value);
  const bool negative = (pattern >> BITS & 1) != 0;
  uint32_t magnitude = (negative ? 0 - pattern : pattern) & MASK;
  uint32_t leading_zeros = 0;
normalise:
  for (uint32_t level = 0; level < 5; level++) {
#pragma HLS unroll
    const uint32_t step = 16U >> level;
    const bool room = magnitude >> (BITS - step) == 0;
    magnitude = room ? (magnitude << step) & MASK : magnitude;
    leading_zeros |= room ? step : 0;
  }
  const bool zero = (pattern & MASK) == 0;
  const uint64_t exponent = zero ? 0 : REAL_EXPONENT_BIAS + BITS - 1 - leading_zeros;
  const uint64_t mantissa = static_cast<uint64_t>(magnitude & MASK >> 1)
                            << (REAL_MANTISSA_BITS + 1 - BITS);
  return real_from_bits(static_cast<uint64_t>(negative) << 63 | exponent << REAL_MANTISSA_BITS |
                        mantissa);
}

#endif
