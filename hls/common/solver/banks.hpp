// Where a solver keeps the spectra of its two sides, whatever their arithmetic.
#ifndef PQFPGA_COMMON_SOLVER_BANKS_HPP
#define PQFPGA_COMMON_SOLVER_BANKS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "fft/slots.hpp"

namespace ntru {

// A slot is at its own row, in the bank that bank_of gives. So one cycle reaches a slot of both
// sides, or the two slots of a butterfly.
constexpr uint32_t BANKS = 2;

inline bool bank_of(bool side, uint32_t slot) {
#pragma HLS inline
  return side != fft_bank(slot);
}

inline uint32_t slots_of(uint32_t logm) {
#pragma HLS inline
  return (1U << fits<4>(logm)) / 2 % (2 * FFT_MAX_SLOTS);
}

} // namespace ntru

#endif
