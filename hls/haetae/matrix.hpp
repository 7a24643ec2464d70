// The public matrix in RAM, and its product with a vector of transforms.
//
// What is kept is B = A / 2 modulo q, whose columns after the first are G as it is drawn. So
// A v + 2 u is twice B v + u, which lift_double takes; and a sound key has B (1, s1) + s2 = 0.
#ifndef PQFPGA_HAETAE_MATRIX_HPP
#define PQFPGA_HAETAE_MATRIX_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/modq.hpp"
#include "haetae/params.hpp"

namespace haetae {

constexpr uint32_t ROW_PAIRS = (MAX_COLUMNS + 1) * PAIRS; // a power of two

// A pair of entries in each word. Its owner declares it static, and partitions dimension 1
// completely.
using Matrix = uint32_t[MAX_ROWS][ROW_PAIRS];

// Column 0 of B, from the t_words of a public key: k polynomials without a header, a pair a cycle.
// In modes 2 and 3 they are the small coefficients a - 2t, which the caller must transform. In mode
// 5 they are the entries t / 2, and `a` is not read. Any bits are a key.
inline void unpack_first_column(uint32_t mode, WordStream &t, PairStream &a, PairStream &out) {
#pragma HLS inline
  GrainReader<2> reader;
first_column:
  for (Countdown left(rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint32_t fields = static_cast<uint32_t>(reader.take(t, 2 * t_bits(mode)));
    const int32_t even = static_cast<uint16_t>(fields);
    Pair pair = {};
    if (is_mode_5(mode)) {
      const int32_t odd = static_cast<uint16_t>(fields >> 16);
      pair = {(even + ((even & 1) != 0 ? Q : 0)) >> 1, (odd + ((odd & 1) != 0 ? Q : 0)) >> 1};
    } else {
      const int32_t odd = static_cast<int32_t>(low_bits<15>(fields >> 15));
      const Pair of_a = fits<CANONICAL_BITS>(a.read());
      pair = {of_a.even - 2 * low_bits<15>(even), of_a.odd - 2 * odd};
    }
    out.write(fits_signed<NARROW_BITS>(pair));
  }
}

// Keeps `count` columns from column `first` on. Each is k polynomials of narrow transforms or of
// entries, without a header, at a pair a cycle.
inline void store_columns(uint32_t mode, uint32_t first, uint32_t count, PairStream &in,
                          Matrix &matrix) {
#pragma HLS inline
  const uint32_t last_step = rows(mode) * PAIRS - 1;
  uint8_t column = static_cast<uint8_t>(first);
  uint16_t step = 0; // within the column
store_columns:
  for (Countdown columns_left(count); columns_left.any();) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const Pair pair = read_canonical(in);
    matrix[step / PAIRS % MAX_ROWS][(column * PAIRS + step % PAIRS) % ROW_PAIRS] =
        static_cast<uint32_t>(pair.even) | static_cast<uint32_t>(pair.odd) << 16;
    const bool column_ends = step == last_step;
    step = column_ends ? 0 : fits<9>(step + 1);
    if (column_ends) {
      column = fits<3>(column + 1);
      columns_left.step();
    }
  }
}

// The rows of a product come side by side, and gather_rows takes them in turn. So each of these
// streams needs a depth of ROW_DEPTH, or the two processes wait for each other.
using RowStreams = PairStream[MAX_ROWS];
constexpr uint8_t ROW_DEPTH = PAIRS;

// Multiplies the columns from `first` on by the l - `first` transforms that come next, without
// their header: B v for 0, and G v for 1. It takes a pair a cycle, on two DSP blocks a row, and
// gives the rows while the last polynomial comes. The sums end as zeros, so nothing is left to
// wipe.
inline void multiply_columns(uint32_t mode, uint32_t first, const Matrix &matrix,
                             PairStream &vector, RowStreams &out) {
#pragma HLS inline
  static Pair sums[MAX_ROWS][PAIRS];
#pragma HLS array_partition variable = sums type = complete dim = 1
#pragma HLS bind_storage variable = sums type = ram_s2p
  uint16_t place = static_cast<uint16_t>(first * PAIRS);

  start_vector(rows(mode), out[0]);
multiply:
  for (Countdown left((columns(mode) - first) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // A place comes round again after a polynomial.
#pragma HLS dependence variable = sums type = inter dependent = true distance = PAIRS
    const Pair factor = vector.read();
    const bool is_first = place / PAIRS == first;
    const bool is_last = place / PAIRS == g_columns(mode);
  each_row:
    for (uint32_t row = 0; row < MAX_ROWS; row++) {
#pragma HLS unroll
      // A row that the mode does not use may never have been written, and is not sent.
      const uint32_t entries = matrix[row][place];
      const Pair term = modq_product(
          {static_cast<uint16_t>(entries), static_cast<uint16_t>(entries >> 16)}, factor);
      const Pair before = sums[row][place % PAIRS];
      const Pair sum = fits_signed<RESIDUE_BITS>(
          Pair{term.even + (is_first ? 0 : before.even), term.odd + (is_first ? 0 : before.odd)});
      sums[row][place % PAIRS] = {is_last ? 0 : sum.even, is_last ? 0 : sum.odd};
      if (is_last && row < rows(mode)) {
        out[row].write(sum);
      }
    }
    place = (place + 1) % ROW_PAIRS;
  }
}

// Follows the last multiply_columns.
inline void end_products(bool wipe, RowStreams &out) {
#pragma HLS inline
  end_vectors(out[0]);
flush_rows:
  for (Countdown left(wipe ? ROW_DEPTH : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  each_row:
    for (uint32_t row = 0; row < MAX_ROWS; row++) {
#pragma HLS unroll
      out[row].write({0, 0});
    }
  }
}

//   in   in    the rows of each multiply_columns; what end_products gives
//   out  out   a vector of k for each, a pair a cycle; the end; with `wipe`, a flush
inline void gather_rows(bool wipe, RowStreams &in, PairStream &out) {
#pragma HLS inline off
vectors:
  while (const uint16_t pairs = relay_header(in[0], out)) {
#pragma HLS pipeline off
    uint16_t step = 0;
  each_pair:
    for (Countdown left(pairs); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      Pair pair = {};
    each_row:
      for (uint32_t row = 0; row < MAX_ROWS; row++) {
#pragma HLS unroll
        if (step / PAIRS == row) {
          pair = in[row].read();
        }
      }
      out.write(fits_signed<RESIDUE_BITS>(pair));
      step = wrap<9>(step + 1);
    }
  }

  if (wipe) {
  drop_flushes:
    for (Countdown left(ROW_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    each_flush:
      for (uint32_t row = 0; row < MAX_ROWS; row++) {
#pragma HLS unroll
        in[row].read();
      }
    }
    flush(out);
  }
}

} // namespace haetae

#endif
