// The solver's multiplier of big integers: a b modulo x^m + 1 on both sides at once, for
// coefficients of any length, by the schoolbook method.
//
// A lane owns one coefficient of the result, and a *block* is LANES of them. A block is computed a
// word, or *column*, at a time from the lowest. Column c is a sum of *passes*, one for each pair of
// words a_i and b_j with i + j = c, and a pass takes m cycles.
//
// Extend a and b by a[t + m] = -a[t]. In the block that starts at p, lane l needs the sum of
// a[u + l] b[p - u] over u < m. So b moves down a shift register and reaches lane l after l cycles,
// when every lane wants the same a. A lane that is still in the previous pass takes the negated a
// of that pass instead. No cycle is lost between passes, each memory is read once a cycle, and the
// lanes finish a column one after another, so that one writer serves them all.
//
// Norms and lifts are made of two products of half the size, which skips the terms that cancel or
// are zero. With b(x) = b0(x^2) + x b1(x^2), the norm is b0 b0 - x b1 b1, and a(x^2) b(-x) has the
// even coefficients a b0 and the odd coefficients -a b1.
#ifndef PQFPGA_COMMON_SOLVER_PRODUCT_HPP
#define PQFPGA_COMMON_SOLVER_PRODUCT_HPP

#include <stdint.h>

#include "common/registers.hpp"
#include "common/solver/words.hpp"
#include "common/wide_product.hpp"
#include "common/widths.hpp"

// Each side has 2^PQFPGA_SOLVER_LOG_LANES lanes of four DSPs.
#ifndef PQFPGA_SOLVER_LOG_LANES
#define PQFPGA_SOLVER_LOG_LANES 5
#endif

namespace ntru {

constexpr uint32_t LOG_LANES = PQFPGA_SOLVER_LOG_LANES;
constexpr uint32_t LANES = 1U << LOG_LANES;
static_assert(LOG_LANES >= 1 && LOG_LANES <= 6, "2 to 64 lanes");

// a is in `work`, b in `tower`, and the result goes to `work`, cut to `columns` words.
struct Product {
  uint16_t a_base;
  uint16_t b_base;
  uint16_t out_base;
  uint16_t tower_base; // of the second copy of a norm
  uint16_t columns;
  uint8_t a_words;
  uint8_t b_words;
  uint8_t logm;
  uint8_t shift; // the result is multiplied by 2^shift, shift < 31
  bool norm;     // a = b, of size 2m; the result is their norm, and goes to `tower` too
  bool lift;     // b is the other side's; it and the result a(x^2) b(-x) are of size 2m
  bool reduce;   // a is the quotient, and the result is added to what is at out_base
};

// The position in the four nested counts: cycle of the pass, pass, column, block. A norm runs each
// pass twice and a lift each block, the second time on the odd coefficients.
struct Cursor {
  uint16_t tap;
  uint16_t a_word;
  uint16_t b_word;
  uint16_t first_a_word; // of this column
  uint16_t first_b_word;
  uint16_t column;
  uint16_t block;
  bool first_pass;
  bool odd;
  // The column before this one, which is written during the first pass.
  uint16_t done_column;
  uint16_t done_block;
  bool done_odd;
  bool any_done;
};

// A column above the last pair of words has one short pass with a = 0, which moves the carries up.
inline bool is_empty_pass(const Cursor &at, const Product &job) {
#pragma HLS inline
  return at.a_word >= job.a_words;
}

inline Cursor advance(const Cursor &at, const Product &job, uint32_t last_tap) {
#pragma HLS inline
  const uint32_t last_a_word = fits<8>(job.a_words - 1U);
  const uint32_t last_b_word = fits<8>(job.b_words - 1U);
  const uint32_t last_column = fits<9>(job.columns - 1U);
  const bool ends_pass = at.tap == last_tap || (is_empty_pass(at, job) && at.tap == LANES - 1);
  const bool repeats_pass = job.norm && !at.odd;
  const bool ends_column = !repeats_pass && (at.a_word >= last_a_word || at.b_word == 0);
  const bool ends_block = at.column == last_column;
  const bool repeats_block = job.lift && !at.odd;
  const bool b_exhausted = at.first_b_word == last_b_word;
  const uint32_t later_a = b_exhausted ? fits<9>(at.first_a_word + 1U) : 0;
  const uint32_t later_b = b_exhausted ? last_b_word : fits<8>(at.first_b_word + 1U);

  Cursor next = at;
  next.tap = ends_pass ? 0 : (at.tap + 1U) % MAX_M;
  if (ends_pass && ends_column) {
    next.a_word = next.first_a_word = ends_block ? 0 : later_a;
    next.b_word = next.first_b_word = ends_block ? 0 : later_b;
    next.column = ends_block ? 0 : fits<9>(at.column + 1U);
    next.block = ends_block && !repeats_block ? fits<bits_for(MAX_M)>(at.block + LANES) : at.block;
    next.first_pass = true;
    next.odd = job.lift && at.odd != ends_block;
    next.done_column = at.column;
    next.done_block = at.block;
    next.done_odd = at.odd;
    next.any_done = true;
  } else if (ends_pass) {
    next.a_word = repeats_pass ? at.a_word : fits<9>(at.a_word + 1U);
    next.b_word = repeats_pass ? at.b_word : fits<8>(at.b_word - 1U);
    next.first_pass = false;
    next.odd = at.odd != job.norm;
  }
  return next;
}

template <typename T> inline void shift_in(T (&line)[LANES], bool enable, T value) {
#pragma HLS inline
shift_loop:
  for (uint32_t i = LANES - 1; i > 0; i--) {
#pragma HLS unroll
    line[i] = enable ? line[i - 1] : line[i];
  }
  line[0] = enable ? value : line[0];
}

// What went in min(m, LANES) shifts ago: the previous value for the same lane.
template <typename T> inline T lane_history(const T (&line)[LANES], uint32_t logm) {
#pragma HLS inline
  T value = line[LANES - 1];
length_loop:
  for (uint32_t log_length = 0; log_length < LOG_LANES; log_length++) {
#pragma HLS unroll
    const T shorter = line[(1U << log_length) - 1];
    value = logm == log_length ? shorter : value;
  }
  return value;
}

// A lane's sum is low + 2^31 high. A column has at most 1024 terms, each half of a term is at most
// 2^31 in magnitude, and `low` also takes the previous column's `high` and its own carry. The sums
// of lanes beyond m are void, and wrap.
constexpr uint32_t SUM_BITS = 44;

inline void accumulate(int64_t &low, int64_t &high, int32_t a, int32_t b, bool new_column,
                       bool new_block) {
#pragma HLS inline
  const int64_t term = wide_product<int64_t>(a, b);
  const int64_t carry = new_block ? 0 : low >> WORD_BITS;
  const int64_t handed_down = new_column && !new_block ? high : 0;
  low = wrap_signed<SUM_BITS>((new_column ? carry : low) + (handed_down + (term & WORD_MASK)));
  high = wrap_signed<SUM_BITS>((new_column ? 0 : high) + (term >> WORD_BITS));
}

// The place of a coefficient in a polynomial of size m, or in one half of one of size 2m.
inline uint32_t row_offset(uint32_t word, uint32_t logm, uint32_t index, bool halved, bool odd) {
#pragma HLS inline
  const uint32_t offset = word << logm | index;
  return halved ? 2 * offset + (odd ? 1 : 0) : offset;
}

// Takes about (m / LANES, at least 1) * passes * m cycles.
inline void multiply(const Product &job, Words &tower, Words &work, const Quotient &quotient) {
#pragma HLS inline off
  int32_t b_line[SIDES][LANES];
#pragma HLS array_partition variable = b_line type = complete dim = 0
  int32_t a_line[SIDES][LANES];
#pragma HLS array_partition variable = a_line type = complete dim = 0
  int64_t low[SIDES][LANES];
#pragma HLS array_partition variable = low type = complete dim = 0
  int64_t high[SIDES][LANES];
#pragma HLS array_partition variable = high type = complete dim = 0
  uint32_t word_line[SIDES][LANES];
#pragma HLS array_partition variable = word_line type = complete dim = 0
  bool carry_line[SIDES][LANES];
#pragma HLS array_partition variable = carry_line type = complete dim = 0
  clear_registers(b_line);
  clear_registers(a_line);
  clear_registers(low);
  clear_registers(high);
  clear_registers(word_line);
  clear_registers(carry_line);

  const uint32_t logm = fits<4>(uint32_t{job.logm});
  const uint32_t last_tap = ((1U << logm) - 1) % MAX_M;
  const uint32_t last_lane = last_tap % LANES;
  Cursor at = {};
  at.first_pass = true;
  bool running = true;

product_loop:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 100 max = 45000
    // A row is stored once. The only load of it whose value is used is in the same trip.
#pragma HLS dependence variable = work type = inter dependent = false
    // Loads are from one depth and stores go to the next.
#pragma HLS dependence variable = tower type = inter dependent = false
    const uint32_t tap = at.tap;
    const bool has_lane = tap < LANES;

    const uint32_t a_row = job.a_base + row_offset(at.a_word, logm, tap, job.norm, at.odd);
    const uint32_t b_power = at.block - tap - (job.norm && at.odd ? 1 : 0);
    const uint32_t b_row =
        job.b_base + row_offset(at.b_word, logm, b_power & last_tap, job.norm || job.lift, at.odd);
    const bool b_wraps = (b_power & 2 * MAX_M) != 0;
    const bool b_negated = b_wraps != at.odd;

    const bool finishes = at.first_pass && has_lane;
    const uint32_t coefficient = at.done_block | tap % LANES;
    const uint32_t out_offset =
        row_offset(at.done_column, logm, coefficient, job.lift, at.done_odd);
    const uint32_t out_row = (job.out_base + out_offset) % ROWS;
    const bool stores = finishes && at.any_done;
    const bool lowest = at.done_column == 0;
    const bool highest = at.column == 0;

    const int32_t k = quotient[tap];
    const int32_t b_words[SIDES] = {tower[0][b_row % ROWS], tower[1][b_row % ROWS]};

  side_loop:
    for (uint32_t side = 0; side < SIDES; side++) {
#pragma HLS unroll
      const int32_t loaded = work[side][job.reduce ? out_row : a_row % ROWS];
      const int32_t a = is_empty_pass(at, job) ? 0 : job.reduce ? k : loaded;
      const int32_t previous_a = lane_history(a_line[side], logm);
      shift_in(a_line[side], has_lane, negate_if(true, a));
      const int32_t own_b = b_words[side];
      const int32_t other_b = b_words[1 - side];
      shift_in(b_line[side], true, negate_if(b_negated, job.lift ? other_b : own_b));

      const uint32_t word = static_cast<uint32_t>(low[side][tap % LANES]) & WORD_MASK;
    lane_loop:
      for (uint32_t lane = 0; lane < LANES; lane++) {
#pragma HLS unroll
        accumulate(low[side][lane], high[side][lane], tap < lane ? previous_a : a,
                   b_line[side][lane], at.first_pass && tap == lane, at.column == 0);
      }

      const uint32_t word_below = lowest ? 0 : lane_history(word_line[side], logm);
      shift_in(word_line[side], finishes, word);
      const uint64_t both = static_cast<uint64_t>(word) << WORD_BITS | word_below;
      const uint32_t shifted = (both << fits<5>(uint32_t{job.shift})) >> WORD_BITS & WORD_MASK;
      const uint32_t sum = shifted + (job.reduce ? loaded & WORD_MASK : 0);
      // The carry in stays out of the adder that makes the carry out, to keep its recurrence short.
      const bool carry = !lowest && lane_history(carry_line[side], logm);
      const bool generates = sum > WORD_MASK;
      const bool propagates = sum == WORD_MASK;
      shift_in(carry_line[side], finishes, generates || (propagates && carry));
      const int32_t result = stored_word(sum + (carry ? 1 : 0), highest);
      if (stores) {
        work[side][out_row] = result;
      }
      if (stores && job.norm) {
        tower[side][(job.tower_base + out_offset) % ROWS] = result;
      }
    }

    // One more block is begun, just long enough to write the last column.
    running = at.block <= last_tap || tap != last_lane;
    at = advance(at, job, last_tap);
  }
}

} // namespace ntru

#endif
