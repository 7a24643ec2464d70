// From a candidate's streams to (f, g), with the two cheap tests. Three candidates in four fail the
// first, which takes a word a cycle.
#ifndef PQFPGA_HAWK_KEYGEN_CANDIDATES_HPP
#define PQFPGA_HAWK_KEYGEN_CANDIDATES_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "hawk/binomial.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/keygen/text.hpp"
#include "hawk/params.hpp"

namespace hawk {

// The words that make one polynomial.
constexpr uint32_t polynomial_words(uint32_t logn) {
  return BINOMIAL_STREAMS / 2 * binomial_stream_words(logn);
}

inline bool has_odd_ones(uint64_t word) {
#pragma HLS inline
  uint64_t rest = word;
each_half:
  for (uint32_t level = 0; level < 6; level++) {
#pragma HLS unroll
    rest ^= rest >> (32U >> level);
  }
  return (rest & 1) != 0;
}

// A polynomial's sum is its count of ones, less an even number.
inline bool has_odd_sums(uint32_t logn, const Text &text) {
#pragma HLS inline off
  const uint32_t words = polynomial_words(logn);
  bool f_is_odd = false;
  bool g_is_odd = false;
each_word:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    f_is_odd = f_is_odd != has_odd_ones(text[DRAWN_PLACE | i]);
    g_is_odd = g_is_odd != has_odd_ones(text[DRAWN_PLACE | words | i]);
  }
  return f_is_odd && g_is_odd;
}

// Puts (f, g) where the solver takes it, a coefficient of each a cycle. True if its norm is large
// enough.
inline bool load_candidate(uint32_t logn, const Text &text, ntru::Words &tower, ntru::Words &work) {
#pragma HLS inline off
  static_assert(DRAWN_PLACE % DRAWN_WORDS == 0, "an index joins the place without an adder");
  uint32_t norm = 0;
each_coefficient:
  for (uint32_t i = 0; i < degree(logn); i++) {
#pragma HLS pipeline II = 1
    const uint32_t place = DRAWN_PLACE | by_degree(logn, i / 16, i / 8, i / 4);
    const uint32_t field = i & (binomials_in_word(logn) - 1);
    const int32_t f = int32_t{binomial_of_word(logn, text[place], field)};
    const int32_t g = int32_t{binomial_of_word(logn, text[place | polynomial_words(logn)], field)};
    tower[0][i] = work[0][solver::KEY_REGION + i] = f;
    tower[1][i] = work[1][solver::KEY_REGION + i] = g;
    norm = fits<18>(norm + fits<8>(static_cast<uint32_t>(f * f + g * g)));
  }
  return norm >= fg_norm_min(logn);
}

} // namespace hawk

#endif
