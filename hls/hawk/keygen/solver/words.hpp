// The sizes of HAWK's big integers at each depth, and where they are kept.
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_WORDS_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_WORDS_HPP

#include <stdint.h>

#include "common/solver/words.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace solver {

using namespace ntru;
static_assert(MAX_N <= MAX_M, "the engines take a whole polynomial");

// These tables, by degree and depth, and round_bits are those of HAWK's reference implementation.
// They decide which candidates fail: other values give other keys.
constexpr uint32_t DEGREES = MAX_LOGN - MIN_LOGN + 1;
constexpr uint32_t DEPTHS = MAX_LOGN + 1;
// Words of f and g, and of F and G once reduced.
constexpr uint8_t SHORT_WORDS[DEGREES][DEPTHS] = {{1, 1, 1, 2, 3, 5, 9, 17, 34, 0, 0},
                                                  {1, 1, 1, 2, 3, 6, 11, 21, 41, 82, 0},
                                                  {1, 1, 2, 2, 4, 7, 13, 25, 48, 96, 191}};
// Words of F and G when just lifted.
constexpr uint16_t LONG_WORDS[DEGREES][DEPTHS] = {{1, 1, 2, 4, 7, 13, 26, 50, 0, 0, 0},
                                                  {1, 2, 3, 5, 8, 16, 31, 61, 121, 0, 0},
                                                  {1, 2, 3, 5, 10, 19, 37, 72, 143, 284, 0}};
// The highest words of f and g, which alone count towards a quotient.
constexpr uint8_t WINDOW_WORDS[DEGREES][DEPTHS] = {{1, 1, 1, 2, 3, 3, 3, 4, 0, 0, 0},
                                                   {1, 1, 1, 2, 2, 3, 3, 4, 6, 0, 0},
                                                   {1, 1, 2, 2, 3, 3, 3, 4, 4, 7, 0}};
// What a round of reduction is taken to gain.
constexpr uint32_t round_bits(uint32_t logn) { return by_degree(logn, 20, 15, 12); }

constexpr uint32_t table_of(uint32_t logn) { return by_degree(logn, 0, 1, 2); }
constexpr uint32_t deepest_words(uint32_t logn) { return SHORT_WORDS[table_of(logn)][logn]; }

// The memory `tower` holds f and g of every depth, one depth after another. While depth 0 is the
// only one in use, the second factor of a product follows it.
constexpr uint32_t FACTOR_REGION = MAX_N;

// The memory `work` has four regions of MAX_N rows. Depths take turns in the first two.
constexpr uint32_t EVEN_REGION = 0;
constexpr uint32_t ODD_REGION = MAX_N;
// A copy of f and g at depth 0.
constexpr uint32_t KEY_REGION = 2 * MAX_N;
// q00 on side 1. Side 0 has what is divided by it, and at last q01.
constexpr uint32_t GRAM_REGION = 3 * MAX_N;
static_assert(GRAM_REGION + MAX_N <= ROWS, "the regions fit");

constexpr bool fits_memories(uint32_t logn) {
  uint32_t tower_rows = 0;
  bool fits_region = true;
  for (uint32_t depth = 0; depth <= logn; depth++) {
    tower_rows += (degree(logn) >> depth) * SHORT_WORDS[table_of(logn)][depth];
    fits_region &= (degree(logn) >> depth) * LONG_WORDS[table_of(logn)][depth] <= MAX_N;
  }
  return tower_rows <= ROWS && fits_region;
}
static_assert(fits_memories(8) && fits_memories(9) && fits_memories(10), "a depth is too large");

inline uint16_t region_of(uint32_t depth) {
#pragma HLS inline
  return depth % 2 == 0 ? EVEN_REGION : ODD_REGION;
}

} // namespace solver
} // namespace hawk

#endif
