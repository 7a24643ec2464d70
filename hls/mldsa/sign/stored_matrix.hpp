// w = A y in NTT form, with A kept for the whole call.
//
// The lanes that make A stand outside the passes, so that they work on through the first two.
#ifndef PQFPGA_MLDSA_SIGN_STORED_MATRIX_HPP
#define PQFPGA_MLDSA_SIGN_STORED_MATRIX_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/matrix.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// What the passes get of A: its even rows and its odd ones, by columns.
using MatrixSupply = PairStream[2];
// Four entries a lane, so that the cores do not stop between two passes.
constexpr uint32_t SUPPLY_DEPTH = 4 * PAIRS;

//   in   rho      SEED_WORDS, if `matrices` is 1
//   out  supply   then A, at most a pair a cycle on each lane
inline void supply_matrix(uint32_t level, uint16_t matrices, WordStream &rho,
                          MatrixSupply &supply) {
#pragma HLS dataflow
  expand_matrix_by_columns(level, matrices, rho, supply);
}

// The columns that are made in the time that the secrets take through the NTT.
constexpr uint32_t EARLY_COLUMNS = 4 / SLICE_PAIRS;

constexpr uint32_t entries_but(uint32_t level, uint32_t left_out_columns) {
  return by_level(level, entries(44) - left_out_columns * rows(44),
                  entries(65) - left_out_columns * rows(65),
                  entries(87) - left_out_columns * rows(87));
}

// The entries that a pass stores from the lanes. mldsa_unified makes all of A within one pass.
constexpr uint32_t stored_entries(uint32_t level, Pass pass) {
  if (IS_UNIFIED) {
    return has(pass, STEP_GENERATE)  ? entries_but(level, 1)
           : has(pass, MATRIX_STEPS) ? entries(level)
                                     : 0;
  }
  return has(pass, STEP_EXPAND)   ? EARLY_COLUMNS * rows(level)
         : has(pass, STEP_MATRIX) ? entries_but(level, EARLY_COLUMNS)
                                  : 0;
}

// Each pair of a slice has its own banks.
using Matrix = Pair[SLICE_PAIRS][MAX_COLUMNS][VECTOR_PAIRS];
using MaskTransform = Pair[SLICE_PAIRS][MAX_COLUMNS][SLICES];

// Stores what the pass brings of A and of y. While A comes, y is taken only when it can have
// arrived and at its own pace, a pair a cycle, so that it does not hold A up.
inline void store_factors(uint32_t level, Pass pass, MatrixSupply &lanes, SliceStream &in,
                          Matrix &matrix, MaskTransform &y) {
#pragma HLS inline
  const bool loads = has(pass, STEP_LOAD);
  const uint32_t matrix_steps =
      loads ? entries(level) * PAIRS : stored_entries(level, pass) * PAIRS / 2;
  const uint32_t first_column = !IS_UNIFIED && has(pass, STEP_MATRIX) ? EARLY_COLUMNS : 0;
  Countdown matrix_left(matrix_steps);
  Countdown mask_left(has(pass, VECTOR_STEPS) ? columns(level) * SLICES : 0);
  Countdown before_mask(has(pass, STEP_GENERATE) ? 2 * PAIRS : 3 * PAIRS); // s1 comes sooner than y
  MatrixWalk entry(level);
  uint16_t place = 0;

store_factors:
  while (matrix_left.any() || mask_left.any()) {
#pragma HLS pipeline II = 1
    // Each store has a place of its own, and nothing is loaded.
#pragma HLS dependence variable = matrix type = inter dependent = false
#pragma HLS dependence variable = matrix type = intra dependent = false
    const bool has_entry = matrix_left.any();
    const uint32_t part = entry.step() % SLICE_PAIRS;
    const bool has_mask = mask_left.any() && (!has_entry || (!before_mask.any() && part == 0));
    Slice slice = {};
    if (loads || has_mask) {
      slice = in.read();
    }
    if (has_entry) {
      const uint32_t column = fits<3>(first_column + entry.column());
      Pair pair = wrap_signed<ENTRY_BITS>(pair_of(slice, SLICE_PAIRS - 1));
      if (!loads) {
        pair = read_entry(lanes[0]);
        matrix[part][column][entry.step() / SLICE_PAIRS | SLICES] = read_entry(lanes[1]);
      }
      matrix[part][column][entry.step() / SLICE_PAIRS] = pair;
      entry.advance(!loads);
    }
    if (has_mask) {
    each_pair:
      for (uint32_t index = 0; index < SLICE_PAIRS; index++) {
#pragma HLS unroll
        y[index][place / SLICES][place % SLICES] =
            fits_signed<TRANSFORM_BITS>(pair_of(slice, index));
      }
      place = (place + 1) % VECTOR_SLICES;
      mask_left.step();
    }
    matrix_left.step();
    before_mask.step();
  }
}

// With `last_arrives`, the last column of A is taken from the lanes as they make it.
inline void multiply_rows(uint32_t level, bool last_arrives, MatrixSupply &lanes,
                          const Matrix &matrix, const MaskTransform &y, SliceStream &out) {
#pragma HLS inline
  start_vector(rows(level), out);
  uint16_t i = 0;
each_row:
  for (Countdown left(rows(level) * SLICES); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    Pair arrived = {0, 0};
    if (last_arrives) {
      arrived = (i & SLICES) == 0 ? read_entry(lanes[0]) : read_entry(lanes[1]);
    }
    Slice product = {};
  each_pair:
    for (uint32_t index = 0; index < SLICE_PAIRS; index++) {
#pragma HLS unroll
      RowSlice row;
#pragma HLS array_partition variable = row type = complete
      load_slice(level, matrix[index], i, row);
    each_column:
      for (uint32_t column = columns(44) - 1; column < MAX_COLUMNS; column++) {
#pragma HLS unroll
        if (last_arrives && column == columns(level) - 1) {
          row[column] = arrived;
        }
      }
      product = shifted_in(product, modq_reduce(row_product<SLICES>(row, y[index], i % SLICES)));
    }
    out.write(product);
    i = (i + 1) % VECTOR_SLICES;
  }
}

// The product is of the y that the pass before has left, which the next one then replaces. Only
// GENERATE multiplies by the factor of its own pass.
//   in   lanes   the stored_entries of the pass. GENERATE: then the last column
//   in   in      LOAD: A, a pair a cycle. VECTOR_STEPS: y, a slice a cycle. WIPE: a flush
//   out  out     ROW_STEPS: a vector of k, a slice a cycle. WIPE: a flush
inline void multiply_matrix(uint32_t level, const Orders orders, uint16_t /*matrices*/,
                            MatrixSupply &lanes, SliceStream &in, SliceStream &out) {
  static Matrix matrix;
#pragma HLS array_partition variable = matrix type = complete dim = 1
#pragma HLS array_partition variable = matrix type = complete dim = 2
  static MaskTransform y;
#pragma HLS array_partition variable = y type = complete dim = 1
#pragma HLS array_partition variable = y type = complete dim = 2
#pragma HLS bind_storage variable = y type = ram_s2p impl = bram

  const bool generates = has(orders.pass, STEP_GENERATE);
each_turn:
  for (uint8_t turn = 0; turn != (generates ? 2 : 1); turn = fits<2>(turn + 1)) {
#pragma HLS pipeline off
    if (generates ? turn == 1 : has(orders.pass, ROW_STEPS)) {
      multiply_rows(level, generates, lanes, matrix, y, out);
    }
    if (turn == 0) {
      store_factors(level, orders.pass, lanes, in, matrix, y);
    }
  }

  if (has(orders.pass, STEP_WIPE)) {
  wipe_mask:
    for (uint8_t i = 0; i != SLICES; i++) {
#pragma HLS pipeline II = 1
    each_bank:
      for (uint32_t bank = 0; bank < SLICE_PAIRS * MAX_COLUMNS; bank++) {
#pragma HLS unroll
        y[bank / MAX_COLUMNS][bank % MAX_COLUMNS][i % SLICES] = {0, 0};
      }
    }
    drop_flush(in);
    flush(out);
  }
}

} // namespace mldsa

#endif
