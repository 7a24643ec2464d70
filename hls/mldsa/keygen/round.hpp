// From A s1 to the words of t1 and t0.
//
// The inverse NTT ends with coefficients i and i + 128 side by side. The two halves of a polynomial
// are packed so, and put in order only as words, which is 40 cycles sooner than as coefficients.
#ifndef PQFPGA_MLDSA_KEYGEN_ROUND_HPP
#define PQFPGA_MLDSA_KEYGEN_ROUND_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"
#include "mldsa/rounding.hpp"

namespace mldsa {

// The words of each polynomial's first half, and those of its second.
using HalfStreams = WordStream[2];

// All of s2, which is made long before the products.
constexpr uint8_t S2_DEPTH = MAX_ROWS * ACCEPTED_WORDS / 2;
// A second half waits whole for the first.
constexpr uint8_t T_DEPTH = 32;
static_assert(T_DEPTH > packed_words(DROPPED_BITS) / 2, "half a polynomial of t0 must fit");

inline void flush_halves(HalfStreams &out, uint8_t depth) {
#pragma HLS inline
  flush(out[0], depth);
  flush(out[1], depth);
}

inline void drop_flushes(HalfStreams &in, uint8_t depth) {
#pragma HLS inline
  drop_flush(in[0], depth);
  drop_flush(in[1], depth);
}

// Gives the words of polynomials in order, one a cycle, for coefficients of BITS bits.
template <uint32_t BITS> class HalvesReader {
public:
  uint64_t next(HalfStreams &in) {
#pragma HLS inline
    uint64_t word = 0;
    if (is_second_) {
      word = in[1].read();
    } else {
      word = in[0].read();
    }
    const bool ends_half = place_ == packed_words(BITS) / 2 - 1;
    is_second_ = is_second_ != ends_half;
    place_ = ends_half ? 0 : fits<5>(place_ + 1);
    return word;
  }

private:
  uint8_t place_ = 0;
  bool is_second_ = false;
};

// Rounds and packs one half of each polynomial, a coefficient a cycle.
class HalfRounder {
public:
  void put(uint32_t level, bool starts_word, int32_t product, WordStream &s2, WordStream &t1,
           WordStream &t0) {
#pragma HLS inline
    shorts_ >>= 4;
    if (starts_word) {
      shorts_ = s2.read();
    }
    const KeyFields fields = power2round(product, short_value(level, low_bits<4>(shorts_)));
    high_writer_.put(static_cast<uint32_t>(fields.t1), T1_BITS, t1);
    low_writer_.put(static_cast<uint32_t>(fields.t0), DROPPED_BITS, t0);
  }

private:
  uint64_t shorts_ = 0;
  BitWriter high_writer_;
  BitWriter low_writer_;
};

// Adds s2, and cuts t into t1 and t0.
//   in   s2         k polynomials a key, a word of each half in 16 cycles; a flush
//   in   products   a vector of k for each key, by halves, a pair a cycle; the end; a flush
//   out  t1         k polynomials a key, 5 words of each half in 32 cycles
//   out  t0         likewise, 13 words in 64 cycles; a flush
inline void round_keys(uint32_t level, uint16_t count, HalfStreams &s2, PairStream &products,
                       HalfStreams &t1, HalfStreams &t0) {
each_key:
  for (Countdown keys(count); keys.any(); keys.step()) {
#pragma HLS pipeline off
    HalfRounder first;
    HalfRounder second;
    skip_header(products);
    uint8_t place = 0;
    bool starts_word = true; // found a step ahead, which keeps it out of the stall logic
  round:
    for (Countdown left(rows(level) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Pair product = products.read();
      first.put(level, starts_word, product.even, s2[0], t1[0], t0[0]);
      second.put(level, starts_word, product.odd, s2[1], t1[1], t0[1]);
      starts_word = place == 15;
      place = wrap<4>(place + 1);
    }
  }
  skip_end(products);
  drop_flushes(s2, S2_DEPTH);
  drop_flush(products);
  flush_halves(t0, T_DEPTH);
}

} // namespace mldsa

#endif
