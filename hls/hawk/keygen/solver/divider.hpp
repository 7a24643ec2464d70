// Division of wide numbers, to nearest with ties away from zero, in the same time for all.
//
// It is long division on a ring of stages, each of which finds a bit. A division goes round
// DIVIDER_LAPS times. The two counts are coprime, so one can enter in every DIVIDER_LAPS-th turn,
// in the place of one that has just finished.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_DIVIDER_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_DIVIDER_HPP

#include <stdint.h>

#include "hawk/keygen/solver/wide.hpp"

namespace hawk {
namespace solver {

constexpr uint32_t DIVIDER_STAGES = 13;
constexpr uint32_t DIVIDER_LAPS = 5;
static_assert(DIVIDER_STAGES * DIVIDER_LAPS == 64 + 1, "a step for each bit, and one to round");

struct LongDivision {
  uint64_t rest;
  uint64_t bits; // the dividend leaves at the top as twice the quotient enters below
  uint64_t divisor;
  bool negative;
};

using DividerRing = LongDivision[DIVIDER_STAGES];

inline uint64_t magnitude(Wide x) {
#pragma HLS inline
  return is_negative(x) ? 0 - x : x;
}

// Of a / b, or of its negative.
inline LongDivision begin_division(Wide a, Wide b, bool negates) {
#pragma HLS inline
  const uint64_t dividend = magnitude(a);
  return {dividend >> WIDE_POINT, dividend << WIDE_POINT, magnitude(b),
          (is_negative(a) != is_negative(b)) != negates};
}

// Whether a division that has just begun has a quotient below 2^31. Any other gives a void one.
inline bool has_quotient(const LongDivision &begun) {
#pragma HLS inline
  return (begun.rest << 1 | begun.bits >> 63) < begun.divisor;
}

inline LongDivision next_bit(const LongDivision &now) {
#pragma HLS inline
  const uint64_t doubled = now.rest << 1 | now.bits >> 63;
  const uint64_t less = doubled - now.divisor;
  const bool goes = !is_negative(less);
  return {goes ? less : doubled, now.bits << 1 | (goes ? 1 : 0), now.divisor, now.negative};
}

inline void clear_ring(DividerRing &ring) {
#pragma HLS inline
clear_stages:
  for (uint32_t stage = 0; stage < DIVIDER_STAGES; stage++) {
#pragma HLS unroll
    ring[stage] = {0, 0, 0, false};
  }
}

// One turn. If it `admits` a division, it returns the quotient of the one that was admitted
// DIVIDER_STAGES admissions earlier.
inline Wide turn_ring(DividerRing &ring, bool admits, const LongDivision &begun) {
#pragma HLS inline
  const LongDivision fresh = begun;
  const LongDivision last = ring[DIVIDER_STAGES - 1];
move_stages:
  for (uint32_t stage = DIVIDER_STAGES - 1; stage > 0; stage--) {
#pragma HLS unroll
    ring[stage] = next_bit(ring[stage - 1]);
  }
  ring[0] =
      next_bit({admits ? fresh.rest : last.rest, admits ? fresh.bits : last.bits,
                admits ? fresh.divisor : last.divisor, admits ? fresh.negative : last.negative});
  const uint64_t rounded = (last.bits >> 1) + (last.bits & 1);
  return last.negative ? 0 - rounded : rounded;
}

} // namespace solver
} // namespace hawk

#endif
