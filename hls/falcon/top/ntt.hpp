// The forward NTT of `count` polynomials, as a block of its own. Returns a falcon::Status.
#ifndef PQFPGA_FALCON_TOP_NTT_HPP
#define PQFPGA_FALCON_TOP_NTT_HPP

#include <stdint.h>

// A word holds four numbers of 16 bits, the first in its low bits. Coefficients are signed, and may
// have any value. Value k is in [0, q): the polynomial at 7^((2 rev(k) + 1) * 1024 / n), where rev
// reverses logn bits.
uint32_t ntt(const uint64_t *coefficients, uint64_t *values, uint32_t logn, uint32_t count);

#endif
