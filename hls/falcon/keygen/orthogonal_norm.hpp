// NTRUGen's test of the second Gram-Schmidt vector, q (f*, g*) / (ff* + gg*).
//
// By Parseval's identity its squared norm is (2 q^2 / n) times the sum over the FFT's slots of
// 1 / (|f|^2 + |g|^2), so no inverse transform is needed. The terms are added in fixed point, which
// takes one cycle where a double takes eight. Near the bound the total is within 2^-27 of the sum
// over coefficients that Falcon's key generation compares.
#ifndef PQFPGA_FALCON_KEYGEN_ORTHOGONAL_NORM_HPP
#define PQFPGA_FALCON_KEYGEN_ORTHOGONAL_NORM_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/params.hpp"
#include "fft/complex.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {

// Fixed point with 36 bits of fraction: real_round's 51 bits then hold any term below the bound.
constexpr Real ORTHOGONAL_ONE = 68719476736.0;
constexpr uint32_t ORTHOGONAL_TERM_BITS = 51;
// 1.17^2 q, which the norm must stay below.
constexpr uint64_t ORTHOGONAL_BOUND = static_cast<uint64_t>(16822.4121 * ORTHOGONAL_ONE);
static_assert(ORTHOGONAL_BOUND >> ORTHOGONAL_TERM_BITS == 0, "a saturated term must fail the test");

// The squared norm in fixed point. One above the bound may be understated, but stays above it.
inline uint64_t orthogonal_norm(uint32_t logn, const int8_t f[MAX_N], const int8_t g[MAX_N]) {
#pragma HLS inline off
  // f, and from slot FFT_MAX_SLOTS, g.
  static Complex spectra[2][2 * FFT_ROWS];
#pragma HLS array_partition variable = spectra type = complete dim = 1
#pragma HLS bind_storage variable = spectra type = ram_s2p impl = bram
  const uint32_t slots = fft_slots(logn);

  // A slot of f and the same slot of g have indices of different parity, so they are in different
  // banks and one cycle reaches both.
load_loop:
  for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    // Each trip has slots of its own.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const Complex of_f = {real_from_int8(f[slot]), real_from_int8(f[slots | slot])};
    const Complex of_g = {real_from_int8(g[slot]), real_from_int8(g[slots | slot])};
    const bool crossed = fft_bank(slot);
    spectra[0][(crossed ? FFT_ROWS : 0) | slot / 2] = choose(crossed, of_g, of_f);
    spectra[1][(crossed ? 0 : FFT_ROWS) | slot / 2] = choose(crossed, of_f, of_g);
  }

transform_loop:
  for (uint32_t polynomial = 0; polynomial < 2; polynomial++) {
#pragma HLS pipeline off
    fft_in_place<false>(spectra, polynomial * FFT_MAX_SLOTS, logn);
  }

  constexpr Real NUMERATOR_512 = ORTHOGONAL_ONE * Q * Q / 256;
  const Real numerator = degree(logn) == MAX_N ? NUMERATOR_512 / 2 : NUMERATOR_512;
  constexpr uint64_t SATURATED = (uint64_t{1} << ORTHOGONAL_TERM_BITS) - 1;
  uint64_t total = 0;
sum_loop:
  for (uint32_t slot = 0; slot < slots; slot++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    // Each trip has slots of its own, and clears them.
#pragma HLS dependence variable = spectra type = inter dependent = false
    const bool crossed = fft_bank(slot);
    const uint32_t even_row = (crossed ? FFT_ROWS : 0) | slot / 2;
    const uint32_t odd_row = even_row ^ FFT_ROWS;
    const Complex even = spectra[0][even_row];
    const Complex odd = spectra[1][odd_row];
    spectra[0][even_row] = {0, 0};
    spectra[1][odd_row] = {0, 0};
    // A quotient too large to round, infinity included, sets a higher bit.
    const Real quotient = numerator / (squared_norm(even) + squared_norm(odd));
    const uint64_t term = static_cast<uint64_t>(real_round(quotient));
    total += term >> ORTHOGONAL_TERM_BITS != 0 ? SATURATED : fits<ORTHOGONAL_TERM_BITS>(term);
  }
  return total;
}

} // namespace falcon

#endif
