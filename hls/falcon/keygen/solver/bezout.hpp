// NTRUSolve's deepest level, at Falcon's sizes.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_BEZOUT_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_BEZOUT_HPP

#include <stdint.h>

#include "common/solver/bezout.hpp"
#include "falcon/keygen/solver/words.hpp"

namespace falcon {
namespace solver {

constexpr uint32_t MAX_LIMBS = limbs_for(SHORT_WORDS[MAX_LOGN]);
using Limbs = LimbsOf<MAX_LIMBS>;

// X and Y are in `tower` at tower_base, and are read as unsigned. The time depends on logn alone.
inline BezoutVerdict solve_bezout(uint32_t logn, const Words &tower, uint32_t tower_base,
                                  Words &work, Limbs &limbs) {
#pragma HLS inline off
  constexpr uint32_t WORDS_512 = SHORT_WORDS[MIN_LOGN];
  constexpr uint32_t WORDS_1024 = SHORT_WORDS[MAX_LOGN];
  const uint32_t words = by_degree(logn, WORDS_512, WORDS_1024);
  const uint32_t count = by_degree(logn, limbs_for(WORDS_512), limbs_for(WORDS_1024));
  const uint32_t gcd_batches = by_degree(logn, batches_for(WORDS_512), batches_for(WORDS_1024));

  const bool both_odd = extended_gcd(words, count, gcd_batches, tower, tower_base, limbs);
  const BezoutVerdict verdict = write_solution<Q>(limbs, count, words, work, region_of(logn));
  return {both_odd && verdict.coprime, verdict.fits};
}

} // namespace solver
} // namespace falcon

#endif
