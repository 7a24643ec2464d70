// The spectra of the solver's two sides, and their FFT at any size from 2 coefficients up.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_SPECTRA_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_SPECTRA_HPP

#include <stdint.h>

#include "common/solver/banks.hpp"
#include "common/widths.hpp"
#include "falcon/keygen/solver/words.hpp"
#include "fft/fft_layers.hpp"

namespace falcon {
namespace solver {

using Spectra = Complex[BANKS][FFT_MAX_SLOTS];

template <bool INVERSE>
inline void butterfly(Spectra &spectra, bool side, uint32_t index, uint32_t butterflies,
                      uint32_t log_stride, bool stores) {
#pragma HLS inline
  const uint32_t stride = (1U << log_stride) % FFT_MAX_SLOTS;
  // The index with a zero put in at the stride's bit, which leaves its parity as it is. An adder
  // would make the path too deep.
  const uint32_t x_slot = (2 * (index & (0 - stride)) | (index & (stride - 1))) % FFT_MAX_SLOTS;
  const bool crossed = bank_of(side, index);
  const uint32_t row0 = crossed ? x_slot | stride : x_slot;
  const uint32_t row1 = crossed ? x_slot : x_slot | stride;
  const Complex of_bank0 = spectra[0][row0];
  const Complex of_bank1 = spectra[1][row1];
  const Complex x = choose(crossed, of_bank1, of_bank0);
  const Complex y = choose(crossed, of_bank0, of_bank1);
  const Complex root = FFT_ROOTS[((butterflies | index) >> log_stride) % FFT_MAX_SLOTS];
  const ComplexPair out = INVERSE ? inverse_butterfly(x, y, root) : forward_butterfly(x, y, root);
  if (stores) {
    spectra[0][row0] = choose(crossed, out.y, out.x);
    spectra[1][row1] = choose(crossed, out.x, out.y);
  }
}

// Cycles from a butterfly's load to one that sees its store.
constexpr uint32_t BUTTERFLY_CYCLES = 3 * REAL_CYCLES + 3;

// The FFT, or its unscaled inverse, of both sides or of `side`, at a butterfly a cycle. Most
// transforms here are shorter than the pipeline, so idle trips follow each layer but the last.
template <bool INVERSE>
inline void transform(Spectra &spectra, uint32_t logm, bool both, bool side) {
#pragma HLS inline
  const uint32_t butterflies = slots_of(logm) / 2;
  const uint32_t steps = (both ? SIDES * butterflies : butterflies) % (2 * FFT_MAX_SLOTS);
  const uint32_t last_step = wrap<FFT_MAX_LAYERS>(steps - 1);
  const uint32_t last_trip =
      steps < 2 * BUTTERFLY_CYCLES ? steps / 2 + (BUTTERFLY_CYCLES - 1) : last_step;
  const uint32_t widest = wrap<4>(logm - 2);
  const uint32_t last_log_stride = INVERSE ? widest : 0;
  uint32_t log_stride = INVERSE ? 0 : widest;
  uint32_t trip = 0;
  bool running = logm > 1;

butterfly_loop:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 0 max = 4608
    // A layer touches each slot once, and in the next one its place is at most steps / 2 earlier.
#pragma HLS dependence variable = spectra type = inter dependent = true distance = BUTTERFLY_CYCLES
    const uint32_t index = (both ? trip / SIDES : trip) % FFT_ROWS;
    butterfly<INVERSE>(spectra, both ? trip % SIDES == 1 : side, index, butterflies, log_stride,
                       trip <= last_step);
    running = log_stride != last_log_stride || trip != last_step;
    const bool ends_layer = trip == last_trip;
    log_stride = wrap<4>(!ends_layer ? log_stride : INVERSE ? log_stride + 1 : log_stride - 1);
    trip = ends_layer ? 0 : wrap<FFT_MAX_LAYERS>(trip + 1);
  }
}

} // namespace solver
} // namespace falcon

#endif
