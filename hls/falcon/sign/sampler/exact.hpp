// BerExp's 64-bit threshold, bit for bit as the Falcon specification computes it. One trial in 128
// comes here, so it is built small. It takes the same time for every input.
#ifndef PQFPGA_FALCON_SIGN_SAMPLER_EXACT_HPP
#define PQFPGA_FALCON_SIGN_SAMPLER_EXACT_HPP

#include "common/wide_product.hpp"
#include "common/widths.hpp"
#include "falcon/sign/sampler/tables.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {

constexpr uint64_t LN2_BITS = 0x3fe62e42fefa39ef;
constexpr uint64_t INV_LN2_BITS = 0x3ff71547652b82fe;

// The specification's polynomial for 2^63 exp(-x) on [0, ln 2], highest degree first, without the
// alternating signs.
constexpr uint32_t EXP_TERMS = 13;
static const uint64_t EXP_POLYNOMIAL[EXP_TERMS] = {
    0x00000004741183a3, 0x00000036548cfc06, 0x0000024fdcbf140a, 0x0000171d939de045,
    0x0000d00cf58f6f84, 0x000680681cf796e3, 0x002d82d8305b0fea, 0x011111110e066fd0,
    0x0555555555070f00, 0x155555555581ff00, 0x400000000002b400, 0x7fffffffffff4800,
    0x8000000000000000};

// x = halvings * ln 2 + rest.
struct ReducedExponent {
  int64_t halvings;
  Real rest;
};

// For 0 <= x < 2^7, `rest` is never negative: the proof checks each point where `halvings` steps.
inline ReducedExponent reduce_exponent(Real x) {
#pragma HLS inline
  const int64_t halvings = static_cast<int64_t>(x * real_from_bits(INV_LN2_BITS));
  return {halvings, x - static_cast<Real>(halvings) * real_from_bits(LN2_BITS)};
}

// 2 * trunc(2^63 x), for 0 <= x < 1.
inline uint64_t to_fraction64(Real x) {
#pragma HLS inline
  return static_cast<uint64_t>(real_truncate_fraction(x)) << 1;
}

// minuend - floor(a * b / 2^64), as a tree that is three additions deep.
inline uint64_t less_high_product(uint64_t minuend, uint64_t a, uint64_t b) {
#pragma HLS inline
  const uint64_t a_low = low_bits<32>(a);
  const uint64_t a_high = a >> 32;
  const uint64_t b_low = low_bits<32>(b);
  const uint64_t b_high = b >> 32;
  const uint64_t first = wide_product(a_high, b_low);
  const uint64_t second = wide_product(a_low, b_high);
  const uint64_t middle =
      (low_bits<32>(first) + low_bits<32>(second)) + (wide_product(a_low, b_low) >> 32);
  return ((minuend - wide_product(a_high, b_high)) - ((first >> 32) + (second >> 32))) -
         (middle >> 32);
}

// ApproxExp: about 2^63 * scale * exp(-x), from 64-bit fractions. The product by `scale` is one
// more trip of Horner's loop, on the same multiplier, which gives it negated.
inline uint64_t approximate_exp(uint64_t x, uint64_t scale) {
#pragma HLS inline
  uint64_t sum = EXP_POLYNOMIAL[0];
horner:
  for (uint32_t term = 1; term <= EXP_TERMS; term++) {
#pragma HLS pipeline II = 5
    const bool scaling = term == EXP_TERMS;
    const uint64_t coefficient = EXP_POLYNOMIAL[scaling ? 0 : term];
    sum = less_high_product(scaling ? 0 : coefficient, scaling ? scale : x, sum);
  }
  return 0 - sum;
}

// A trial is accepted if its random bytes, most significant first, are below this. The candidate is
// floor + offset, from the base sample `base`. The inputs must be in the estimate's domain.
inline uint64_t exact_threshold(Real mu, int64_t floor, int64_t offset, int64_t base, Real isigma,
                                bool degree_1024) {
#pragma HLS inline
  const Real sigma_min = real_from_bits(degree_1024 ? SIGMA_MIN_BITS_1024 : SIGMA_MIN_BITS_512);
  const Real fraction = mu - static_cast<Real>(floor);
  const Real distance = static_cast<Real>(offset) - fraction;
  const Real y = static_cast<Real>(base);
  const Real x = (distance * distance) * real_scale_down(isigma * isigma, 1) -
                 (y * y) * real_from_bits(BASE_SCALE_BITS);
  const ReducedExponent reduced = reduce_exponent(x);
  const uint64_t scaled =
      approximate_exp(to_fraction64(reduced.rest), to_fraction64(isigma * sigma_min));
  const uint32_t halvings = fits<8>(static_cast<uint32_t>(reduced.halvings));
  return (2 * scaled - 1) >> (halvings > 63 ? 63 : halvings);
}

} // namespace falcon

#endif
