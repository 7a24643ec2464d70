// How many slots an FFT has at most, and the bank of each, whatever its arithmetic.
#ifndef PQFPGA_FFT_SLOTS_HPP
#define PQFPGA_FFT_SLOTS_HPP

#include <stdint.h>

constexpr uint32_t FFT_MAX_LAYERS = 9;
constexpr uint32_t FFT_MAX_SLOTS = 1 << FFT_MAX_LAYERS;
constexpr uint32_t FFT_ROWS = FFT_MAX_SLOTS / 2; // of each bank, for one polynomial

// The parity of the low ten bits.
inline bool fft_bank(uint32_t slot) {
#pragma HLS inline
  const uint32_t folded = slot ^ slot >> 5;
  return ((folded ^ folded >> 1 ^ folded >> 2 ^ folded >> 3 ^ folded >> 4) & 1) != 0;
}

#endif
