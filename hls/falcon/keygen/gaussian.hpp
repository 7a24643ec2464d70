// The discrete Gaussian of f and g at degree 1024, of deviation 1.17 sqrt(q / 2048). A sample takes
// two random words: one decides between zero and a sign, and the other gives the magnitude.
//
// A threshold is its probability times 2^63, rounded to the nearest integer.
// tests/falcon/kernels/test_keygen_parts.py recomputes each of them.
#ifndef PQFPGA_FALCON_KEYGEN_GAUSSIAN_HPP
#define PQFPGA_FALCON_KEYGEN_GAUSSIAN_HPP

#include <stdint.h>

namespace falcon {

constexpr uint32_t GAUSSIAN_MAX_MAGNITUDE = 26;
constexpr uint64_t GAUSSIAN_UNIT_MASK = 0x7fffffffffffffff;

// P(x = 0).
constexpr uint64_t GAUSSIAN_ZERO = 0x11d137d82df2ab58;

// Entry k is P(|x| > k + 1), given that x is not 0.
static const uint64_t GAUSSIAN_TAIL[GAUSSIAN_MAX_MAGNITUDE] = {
    0x590c40f63ff5f974, 0x3898e41d85b975b7, 0x20a964ef50858ff9, 0x1107d1ae973857eb,
    0x07fe1ec29220ea37, 0x035dafcacd37a439, 0x0144d98306216d42, 0x006d6beeeaf81655,
    0x0020e1a00d6fa84c, 0x0008cdddcd9dda9c, 0x0002192fc3dcdcb4, 0x000071dfcd3c57e9,
    0x00001574938d76eb, 0x000003974b0c33e5, 0x000000889d3da6fe, 0x0000001204ddc6cb,
    0x000000021bd3b27a, 0x0000000038091f5e, 0x0000000005287db0, 0x00000000006bc528,
    0x000000000007cbfb, 0x0000000000007ffc, 0x0000000000000746, 0x000000000000005e,
    0x0000000000000004, 0x0000000000000000};

// -1, 0 or 1, from a sample's first word.
inline int8_t gaussian_sign(uint64_t word) {
#pragma HLS inline
  const int8_t sign = word >> 63 != 0 ? -1 : 1;
  return (word & GAUSSIAN_UNIT_MASK) < GAUSSIAN_ZERO ? static_cast<int8_t>(0) : sign;
}

// |x|, from a sample's second word. The table falls, so exactly one of its intervals holds the
// word.
inline uint8_t gaussian_magnitude(uint64_t word) {
#pragma HLS inline
  uint32_t magnitude = 0;
  bool below_previous = true;
intervals:
  for (uint32_t k = 0; k < GAUSSIAN_MAX_MAGNITUDE; k++) {
#pragma HLS unroll
    const bool below = (word & GAUSSIAN_UNIT_MASK) < GAUSSIAN_TAIL[k];
    magnitude |= below_previous && !below ? k + 1 : 0;
    below_previous = below;
  }
  return static_cast<uint8_t>(magnitude);
}

} // namespace falcon

#endif
