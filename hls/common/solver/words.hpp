// The big integers of an NTRU solver, which finds F and G from f G - g F.
//
// At depth d a polynomial has m = n / 2^d coefficients. A coefficient is a two's complement number
// of 31-bit words. Its top word is stored sign-extended and the others are not, so every stored
// word counts at its value as an int32_t. Word w of coefficient i is at base + w m + i.
//
// Every step treats (f, F) and (g, G) alike, so the memories and the engines have two sides.
#ifndef PQFPGA_COMMON_SOLVER_WORDS_HPP
#define PQFPGA_COMMON_SOLVER_WORDS_HPP

#include <stdint.h>

#include "common/widths.hpp"

namespace ntru {

constexpr uint32_t WORD_BITS = 31;
constexpr uint32_t WORD_MASK = (1U << WORD_BITS) - 1;
constexpr uint32_t SIDES = 2;
constexpr uint32_t MAX_M = 1024;

// Of each memory: `tower` keeps f and g, and `work` everything else.
constexpr uint32_t ROWS = 4096;
using Words = int32_t[SIDES][ROWS];

// The polynomial -k of one round of reduction, a signed word a coefficient.
using Quotient = int32_t[MAX_M];

inline int32_t stored_word(uint32_t bits, bool top) {
#pragma HLS inline
  return static_cast<int32_t>(top ? wrap_signed<WORD_BITS>(int64_t{bits}) : bits & WORD_MASK);
}

inline int32_t negate_if(bool negate, int32_t word) {
#pragma HLS inline
  return negate ? static_cast<int32_t>(0 - static_cast<uint32_t>(word)) : word;
}

inline uint32_t bit_length(uint32_t digit) {
#pragma HLS inline
  uint32_t rest = fits<WORD_BITS>(digit) << 1;
  uint32_t length = 0;
halving_loop:
  for (uint32_t level = 0; level < 5; level++) {
#pragma HLS unroll
    const uint32_t step = 16U >> level;
    const bool upper = rest >> step != 0;
    rest = (upper ? rest >> step : rest) & ((1U << step) - 1);
    length |= upper ? step : 0;
  }
  return length;
}

} // namespace ntru

#endif
