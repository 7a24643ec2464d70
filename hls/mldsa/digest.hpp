// A 64-byte hash that the caller waits for, so that it can be the prefix of the next one.
#ifndef PQFPGA_MLDSA_DIGEST_HPP
#define PQFPGA_MLDSA_DIGEST_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

constexpr uint32_t PREFIX_WORDS = 32;

//   in   tail   the words of `tail_bytes`, one a cycle
//   out  out    `words` of the prefixes and then the tail, a word a cycle
inline void feed_digest(const uint64_t prefixes[PREFIX_WORDS], uint8_t first, uint8_t words,
                        WordStream &tail, uint32_t tail_bytes, WordStream &out) {
prefix:
  for (uint8_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    out.write(prefixes[(first + i) % PREFIX_WORDS]);
  }
  copy_words(tail, words_for(tail_bytes), out);
}

//   in   in    the words of the prefix and the tail, 17 in 41 cycles
//   out  out   DIGEST_WORDS, one a cycle
inline void squeeze_digest(uint8_t prefix_words, uint32_t tail_bytes, WordStream &in,
                           WordStream &out) {
#pragma HLS inline off
  shake<SHAKE256_RATE_WORDS>(in, 8 * prefix_words + tail_bytes, WordQuota(DIGEST_WORDS), out);
}

//   in   in   `words`, one a cycle
inline void collect_words(WordStream &in, uint8_t words, uint64_t result[DIGEST_WORDS]) {
collect:
  for (uint8_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    result[i % DIGEST_WORDS] = in.read();
  }
}

// SHAKE256 of `words` words of `prefixes` from `first` on, then of fewer than 2^28 bytes of `tail`.
inline void digest(const uint64_t prefixes[PREFIX_WORDS], uint8_t first, uint8_t words,
                   WordStream &tail, uint32_t tail_bytes, uint64_t result[DIGEST_WORDS]) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream message("message");
  WordStream squeezed("squeezed");
  feed_digest(prefixes, first, words, tail, tail_bytes, message);
  squeeze_digest(words, tail_bytes, message, squeezed);
  collect_words(squeezed, DIGEST_WORDS, result);
}

} // namespace mldsa

#endif
