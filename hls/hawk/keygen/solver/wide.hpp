// The fixed point of key generation: 64 bits of two's complement, of which 32 follow the point.
//
// Every result wraps, and every rounding is the reference implementation's. Where they fall decides
// which candidates fail, so a more accurate product would give other keys.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_WIDE_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_WIDE_HPP

#include <stdint.h>

#include "common/wide_product.hpp"

namespace hawk {
namespace solver {

// Unsigned, so that a sum may wrap.
using Wide = uint64_t;
constexpr uint32_t WIDE_POINT = 32;

struct WideComplex {
  Wide re;
  Wide im;
};

// The sign bit alone: a comparison would be scheduled as a carry chain.
constexpr bool is_negative(Wide x) { return x >> 63 != 0; }

// a b, rounded down. Four products of halves, since no type holds the whole.
inline Wide times(Wide a, Wide b) {
#pragma HLS inline
  const int64_t a_high = static_cast<int64_t>(a) >> WIDE_POINT;
  const int64_t b_high = static_cast<int64_t>(b) >> WIDE_POINT;
  const uint32_t a_low = static_cast<uint32_t>(a);
  const uint32_t b_low = static_cast<uint32_t>(b);
  const uint64_t highs = wide_product(static_cast<uint32_t>(a_high), static_cast<uint32_t>(b_high));
  const uint64_t lows = wide_product<uint64_t>(a_low, b_low);
  const Wide crossed = static_cast<Wide>(wide_product<int64_t>(a_high, b_low)) +
                       static_cast<Wide>(wide_product<int64_t>(a_low, b_high));
  return crossed + (highs << WIDE_POINT | lows >> WIDE_POINT);
}

// (a + b) / 2, with ties rounded up.
inline Wide average(Wide a, Wide b) {
#pragma HLS inline
  return static_cast<Wide>(static_cast<int64_t>(a + b + 1) >> 1);
}

// (a - b) / 2, likewise.
inline Wide half_difference(Wide a, Wide b) {
#pragma HLS inline
  return static_cast<Wide>(static_cast<int64_t>(a - b + 1) >> 1);
}

// The nearest integer, with ties rounded up.
inline int32_t nearest(Wide x) {
#pragma HLS inline
  return static_cast<int32_t>(((x >> (WIDE_POINT - 1)) + 1) >> 1);
}

inline WideComplex either(bool first, const WideComplex &a, const WideComplex &b) {
#pragma HLS inline
  const WideComplex one = a;
  const WideComplex other = b;
  return {first ? one.re : other.re, first ? one.im : other.im};
}

// The three products of which a complex one is made.
struct ProductTerms {
  Wide of_reals;
  Wide of_imaginaries;
  Wide of_sums;

  // The squared magnitude, if both factors were one number.
  Wide norm() const { return of_reals + of_imaginaries; }
  WideComplex product() const { return {of_reals - of_imaginaries, of_sums - norm()}; }
};

inline ProductTerms product_terms(const WideComplex &a, const WideComplex &b) {
#pragma HLS inline
  return {times(a.re, b.re), times(a.im, b.im), times(a.re + a.im, b.re + b.im)};
}

} // namespace solver
} // namespace hawk

#endif
