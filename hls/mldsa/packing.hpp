// Polynomials as bytes (FIPS 204, algorithms 16 to 19), a pair of coefficients a cycle.
#ifndef PQFPGA_MLDSA_PACKING_HPP
#define PQFPGA_MLDSA_PACKING_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/low_bits_first.hpp"
#include "common/widths.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

// Two unsigned fields of `bits` bits, at most 20.
template <typename Reader> Pair take_pair(Reader &reader, WordStream &words, uint32_t bits) {
#pragma HLS inline
  const uint64_t both = reader.take(words, 2 * bits);
  const uint32_t ones = fits<20>(~(~0U << bits));
  return {static_cast<int32_t>(both & ones), static_cast<int32_t>(both >> bits & ones)};
}

// Each field is below 2^bits, and `bits` is at most 20.
inline uint64_t join_fields(int32_t even, int32_t odd, uint32_t bits) {
#pragma HLS inline
  return fits<40>(static_cast<uint32_t>(even) | uint64_t{static_cast<uint32_t>(odd)} << bits);
}

// A vector of s1, s2 and t0 from the rest of a secret key.
inline void unpack_secrets(uint32_t level, WordStream &words, PairStream &out) {
#pragma HLS inline
  Countdown short_pairs((columns(level) + rows(level)) * PAIRS);
  BitReader reader;

  start_vector(secret_polynomials(level), out);
secrets:
  for (Countdown left(secret_polynomials(level) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const bool is_short = short_pairs.any();
    const Pair fields = take_pair(reader, words, is_short ? eta_bits(level) : DROPPED_BITS);
    const int32_t top = static_cast<int32_t>(is_short ? eta(level) : 1 << (DROPPED_BITS - 1));
    out.write({top - fields.even, top - fields.odd});
    short_pairs.step();
  }
}

// l polynomials of z or of y, which share an encoding. False if one is too large for a z.
inline bool unpack_y_or_z(uint32_t level, WordStream &words, PairStream &out) {
#pragma HLS inline
  const int32_t top = static_cast<int32_t>(gamma1(level));
  GrainReader<4> reader;
  bool in_range = true;

unpack:
  for (Countdown left(columns(level) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Pair fields = take_pair(reader, words, z_bits(level));
    const Pair pair = {top - fields.even, top - fields.odd};
    out.write(pair);
    in_range &= is_below(pair, z_bound(level));
  }
  return in_range;
}

// Takes the fields of z, a pair a step. quad_packing.hpp has its like.
class PairPacker {
public:
  explicit PairPacker(uint32_t level) : bits_(static_cast<uint8_t>(z_bits(level))) {}
  static uint32_t steps(uint32_t level) { return columns(level) * PAIRS; }
  static bool takes_fields() { return true; }

  // True if `word` is then complete.
  bool put(const Pair &fields, uint64_t &word) {
#pragma HLS inline
    return writer_.put(join_fields(fields.even, fields.odd, bits_), 2 * bits_, word);
  }

private:
  GrainWriter<4> writer_;
  uint8_t bits_;
};

} // namespace mldsa

#endif
