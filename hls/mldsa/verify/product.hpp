// The verifier's product with A.
//
// A row of it needs all of z, but only its own row of A and of t1. So the rows of a job with a key
// leave as those arrive, and later jobs under that key take both from RAM.
#ifndef PQFPGA_MLDSA_VERIFY_PRODUCT_HPP
#define PQFPGA_MLDSA_VERIFY_PRODUCT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/matrix.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// A z - c t1 2^d, in NTT form. c arrives with the first row.
//   in   even_rows, odd_rows   A of each key, a pair of each column a cycle from one or the other
//   in   in                    the vectors of unpack_vectors, a pair a cycle; the end
//   out  out                   a vector of k for each job, a pair a cycle; the end
inline void multiply_responses(uint32_t level, bool own_keys, uint16_t count,
                               ColumnStreams &even_rows, ColumnStreams &odd_rows, PairStream &in,
                               PairStream &out) {
  // Static, so that what is loaded and not used is defined.
  static Pair matrix[MAX_COLUMNS][VECTOR_PAIRS];
#pragma HLS array_partition variable = matrix type = complete dim = 1
  static Pair t1[VECTOR_PAIRS];
  static Pair z[MAX_COLUMNS][PAIRS];
#pragma HLS array_partition variable = z type = complete dim = 1
#pragma HLS bind_storage variable = z type = ram_s2p
  static Pair c[PAIRS];
#pragma HLS bind_storage variable = c type = ram_s2p

  // Sixteen streams can stall this process, so every loop's test is a single bit.
  bool with_key = true;
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    skip_header(in);
    if (with_key) {
    first_row_of_t1:
      for (uint8_t i = 0; (i & PAIRS) == 0; i++) {
#pragma HLS pipeline II = 1
        t1[i] = read_transform(in);
      }
    }
    store_vector(level, in, z);

    start_vector(rows(level), out);
    uint16_t i = 0;
    bool is_first_row = true;
  each_row:
    for (Countdown left(rows(level) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      // Each step has a place of its own.
#pragma HLS dependence variable = matrix type = inter dependent = false
#pragma HLS dependence variable = t1 type = inter dependent = false
      // A place comes round again after a row.
#pragma HLS dependence variable = c type = inter dependent = true distance = PAIRS
      RowSlice slice;
#pragma HLS array_partition variable = slice type = complete
      if (with_key) {
        read_slice(level, even_rows, odd_rows, i, slice);
      each_column:
        for (uint32_t column = 0; column < MAX_COLUMNS; column++) {
#pragma HLS unroll
          matrix[column][i] = slice[column];
        }
      } else {
        load_slice(level, matrix, i, slice);
      }

      Pair challenge = fits_signed<TRANSFORM_BITS>(c[i % PAIRS]);
      Pair key = fits_signed<TRANSFORM_BITS>(t1[i]);
      if (is_first_row || with_key) {
        const Pair arrived = read_transform(in);
        if (is_first_row) {
          c[i % PAIRS] = challenge = arrived;
        } else {
          t1[i] = key = arrived;
        }
      }
      out.write(modq_reduce(row_product<PAIRS>(slice, z, i % PAIRS) + challenge * key));
      is_first_row = is_first_row && i % PAIRS != PAIRS - 1;
      i = (i + 1) % VECTOR_PAIRS;
    }
    with_key = own_keys;
  }
  skip_end(in);
  end_vectors(out);
}

} // namespace mldsa

#endif
