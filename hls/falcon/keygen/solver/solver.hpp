// NTRUSolve: small F and G with f G - g F = q, or the reason why the candidate is rejected.
//
// It gives up where Falcon's solver does, although most of those candidates have a solution: a key
// is the first candidate that passes, so a better solver would make other keys from the same seed.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "falcon/keygen/solver/bezout.hpp"
#include "falcon/keygen/solver/schedule.hpp"

namespace falcon {

enum SolverOutcome : uint32_t {
  SOLVER_SOLVED = 1,
  SOLVER_NOT_COPRIME = 2,       // the resultants are not odd and coprime
  SOLVER_DEEPEST_OVERFLOW = 3,  // q times a cofactor outgrows its words
  SOLVER_SOLUTION_RANGE = 4,    // a coefficient of F or G is outside -127 to 127
  SOLVER_EQUATION = 5,          // f G - g F is not q
  SOLVER_NORM_FAILS = 6,        // the orthogonalised norm is not below its bound
  SOLVER_NORM_PASSES = 7,       // it is below
  SOLVER_QUOTIENT_RANGE = 0x10, // plus the depth at which k outgrew a word
};

// The engine that solves also tests the orthogonalised norm, so one call site serves both.
enum SolverGoal : uint8_t { GOAL_SCREEN, GOAL_SOLVE };

namespace solver {

constexpr int32_t MAX_SOLUTION_COEFFICIENT = 127;

// No run depends on what an earlier one left here, so they are wiped only after the last.
static Words solver_tower;
static Words solver_work;
static Limbs solver_limbs;
static Quotient solver_quotient;
static Spectra solver_spectra;
static Spectra solver_divisor;
static Weights solver_weights;

inline void load_candidate(uint32_t n, const int8_t f[MAX_N], const int8_t g[MAX_N], Words &tower,
                           Words &work) {
#pragma HLS inline
load_loop:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    tower[0][i] = work[0][KEY_REGION + i] = int32_t{f[i]};
    tower[1][i] = work[1][KEY_REGION + i] = int32_t{g[i]};
  }
}

inline bool is_small(int32_t coefficient) {
#pragma HLS inline
  return coefficient >= -MAX_SOLUTION_COEFFICIENT && coefficient <= MAX_SOLUTION_COEFFICIENT;
}

// Gives out F and judges it. If F and G are small, g F - f G is below 2^25 and so exact.
inline uint32_t judge_solution(uint32_t n, const Words &work, int8_t big_f[MAX_N]) {
#pragma HLS inline
  bool small = true;
  bool solves = true;
judge_loop:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    const int32_t of_big_f = work[0][EVEN_REGION + i];
    const int32_t of_big_g = work[1][EVEN_REGION + i];
    small &= is_small(of_big_f) && is_small(of_big_g);
    solves &= work[0][SCRATCH_REGION + i] == (i == 0 ? -Q : 0);
    big_f[i] = static_cast<int8_t>(of_big_f);
  }
  return !small ? SOLVER_SOLUTION_RANGE : !solves ? SOLVER_EQUATION : SOLVER_SOLVED;
}

} // namespace solver

// Returns a SolverOutcome, for an (f, g) within NTRUGen's bound on its norm. big_f holds F only if
// that is SOLVER_SOLVED, and is the caller's to clear. Every screening takes the same time, and so
// does every run that gets as far as the final checks.
inline uint32_t solve_ntru(uint32_t logn, SolverGoal goal, const int8_t f[MAX_N],
                           const int8_t g[MAX_N], int8_t big_f[MAX_N]) {
#pragma HLS inline off
  using namespace solver;
#pragma HLS array_partition variable = solver_tower type = complete dim = 1
#pragma HLS array_partition variable = solver_work type = complete dim = 1
#pragma HLS array_partition variable = solver_limbs type = complete dim = 1
#pragma HLS array_partition variable = solver_limbs type = cyclic factor = 2 dim = 2
#pragma HLS bind_storage variable = solver_limbs type = ram_s2p
#pragma HLS array_partition variable = solver_spectra type = complete dim = 1
#pragma HLS bind_storage variable = solver_spectra type = ram_s2p
#pragma HLS array_partition variable = solver_divisor type = complete dim = 1
#pragma HLS bind_storage variable = solver_divisor type = ram_s2p
#pragma HLS bind_storage variable = solver_weights type = ram_s2p

  const uint32_t log_degree = by_degree(logn, MIN_LOGN, MAX_LOGN);
  load_candidate(degree(logn), f, g, solver_tower, solver_work);
  Progress now = {goal == GOAL_SCREEN ? SCREEN : NORM, 0, 0, 0, 0};
  uint32_t outcome = SOLVER_SOLVED;

step_loop:
  while (now.step != FINISHED && outcome == SOLVER_SOLVED) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 576
    const Division division = division_of(now, log_degree);
    const Product product = product_of(now, log_degree);
    const Progress next = next_step(now, log_degree);
    if (has_division(now)) {
      const DivisionVerdict verdict = divide(division, solver_tower, solver_work, solver_spectra,
                                             solver_divisor, solver_weights, solver_quotient);
      // Declassified, here and below: a candidate that fails is discarded, and the key passes all.
      if (now.step == SCREEN) {
        outcome = declassified(verdict.orthogonal_norm < ORTHOGONAL_BOUND) ? SOLVER_NORM_PASSES
                                                                           : SOLVER_NORM_FAILS;
      } else if (!declassified(verdict.in_range)) {
        outcome = SOLVER_QUOTIENT_RANGE | now.depth;
      }
    }
    if (has_product(now)) {
      multiply(product, solver_tower, solver_work, solver_quotient);
    }
    if (now.step == NORM && next.step == LIFT) {
      const BezoutVerdict verdict =
          solve_bezout(log_degree, solver_tower, product.tower_base, solver_work, solver_limbs);
      outcome = !declassified(verdict.coprime) ? SOLVER_NOT_COPRIME
                : !declassified(verdict.fits)  ? SOLVER_DEEPEST_OVERFLOW
                                               : SOLVER_SOLVED;
    }
    now = next;
  }
  if (outcome == SOLVER_SOLVED) {
    outcome = declassified(judge_solution(degree(logn), solver_work, big_f));
  }
  return outcome;
}

// One trip of a loop over ROWS rows, which clears the solver's memories.
inline void wipe_solver_row(uint32_t row) {
#pragma HLS inline
  using namespace solver;
  solver_tower[0][row] = solver_tower[1][row] = 0;
  solver_work[0][row] = solver_work[1][row] = 0;
  solver_quotient[row % MAX_N] = 0;
  const uint32_t slot = row % FFT_MAX_SLOTS;
bank_loop:
  for (uint32_t bank = 0; bank < BANKS; bank++) {
#pragma HLS unroll
    solver_spectra[bank][slot] = {0, 0};
    solver_divisor[bank][slot] = {0, 0};
  }
  solver_weights[slot] = 0;
number_loop:
  for (uint32_t number = 0; number < NUMBERS; number++) {
#pragma HLS unroll
    solver_limbs[number][row < MAX_LIMBS ? row : 0] = 0;
  }
}

} // namespace falcon

#endif
