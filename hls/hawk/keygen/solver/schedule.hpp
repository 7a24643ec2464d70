// The order of the solver's steps, and their operands. It depends on the degree alone.
//
//   step       at depth         division                    product
//   Q00        0                                            f f* + g g*
//   BETA       0                1 / q00
//   NORM       0 to logn - 1                                f(x) f(-x); after the last, the gcd
//   LIFT       logn - 1 to 0    measures (f, g)             F = F'(x^2) g(-x)
//   INVERT     logn - 1 to 1    the reciprocals of (f, g)
//   CORRELATE  0                                            U = F f* + G g*
//   REDUCE     logn - 1 to 1    k, in rounds                F = F - 2^scale k f
//              0                k = U / q00                 F = F - k f
//   CHECK      0                                            f G - g F
//   Q11        0                                            F F* + G G*
//   Q01        0                                            F f* + G g*
#ifndef PQFPGA_HAWK_KEYGEN_SOLVER_SCHEDULE_HPP
#define PQFPGA_HAWK_KEYGEN_SOLVER_SCHEDULE_HPP

#include <stdint.h>

#include "common/solver/product.hpp"
#include "common/widths.hpp"
#include "hawk/keygen/solver/inner_products.hpp"
#include "hawk/keygen/solver/quotient.hpp"
#include "hawk/keygen/solver/words.hpp"
#include "hawk/params.hpp"

namespace hawk {
namespace solver {

enum Step : uint8_t { Q00, BETA, NORM, LIFT, INVERT, CORRELATE, REDUCE, CHECK, Q11, Q01, FINISHED };

// A window of (f, g) has this many bits before its point, less log m, so that a norm fits.
constexpr uint32_t NORM_ROOM_BITS = 15;
// U and q00 are divided by 2^10 before their FFT.
constexpr uint8_t LAST_POINT = 10;

struct Progress {
  uint8_t step;
  uint8_t depth;
  uint16_t tower_base; // of this depth's f and g
  uint16_t words;      // of F and G as they stand
  uint8_t scale_words; // the scale is 31 times this
  uint8_t scale_bits;  // plus this, which is below 31
};

// What the tables say of a depth.
struct Level {
  uint8_t logm;
  uint8_t short_words;
  uint8_t deeper_words; // the short_words of the next
  uint8_t window_words;
  uint16_t long_words;
};

inline Level level_of(uint32_t logn, uint32_t depth) {
#pragma HLS inline
  const uint32_t table = table_of(logn);
  return {static_cast<uint8_t>(fits<4>(by_degree(logn, 8, 9, 10) - depth)),
          SHORT_WORDS[table][depth], SHORT_WORDS[table][depth + 1], WINDOW_WORDS[table][depth],
          LONG_WORDS[table][depth]};
}

inline uint32_t short_rows(const Level &level) {
#pragma HLS inline
  return (uint32_t{level.short_words} << level.logm) % ROWS;
}

// The words that F and G must fit in a round. That falls by at most one from round to round.
inline uint16_t words_in_round(const Progress &now, const Level &level) {
#pragma HLS inline
  const uint16_t words = level.short_words + now.scale_words + (now.scale_bits != 0 ? 1 : 0);
  return words < level.long_words ? words : level.long_words;
}

inline bool is_inner_product(const Progress &now) {
#pragma HLS inline
  return now.step == Q00 || now.step == CORRELATE || now.step >= CHECK;
}

inline bool has_division(const Progress &now) {
#pragma HLS inline
  return now.step == BETA || now.step == INVERT || now.step == REDUCE ||
         (now.step == LIFT && now.depth != 0);
}

inline bool has_product(const Progress &now) {
#pragma HLS inline
  return now.step != BETA && now.step != INVERT;
}

// Where the second factor of an inner product comes from.
inline uint16_t factor_source(const Progress &now) {
#pragma HLS inline
  return now.step == CHECK || now.step == Q11 ? EVEN_REGION : KEY_REGION;
}

inline Bounds bounds_of(const Progress &now, uint32_t logn) {
#pragma HLS inline
  constexpr int32_t ANY = 1 << (WORD_BITS - 1);
  constexpr int32_t MOST_Q00_CONSTANT = (1 << 15) - 1;
  const int32_t most_q00 = (1 << high_q00(logn)) - 1;
  const int32_t most_q01 = (1 << high_q01(logn)) - 1;
  const int32_t most_q11 = (1 << high_q11(logn)) - 1;
  Bounds bounds = {-ANY, ANY, ANY};
  if (now.step == Q00) {
    bounds = {0, MOST_Q00_CONSTANT, most_q00};
  } else if (now.step == CHECK) {
    bounds = {1, 1, 0};
  } else if (now.step == Q11) {
    bounds = {0, ANY, most_q11};
  } else if (now.step == Q01) {
    bounds = {-most_q01, most_q01, most_q01};
  }
  return bounds;
}

// `height` is that of this depth's window of (f, g), once it has been measured. It is secret, and
// decides only the point and the lead.
inline Division division_of(const Progress &now, const Level &level, uint8_t height) {
#pragma HLS inline
  const bool is_top = now.depth == 0;
  const bool is_round = now.step == REDUCE;
  const uint32_t room = fits<4>(NORM_ROOM_BITS - level.logm);
  const uint32_t first_word =
      fits<9>(level.short_words - level.window_words + (is_round ? now.scale_words : 0));
  const uint32_t words = is_round ? now.words : level.short_words;
  const uint32_t base = is_top ? GRAM_REGION : is_round ? region_of(now.depth) : now.tower_base;

  Division job;
  job.purpose = is_top             ? TO_DIVIDE
                : is_round         ? TO_WEIGH
                : now.step == LIFT ? TO_MEASURE
                                   : TO_INVERT;
  job.lead = is_top ? 0 : static_cast<uint8_t>(wrap<4>(height < room ? height : room));
  job.window.base = (base + (first_word << level.logm)) % ROWS;
  job.window.top_word = static_cast<uint8_t>(fits<4>(words - 1 - first_word));
  job.window.logm = level.logm;
  job.window.point = static_cast<uint8_t>(is_top     ? (is_round ? LAST_POINT : 0)
                                          : is_round ? height + now.scale_bits
                                                     : height - job.lead);
  job.window.in_tower = !is_top && !is_round;
  job.window.sheds = is_round && words_in_round(now, level) != now.words;
  return job;
}

inline Product product_of(const Progress &now, const Level &level) {
#pragma HLS inline
  Product job;
  job.norm = now.step == NORM;
  job.lift = now.step == LIFT;
  job.reduce = now.step == REDUCE;
  job.logm = fits<4>(level.logm - (job.norm || job.lift ? 1 : 0));
  job.b_base = is_inner_product(now) ? FACTOR_REGION : now.tower_base;
  job.b_words = level.short_words;
  job.tower_base = (now.tower_base + short_rows(level)) % ROWS;
  job.a_base = now.step == Q00 || now.step == CHECK ? KEY_REGION : EVEN_REGION;
  job.a_words = 1;
  job.out_base = TERMS_REGION;
  job.columns = 1;
  job.shift = 0;

  if (job.norm) {
    job.a_base = now.depth == 0 ? KEY_REGION : region_of(now.depth);
    job.a_words = level.short_words;
    job.out_base = region_of(now.depth + 1);
    job.columns = level.deeper_words;
  } else if (job.lift) {
    job.a_base = region_of(now.depth + 1);
    job.a_words = level.deeper_words;
    job.out_base = region_of(now.depth);
    job.columns = level.long_words;
  } else if (job.reduce) {
    job.out_base = (region_of(now.depth) + (uint32_t{now.scale_words} << level.logm)) % ROWS;
    job.columns = words_in_round(now, level) - now.scale_words;
    job.shift = now.scale_bits;
  }
  return job;
}

// The scale falls by round_bits, and stops at zero.
inline void lower_scale(Progress &next, uint32_t logn) {
#pragma HLS inline
  const uint32_t words = next.scale_words;
  const uint32_t bits = next.scale_bits;
  const bool borrows = bits < round_bits(logn);
  const bool ends = borrows && words == 0;
  next.scale_words = static_cast<uint8_t>(borrows && !ends ? words - 1 : words);
  next.scale_bits = ends ? 0 : fits<5>(bits + (borrows ? WORD_BITS : 0) - round_bits(logn));
}

inline Progress next_step(const Progress &now, const Level &level, uint32_t logn) {
#pragma HLS inline
  const bool has_scale = now.scale_words != 0 || now.scale_bits != 0;
  Progress next = now;
  if (now.step == NORM && level.logm > 1) {
    next.depth = fits<4>(now.depth + 1);
    next.tower_base = (now.tower_base + short_rows(level)) % ROWS;
  } else if (now.step == LIFT) {
    next.step = now.depth == 0 ? CORRELATE : INVERT;
    next.words = level.long_words;
  } else if (now.step == INVERT) {
    // The first round begins with the windows of F and f one round apart.
    next.step = REDUCE;
    next.scale_words = fits<8>(level.long_words - level.short_words + level.window_words - 1);
    next.scale_bits = WORD_BITS - round_bits(logn);
  } else if (now.step == REDUCE && has_scale) {
    next.words = words_in_round(now, level);
    lower_scale(next, logn);
  } else if (now.step == REDUCE && now.depth != 0) {
    next.step = LIFT;
    next.depth = fits<4>(now.depth - 1);
    next.tower_base = (now.tower_base - short_rows(level_of(logn, next.depth))) % ROWS;
  } else {
    next.step = fits<4>(now.step + 1);
  }
  return next;
}

} // namespace solver
} // namespace hawk

#endif
