// What the multiplier needs round it to give a c + b d at depth 0, from (a, b) and (c, d): its
// second factor before, and the sum of its two sides after. Both passes test what they see.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_INNER_PRODUCTS_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_INNER_PRODUCTS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace solver {

constexpr int32_t MAX_SOLUTION_COEFFICIENT = 127;

// The multiplier's two products go where depth 1 was.
constexpr uint16_t TERMS_REGION = ODD_REGION;

inline bool is_within(int32_t value, int32_t most) {
#pragma HLS inline
  return value >= -most && value <= most;
}

// From (a, b) at `source` in `work` to (a*, b*) in the factor's region, or with `turns` to (b, -a).
// True if every coefficient is one that F and G may have.
inline bool arrange_factor(uint32_t n, uint32_t source, bool turns, const Words &work,
                           Words &tower) {
#pragma HLS inline off
  bool small = true;
each_coefficient:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
    const uint32_t row = (source + (turns ? i : (0 - i) & (n - 1))) % ROWS;
    const int32_t a = work[0][row];
    const int32_t b = work[1][row];
    small &= is_within(a, MAX_SOLUTION_COEFFICIENT) && is_within(b, MAX_SOLUTION_COEFFICIENT);
    tower[0][FACTOR_REGION + i % MAX_N] = negate_if(!turns && i != 0, turns ? b : a);
    tower[1][FACTOR_REGION + i % MAX_N] = negate_if(turns || i != 0, turns ? a : b);
  }
  return small;
}

// What a polynomial may be: the ends of its constant term, and the magnitude of the others.
struct Bounds {
  int32_t least_constant;
  int32_t most_constant;
  int32_t most_other;
};

// Adds the two products modulo 2^31, and tells whether the sum is within its bounds. It goes to
// side 0 of the Gram region; but q00 goes to side 1, with the polynomial 1 beside it.
inline bool add_terms(uint32_t n, bool is_q00, const Bounds &bounds, Words &work) {
#pragma HLS inline off
  bool within = true;
each_coefficient:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
    // Loads are from one region and stores go to another.
#pragma HLS dependence variable = work type = inter dependent = false
    const uint32_t row = TERMS_REGION + i % MAX_N;
    const int32_t sum = stored_word(
        static_cast<uint32_t>(work[0][row]) + static_cast<uint32_t>(work[1][row]), true);
    const int32_t least = i == 0 ? bounds.least_constant : -bounds.most_other;
    const int32_t most = i == 0 ? bounds.most_constant : bounds.most_other;
    within &= sum >= least && sum <= most;
    work[0][GRAM_REGION + i % MAX_N] = !is_q00 ? sum : i == 0 ? 1 : 0;
    if (is_q00) {
      work[1][GRAM_REGION + i % MAX_N] = sum;
    }
  }
  return within;
}

} // namespace solver
} // namespace hawk

#endif
