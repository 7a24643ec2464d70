// Bernstein and Yang's division steps ("Fast constant-time gcd computation and modular inversion",
// 2019) on two numbers r0 and r1, of which r0 is odd.
//
// A batch of 25 steps depends on the lowest limbs alone, and gives a matrix. Limbs have 25 bits so
// that a product takes two DSPs and a sum of three fits 64 bits.
#ifndef PQFPGA_COMMON_SOLVER_DIVISION_STEPS_HPP
#define PQFPGA_COMMON_SOLVER_DIVISION_STEPS_HPP

#include <stdint.h>

#include "common/solver/words.hpp"
#include "common/widths.hpp"

namespace ntru {

constexpr uint32_t LIMB_BITS = 25;
constexpr uint32_t LIMB_MASK = (1U << LIMB_BITS) - 1;

// From delta = 1/2, (9437 b + 1) / 4096 steps bring 0 <= r1 <= r0 <= 2^b to their gcd and zero:
// Bernstein and Harrison's proof, Divstep/divstep_bounds.ml in HOL Light. If r1 is the larger and
// odd, one step leads to such a pair with delta = 1/2 again.
constexpr uint32_t steps_for(uint32_t words) {
  return (9437 * WORD_BITS * words + 4096) / 4096 + 1;
}

// A row of a batch's matrix: 2^25 times the new row is from0 * row 0 + from1 * row 1, and
// |from0| + |from1| <= 2^25.
struct Mix {
  int32_t from0;
  int32_t from1;
};

// The steps so far of a batch.
struct Steps {
  Mix row0;
  Mix row1;
  int16_t zeta; // -(delta + 1/2), whose sign bit is the paper's test of delta
};

constexpr int16_t FIRST_ZETA = -1;

// A factor of steps that may have run on past their batch.
inline int32_t stepped(int32_t factor) {
#pragma HLS inline
  return wrap_signed<LIMB_BITS + 2>(factor);
}

// One division step, on the lowest limbs of r0 and r1.
inline Steps division_step(const Steps &now, uint32_t &r0, uint32_t &r1) {
#pragma HLS inline
  const bool odd = (r1 & 1) != 0;
  const bool swap = odd && (static_cast<uint16_t>(now.zeta) >> 15) != 0;
  const uint32_t even = swap ? r1 - r0 : odd ? r1 + r0 : r1;
  const int32_t from0 = swap  ? now.row1.from0 - now.row0.from0
                        : odd ? now.row1.from0 + now.row0.from0
                              : now.row1.from0;
  const int32_t from1 = swap  ? now.row1.from1 - now.row0.from1
                        : odd ? now.row1.from1 + now.row0.from1
                              : now.row1.from1;
  r0 = swap ? r1 : r0;
  r1 = (even & LIMB_MASK) >> 1;
  return {{stepped(2 * (swap ? now.row1.from0 : now.row0.from0)),
           stepped(2 * (swap ? now.row1.from1 : now.row0.from1))},
          {stepped(from0), stepped(from1)},
          static_cast<int16_t>(swap ? -2 - now.zeta : now.zeta - 1)};
}

} // namespace ntru

#endif
