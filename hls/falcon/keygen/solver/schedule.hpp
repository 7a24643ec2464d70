// The order of the steps of NTRUSolve and Reduce, and their operands. It depends on the degree
// alone.
//
// A step is a division, a schoolbook product, or one after the other:
//
//   step       at depth           division                        product
//   SCREEN     0, on its own      the orthogonalised norm
//   NORM       0 to logn - 1                                      f(x) f(-x), the next depth's f
//   LIFT       logn - 1 to 0      takes (f, g), but at 0          F = F'(x^2) g(-x)
//   REDUCE     logn - 1 to 1      gives k, in rounds              F = F - 2^scale k f
//   GRAM       0                  takes (f, g); V = f f* + g g*
//   WEIGH      0                  takes V
//   CORRELATE  0                  U = F f* + G g*
//   ESTIMATE   0                  k = U / V
//   REDUCE_F   0                  F = F - k f
//   REDUCE_G   0                  G = G - k g
//   CHECK      0                  g F - f G
#ifndef PQFPGA_FALCON_KEYGEN_SOLVER_SCHEDULE_HPP
#define PQFPGA_FALCON_KEYGEN_SOLVER_SCHEDULE_HPP

#include <stdint.h>

#include "common/solver/product.hpp"
#include "common/widths.hpp"
#include "falcon/keygen/solver/quotient.hpp"
#include "falcon/keygen/solver/words.hpp"

namespace falcon {
namespace solver {

enum Step : uint8_t {
  SCREEN,
  NORM,
  LIFT,
  REDUCE,
  GRAM,
  WEIGH,
  CORRELATE,
  ESTIMATE,
  REDUCE_F,
  REDUCE_G,
  CHECK,
  FINISHED,
};

// These three follow from the reference implementation's schedule, as the tables of words.hpp do.
// Depths from this one on reduce in rounds, and each round is taken to gain ROUND_BITS. The others
// have a single round at scale 0.
constexpr uint32_t FIRST_SCALED_DEPTH = 2;
constexpr uint32_t ROUND_BITS = 25;
// F loses a word when it is this much longer than 2^scale f can be.
constexpr uint32_t SPARE_BITS = 41;

// At depth 0 the results that are not F or G go where depth 1 was, on side 0.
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
  return now.step != NORM && (now.step != LIFT || now.depth != 0);
}

inline bool has_product(const Progress &now) {
#pragma HLS inline
  return now.step == NORM || now.step == LIFT || now.step == REDUCE;
}

inline Division division_of(const Progress &now, uint32_t logn) {
#pragma HLS inline
  const uint16_t short_words = SHORT_WORDS[now.depth];
  const uint32_t window_gap = words_below_window(now.words) - words_below_window(short_words);
  const bool takes_key = now.step == SCREEN || now.step == LIFT || now.step == GRAM;
  const bool subtracts = now.step == REDUCE_F || now.step == REDUCE_G;
  const bool takes_scratch = now.step == WEIGH || now.step == ESTIMATE || subtracts;
  Division job;
  job.operand.base = takes_key       ? now.tower_base
                     : takes_scratch ? SCRATCH_REGION
                                     : region_of(now.depth);
  job.operand.words = takes_key ? short_words : now.words;
  job.operand.logm = fits<4>(logn - now.depth);
  job.operand.in_tower = takes_key;
  job.operand.single = takes_scratch;
  job.operand.turned = now.step == REDUCE_G || now.step == CHECK;
  job.is_divisor = takes_key || now.step == WEIGH;
  job.screens = now.step == SCREEN;
  job.has_result = !job.is_divisor || now.step == GRAM;
  job.weighted = now.step == REDUCE || now.step == ESTIMATE;
  job.adjoint = !subtracts && now.step != CHECK;
  job.exponent = static_cast<int16_t>(WORD_BITS * window_gap - now.scale);
  job.limited = now.depth >= FIRST_SCALED_DEPTH;
  job.stores = now.depth == 0;
  job.adds = subtracts;
  job.out_side = now.step == REDUCE_G;
  job.out_base = subtracts ? EVEN_REGION : SCRATCH_REGION;
  return job;
}

inline Product product_of(const Progress &now, uint32_t logn) {
#pragma HLS inline
  Product job;
  job.norm = now.step == NORM;
  job.lift = now.step == LIFT;
  job.reduce = !job.norm && !job.lift;
  job.logm = fits<4>(logn - now.depth - (job.reduce ? 0 : 1));
  job.b_base = now.tower_base;
  job.b_words = SHORT_WORDS[now.depth];
  job.tower_base = now.tower_base + short_rows(logn, now.depth);
  job.shift = 0;

  if (job.norm) {
    job.a_base = now.depth == 0 ? KEY_REGION : region_of(now.depth);
    job.a_words = job.b_words;
    job.out_base = region_of(now.depth + 1);
    job.columns = SHORT_WORDS[now.depth + 1];
  } else if (job.lift) {
    job.a_base = region_of(now.depth + 1);
    job.a_words = static_cast<uint8_t>(now.words);
    job.out_base = region_of(now.depth);
    job.columns = LONG_WORDS[now.depth];
  } else {
    const uint32_t untouched = whole_words(now.scale);
    job.a_base = 0;
    job.a_words = 1;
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
  } else if (now.step == REDUCE) {
    next.step = LIFT;
    next.words = words_after_round(now);
    next.depth = fits<4>(now.depth - 1);
    next.tower_base = now.tower_base - short_rows(logn, next.depth);
  } else {
    next.step = now.step == SCREEN ? uint8_t{FINISHED} : fits<4>(now.step + 1);
  }
  return next;
}

} // namespace solver
} // namespace falcon

#endif
