// w = A y in NTT form with LOW_MEMORY: each commitment makes A again, and uses it and y as they
// come.
#ifndef PQFPGA_MLDSA_SIGN_STREAMED_MATRIX_HPP
#define PQFPGA_MLDSA_SIGN_STREAMED_MATRIX_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/matrix.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// What the passes get of A: rho.
using MatrixSupply = WordStream;
constexpr uint32_t SUPPLY_DEPTH = DEFAULT_DEPTH;

//   in   rho      SEED_WORDS
//   out  supply   the same
inline void supply_matrix(uint32_t /*level*/, uint16_t /*matrices*/, WordStream &rho,
                          MatrixSupply &supply) {
  copy_words(rho, SEED_WORDS, supply);
}

//   in   supply   EXPAND, LOAD: rho
//   out  out      COMMIT: rho, a word a cycle
inline void repeat_rho(const Orders orders, MatrixSupply &supply, WordStream &out) {
  static uint64_t rho[SEED_WORDS];
each_word:
  for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
    // Each step has a place of its own, which it either loads or stores.
#pragma HLS dependence variable = rho type = inter dependent = false
#pragma HLS dependence variable = rho type = intra dependent = false
    if (has(orders.pass, STEP_COMMIT)) {
      out.write(rho[i]);
    } else if (has(orders.pass, KEY_STEPS | STEP_WIPE)) {
      rho[i] = has(orders.pass, KEY_STEPS) ? supply.read() : 0;
    }
  }
}

//   in   entries   COMMIT: A by columns, a pair a cycle
//   in   in        COMMIT: y, a polynomial for each column. WIPE: a flush
//   out  out       COMMIT: a vector of k, a pair a cycle. WIPE: a flush
inline void multiply_arriving(uint32_t level, const Orders orders, PairStream (&entries)[1],
                              PairStream &in, PairStream &out) {
  if (has(orders.pass, STEP_COMMIT)) {
    multiply_streamed(level, entries[0], in, out);
  }
  if (has(orders.pass, STEP_WIPE)) {
    drop_flush(in);
    flush(out);
  }
}

// `matrices` is 1 in a pass that commits.
inline void multiply_matrix(uint32_t level, const Orders orders, uint16_t matrices,
                            MatrixSupply &supply, PairStream &in, PairStream &out) {
#pragma HLS dataflow
  WordStream rho("rho");
  // Four entries of A, so that the core runs ahead while y is transformed.
  PairStream lanes[1];
#pragma HLS stream variable = lanes depth = 512
  repeat_rho(orders, supply, rho);
  expand_matrix_by_columns(level, matrices, rho, lanes);
  multiply_arriving(level, orders, lanes, in, out);
}

} // namespace mldsa

#endif
