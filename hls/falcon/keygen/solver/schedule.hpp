// The order of the steps of NTRUSolve and Reduce, and their operands. It depends on the degree
// alone.
//
// A step is one product, after at most one division:
//
//   step       at depth           division                    product
//   NORM       0 to logn - 1                                  f(x) f(-x), the f of the next depth
//   LIFT       logn - 1 to 0      takes (f, g), but at 0      F = F'(x^2) g(-x)
//   GRAM       0                                              f f*
//   CORRELATE  0                  takes f f* + g g*           F f*
//   REDUCE     each, in rounds    gives k                     F = F - 2^scale k f
//   CHECK      0                                              F g
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_SCHEDULE_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_SCHEDULE_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "falcon/keygen/solver/product.hpp"
#include "falcon/keygen/solver/quotient.hpp"
#include "falcon/keygen/solver/words.hpp"

namespace falcon {
namespace solver {

enum Step : uint8_t { NORM, LIFT, GRAM, CORRELATE, REDUCE, CHECK, FINISHED };

// These three follow from the reference implementation's schedule, as the tables of words.hpp do.
// Depths from this one on reduce in rounds, and each round is taken to gain ROUND_BITS. The others
// have a single round at scale 0.
constexpr uint32_t FIRST_SCALED_DEPTH = 2;
constexpr uint32_t ROUND_BITS = 25;
// F loses a word when it is this much longer than 2^scale f can be.
constexpr uint32_t SPARE_BITS = 41;

// At depth 0 the products that are not F go where depth 1 was.
constexpr uint16_t SCRATCH_REGION = ODD_REGION;

struct Progress {
  uint8_t step;
  uint8_t depth;
  uint16_t tower_base; // of this depth's f and g
  uint16_t words;      // of F and G as they stand
  uint16_t scale;
};

// scale / 31 for scale < 2^13, without a divider.
inline uint32_t whole_words(uint32_t scale) {
#pragma HLS inline
  return fits<13>(scale) * 8457 >> 18;
}

inline uint32_t short_rows(uint32_t logn, uint32_t depth) {
#pragma HLS inline
  return (SHORT_WORDS[depth] << fits<4>(logn - depth)) % ROWS;
}

inline uint16_t words_after_round(const Progress &now) {
#pragma HLS inline
  const bool shrinks = WORD_BITS * now.words >= now.scale + (BITS_HIGH[now.depth] + SPARE_BITS);
  const uint16_t words = shrinks ? now.words - 1 : now.words;
  const uint16_t short_words = SHORT_WORDS[now.depth];
  return now.scale == 0 && short_words < words ? short_words : words;
}

inline bool has_division(const Progress &now) {
#pragma HLS inline
  return now.step == REDUCE || now.step == CORRELATE || (now.step == LIFT && now.depth != 0);
}

inline Division division_of(const Progress &now, uint32_t logn) {
#pragma HLS inline
  const uint16_t short_words = SHORT_WORDS[now.depth];
  const uint32_t window_gap = words_below_window(now.words) - words_below_window(short_words);
  Division job;
  job.divisor = now.step != REDUCE;
  job.summed = now.depth == 0;
  job.limited = now.depth >= FIRST_SCALED_DEPTH;
  job.base = job.summed ? SCRATCH_REGION : job.divisor ? now.tower_base : region_of(now.depth);
  job.words = job.divisor ? short_words : now.words;
  job.exponent = static_cast<int16_t>(WORD_BITS * window_gap - now.scale);
  job.logm = fits<4>(logn - now.depth);
  return job;
}

inline Product product_of(const Progress &now, uint32_t logn) {
#pragma HLS inline
  Product job;
  job.norm = now.step == NORM;
  job.lift = now.step == LIFT;
  job.reduce = now.step == REDUCE;
  job.logm = fits<4>(logn - now.depth - (job.norm || job.lift ? 1 : 0));
  job.b_base = now.tower_base;
  job.b_words = SHORT_WORDS[now.depth];
  job.tower_base = now.tower_base + short_rows(logn, now.depth);
  job.b_adjoint = now.step == GRAM || now.step == CORRELATE;
  job.b_crossed = now.step == LIFT || now.step == CHECK;
  // As for the three products of depth 0 that go to scratch.
  job.a_base = now.step == GRAM ? KEY_REGION : EVEN_REGION;
  job.a_words = 1;
  job.out_base = SCRATCH_REGION;
  job.columns = 1;
  job.shift = 0;

  if (now.step == NORM) {
    job.a_base = now.depth == 0 ? KEY_REGION : region_of(now.depth);
    job.a_words = job.b_words;
    job.out_base = region_of(now.depth + 1);
    job.columns = SHORT_WORDS[now.depth + 1];
  } else if (now.step == LIFT) {
    job.a_base = region_of(now.depth + 1);
    job.a_words = static_cast<uint8_t>(now.words);
    job.out_base = region_of(now.depth);
    job.columns = LONG_WORDS[now.depth];
  } else if (now.step == REDUCE) {
    const uint32_t untouched = whole_words(now.scale);
    job.out_base = (region_of(now.depth) + (untouched << job.logm)) % ROWS;
    job.columns = words_after_round(now) - untouched;
    job.shift = wrap<5>(now.scale + untouched); // scale - 31 untouched
  }
  return job;
}

inline Progress next_step(const Progress &now, uint32_t logn) {
#pragma HLS inline
  Progress next = now;
  if (now.step == NORM && now.depth + 1U < logn) {
    next.depth = fits<4>(now.depth + 1);
    next.tower_base = now.tower_base + short_rows(logn, now.depth);
  } else if (now.step == NORM) {
    next.step = LIFT;
    next.words = SHORT_WORDS[now.depth + 1];
  } else if (now.step == LIFT) {
    next.step = now.depth == 0 ? GRAM : REDUCE;
    next.words = LONG_WORDS[now.depth];
    const uint16_t first_scale = WORD_BITS * next.words - BITS_LOW[now.depth];
    next.scale = now.depth >= FIRST_SCALED_DEPTH ? first_scale : 0;
  } else if (now.step == REDUCE && now.scale != 0) {
    next.words = words_after_round(now);
    next.scale = now.scale > ROUND_BITS ? now.scale - ROUND_BITS : 0;
  } else if (now.step == REDUCE && now.depth != 0) {
    next.step = LIFT;
    next.words = words_after_round(now);
    next.depth = fits<4>(now.depth - 1);
    next.tower_base = now.tower_base - short_rows(logn, next.depth);
  } else {
    next.step = fits<3>(now.step + 1);
  }
  return next;
}

} // namespace solver
} // namespace falcon

#endif
