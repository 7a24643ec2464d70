// The gain that gives a mask its length, and the scaling by it. Numbers have 76 fractional bits.
//
// The widths hold for every sum of squares but with probability below 2^-100, and else they wrap.
#ifndef PQFPGA_HAETAE_SIGN_GAIN_HPP
#define PQFPGA_HAETAE_SIGN_GAIN_HPP

#include <stdint.h>

#include "common/registers.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"
#include "haetae/sign/wide.hpp"
#include "haetae/tables.hpp"

namespace haetae {

constexpr uint32_t FRACTION_BITS = 76;
constexpr uint32_t SUM_BITS = 89;
constexpr uint32_t ROOT_BITS = 72;
constexpr uint32_t GAIN_BITS = 85;
constexpr uint32_t MASK_BITS = 27; // of y, with the sign
constexpr uint32_t MASK_FRACTION_BITS = 13;

constexpr uint32_t NEWTON_STEPS = 6;

template <uint32_t INDEX> struct NewtonLine {
  static constexpr uint64_t START_HIGH =
      wide_of(NEWTON_START_HIGH[INDEX], NEWTON_START_LOW[INDEX]).high;
  static constexpr uint64_t START_LOW = wide_of(0, NEWTON_START_LOW[INDEX]).low;
  static constexpr uint64_t SLOPE = NEWTON_SLOPE[INDEX];
};

constexpr uint64_t word_by_mode(uint32_t mode, uint64_t of_2, uint64_t of_3, uint64_t of_5) {
  return is_mode_5(mode) ? of_5 : (mode & 1) != 0 ? of_3 : of_2;
}

// a b in fixed point, a limb of b in each cycle. The scheme rounds by adding 2^75 + 2^47.
inline Wide fixed_product(const Wide &a, const Wide &b, bool rounds) {
#pragma HLS inline
  uint64_t first = 0; // the columns that are not complete
  uint64_t second = rounds ? 1 << (47 - LIMB_BITS) : 0;
  uint64_t third = 0;
  uint64_t fourth = rounds ? 1 << (75 - 3 * LIMB_BITS) : 0;
  uint64_t digits[LIMBS]; // the newest first
#pragma HLS array_partition variable = digits type = complete
  clear_registers(digits);
each_digit:
  for (uint8_t step = 0; step != 2 * LIMBS - 1; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint64_t half = (step & 4) != 0 ? 0 : (step & 2) != 0 ? b.high : b.low;
    const uint64_t factor = low_bits<LIMB_BITS>((step & 1) != 0 ? half >> LIMB_BITS : half);
    const uint64_t complete = first + wide_product(limb(a, 0), factor);
    shift_registers(digits, low_bits<LIMB_BITS>(complete));
    first = fits<50>(second + wide_product(limb(a, 1), factor) + (complete >> LIMB_BITS));
    second = fits<49>(third + wide_product(limb(a, 2), factor));
    third = fits<48>(fourth + wide_product(limb(a, 3), factor));
    fourth = 0;
  }
  // The digits are now bits 72 to 167.
  return {digits[1] >> 4 | digits[0] << 20,
          digits[3] >> 4 | digits[2] << 20 | low_bits<4>(digits[1]) << 44};
}

// T: half of S to the nearest. The low half of `sum` may have 61 bits, whose carry is still due.
inline Wide half_of(const Wide &sum) {
#pragma HLS inline
  const uint64_t low = sum.low + 1;
  const uint64_t high = wrap<SUM_BITS - HALF_BITS>(sum.high + (low >> HALF_BITS));
  return {high >> 1, (high & 1) << (HALF_BITS - 1) | low_bits<HALF_BITS>(low) >> 1};
}

// G, from S. Each product takes the result of the one before it as a factor:
//
//   x = start - T slope;   six times: I = x, x = I x, x = 3/2 - T x, x = I x;   G = radius x
inline Wide find_gain(uint32_t mode, const Wide &sum) {
#pragma HLS inline
  enum Product : uint8_t { SQUARE, BY_SUM, BY_ROOT };
  constexpr uint8_t LAST = 3 * NEWTON_STEPS + 1;
  using Of2 = NewtonLine<0>;
  using Of3 = NewtonLine<1>;
  using Of5 = NewtonLine<2>;
  const Wide start = {word_by_mode(mode, Of2::START_HIGH, Of3::START_HIGH, Of5::START_HIGH),
                      word_by_mode(mode, Of2::START_LOW, Of3::START_LOW, Of5::START_LOW)};
  const Wide three_halves = {uint64_t{3} << (FRACTION_BITS - 1 - HALF_BITS), 0};
  const Wide length = {uint64_t{radius(mode)} << (FRACTION_BITS - MASK_FRACTION_BITS - HALF_BITS),
                       0};

  const Wide half_sum = half_of(sum);
  Wide x = wide_of(0, word_by_mode(mode, Of2::SLOPE, Of3::SLOPE, Of5::SLOPE));
  Wide root = {0, 0};
  uint8_t product = BY_SUM;
products:
  for (uint8_t step = 0; step != LAST + 1; step++) {
#pragma HLS pipeline off
    root = choose(product == SQUARE, wrap_wide<ROOT_BITS>(x), root);
    const Wide factor = choose(product == BY_SUM, half_sum, choose(step == LAST, length, root));
    // Only the square is cut. The last product has no bit below 2^63, so its 2^47 is void.
    const Wide result =
        fixed_product(factor, wrap_wide<FRACTION_BITS + 1>(x), product != SQUARE || step == LAST);
    const Wide rest = difference(choose(step == 0, start, three_halves), result);
    x = wrap_wide<GAIN_BITS>(choose(product == BY_SUM, rest, result));
    product = step == 0 || product == BY_ROOT ? uint8_t{SQUARE} : fits<2>(product + 1);
  }
  return x;
}

// |y| for a magnitude: floor((M G + 2^122 + 2^59 + 2^31) / 2^123).
inline int32_t scaled_size(uint64_t magnitude, const Wide &gain) {
#pragma HLS inline
  const Wide twice = shifted_product<122>(wrap_wide<GAIN_BITS>(gain), wide_of(0, magnitude),
                                          wide_of(0, uint64_t{1} << 59 | uint64_t{1} << 31));
  return static_cast<int32_t>(wrap<MASK_BITS - 1>((twice.low + 1) >> 1));
}

// r: y to the nearest integer.
inline int32_t rounded(int32_t y) {
#pragma HLS inline
  return ((fits_signed<MASK_BITS>(y) >> (MASK_FRACTION_BITS - 1)) + 1) >> 1;
}

} // namespace haetae

#endif
