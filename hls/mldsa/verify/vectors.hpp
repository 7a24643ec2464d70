// What the verifier transforms: z, the challenge c, and t1.
#ifndef PQFPGA_MLDSA_VERIFY_VECTORS_HPP
#define PQFPGA_MLDSA_VERIFY_VECTORS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/low_bits_first.hpp"
#include "common/widths.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/ntt.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

//   in   words   CHALLENGE_WORDS for each job, a byte in 3 cycles
//   out  out     c of each job, without a header, a pair a cycle
inline void sample_challenges(uint32_t level, uint16_t count, WordStream &words, PairStream &out) {
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    sample_challenge(level, words, out);
  }
}

// Rows of -t1 2^d. Each ends with a word, so no bits are left over between calls.
inline void unpack_t1(uint32_t row_count, WordStream &packed_t1, PairStream &out) {
#pragma HLS inline
  BitReader reader;
t1:
  for (Countdown left(row_count * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const Pair fields = take_pair(reader, packed_t1, T1_BITS);
    out.write({-(fields.even << DROPPED_BITS), -(fields.odd << DROPPED_BITS)});
  }
}

// Each stream moves at most a pair a cycle. The first row of t1 fills the wait for the signature.
//   in   packed_t1, packed_z   t1 of each key and z of each job, a word as its fields are needed
//   in   challenges            c of each job
//   out  out                   a vector of z and c for each job; the end. That of a job with a key
//                              has -t1 2^d too: one row before z, and the others after c
//   out  z_is_short            one for each job
inline void unpack_vectors(uint32_t level, bool own_keys, uint16_t count, WordStream &packed_t1,
                           WordStream &packed_z, PairStream &challenges, PairStream &out,
                           hls::stream<bool> &z_is_short) {
  bool with_key = true;
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    start_vector((with_key ? rows(level) : 0) + columns(level) + 1, out);
    if (with_key) {
      unpack_t1(1, packed_t1, out);
    }
    z_is_short.write(unpack_y_or_z(level, packed_z, out));
  c:
    for (uint8_t i = 0; i != PAIRS; i++) {
#pragma HLS pipeline II = 1
      out.write(fits_signed<2>(challenges.read()));
    }
    if (with_key) {
      unpack_t1(rows(level) - 1, packed_t1, out);
    }
    with_key = own_keys;
  }
  end_vectors(out);
}

} // namespace mldsa

#endif
