// Arithmetic modulo q = 1023 * 2^13 + 1.
//
// A residue is any int32_t of its class below 2^27 in magnitude; only the end of a computation
// picks a representative. Since 1023 * 2^13 = -1, a number low + 2^13 high, times 1023, is 1023 low
// - high. Two such folds reduce a product with four adders, and leave a factor of 1023^2 that the
// caller puts into a constant.
//
//   representation   range                width            made by
//   small            [-q, q]                               the samplers and unpackers
//   residue          magnitude < 2^27     RESIDUE_BITS     modq_reduce; the forward NTT's layers
//   transform        magnitude < 2^25     TRANSFORM_BITS   the forward NTT; the inverse's layers
//   entry of A       [0, q)               ENTRY_BITS       ExpandA
//   product          magnitude < 2^51     a WidePair       the products of transforms
//   inverse          [-q / 2, 3q / 2)     INVERSE_BITS     the inverse NTT
//   canonical        [0, q)               CANONICAL_BITS   modq_canonical; it has no sign bit
//   centred          magnitude < q / 2    CANONICAL_BITS   modq_center
//
// A damaged expanded key gives transforms and entries that fill their widths. The other ranges
// allow for that.
#ifndef PQFPGA_MLDSA_MODQ_HPP
#define PQFPGA_MLDSA_MODQ_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

constexpr uint32_t RESIDUE_BITS = 28;
constexpr uint32_t TRANSFORM_BITS = 26;
constexpr uint32_t INVERSE_BITS = 25;
constexpr uint32_t CANONICAL_BITS = 23;
constexpr uint32_t ENTRY_BITS = CANONICAL_BITS + 1;
constexpr int32_t FOLD_FACTOR = 1023;

// a b, for constants only. The operands and the result are in [0, q).
constexpr int32_t modq_product(int64_t a, int64_t b) { return static_cast<int32_t>(a * b % Q); }

constexpr int32_t modq_power(int32_t base, uint32_t exponent) {
  return exponent == 0 ? 1
                       : modq_product(modq_power(modq_product(base, base), exponent / 2),
                                      (exponent & 1) != 0 ? base : 1);
}

constexpr int32_t modq_inverse(int32_t x) { return modq_power(x, Q - 2); }

// The constant that makes modq_times multiply by x. It is centred, so at most 2^22 in magnitude.
constexpr int32_t times_constant(int32_t x) {
  return (modq_product(x, modq_inverse(FOLD_FACTOR * FOLD_FACTOR)) + Q / 2) % Q - Q / 2;
}

// 1023 x, in [0, q) - (x >> 13).
inline int64_t modq_fold(int64_t x) {
#pragma HLS inline
  const int64_t low = low_bits<13>(x);
  return ((low << 10) - low) - (x >> 13);
}

// 1023^2 x, within |x| / 2^26 + 2^10 of [0, q). So x may be up to 2^52.
inline int32_t modq_reduce(int64_t x) {
#pragma HLS inline
  return static_cast<int32_t>(modq_fold(modq_fold(x)));
}

// a x, for the constant times_constant(x). It is within |a| / 16 + 2^10 of [0, q).
inline int32_t modq_times(int32_t a, int32_t constant) {
#pragma HLS inline
  return modq_reduce(wide_product<int64_t>(a, fits_signed<23>(constant)));
}

// The representative in [0, q), of x in [-q, 2q).
inline int32_t modq_canonical(int32_t x) {
#pragma HLS inline
  const int32_t less = x - Q;
  return fits<CANONICAL_BITS>(x < 0 ? x + Q : less < 0 ? x : less);
}

// The representative in [-(q - 1) / 2, (q - 1) / 2], of x in [0, q).
inline int32_t modq_center(int32_t x) {
#pragma HLS inline
  return fits_signed<23>(x > Q / 2 ? x - Q : x);
}

inline bool is_below(int32_t x, uint32_t bound) {
#pragma HLS inline
  return (x < static_cast<int32_t>(bound)) & (x > -static_cast<int32_t>(bound));
}

inline bool is_below(const Pair &pair, uint32_t bound) {
#pragma HLS inline
  const bool even = is_below(pair.even, bound);
  const bool odd = is_below(pair.odd, bound);
  return even & odd;
}

} // namespace mldsa

#endif
