// BerExp's decision from its first random byte, in fixed point.
//
// A trial is accepted with probability p = sigma_min / sigma * exp(-x). The estimate is kept as a
// cost, x - ln(1/sigma), which needs no exponential: it is compared with the costs that bracket the
// byte. If 256 p is estimated nearest to the integer E, then bytes below E - 1 accept, bytes above
// E reject, and E - 1 and E (mod 256) are left to the exact path: always two bytes in 256.
// tests/falcon/kernels/sampler_proof.cpp runs these functions over their whole domain.
#ifndef PQFPGA_FALCON_SIGN_SAMPLER_ESTIMATE_HPP
#define PQFPGA_FALCON_SIGN_SAMPLER_ESTIMATE_HPP

#include "common/widths.hpp"
#include "falcon/sign/sampler/tables.hpp"
#include "fft/real_fixed.hpp"

namespace falcon {

constexpr uint32_t CENTRE_WHOLE_BITS = 24;
constexpr uint32_t CENTRE_FRACTION_BITS = 12;
// The narrow port of a DSP takes 17 unsigned bits, and the wide port 26.
constexpr uint32_t ISIGMA_BITS = 17;
constexpr uint32_t DISTANCE_FRACTION_BITS = CENTRE_FRACTION_BITS + 1;
constexpr uint32_t COST_WIDTH = 20; // costs stay below 2^7

// What a trial's random bytes say, whatever the centre and the deviation.
struct Trial {
  uint32_t base; // the base sample y, 0 to 18
  bool upward;   // the candidate is 1 + y, not -y
  uint32_t byte; // BerExp's first byte
};

// The costs that an estimate is compared with, for one byte.
struct Boundaries {
  uint32_t accept_below; // between E = byte + 1 and byte + 2
  uint32_t reject_from;  // between E = byte - 1 and byte
  bool lowest;           // the byte is 0, so reject_from has wrapped round
  bool highest;          // the byte is 255, so accept_below has
};

struct Centre {
  int32_t floor;
  uint32_t fraction; // rounded down
};

// Neither means that the exact path must decide.
struct Verdict {
  bool accept;
  bool reject;
};

// The candidate, as an offset from the centre's floor.
inline int8_t trial_offset(const Trial &trial) {
#pragma HLS inline
  const int32_t base = static_cast<int32_t>(trial.base);
  return static_cast<int8_t>(trial.upward ? 1 + base : -base);
}

// The domain on which the estimate is proved: finite centres below 2^24, and deviations from just
// above sigma_min to 1.8205. Outside it SamplerZ's own arithmetic can wrap. The estimate is made
// there too, and is void: hence `wrap` below, and not `fits`.
inline bool centre_in_domain(Real mu) {
#pragma HLS inline
  return real_fits<CENTRE_WHOLE_BITS>(mu);
}

inline bool isigma_in_domain(Real isigma, bool degree_1024) {
#pragma HLS inline
  const uint64_t bits = real_to_bits(isigma);
  return bits >= ISIGMA_MIN_BITS &&
         bits < (degree_1024 ? ISIGMA_END_BITS_1024 : ISIGMA_END_BITS_512);
}

inline Centre quantise_centre(Real mu) {
#pragma HLS inline
  const int64_t fixed = real_floor_fixed<CENTRE_WHOLE_BITS, CENTRE_FRACTION_BITS>(mu);
  return {static_cast<int32_t>(fixed >> CENTRE_FRACTION_BITS),
          low_bits<CENTRE_FRACTION_BITS>(static_cast<uint32_t>(fixed))};
}

// 1/sigma to the nearest 2^-ISIGMA_BITS. It lies between 1/2 and 1, so its exponent is known.
inline uint32_t quantise_isigma(Real isigma) {
#pragma HLS inline
  const uint32_t halves =
      static_cast<uint32_t>(real_significand(isigma) >> (REAL_MANTISSA_BITS - ISIGMA_BITS));
  return wrap<ISIGMA_BITS>((halves + 1) >> 1);
}

inline uint32_t isigma_cost(uint32_t isigma) {
#pragma HLS inline
#pragma HLS bind_storage variable = ISIGMA_COST type = rom_1p impl = bram
  const uint32_t step = isigma >> (ISIGMA_BITS - ISIGMA_STEP_BITS);
  return ISIGMA_COST[(step - ISIGMA_FIRST_STEP) % ISIGMA_STEPS];
}

// |candidate - centre|: y + r downward and y + (1 - r) upward, with r the middle of its step.
inline uint32_t trial_distance(const Trial &trial, uint32_t fraction) {
#pragma HLS inline
  const uint32_t part = trial.upward ? fraction ^ ((1U << CENTRE_FRACTION_BITS) - 1) : fraction;
  return trial.base << DISTANCE_FRACTION_BITS | part << 1 | 1;
}

// The terms that both centres share: -ln(1/sigma) - y^2 * BASE_SCALE, modulo 2^32.
inline uint32_t shared_cost(uint32_t base, uint32_t cost_of_isigma) {
#pragma HLS inline
  return cost_of_isigma - BASE_COST[base];
}

// (distance / sigma)^2 / 2 + shared, on two DSPs.
inline uint32_t estimate_cost(uint32_t distance, uint32_t isigma, uint32_t shared) {
#pragma HLS inline
  // distance / sigma is below 19 * 0.79, so four whole bits hold it.
  constexpr uint32_t SCALED_BITS = DISTANCE_FRACTION_BITS + ISIGMA_BITS;
  constexpr uint32_t WIDE_BITS = 22;
  constexpr uint32_t NARROW_BITS = 13;
  const uint64_t scaled = static_cast<uint64_t>(distance) * isigma;
  const uint64_t wide = wrap<26>(scaled >> (SCALED_BITS - WIDE_BITS));
  const uint64_t narrow = wrap<17>(scaled >> (SCALED_BITS - NARROW_BITS));
  const uint32_t half_square =
      static_cast<uint32_t>(wide * narrow >> (WIDE_BITS + NARROW_BITS + 1 - COST_BITS));
  return wrap<COST_WIDTH>(half_square + shared);
}

inline Boundaries byte_boundaries(uint32_t byte, bool degree_1024) {
#pragma HLS inline
#pragma HLS bind_storage variable = BOUNDARY_COST type = rom_np impl = bram
  const uint32_t table = degree_1024 ? 256 : 0;
  return {BOUNDARY_COST[table | wrap<8>(byte + 1)], BOUNDARY_COST[table | wrap<8>(byte - 1)],
          byte == 0, byte == 0xff};
}

inline Verdict judge_cost(const Boundaries &byte, uint32_t cost) {
#pragma HLS inline
  const bool cheap = cost < byte.accept_below;
  const bool dear = cost >= byte.reject_from;
  // Where a boundary has wrapped round, a verdict needs both tests. That gives E = 0 and E = 256
  // their second exact byte.
  return {cheap && !byte.highest && (dear || !byte.lowest),
          dear && !byte.lowest && (cheap || !byte.highest)};
}

} // namespace falcon

#endif
