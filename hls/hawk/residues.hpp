// Arithmetic modulo HAWK's two primes, and the roots of their NTTs. A residue is in [0, P).
//
// Both primes are 2^31 - c for a c of few ones, so the bits of a number from 31 up can be folded
// onto those below by shifts and additions.
#ifndef PQFPGA_HAWK_RESIDUES_HPP
#define PQFPGA_HAWK_RESIDUES_HPP

#include <stdint.h>

#include "common/twiddle_rom.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"

namespace hawk {

constexpr uint32_t RESIDUE_BITS = 31;
constexpr uint32_t P1 = (1U << RESIDUE_BITS) - (5U << 11) + 1;
constexpr uint32_t P2 = (1U << RESIDUE_BITS) - (23U << 12) + 1;

// factor * base^exponent, for constants only.
template <uint32_t P>
constexpr uint32_t residue_power(uint64_t base, uint32_t exponent, uint64_t factor = 1) {
  return exponent == 0 ? static_cast<uint32_t>(factor)
                       : residue_power<P>(base * base % P, exponent / 2,
                                          exponent % 2 == 0 ? factor : factor * base % P);
}

// The least number from `first` on that is no square.
template <uint32_t P> constexpr uint32_t least_nonsquare(uint32_t first = 2) {
  return residue_power<P>(first, (P - 1) / 2) == P - 1 ? first : least_nonsquare<P>(first + 1);
}

// A root of x^MAX_N + 1. Its odd powers are the others.
template <uint32_t P>
constexpr uint32_t ZETA = residue_power<P>(least_nonsquare<P>(), (P - 1) / (2 * MAX_N));

// The twiddle of block i in the forward layer of b blocks is root b + i, whatever the degree. That
// layer turns (x, y) into (x + root * y, x - root * y). After the last layer, slots j and
// n - 1 - j hold the values at two roots that are each other's inverse.
template <uint32_t P> constexpr uint32_t ntt_root(uint32_t k) {
  return residue_power<P>(ZETA<P>, reverse_bits(k, MAX_LOGN));
}

template <uint32_t P> constexpr uint32_t ntt_inverse_root(uint32_t k) {
  return residue_power<P>(ZETA<P>, 2 * MAX_N - reverse_bits(k, MAX_LOGN));
}

static_assert(residue_power<P1>(ZETA<P1>, MAX_N) == P1 - 1, "zeta must be a root of x^n + 1");
static_assert(residue_power<P2>(ZETA<P2>, MAX_N) == P2 - 1, "zeta must be a root of x^n + 1");

// The residue of x in [-P, P).
template <uint32_t P> inline uint32_t residue_of(int32_t x) {
#pragma HLS inline
  return fits<RESIDUE_BITS>(static_cast<uint32_t>(x) + (x < 0 ? P : 0));
}

// The residue of x in [0, 2P).
template <uint32_t P> inline uint32_t residue_of_sum(uint32_t x) {
#pragma HLS inline
  const uint32_t less = x - P;
  return fits<RESIDUE_BITS>(static_cast<int32_t>(less) < 0 ? x : less);
}

template <uint32_t P> inline uint32_t residue_add(uint32_t a, uint32_t b) {
#pragma HLS inline
  return residue_of_sum<P>(fits<RESIDUE_BITS>(a) + fits<RESIDUE_BITS>(b));
}

template <uint32_t P> inline uint32_t residue_subtract(uint32_t a, uint32_t b) {
#pragma HLS inline
  return residue_of<P>(static_cast<int32_t>(fits<RESIDUE_BITS>(a) - fits<RESIDUE_BITS>(b)));
}

// A number congruent to x and below 2^31 + (x >> 31) c, where c is below 2^14 for P1 and below
// 2^17 for P2.
template <uint32_t P> inline uint64_t residue_fold(uint64_t x) {
#pragma HLS inline
  static_assert(P == P1 || P == P2, "the shifts are those of these two");
  const uint64_t high = x >> RESIDUE_BITS;
  const uint64_t multiple =
      P == P1 ? ((high << 2) + high) << 11 : ((((high << 1) + high) << 3) - high) << 12;
  return (low_bits<RESIDUE_BITS>(x) - high) + multiple;
}

// The residue of x below 2^62.
template <uint32_t P> inline uint32_t residue_reduce(uint64_t x) {
#pragma HLS inline
  constexpr bool IS_P1 = P == P1;
  const uint64_t once = fits<(IS_P1 ? 45 : 48)>(residue_fold<P>(fits<2 * RESIDUE_BITS>(x)));
  const uint64_t twice = fits<(IS_P1 ? 32 : 34)>(residue_fold<P>(once));
  return residue_of_sum<P>(static_cast<uint32_t>(IS_P1 ? twice : residue_fold<P>(twice)));
}

// Four DSP blocks.
template <uint32_t P> inline uint32_t residue_multiply(uint32_t a, uint32_t b) {
#pragma HLS inline
  return residue_reduce<P>(wide_product<uint64_t>(fits<RESIDUE_BITS>(a), fits<RESIDUE_BITS>(b)));
}

} // namespace hawk

#endif
