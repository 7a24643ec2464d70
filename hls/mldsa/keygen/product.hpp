// A s1, with A used as it is made. The two lanes take the entries of A in turn, row by row, so the
// last row of the product leaves with the last entries and no other row is behind it.
#ifndef PQFPGA_MLDSA_KEYGEN_PRODUCT_HPP
#define PQFPGA_MLDSA_KEYGEN_PRODUCT_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/matrix.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Every other entry of A from entry LANE on, as the numbers that follow rho.
template <uint32_t LANE> class AlternateEntries {
public:
  explicit AlternateEntries(uint32_t level)
      : rows_(static_cast<uint8_t>(rows(level))), columns_(static_cast<uint8_t>(columns(level))) {}

  bool any() const { return row_ != rows_; }
  uint16_t value() const { return static_cast<uint16_t>(row_ << 8 | column_); }
  uint32_t column() const { return column_; }

  void step() {
#pragma HLS inline
    const bool ends_row = column_ >= wrap<3>(columns_ - 2);
    // An odd l changes the parity of the lane's columns.
    column_ = ends_row ? (column_ ^ columns_) & 1 : wrap<3>(column_ + 2);
    row_ = ends_row ? wrap<4>(row_ + 1) : row_;
  }

private:
  uint8_t rows_;
  uint8_t columns_;
  uint8_t row_ = 0;
  uint8_t column_ = LANE;
};

// Of columns 2p and 2p + 1 of a row, each lane has one, on its stream p.
constexpr uint32_t COLUMN_PAIRS = (MAX_COLUMNS + 1) / 2;
using LaneStreams = PairStream[COLUMN_PAIRS];
// Four rows. At no level are three made before s1 is transformed.
constexpr uint32_t LANE_DEPTH = 4 * PAIRS;

//   in   in    the lane's entries of each matrix, a pair a cycle
//   out  out   the same, each entry on the stream of its column
template <uint32_t LANE>
void deal_entries(uint32_t level, uint16_t matrices, PairStream &in, LaneStreams &out) {
#pragma HLS inline off
each_matrix:
  for (Countdown matrices_left(matrices); matrices_left.any(); matrices_left.step()) {
#pragma HLS pipeline off
    AlternateEntries<LANE> entry(level);
    uint8_t step = 0;
  each_pair:
    for (Countdown left(entries(level) / 2 * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Pair pair = read_entry(in);
    each_stream:
      for (uint32_t p = 0; p < COLUMN_PAIRS; p++) {
#pragma HLS unroll
        if (entry.column() / 2 == p) {
          out[p].write(pair);
        }
      }
      if (step == PAIRS - 1) {
        entry.step();
      }
      step = (step + 1) % PAIRS;
    }
  }
}

//   in   seeds   rho of each matrix, a word a cycle
//   out  out     the lane's entries of each matrix, without headers: 128 pairs in about 129 cycles
template <uint32_t LANE>
void expand_matrix_alternately(uint32_t level, uint16_t matrices, WordStream &seeds,
                               LaneStreams &out) {
#pragma HLS dataflow
  // A block's 7 groups come at once, and take 28 cycles: 4 more than the next block.
  GroupStream groups("groups");
#pragma HLS stream variable = groups depth = 16
  PairStream matrix("matrix");
  squeeze_entries<AlternateEntries<LANE>>(level, matrices, seeds, groups);
  sample_uniform<2>(level, matrices, groups, matrix);
  deal_entries<LANE>(level, matrices, matrix, out);
}

// With `is_crossed`, the row begins on the odd lane.
inline void read_alternate_slice(uint32_t level, bool is_crossed, LaneStreams &even_lane,
                                 LaneStreams &odd_lane, RowSlice &slice) {
#pragma HLS inline
each_stream:
  for (uint32_t p = 0; p < COLUMN_PAIRS; p++) {
#pragma HLS unroll
    const bool has_left = 2 * p < columns(level);
    const bool has_right = 2 * p + 1 < columns(level);
    Pair of_even = {0, 0};
    Pair of_odd = {0, 0};
    if (is_crossed ? has_right : has_left) {
      of_even = read_entry(even_lane[p]);
    }
    if (is_crossed ? has_left : has_right) {
      of_odd = read_entry(odd_lane[p]);
    }
    slice[2 * p] = {is_crossed ? of_odd.even : of_even.even, is_crossed ? of_odd.odd : of_even.odd};
    if (2 * p + 1 < MAX_COLUMNS) {
      slice[(2 * p + 1) % MAX_COLUMNS] = {is_crossed ? of_even.even : of_odd.even,
                                          is_crossed ? of_even.odd : of_odd.odd};
    }
  }
}

// The first row follows the last polynomial of s1, LAG pairs behind.
//   in   even_lane, odd_lane   A of each key, a pair of each column a cycle
//   in   s1                    a vector of l for each key, a pair a cycle; the end; a flush
//   out  out                   a vector of k for each key, a pair a cycle; the end; a flush
inline void multiply_secrets(uint32_t level, uint16_t count, LaneStreams &even_lane,
                             LaneStreams &odd_lane, PairStream &s1, PairStream &out) {
  constexpr uint32_t LAG = 2;
  static Pair vector[MAX_COLUMNS][PAIRS];
#pragma HLS array_partition variable = vector type = complete dim = 1
#pragma HLS bind_storage variable = vector type = ram_s2p
  const uint32_t head_start = (columns(level) - 1) * PAIRS + LAG;

each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    skip_header(s1);
    start_vector(rows(level), out);
    Countdown to_store(columns(level) * PAIRS);
    uint16_t stored = 0;
    int16_t step = static_cast<int16_t>(0 - head_start);
  each_pair:
    for (Countdown left(head_start + rows(level) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // A place is stored once, at least LAG steps before it is loaded.
#pragma HLS dependence variable = vector type = inter dependent = true distance = LAG
#pragma HLS dependence variable = vector type = intra dependent = false
      if (to_store.any()) {
        vector[stored / PAIRS][stored % PAIRS] = read_transform(s1);
      }
      if (step >= 0) {
        const bool is_crossed = (columns(level) & 1) != 0 && (step & PAIRS) != 0;
        RowSlice slice;
#pragma HLS array_partition variable = slice type = complete
        read_alternate_slice(level, is_crossed, even_lane, odd_lane, slice);
        out.write(modq_reduce(row_product<PAIRS>(slice, vector, step & (PAIRS - 1))));
      }
      to_store.step();
      stored = (stored + 1) % VECTOR_PAIRS;
      step++;
    }
  }
  skip_end(s1);
  end_vectors(out);
wipe_places:
  for (uint8_t place = 0; place != PAIRS; place++) {
#pragma HLS pipeline II = 1
  wipe_columns:
    for (uint32_t column = 0; column < MAX_COLUMNS; column++) {
#pragma HLS unroll
      vector[column][place % PAIRS] = {0, 0};
    }
  }
  relay_flush(s1, out);
}

} // namespace mldsa

#endif
