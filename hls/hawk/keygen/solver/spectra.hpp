// The wide spectra of the solver's two sides, and their FFT at any size from 2 coefficients up.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_SPECTRA_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_SPECTRA_HPP

#include <stdint.h>

#include "common/solver/banks.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/wide.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/tables.hpp"

namespace hawk {
namespace solver {

// Before the FFT and after the inverse, slot j is (a[j], a[j + m/2]).
using Spectra = WideComplex[BANKS][FFT_MAX_SLOTS];

inline WideComplex slot_of(const Spectra &spectra, bool side, uint32_t slot) {
#pragma HLS inline
  const WideComplex of_bank0 = spectra[0][slot];
  const WideComplex of_bank1 = spectra[1][slot];
  return either(bank_of(side, slot), of_bank1, of_bank0);
}

// (x + y root, x - y root), or ((x + y) / 2, (x - y) / 2 root*). Both take the one multiplier.
inline void butterfly(bool inverse, uint32_t root_entry, WideComplex &x, WideComplex &y) {
#pragma HLS inline
  const int64_t sine = WIDE_ROOT_IMAGINARY[root_entry];
  const WideComplex root = {static_cast<Wide>(WIDE_ROOT_REAL[root_entry]),
                            static_cast<Wide>(inverse ? -sine : sine)};
  const WideComplex kept = either(inverse, {average(x.re, y.re), average(x.im, y.im)}, x);
  const WideComplex factor =
      either(inverse, {half_difference(x.re, y.re), half_difference(x.im, y.im)}, y);
  const WideComplex z = product_terms(factor, root).product();
  x = either(inverse, kept, {kept.re + z.re, kept.im + z.im});
  y = either(inverse, z, {kept.re - z.re, kept.im - z.im});
}

// The FFT of both sides, or the inverse of side 0, at a butterfly a cycle. The pipeline empties
// after each layer.
inline void transform(bool inverse, uint32_t logm, Spectra &spectra) {
#pragma HLS inline off
  const uint32_t butterflies = slots_of(logm) / 2;
  const uint32_t trips = inverse ? butterflies : SIDES * butterflies;
  const uint32_t layers = fits<4>(logm - 1);
each_layer:
  for (uint32_t layer = 0; layer < layers; layer++) {
#pragma HLS pipeline off
    const uint32_t log_stride = fits<4>(inverse ? layer : layers - 1 - layer);
    const uint32_t stride = (1U << log_stride) % FFT_MAX_SLOTS;
  each_butterfly:
    for (uint32_t trip = 0; trip < trips; trip++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // A layer touches each slot once.
#pragma HLS dependence variable = spectra type = inter dependent = false
      const uint32_t index = (inverse ? trip : trip / SIDES) % FFT_ROWS;
      const uint32_t x_slot = (index + (index & (0 - stride))) % FFT_MAX_SLOTS;
      // x_slot has as many ones as the index.
      const bool crossed = bank_of(!inverse && trip % SIDES == 1, index);
      const uint32_t row0 = x_slot | (crossed ? stride : 0);
      const uint32_t row1 = x_slot | (crossed ? 0 : stride);
      const WideComplex of_bank0 = spectra[0][row0];
      const WideComplex of_bank1 = spectra[1][row1];
      WideComplex x = either(crossed, of_bank1, of_bank0);
      WideComplex y = either(crossed, of_bank0, of_bank1);
      butterfly(inverse, ((butterflies | index) >> log_stride) % FFT_MAX_SLOTS, x, y);
      spectra[0][row0] = either(crossed, y, x);
      spectra[1][row1] = either(crossed, x, y);
    }
  }
}

} // namespace solver
} // namespace hawk

#endif
