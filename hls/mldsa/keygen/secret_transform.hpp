// The NTT of s1, whose coefficients are so short that the first two layers are three small products
// with no reduction. That saves those layers' delay lines, and the change of pairing before them.
#ifndef PQFPGA_MLDSA_KEYGEN_SECRET_TRANSFORM_HPP
#define PQFPGA_MLDSA_KEYGEN_SECRET_TRANSFORM_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/twiddle_rom.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Two layers leave four blocks. Block b is the polynomial modulo x^64 - r, where r is the square of
// the next layer's twiddle, so its coefficient j is the sum of r^m a[j + 64m].
constexpr uint32_t QUARTERS = 4;
constexpr uint32_t EIGHTHS = 8;
constexpr uint32_t EIGHTH = N / EIGHTHS;

// r^POWER s, at most 2q in magnitude since the constant is centred.
template <uint32_t POWER> struct ShortTerm {
  static constexpr int32_t entry(uint32_t block) {
    return (modq_power(ntt_root(QUARTERS + block), 2 * POWER) + Q / 2) % Q - Q / 2;
  }

  static int32_t of(uint32_t block, int32_t s) {
#pragma HLS inline
    return fits_signed<CANONICAL_BITS>(TwiddleRom<ShortTerm, QUARTERS>::read(block)) * s;
  }
};

// At most 6q + 4 in magnitude. By ForwardLayer's bound five more layers stay below 14q, which is a
// residue, and the last gives less than 4q, which is a transform.
inline int32_t after_two_layers(uint32_t block, int32_t a0, int32_t a1, int32_t a2, int32_t a3) {
#pragma HLS inline
  return (a0 + ShortTerm<1>::of(block, a1)) +
         (ShortTerm<2>::of(block, a2) + ShortTerm<3>::of(block, a3));
}

// Two polynomials take turns in the RAM: one is stored during the second half of the other.
//   in   in    l polynomials a key, as sample_short gives them, at most a word in 4 cycles; a flush
//   out  out   a vector of l for each key, paired 32 apart, a pair a cycle; the end; a flush
inline void apply_first_layers(uint32_t level, uint16_t count, WordStream &in, PairStream &out) {
#pragma HLS inline off
  constexpr uint32_t ROWS = 2 * ACCEPTED_WORDS / EIGHTHS;
  static uint64_t eighths[EIGHTHS][ROWS];
#pragma HLS array_partition variable = eighths type = complete dim = 1
#pragma HLS bind_storage variable = eighths type = ram_s2p impl = lutram

each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    start_vector(columns(level), out);
    uint16_t step = PAIRS / 2; // polynomial p is given while step / PAIRS is p + 1
  each_pair:
    for (Countdown left(columns(level) * PAIRS + PAIRS / 2); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // The last word of a row is stored at least 5 steps before it is loaded, and the first one 64
      // steps after.
#pragma HLS dependence variable = eighths type = inter dependent = true distance = 5
#pragma HLS dependence variable = eighths type = intra dependent = false
      const uint32_t turn = step / PAIRS;
      if (turn != columns(level) && (step & PAIRS / 2) != 0 && step % 4 == 3) {
        const uint32_t word = step / 4 % ACCEPTED_WORDS;
        eighths[word / 2][turn % 2 * 2 | word % 2] = in.read();
      }

      const uint32_t j = step % EIGHTH;
      int32_t a[EIGHTHS];
#pragma HLS array_partition variable = a type = complete
    each_eighth:
      for (uint32_t m = 0; m < EIGHTHS; m++) {
#pragma HLS unroll
        const uint64_t word = eighths[m][(turn + 1) % 2 * 2 | j / 16];
        a[m] = short_value(level, low_bits<4>(word >> 4 * (j % 16)));
      }
      const uint32_t block = step / EIGHTH % QUARTERS;
      if (turn != 0) {
        out.write({after_two_layers(block, a[0], a[2], a[4], a[6]),
                   after_two_layers(block, a[1], a[3], a[5], a[7])});
      }
      step = (step + 1) % VECTOR_PAIRS;
    }
  }
  end_vectors(out);
wipe_rows:
  for (uint8_t row = 0; row != ROWS; row++) {
#pragma HLS pipeline II = 1
  wipe_eighths:
    for (uint32_t m = 0; m < EIGHTHS; m++) {
#pragma HLS unroll
      eighths[m][row % ROWS] = 0;
    }
  }
  drop_flush(in);
  flush(out);
}

//   in   in    l polynomials a key, as sample_short gives them; a flush
//   out  out   a vector of l transforms for each key, a pair a cycle; the end; a flush
inline void transform_secrets(uint32_t level, uint16_t count, WordStream &in, PairStream &out) {
#pragma HLS dataflow
  PairStream link[6];
  apply_first_layers(level, count, in, link[0]);
  ntt_stage<ForwardLayer, 32, 0>(true, link[0], link[1]);
  ntt_stage<ForwardLayer, 16, 16>(true, link[1], link[2]);
  ntt_stage<ForwardLayer, 8, 8>(true, link[2], link[3]);
  ntt_stage<ForwardLayer, 4, 4>(true, link[3], link[4]);
  ntt_stage<ForwardLayer, 2, 2>(true, link[4], link[5]);
  ntt_stage<ForwardLayer, 1, 1>(true, link[5], out);
}

} // namespace mldsa

#endif
