// From (f, g) to small F and G with f G - g F = 1 and their Gram matrix, or a rejection.
//
// It gives up where HAWK's reference implementation does, although most of those candidates have a
// solution: a key is the first candidate that passes, so a better solver would make other keys.
//
// A number that outgrows its words wraps. That breaks the equation, which is tested exactly at the
// end. Nearly always it shows sooner, when a round cannot shed a word.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "common/solver/bezout.hpp"
#include "common/solver/product.hpp"
#include "hawk/keygen/solver/inner_products.hpp"
#include "hawk/keygen/solver/quotient.hpp"
#include "hawk/keygen/solver/schedule.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace solver {

constexpr uint32_t MAX_LIMBS = limbs_for(deepest_words(MAX_LOGN));
using Limbs = LimbsOf<MAX_LIMBS>;

// No run depends on what an earlier one left here, so they are wiped only after the last.
static Words solver_tower;
static Words solver_work;
static Limbs solver_limbs;
static Quotient solver_quotient;
static Spectra solver_spectra;
static Reciprocals solver_reciprocals;
static Norms solver_norms;

// The deepest level. False if the resultants, which are at tower_base, are not odd and coprime.
inline bool solve_bezout(uint32_t logn, const Words &tower, uint32_t tower_base, Words &work,
                         Limbs &limbs) {
#pragma HLS inline off
  constexpr uint32_t OF_256 = deepest_words(8);
  constexpr uint32_t OF_512 = deepest_words(9);
  constexpr uint32_t OF_1024 = deepest_words(10);
  constexpr uint32_t LIMBS_256 = limbs_for(OF_256);
  constexpr uint32_t LIMBS_512 = limbs_for(OF_512);
  const uint32_t words = by_degree(logn, OF_256, OF_512, OF_1024);
  const uint32_t count = by_degree(logn, LIMBS_256, LIMBS_512, MAX_LIMBS);
  const uint32_t batches =
      by_degree(logn, batches_for(OF_256), batches_for(OF_512), batches_for(OF_1024));
  const bool both_odd = extended_gcd(words, count, batches, tower, tower_base, limbs);
  // Each cofactor is below the other resultant, and so fits.
  const bool coprime = write_solution<1>(limbs, count, words, work, region_of(logn)).coprime;
  return both_odd && coprime;
}

// Takes the step, and moves on to the next. False if the candidate fails in it.
inline bool take_step(uint32_t logn, Progress &now, uint8_t &height) {
#pragma HLS inline
  const Level level = level_of(logn, now.depth);
  const Division division = division_of(now, level, height);
  const Product product = product_of(now, level);
  const Bounds bounds = bounds_of(now, logn);
  const Progress next = next_step(now, level, logn);
  const bool is_inner = is_inner_product(now);
  bool passes = true;
  if (is_inner) {
    // If F and G are small, no inner product wraps, and so the check is exact.
    const bool checks = now.step == CHECK;
    const bool small =
        arrange_factor(degree(logn), factor_source(now), checks, solver_work, solver_tower);
    passes = small || !checks;
  }
  if (has_division(now)) {
    const DivisionVerdict verdict = divide(division, solver_tower, solver_work, solver_spectra,
                                           solver_reciprocals, solver_norms, solver_quotient);
    height = now.step == LIFT ? verdict.height : height;
    // The inverse FFT averages the slots pair by pair, which is how beta is defined.
    const int64_t beta = static_cast<int64_t>(solver_spectra[0][0].re);
    passes = verdict.fits && (now.step != BETA || beta <= int64_t{beta_max(logn)});
  }
  if (has_product(now)) {
    multiply(product, solver_tower, solver_work, solver_quotient);
  }
  if (is_inner) {
    passes &= add_terms(degree(logn), now.step == Q00, bounds, solver_work);
  }
  if (now.step == NORM && next.step == LIFT) {
    passes = solve_bezout(logn, solver_tower, product.tower_base, solver_work, solver_limbs);
  }
  now = next;
  return passes;
}

// (f, g) is at the start of solver_tower, and in the key region of solver_work. If it passes, the
// even region holds (F, G), and the Gram region (q01, q00). Every run that passes takes one time.
//
// The registers of the multipliers, the FFT and the windows keep the last coefficients that they
// saw, and C++ cannot name them. So after the wipe a run `rinses` them with one round of reduction,
// from zeros to zeros, and fails. That round has no division and no gcd.
inline bool solve_ntru(uint32_t logn, bool rinses) {
#pragma HLS inline off
#pragma HLS array_partition variable = solver_tower type = complete dim = 1
#pragma HLS array_partition variable = solver_work type = complete dim = 1
#pragma HLS array_partition variable = solver_limbs type = complete dim = 1
#pragma HLS array_partition variable = solver_limbs type = cyclic factor = 2 dim = 2
#pragma HLS bind_storage variable = solver_limbs type = ram_s2p
#pragma HLS array_partition variable = solver_spectra type = complete dim = 1
#pragma HLS bind_storage variable = solver_spectra type = ram_s2p
#pragma HLS bind_storage variable = solver_reciprocals type = ram_s2p
#pragma HLS bind_storage variable = solver_norms type = ram_s2p
  Progress now = {Q00, 0, 0, 1, 0, 0};
  if (rinses) {
    now.step = REDUCE;
    now.depth = 1;
  }
  uint8_t height = 0;
  bool passes = true;
each_step:
  while (now.step != FINISHED && passes) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 1088
    // Declassified: a candidate that fails is discarded, and the key passes every step.
    passes = declassified(take_step(rinses ? MIN_LOGN : logn, now, height)) && !rinses;
  }
  return passes;
}

// One trip of a loop over ROWS rows, which clears the solver's memories.
inline void wipe_solver_row(uint32_t row) {
#pragma HLS inline
  const uint32_t slot = row % FFT_MAX_SLOTS;
  solver_tower[0][row] = solver_tower[1][row] = 0;
  solver_work[0][row] = solver_work[1][row] = 0;
  solver_quotient[row % MAX_M] = 0;
  solver_spectra[0][slot] = {0, 0};
  solver_spectra[1][slot] = {0, 0};
  solver_reciprocals[row % (SIDES * FFT_MAX_SLOTS)] = {0, 0};
  solver_norms[slot] = 0;
each_number:
  for (uint32_t number = 0; number < NUMBERS; number++) {
#pragma HLS unroll
    solver_limbs[number][row < MAX_LIMBS ? row : 0] = 0;
  }
}

} // namespace solver
} // namespace hawk

#endif
