// NTRUGen's test of the second Gram-Schmidt vector, q (f*, g*) / (ff* + gg*).
//
// By Parseval's identity its squared norm is (2 q^2 / n) times the sum over the FFT's slots of
// 1 / (|f|^2 + |g|^2), so no inverse transform is needed. The terms are added in fixed point, which
// takes one cycle where a double takes eight. Near the bound the total is within 2^-27 of the sum
// over coefficients that Falcon's key generation compares.
//
// Those terms are the weights of a divisor but for their scale, so the solver's engine sums them.
#ifndef PQFPGA_FALCON_KEYGEN_ORTHOGONAL_NORM_HPP
#define PQFPGA_FALCON_KEYGEN_ORTHOGONAL_NORM_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/params.hpp"
#include "fft/real.hpp"

namespace falcon {

// Fixed point with 36 bits of fraction: real_round's 51 bits then hold any term below the bound.
constexpr Real ORTHOGONAL_ONE = 68719476736.0;
constexpr uint32_t ORTHOGONAL_TERM_BITS = 51;
// 1.17^2 q, which the norm must stay below.
constexpr uint64_t ORTHOGONAL_BOUND = static_cast<uint64_t>(16822.4121 * ORTHOGONAL_ONE);
static_assert(ORTHOGONAL_BOUND >> ORTHOGONAL_TERM_BITS == 0, "a saturated term must fail the test");

// A slot's term is this over |f|^2 + |g|^2.
inline Real orthogonal_numerator(uint32_t logn) {
#pragma HLS inline
  constexpr Real NUMERATOR_512 = ORTHOGONAL_ONE * Q * Q / 256;
  return degree(logn) == MAX_N ? NUMERATOR_512 / 2 : NUMERATOR_512;
}

// A term in fixed point. One above the bound may be understated, but stays above it.
inline uint64_t orthogonal_term(Real quotient) {
#pragma HLS inline
  constexpr uint64_t SATURATED = (uint64_t{1} << ORTHOGONAL_TERM_BITS) - 1;
  // A quotient too large to round, infinity included, sets a higher bit.
  const uint64_t term = static_cast<uint64_t>(real_round(quotient));
  return term >> ORTHOGONAL_TERM_BITS != 0 ? SATURATED : fits<ORTHOGONAL_TERM_BITS>(term);
}

} // namespace falcon

#endif
