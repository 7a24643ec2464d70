// The secret basis in the FFT domain.
#ifndef PQFPGA_FALCON_EXPAND_BASIS_HPP
#define PQFPGA_FALCON_EXPAND_BASIS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/secret_key.hpp"
#include "fft/fft_layers.hpp"

// The butterflies of the FFT. With 1, the inverse NTT that gives G has a single one too.
#ifndef PQFPGA_EXPAND_BUTTERFLIES
#define PQFPGA_EXPAND_BUTTERFLIES 2
#endif

namespace falcon {

// A lane is a butterfly and its RAM. The basis has the columns (f, F) and (g, G), which two lanes
// work on side by side and one lane in turn.
constexpr uint32_t BASIS_LANES = PQFPGA_EXPAND_BUTTERFLIES;
static_assert(BASIS_LANES == 1 || BASIS_LANES == 2, "EXPAND_BUTTERFLIES must be 1 or 2");
constexpr uint32_t F_COLUMN = 0;
constexpr uint32_t G_COLUMN = 1;
constexpr uint32_t BASIS_POLYNOMIALS = 4;

using BasisLane = Complex[2][BASIS_POLYNOMIALS / BASIS_LANES * FFT_ROWS];
using Basis = BasisLane[BASIS_LANES];

// Where a polynomial starts in lane column % BASIS_LANES. The bank of a slot goes by the low ten
// bits of its place, so slot j of a small polynomial and of a big one are in different banks.
inline uint32_t basis_place(uint32_t column, bool is_big) {
#pragma HLS inline
  return (column / BASIS_LANES << 1 | (is_big ? 1 : 0)) * FFT_MAX_SLOTS;
}

// Takes `polynomials` of f, g, F and G from number `first` on, but two lanes take F and G at once.
inline void take_polynomials(uint32_t first, uint32_t polynomials, SmallStream &decoded,
                             SmallStream &big_g, Basis &basis, uint32_t logn) {
#pragma HLS inline
  const uint32_t slots = fft_slots(logn);
  const uint32_t steps = logn == 10 ? polynomials * 512 : polynomials * 256;
  const bool is_big = first >= 2;
  const bool takes_both = is_big && BASIS_LANES == 2;
take_loop:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 0 max = 1024
    const uint32_t column = (step & slots) != 0 ? G_COLUMN : first % 2;
    SmallPair pairs[BASIS_LANES] = {};
    if (first != STORED_POLYNOMIALS) {
      pairs[0] = decoded.read();
    }
    pairs[BASIS_LANES - 1] = pairs[0];
    if (first == STORED_POLYNOMIALS || takes_both) {
      pairs[BASIS_LANES - 1] = big_g.read();
    }
  each_lane:
    for (uint32_t lane = 0; lane < BASIS_LANES; lane++) {
#pragma HLS unroll
      if (lane == column % BASIS_LANES || takes_both) {
        fft_put(basis[lane], basis_place(column, is_big) | (step & (slots - 1)),
                {real_from_int8(pairs[lane].low), real_from_int8(pairs[lane].high)});
      }
    }
  }
}

// f and g are both taken before the first transform, so that the decoder, which also feeds the NTT,
// never waits. G is computed meanwhile. The lanes share their addresses and roots.
inline void transform_basis(SmallStream &decoded, SmallStream &big_g, Basis &basis, uint32_t logn) {
#pragma HLS inline
each_transform:
  for (uint8_t polynomial = 0; polynomial != BASIS_POLYNOMIALS; polynomial += BASIS_LANES) {
#pragma HLS pipeline off
    const uint32_t first = fits<2>(polynomial);
    const bool is_big = first >= 2;
    take_polynomials(first, is_big ? 1 : first == 0 ? 2 : 0, decoded, big_g, basis, logn);
    fft_side_by_side<false>(basis, basis_place(first % 2, is_big), logn);
  }
}

} // namespace falcon

#endif
