// y and z as bytes, a quad a cycle. A quad takes 9 or 10 bytes, which is more than a word. So these
// loops move a word a cycle: 9 words for 8 quads, or 5 for 4.
#ifndef PQFPGA_MLDSA_QUAD_PACKING_HPP
#define PQFPGA_MLDSA_QUAD_PACKING_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/slices.hpp"
#include "common/widths.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Where a quad begins in its first word. It always ends in the next.
class QuadPhase {
public:
  explicit QuadPhase(uint32_t level) : excess_(static_cast<uint8_t>(z_bits(level) / 2 - 8)) {}
  uint32_t shift() const { return 8 * bytes_; }

  // True if this quad ends with a word.
  bool advance() {
#pragma HLS inline
    bytes_ = wrap<3>(bytes_ + excess_);
    return bytes_ == 0;
  }

private:
  uint8_t excess_;
  uint8_t bytes_ = 0;
};

// l polynomials of z or of y. False if one is too large for a z.
inline bool unpack_y_or_z(uint32_t level, WordStream &words, hls::stream<Quad> &out) {
#pragma HLS inline
  QuadPhase phase(level);
  uint64_t earlier = 0;
  bool is_first_word = true;
  bool in_range = true;

unpack:
  for (Countdown left(z_words(level)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = words.read();
    const uint64_t low = earlier >> phase.shift() | word << 8 << (56 ^ phase.shift());
    const uint64_t top_bits = word >> phase.shift() << 16 | low >> 48;
    Quad quad = {};
  each_lane:
    for (uint32_t lane = 0; lane < Quad::WIDTH; lane++) {
#pragma HLS unroll
      const uint64_t of_18 = low_bits<18>(lane == 3 ? top_bits >> 6 : low >> 18 * lane);
      const uint64_t of_20 = low_bits<20>(lane == 3 ? top_bits >> 12 : low >> 20 * lane);
      const int32_t field = static_cast<int32_t>(z_bits(level) == 18 ? of_18 : of_20);
      set_coefficient(quad, lane, static_cast<int32_t>(gamma1(level)) - field);
    }
    if (is_first_word) {
      is_first_word = false;
    } else {
      out.write(quad);
      in_range &= is_below(quad.low, z_bound(level));
      in_range &= is_below(quad.high, z_bound(level));
      is_first_word = phase.advance();
    }
    earlier = word;
  }
  return in_range;
}

// Takes the fields of z, and gives a word in each step.
class QuadPacker {
public:
  explicit QuadPacker(uint32_t level) : phase_(level), has_18_bits_(z_bits(level) == 18) {}
  static uint32_t steps(uint32_t level) { return z_words(level); }

  // If not, the next step ignores its fields.
  bool takes_fields() const { return !is_last_word_; }

  bool put(const Quad &fields, uint64_t &word) {
#pragma HLS inline
    uint64_t of_18 = 0;
    uint64_t of_20 = 0;
  each_lane:
    for (uint32_t lane = 0; lane < Quad::WIDTH; lane++) {
#pragma HLS unroll
      const uint64_t field = static_cast<uint32_t>(coefficient(fields, lane));
      of_18 |= low_bits<18>(field) << 18 * lane;
      of_20 |= low_bits<20>(field) << 20 * lane;
    }
    const uint64_t last = fits<20>(static_cast<uint32_t>(fields.high.odd));
    const uint64_t low = has_18_bits_ ? of_18 : of_20;
    const uint64_t high = has_18_bits_ ? last >> 10 : last >> 4;
    word = carried_;
    if (is_last_word_) {
      carried_ = 0;
      is_last_word_ = false;
    } else {
      word |= low << phase_.shift();
      carried_ = low >> 8 >> (56 ^ phase_.shift()) | high << phase_.shift();
      is_last_word_ = phase_.advance();
    }
    return true;
  }

private:
  QuadPhase phase_;
  uint64_t carried_ = 0;
  bool has_18_bits_;
  bool is_last_word_ = false;
};

} // namespace mldsa

#endif
