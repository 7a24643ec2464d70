// The middle of a pass, which keeps the key and y in NTT form and multiplies by them.
#ifndef PQFPGA_MLDSA_SIGN_MULTIPLY_HPP
#define PQFPGA_MLDSA_SIGN_MULTIPLY_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "mldsa/matrix.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rejection.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr uint32_t SECRET_VECTORS = 3; // s1, s2 and t0

constexpr uint32_t secret_pairs(uint32_t level, uint32_t vector) {
  return (vector == 0 ? columns(level) : rows(level)) * PAIRS;
}

inline void store_secrets(uint32_t level, Pass pass, PairStream &transforms,
                          WordStream &precomputed, Pair secrets[SECRET_VECTORS][VECTOR_PAIRS]) {
#pragma HLS inline
each_vector:
  for (uint8_t vector = 0; vector != SECRET_VECTORS; vector++) {
#pragma HLS pipeline off
  store_secrets:
    for (uint16_t i = 0; i != secret_pairs(level, vector); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      Pair pair = {0, 0};
      if (pass == PASS_EXPAND) {
        pair = transforms.read();
      } else {
        pair = Pair::unpacked(precomputed.read());
      }
      secrets[vector % 4][i % VECTOR_PAIRS] = narrow<TRANSFORM_BITS>(pair);
    }
  }
}

inline void store_matrix(uint32_t level, Pass pass, PairStream &even, PairStream &odd,
                         WordStream &precomputed, Pair matrix[MAX_COLUMNS][VECTOR_PAIRS]) {
#pragma HLS inline
  MatrixWalk walk(level);
store_matrix:
  for (uint16_t i = 0; i != entries(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
    Pair pair = {0, 0};
    if (pass == PASS_LOAD) {
      pair = Pair::unpacked(precomputed.read());
    } else if (!LOW_MEMORY) {
      pair = read_entry(i, even, odd);
    }
    if (!LOW_MEMORY) {
      matrix[walk.column()][walk.step()] = narrow<24>(pair);
    }
    walk.advance();
  }
}

// One vector of y + c s1, c s2 and c t0.
inline void multiply_challenge(uint32_t level, PairStream &transforms,
                               const Pair secrets[SECRET_VECTORS][VECTOR_PAIRS],
                               const Pair y[MAX_COLUMNS][PAIRS], PairStream &out) {
#pragma HLS inline
  Pair c[PAIRS];

  start_vector(secret_polynomials(level), out);
each_vector:
  for (uint8_t vector = 0; vector != SECRET_VECTORS; vector++) {
#pragma HLS pipeline off
  // Unless y comes behind it, c is used as it arrives.
  store_c:
    for (uint8_t i = 0; i != (LOW_MEMORY && vector == 0 ? PAIRS : 0); i++) {
#pragma HLS pipeline II = 1
      c[i] = transforms.read();
    }
  products:
    for (uint16_t i = 0; i != secret_pairs(level, vector); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // A place comes round again after a polynomial.
#pragma HLS dependence variable = c type = inter dependent = true distance = PAIRS
      Pair factor = c[i % PAIRS];
      Pair mask = {0, 0};
      if (LOW_MEMORY && vector == 0) {
        mask = transforms.read();
      } else if (vector == 0) {
        mask = y[i / PAIRS % 8][i % PAIRS];
        if (i < PAIRS) {
          factor = transforms.read();
          c[i % PAIRS] = factor;
        }
      }
      mask = narrow<TRANSFORM_BITS>(mask);
      const Pair secret = narrow<TRANSFORM_BITS>(secrets[vector % 4][i % VECTOR_PAIRS]);
      out.write(
          modq_reduce(narrow<TRANSFORM_BITS>(factor) * secret + WidePair{mask.low, mask.high}));
    }
  }
}

inline void wipe_transforms(uint32_t level, Pair secrets[SECRET_VECTORS][VECTOR_PAIRS],
                            Pair y[MAX_COLUMNS][PAIRS]) {
#pragma HLS inline
wipe_transforms:
  for (uint16_t i = 0; i != rows(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
  each_vector:
    for (uint32_t vector = 0; vector < SECRET_VECTORS; vector++) {
#pragma HLS unroll
      secrets[vector][i % VECTOR_PAIRS] = {0, 0};
    }
  each_column:
    for (uint32_t column = 0; column < (LOW_MEMORY ? 0 : MAX_COLUMNS); column++) {
#pragma HLS unroll
      y[column][i % PAIRS] = {0, 0};
    }
  }
}

inline void multiply_transforms(uint32_t level, Pass pass, PairStream &even, PairStream &odd,
                                PairStream &transforms, WordStream &precomputed, PairStream &out) {
  static Pair secrets[SECRET_VECTORS][VECTOR_PAIRS];
#pragma HLS array_partition variable = secrets type = complete dim = 1
  // With LOW_MEMORY these two are not touched, and so are not built.
  static Pair matrix[MAX_COLUMNS][VECTOR_PAIRS];
#pragma HLS array_partition variable = matrix type = complete dim = 1
  static Pair y[MAX_COLUMNS][PAIRS];
#pragma HLS array_partition variable = y type = complete dim = 1

  if (pass != PASS_LOAD && pass != PASS_WIPE) {
    transforms.read();
  }
  if (pass == PASS_EXPAND || pass == PASS_LOAD) {
    store_secrets(level, pass, transforms, precomputed, secrets);
    if (pass == PASS_LOAD || !LOW_MEMORY) {
      store_matrix(level, pass, even, odd, precomputed, matrix);
    }
  } else if (pass == PASS_RESPOND) {
    multiply_challenge(level, transforms, secrets, y, out);
  } else if (pass == PASS_WIPE) {
    wipe_transforms(level, secrets, y);
  } else if (LOW_MEMORY) {
    multiply_streamed(level, even, odd, transforms, out);
  } else {
    store_vector(level, transforms, y);
    start_vector(rows(level), out);
  each_row:
    for (uint16_t i = 0; i != rows(level) * PAIRS; i++) {
#pragma HLS pipeline II = 1
      out.write(modq_reduce(row_product(level, matrix, y, i)));
    }
  }
  transforms.read();
  end_vectors(out);
}

} // namespace mldsa

#endif
