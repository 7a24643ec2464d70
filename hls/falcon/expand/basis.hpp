// The secret basis in the FFT domain, and its Gram matrix: what Keygen gives to ffLDL*.
#ifndef PQFPGA_FALCON_EXPAND_BASIS_HPP
#define PQFPGA_FALCON_EXPAND_BASIS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"
#include "falcon/expand/ldl_tree.hpp"
#include "falcon/secret_key.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {

constexpr uint32_t BASIS_POLYNOMIALS = 4;

// f, g, F and G in that order, FFT_MAX_SLOTS apart. The bank of a slot goes by the low ten bits of
// its place, so that slot j of f and F is in one bank, and slot j of g and G in the other.
using Basis = Complex[2][BASIS_POLYNOMIALS * FFT_ROWS];

// Where slot i is, if the slots of all polynomials are counted without gaps.
inline uint32_t basis_place(uint32_t i, uint32_t logn) {
#pragma HLS inline
  return (logn == 10 ? i : (i >> 8) << 9 | low_bits<8>(i)) % (BASIS_POLYNOMIALS * FFT_MAX_SLOTS);
}

// f, g and F are all taken before the first transform, so that the decoder, which also feeds the
// NTT, never waits. G is computed meanwhile.
inline void transform_basis(SmallStream &decoded, SmallStream &big_g, Basis &basis, uint32_t logn) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  const uint32_t stored_slots = logn == 10 ? 3 * 512 : 3 * 256;
polynomial_loop:
  for (uint32_t polynomial = 0; polynomial < BASIS_POLYNOMIALS; polynomial++) {
#pragma HLS pipeline off
    const bool stored = polynomial < STORED_POLYNOMIALS;
    const uint32_t first = polynomial == 0 ? 0 : stored_slots;
    const uint32_t end = stored ? stored_slots : BASIS_POLYNOMIALS * slots;
  take_loop:
    for (uint32_t i = first; i < end; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 0 max = 1536
      SmallPair pair = {0, 0};
      if (stored) {
        pair = decoded.read();
      } else {
        pair = big_g.read();
      }
      fft_put(basis, basis_place(i, logn), {real_from_int8(pair.low), real_from_int8(pair.high)});
    }
    fft_in_place<false>(basis, polynomial * FFT_MAX_SLOTS, logn);
  }
}

// Gives out B00 = g, B01 = -f, B10 = G and B11 = -F.
inline void write_basis(const Basis &basis, WordStream &words, uint32_t logn) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
basis_loop:
  for (uint32_t i = 0; i < 2 * BASIS_POLYNOMIALS * slots; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2048 max = 4096
    const Complex value = fft_get(basis, basis_place(i / 2 ^ slots, logn));
    const Real part = i % 2 == 0 ? value.re : value.im;
    words.write(real_to_bits((i / 2 & slots) != 0 ? -part : part));
  }
}

// Leaves the Gram matrix as the root level. Each entry is the sum of a term from (g, G) and one
// from (f, F). Neither their order nor the sign of (f, F) changes a bit of it, so the loop need not
// know which bank holds which. It is the last to use the basis, and clears it.
inline void form_gram_matrix(Basis &basis, TreeLevels &levels, uint32_t logn) {
#pragma HLS inline
gram_loop:
  for (uint32_t slot = 0; slot < fft_slots(logn); slot++) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = 256 max = 512
    // Each slot is read and cleared in one trip.
#pragma HLS dependence variable = basis type = inter dependent = false
    const uint32_t even_row = (fft_bank(slot) ? FFT_ROWS : 0) | slot / 2;
    const uint32_t odd_row = even_row ^ FFT_ROWS;
    const Complex even_upper = basis[0][even_row];
    const Complex odd_upper = basis[1][odd_row];
    const Complex even_lower = basis[0][2 * FFT_ROWS | even_row];
    const Complex odd_lower = basis[1][2 * FFT_ROWS | odd_row];
    basis[0][even_row] = {0, 0};
    basis[1][odd_row] = {0, 0};
    basis[0][2 * FFT_ROWS | even_row] = {0, 0};
    basis[1][2 * FFT_ROWS | odd_row] = {0, 0};
    const Complex q = even_upper * conjugate(even_lower) + odd_upper * conjugate(odd_lower);
    levels[slot] = {squared_norm(even_upper) + squared_norm(odd_upper),
                    squared_norm(even_lower) + squared_norm(odd_lower), q.re, q.im};
  }
}

} // namespace falcon

#endif
