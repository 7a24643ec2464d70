// Top functions for the solver's cases that no candidate is known to reach.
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

// `out` becomes the first batch's matrix by rows, and twice its last delta.
void steps_top(uint64_t *out, uint32_t r0, uint32_t r1) {
#pragma HLS interface mode = m_axi port = out bundle = gmem offset = slave depth = 5
#pragma HLS interface mode = s_axilite port = out bundle = control
#pragma HLS interface mode = s_axilite port = r0 bundle = control
#pragma HLS interface mode = s_axilite port = r1 bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  Steps steps = {{1, 0}, {0, 1}, FIRST_ZETA};
  for (uint32_t step = 0; step < LIMB_BITS; step++) {
    steps = division_step(steps, r0, r1);
  }
  const int64_t found[5] = {steps.row0.from0, steps.row0.from1, steps.row1.from0, steps.row1.from1,
                            -2 * steps.zeta - 1};
  for (uint32_t i = 0; i < 5; i++) {
    out[i] = static_cast<uint64_t>(found[i]);
  }
}

// `polynomials` is F, G and g F - f G, of n coefficients each.
uint32_t judge_top(const uint64_t *polynomials, uint32_t n) {
#pragma HLS interface mode = m_axi port = polynomials bundle = gmem offset = slave depth = 3072
#pragma HLS interface mode = s_axilite port = polynomials bundle = control
#pragma HLS interface mode = s_axilite port = n bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  static Words work;
  int8_t big_f[MAX_N];
  for (uint32_t i = 0; i < n; i++) {
    work[0][EVEN_REGION + i] = static_cast<int32_t>(polynomials[i]);
    work[1][EVEN_REGION + i] = static_cast<int32_t>(polynomials[n + i]);
    work[0][SCRATCH_REGION + i] = static_cast<int32_t>(polynomials[2 * n + i]);
  }
  return judge_solution(n, work, big_f);
}

// `numbers` is `count` windows of `words` stored words each, from the lowest. The first word of
// each becomes the bits of its real.
void window_top(uint64_t *numbers, uint32_t words, uint32_t count) {
#pragma HLS interface mode = m_axi port = numbers bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = numbers bundle = control
#pragma HLS interface mode = s_axilite port = words bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  WindowSum sum;
  for (uint32_t first = 0; first < count * words; first += words) {
    sum.take(static_cast<int32_t>(numbers[first + words - 1]), true, 0);
    for (uint32_t i = 0; i < words; i++) {
      sum.take(static_cast<int32_t>(numbers[first + i]), false, WORD_BITS * i);
    }
    numbers[first] = real_to_bits(sum.value());
  }
}

// `polynomials` is f, g, F and G, of n coefficients each. f becomes g F - f G if `checks`, and
// otherwise F f* + G g*.
void product_top(uint64_t *polynomials, uint32_t logn, uint32_t checks) {
#pragma HLS interface mode = m_axi port = polynomials bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = polynomials bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = checks bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  const uint32_t n = degree(logn);
  for (uint32_t side = 0; side < SIDES; side++) {
    for (uint32_t i = 0; i < n; i++) {
      solver_tower[side][i] = static_cast<int32_t>(polynomials[side * n + i]);
      solver_work[side][EVEN_REGION + i] =
          static_cast<int32_t>(polynomials[(SIDES + side) * n + i]);
    }
  }
  const Step steps[2] = {GRAM, checks != 0 ? CHECK : CORRELATE};
  for (const Step step : steps) {
    divide(division_of({step, 0, 0, 1, 0}, logn), solver_tower, solver_work, solver_spectra,
           solver_divisor, solver_weights, solver_quotient);
  }
  for (uint32_t i = 0; i < n; i++) {
    polynomials[i] = static_cast<uint64_t>(int64_t{solver_work[0][SCRATCH_REGION + i]});
  }
}
