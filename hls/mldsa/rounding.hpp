// High and low bits (FIPS 204, algorithms 36 to 40).
#ifndef PQFPGA_MLDSA_ROUNDING_HPP
#define PQFPGA_MLDSA_ROUNDING_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// 2 gamma2 is 2^9 times a small divisor. Its reciprocal is rounded up, and is exact for every
// dividend below 2^15 because that times the excess stays below 2^25.
constexpr uint32_t RECIPROCAL_SHIFT = 25;

constexpr uint32_t reciprocal(uint32_t gamma) {
  return (1U << RECIPROCAL_SHIFT) / (gamma >> 8) + 1;
}

constexpr bool reciprocal_is_exact(uint32_t gamma) {
  return gamma % 256 == 0 && (Q + gamma) >> 9 < 1 << 15 && gamma >> 8 <= 1 << 10;
}
static_assert(reciprocal_is_exact(GAMMA2_44) && reciprocal_is_exact(GAMMA2_65_87), "see above");

constexpr uint32_t high_values(uint32_t level) { return by_gamma(level, 44, 16); }

struct Decomposed {
  int32_t high;
  int32_t low;
};

// r is in [0, q).
inline Decomposed decompose(uint32_t level, int32_t r) {
#pragma HLS inline
  constexpr uint32_t OF_44 = reciprocal(GAMMA2_44);
  constexpr uint32_t OF_65_87 = reciprocal(GAMMA2_65_87);
  const uint32_t dividend = fits<15>((r + by_gamma(level, GAMMA2_44 - 1, GAMMA2_65_87 - 1)) >> 9);
  const uint32_t high = fits<6>(dividend * by_gamma(level, OF_44, OF_65_87) >> RECIPROCAL_SHIFT);
  const int32_t low = r - static_cast<int32_t>(high * 2 * gamma2(level));
  // The last interval wraps round to the first.
  const bool wraps = high == high_values(level);
  return {wraps ? 0 : static_cast<int32_t>(high), fits_signed<20>(low - (wraps ? 1 : 0))};
}

// The high bits, moved by a hint towards the low ones.
inline int32_t move_high_bits(uint32_t level, int32_t high, bool low_is_positive, bool hint) {
#pragma HLS inline
  const int32_t last = static_cast<int32_t>(by_gamma(level, 43, 15));
  const int32_t above = high == last ? 0 : high + 1;
  const int32_t below = high == 0 ? last : high - 1;
  return !hint ? high : low_is_positive ? above : below;
}

inline int32_t use_hint(uint32_t level, int32_t r, bool hint) {
#pragma HLS inline
  const Decomposed parts = decompose(level, r);
  return fits<6>(move_high_bits(level, parts.high, parts.low > 0, hint));
}

// A coefficient of t, as the keys encode it.
struct KeyFields {
  int32_t t1;
  int32_t t0;
};

// Power2Round (algorithm 35) of t = product + s2.
inline KeyFields power2round(int32_t product, int32_t s2) {
#pragma HLS inline
  constexpr int32_t HALF = 1 << (DROPPED_BITS - 1);
  const int32_t shifted = modq_canonical(fits_signed<INVERSE_BITS>(product + s2)) + (HALF - 1);
  return {fits<T1_BITS>(shifted >> DROPPED_BITS), low_bits<DROPPED_BITS>(~shifted)};
}

} // namespace mldsa

#endif
