// Arithmetic modulo q = 63 * 2^10 + 1. Every product fits one DSP block.
//
// Since 63 * 2^10 = -1, a number low + 2^10 high, times 63, is 63 low - high. Two such folds reduce
// a product, and leave a factor of 63^2 that the caller puts into a constant. A shorter number is
// reduced with no factor, by 2^16 = 1023.
//
//   representation   range              width            made by
//   small            magnitude < 2^17   NARROW_BITS      the samplers and unpackers
//   residue          magnitude < 2^20   RESIDUE_BITS     the forward NTT's layers; sums of products
//   narrow           [-q, 2q)           NARROW_BITS      modq_narrow, modq_product, both NTTs
//   entry            [0, 2^16)          CANONICAL_BITS   the columns of the matrix
//   canonical        [0, q)             CANONICAL_BITS   modq_canonical; it has no sign bit
#ifndef PQFPGA_HAETAE_MODQ_HPP
#define PQFPGA_HAETAE_MODQ_HPP

#include <stdint.h>

#include "common/slices.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t RESIDUE_BITS = 21;
constexpr uint32_t NARROW_BITS = 18;
constexpr uint32_t CANONICAL_BITS = 16;
constexpr int32_t FOLD_FACTOR = 63;

// factor * base^exponent, for constants only. The operands and the result are in [0, q).
constexpr int32_t modq_power(int64_t base, uint32_t exponent, int64_t factor = 1) {
  return exponent == 0 ? static_cast<int32_t>(factor)
                       : modq_power(base * base % Q, exponent / 2,
                                    exponent % 2 == 0 ? factor : factor * base % Q);
}

// The constant that makes modq_times multiply by x. It is centred, so below 2^15 in magnitude.
constexpr int32_t times_constant(int32_t x) {
  return (modq_power(FOLD_FACTOR, Q - 3, x) + Q / 2) % Q - Q / 2;
}

// 63 x, in [0, q) - (x >> 10).
inline int64_t modq_fold(int64_t x) {
#pragma HLS inline
  const int64_t low = low_bits<10>(x);
  return ((low << 6) - low) - (x >> 10);
}

// 63^2 x, within |x| / 2^20 + 64 of [0, q).
inline int32_t modq_reduce(int64_t x) {
#pragma HLS inline
  return static_cast<int32_t>(modq_fold(modq_fold(x)));
}

// a x, for the constant times_constant(x). It is within |a| / 32 + 64 of [0, q).
inline int32_t modq_times(int32_t a, int32_t constant) {
#pragma HLS inline
  return modq_reduce(int64_t{a} * fits_signed<16>(constant));
}

// 63^2 a b, slot by slot, of narrow numbers or entries. The inverse NTT removes the factor. The
// result is within 2^14 + 64 of [0, q), so twelve of them add up to a residue.
inline Pair modq_product(const Pair &a, const Pair &b) {
#pragma HLS inline
  const Pair x = fits_signed<NARROW_BITS>(a);
  const Pair y = fits_signed<NARROW_BITS>(b);
  return {modq_reduce(int64_t{x.even} * y.even), modq_reduce(int64_t{x.odd} * y.odd)};
}

// x itself, in (-2^15, 3 * 2^15), for x of 22 bits with the sign.
inline int32_t modq_narrow(int32_t x) {
#pragma HLS inline
  const int32_t high = fits_signed<RESIDUE_BITS + 1>(x) >> 16;
  return fits_signed<NARROW_BITS>((low_bits<16>(x) - high) + high * 1024);
}

// The representative in [0, q), of x in [-q, 2q).
inline int32_t modq_canonical(int32_t x) {
#pragma HLS inline
  const int32_t less = x - Q;
  return fits<CANONICAL_BITS>(x < 0 ? x + Q : less < 0 ? x : less);
}

// For what either NTT gives.
inline Pair read_canonical(PairStream &in) {
#pragma HLS inline
  const Pair pair = fits_signed<NARROW_BITS>(in.read());
  return {modq_canonical(pair.even), modq_canonical(pair.odd)};
}

} // namespace haetae

#endif
