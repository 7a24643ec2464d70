// Whether a basis satisfies fG - gF = q over the integers, judged from its FFT.
//
// G was computed modulo q, so fG - gF - q is q times a polynomial e of integers. By Parseval's
// identity the mean of |e|^2 over the slots is the sum of e's squared coefficients. So unless e is
// zero, some slot is off by q or more, and one of its parts by q / sqrt(2) > 2^13. The products are
// below 2^32, so their rounding errors are far below 1, and a threshold of 2^12 decides exactly.
#ifndef PQFPGA_FALCON_EXPAND_NTRU_EQUATION_HPP
#define PQFPGA_FALCON_EXPAND_NTRU_EQUATION_HPP

#include <stdint.h>

#include "falcon/expand/basis.hpp"
#include "falcon/params.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {

constexpr uint32_t EQUATION_ERROR_BITS = 12;

// Even trips compute fG for a slot, and odd ones gF. The two factors are always in different banks.
inline bool satisfies_ntru_equation(const Basis &basis, uint32_t logn) {
#pragma HLS inline
  Complex previous = {0, 0};
  bool satisfied = true;
equation_loop:
  for (uint32_t step = 0; step < 2 * fft_slots(logn); step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    const uint32_t slot = step / 2;
    const bool second = step % 2 != 0;
    const uint32_t small_row = (second ? FFT_ROWS : 0) | slot / 2;
    const uint32_t big_row = small_row ^ 3 * FFT_ROWS;
    const bool crossed = fft_bank(slot) != second;
    const Complex even = basis[0][crossed ? big_row : small_row];
    const Complex odd = basis[1][crossed ? small_row : big_row];
    const Complex product = even * odd;
    const Complex determinant = previous - product;
    previous = product;
    const bool real_part_fits = real_fits<EQUATION_ERROR_BITS>(determinant.re - Q);
    const bool imaginary_part_fits = real_fits<EQUATION_ERROR_BITS>(determinant.im);
    satisfied &= !second || (real_part_fits && imaginary_part_fits);
  }
  return satisfied;
}

} // namespace falcon

#endif
