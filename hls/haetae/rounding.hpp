// Numbers modulo 2q, and their buckets. None of this branches.
#ifndef PQFPGA_HAETAE_ROUNDING_HPP
#define PQFPGA_HAETAE_ROUNDING_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t LIFTED_BITS = 17;
constexpr uint32_t BUCKET_BITS = 9;

// The number in [0, 2q) that is 2x modulo q and has that parity, for a canonical x.
inline int32_t lift_double(int32_t x, bool is_odd) {
#pragma HLS inline
  const int32_t twice = 2 * fits<CANONICAL_BITS>(x);
  const int32_t less = twice - Q;
  const int32_t other = less < 0 ? twice + Q : less;
  return fits<LIFTED_BITS>(is_odd ? other : twice);
}

// w / alpha to the nearest, modulo H, for w in [0, 2q).
inline int32_t bucket(uint32_t mode, int32_t w) {
#pragma HLS inline
  const int32_t halves = fits<LIFTED_BITS>(w) >> (is_mode_5(mode) ? 7 : 8);
  const int32_t nearest = (halves + 1) >> 1;
  return fits<BUCKET_BITS>(nearest == static_cast<int32_t>(buckets(mode)) ? 0 : nearest);
}

} // namespace haetae

#endif
