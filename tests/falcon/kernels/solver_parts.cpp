// Top functions for the solver's checks that no candidate is known to reach.
#include "falcon/keygen/solver/solver.hpp"

using namespace falcon;
using namespace falcon::solver;

// A word holds 32 bits for each side: X and Y on the way in, F and G on the way out. Bit 0 of the
// result is `coprime`, and bit 1 is `fits`.
uint32_t bezout_top(uint64_t *numbers, uint32_t logn) {
#pragma HLS interface mode = m_axi port = numbers bundle = gmem offset = slave depth = 209
#pragma HLS interface mode = s_axilite port = numbers bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  static Words tower;
  static Words work;
  static Limbs limbs;
  for (uint32_t i = 0; i < SHORT_WORDS[logn]; i++) {
    tower[0][i] = static_cast<int32_t>(numbers[i]);
    tower[1][i] = static_cast<int32_t>(numbers[i] >> 32);
  }
  const BezoutVerdict verdict = solve_bezout(logn, tower, 0, work, limbs);
  for (uint32_t i = 0; i < SHORT_WORDS[logn]; i++) {
    const uint32_t row = region_of(logn) + i;
    numbers[i] = (work[0][row] & WORD_MASK) | uint64_t{work[1][row] & WORD_MASK} << 32;
  }
  return (verdict.coprime ? 1 : 0) | (verdict.fits ? 2 : 0);
}

// `polynomials` is F, G, F g and G f, of n coefficients each.
uint32_t judge_top(const uint64_t *polynomials, uint32_t n) {
#pragma HLS interface mode = m_axi port = polynomials bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = polynomials bundle = control
#pragma HLS interface mode = s_axilite port = n bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  static Words work;
  int8_t big_f[MAX_N];
  for (uint32_t side = 0; side < SIDES; side++) {
    for (uint32_t i = 0; i < n; i++) {
      work[side][EVEN_REGION + i] = static_cast<int32_t>(polynomials[side * n + i]);
      work[side][SCRATCH_REGION + i] = static_cast<int32_t>(polynomials[(SIDES + side) * n + i]);
    }
  }
  return judge_solution(n, work, big_f);
}
