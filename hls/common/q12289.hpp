// Arithmetic modulo q = 12289 = 3 * 2^12 + 1.
//
// A residue is any int16_t of its class; only the end of a computation picks a representative.
// Since 3 * 2^12 = -1, a number low + 2^12 * high, tripled, is 3 * low - high. Two such steps
// reduce a product with four adders and no further multiplier, and leave a factor of 9 that the
// caller folds into a constant.
#ifndef PQFPGA_COMMON_Q12289_HPP
#define PQFPGA_COMMON_Q12289_HPP

#include <stdint.h>

#include "common/widths.hpp"

namespace q12289 {

constexpr int32_t Q = 12289;

// A power, for constants only. base is in [0, q), and so is the result.
constexpr int32_t modq_power(int32_t base, uint32_t exponent) {
  return exponent == 0
             ? 1
             : modq_power(base * base % Q, exponent / 2) * ((exponent & 1) != 0 ? base : 1) % Q;
}

// 1 / x, for constants only.
constexpr int32_t modq_inverse(int32_t x) { return modq_power(x, Q - 2); }

// 3x, in [-(x >> 12), 12285 - (x >> 12)].
inline int32_t modq_triple(int32_t x) {
#pragma HLS inline
  const int32_t low = low_bits<12>(x);
  return (2 * low + low) - (x >> 12);
}

// 9ab, in [-66, 12349], for |ab| <= 2^30: the first step gives [-2^18, 2^18 + 12285].
inline int16_t modq_mul9(int32_t a, int16_t b) {
#pragma HLS inline
  return static_cast<int16_t>(modq_triple(modq_triple(a * b)));
}

// x moved by q towards zero or past it: the magnitude is at most max(q, |x| - q).
inline int16_t modq_shrink(int16_t x) {
#pragma HLS inline
  return static_cast<int16_t>(x + (x < 0 ? Q : -Q));
}

// The representative in [0, q), of any x.
inline int16_t modq_canonical(int16_t x) {
#pragma HLS inline
  const int16_t small = modq_shrink(modq_shrink(x)); // in [-q, q)
  return static_cast<int16_t>(small < 0 ? small + Q : small);
}

// The representative in [-(q - 1) / 2, (q - 1) / 2], for |x| <= 18433.
inline int16_t modq_center(int16_t x) {
#pragma HLS inline
  return x > Q / 2 || x < -(Q / 2) ? modq_shrink(x) : x;
}

} // namespace q12289

#endif
