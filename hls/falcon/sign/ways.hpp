// The signer makes a group of signatures at once. Each has a way: its own rows of every RAM that
// holds work in progress. All ways take the same step at the same time, one behind another through
// the same pipelines, so they share the key, the operators and every wait for a result.
#ifndef PQFPGA_FALCON_SIGN_WAYS_HPP
#define PQFPGA_FALCON_SIGN_WAYS_HPP

#include <stdint.h>

#include "common/widths.hpp"

// Signatures in a group. Each costs RAM, and above 1 the stacks move to UltraRAM.
#ifndef PQFPGA_SIGN_INTERLEAVE
#define PQFPGA_SIGN_INTERLEAVE 1
#endif

// 1 spends area on the latency of a lone signature. It applies to a signer of one way.
#ifndef PQFPGA_SIGN_LOW_LATENCY
#define PQFPGA_SIGN_LOW_LATENCY 1
#endif

namespace falcon {

constexpr uint32_t WAYS = PQFPGA_SIGN_INTERLEAVE;
static_assert(WAYS >= 1 && WAYS <= 16 && (WAYS & (WAYS - 1)) == 0,
              "SIGN_INTERLEAVE must be 1, 2, 4, 8 or 16");
static_assert(PQFPGA_SIGN_LOW_LATENCY <= 1, "SIGN_LOW_LATENCY must be 0 or 1");
constexpr bool LOW_LATENCY = PQFPGA_SIGN_LOW_LATENCY == 1 && WAYS == 1;
// The rows of an array that a pipeline reads early and writes late. One of two would become
// registers.
constexpr uint32_t WAY_ROWS = WAYS == 2 ? 4 : WAYS;

// A set of ways, as a bit each.
using WayMask = uint16_t;
constexpr uint32_t EVERY_WAY = (1U << WAYS) - 1;

// A count from 1 to WAYS, in no more bits than it needs. Loops over ways test it after their body,
// so that with one way they are no loops at all.
inline uint32_t way_count(uint32_t ways) {
#pragma HLS inline
  return WAYS == 1 ? 1 : fits<bits_for(WAYS)>(ways);
}

inline WayMask first_ways(uint32_t ways) {
#pragma HLS inline
  return ((1U << way_count(ways)) - 1) & EVERY_WAY;
}

constexpr WayMask way_bit(uint32_t way, bool set = true) { return set ? 1U << way % WAYS : 0; }

constexpr WayMask without(WayMask ways, WayMask removed) { return ways & ~removed & EVERY_WAY; }

constexpr WayMask without_lowest(WayMask ways) { return WAYS == 1 ? 0 : ways & (ways - 1); }

// `ways` is not empty.
inline uint32_t lowest_way(WayMask ways) {
#pragma HLS inline
  const uint32_t bit = ways & (0U - ways);
  return (((bit & 0xaaaa) != 0 ? 1U : 0) | ((bit & 0xcccc) != 0 ? 2U : 0) |
          ((bit & 0xf0f0) != 0 ? 4U : 0) | ((bit & 0xff00) != 0 ? 8U : 0)) %
         WAYS;
}

} // namespace falcon

#endif
