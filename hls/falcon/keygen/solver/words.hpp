// The sizes of Falcon's big integers at each depth, and where they are kept.
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_WORDS_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_WORDS_HPP

#include <stdint.h>

#include "common/solver/words.hpp"
#include "falcon/params.hpp"

namespace falcon {
namespace solver {

using namespace ntru;
static_assert(MAX_N <= MAX_M, "the engines take a whole polynomial");

// Sizes by depth, the same for both degrees. These tables are those of Falcon's reference
// implementation, or follow from them. They set the scales of the reduction, and so decide which
// candidates fail: other values give other keys.
constexpr uint32_t DEPTHS = MAX_LOGN + 1;
// Words of f and g, and of F and G once reduced.
constexpr uint8_t SHORT_WORDS[DEPTHS] = {1, 1, 2, 2, 4, 7, 14, 27, 53, 106, 209};
// Words of F and G when just lifted.
constexpr uint16_t LONG_WORDS[DEPTHS] = {1, 2, 5, 7, 12, 21, 40, 78, 157, 308, 0};
// The range in which the bit length of f and g is assumed to lie.
constexpr uint16_t BITS_LOW[DEPTHS] = {4, 5, 18, 44, 96, 190, 377, 764, 1529, 3060, 0};
constexpr uint16_t BITS_HIGH[DEPTHS] = {4, 17, 30, 56, 108, 214, 425, 824, 1625, 3216, 0};

// The memory `tower` holds f and g of every depth, one depth after another.
constexpr uint32_t tower_rows(uint32_t depths) {
  uint32_t rows = 0;
  for (uint32_t depth = 0; depth < depths; depth++) {
    rows += (MAX_N >> depth) * SHORT_WORDS[depth];
  }
  return rows;
}
static_assert(tower_rows(DEPTHS) <= ROWS, "the whole descent is kept");

// The memory `work` has three regions. Depths take turns in the first two, which are sized by depth
// 2 and depth 1. The third is a copy of f and g at depth 0.
constexpr uint32_t EVEN_REGION = 0;
constexpr uint32_t ODD_REGION = EVEN_REGION + MAX_N / 4 * LONG_WORDS[2];
constexpr uint32_t KEY_REGION = ODD_REGION + MAX_N / 2 * LONG_WORDS[1];
static_assert(KEY_REGION + MAX_N <= ROWS, "the regions fit");

inline uint16_t region_of(uint32_t depth) {
#pragma HLS inline
  return depth % 2 == 0 ? EVEN_REGION : ODD_REGION;
}

} // namespace solver
} // namespace falcon

#endif
