// Whether a basis satisfies fG - gF = q over the integers, judged from its FFT.
//
// G was computed modulo q, so fG - gF - q is q times a polynomial e of integers. By Parseval's
// identity the mean of |e|^2 over the slots is the sum of e's squared coefficients. So unless e is
// zero, some slot is off by q or more, and one of its parts by q / sqrt(2) > 2^13. The products are
// below 2^32, so their rounding errors are far below 1, and any tolerance between those two decides
// exactly.
#ifndef PQFPGA_FALCON_EXPAND_NTRU_EQUATION_HPP
#define PQFPGA_FALCON_EXPAND_NTRU_EQUATION_HPP

#include <stdint.h>

#include "falcon/params.hpp"
#include "fft/complex.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {

// q is in the middle of [2^13, 2^14), so an exponent tells whether a real is within 2^12 of it.
constexpr uint32_t EQUATION_ERROR_BITS = 12;
static_assert(Q - 1 == 3 << EQUATION_ERROR_BITS, "q is not the middle of its octave");

// For one slot of fG - gF.
inline bool is_q(const Complex &determinant) {
#pragma HLS inline
  const bool real_part_fits = real_is_in_octave<EQUATION_ERROR_BITS + 1>(determinant.re);
  const bool imaginary_part_fits = real_fits<EQUATION_ERROR_BITS>(determinant.im);
  return (real_part_fits && imaginary_part_fits);
}

} // namespace falcon

#endif
