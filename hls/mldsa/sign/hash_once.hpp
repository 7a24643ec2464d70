// One hash of the signer's general core, which the caller waits for.
#ifndef PQFPGA_MLDSA_SIGN_HASH_ONCE_HPP
#define PQFPGA_MLDSA_SIGN_HASH_ONCE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr uint8_t KEPT_WORDS = 48;
// The longest hash that is kept: a digest, or the three seeds of a key.
constexpr uint8_t RESULT_WORDS = IS_UNIFIED ? KEY_HEAD_WORDS : DIGEST_WORDS;

// A message has `bytes`: `prefix_words` of those kept from `prefix_at`, and then one stream's.
struct Hashing {
  uint32_t bytes;
  uint8_t prefix_at;
  uint8_t prefix_words;
  uint8_t hash_words; // CHALLENGE_WORDS are passed on
  bool tail_is_w1;
};

//   in   payload, w1   the tail, from one of them
//   out  out           the message, a word a cycle
inline void feed_hash(const Hashing hashing, const uint64_t kept[KEPT_WORDS], WordStream &payload,
                      WordStream &w1, WordStream &out) {
  CountdownIn<int8_t> prefix_left(hashing.prefix_words);
  uint8_t at = hashing.prefix_at;
feed:
  for (LongCountdown left(words_for(hashing.bytes)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    uint64_t word = kept[at];
    if (prefix_left.any()) {
      prefix_left.step();
      at = prefix_left.any() ? fits<6>(at + 1) : at;
    } else {
      word = hashing.tail_is_w1 ? w1.read() : payload.read();
    }
    out.write(word);
  }
}

//   in   in    the message, 17 words in 41 cycles
//   out  out   its hash, as fast
inline void squeeze_hash(const Hashing hashing, WordStream &in, WordStream &out) {
#pragma HLS inline off
  shake<SHAKE256_RATE_WORDS>(in, fits<28>(hashing.bytes), WordQuota(fits<6>(hashing.hash_words)),
                             out);
}

//   in   in          a hash, a word a cycle
//   out  challenge   the same, if it is a challenge's
inline void collect_hash(const Hashing hashing, WordStream &in, uint64_t result[RESULT_WORDS],
                         WordStream &challenge) {
  uint8_t i = 0;
collect:
  for (CountdownIn<int8_t> left(hashing.hash_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = in.read();
    result[i] = word;
    i = (i + 1) % RESULT_WORDS;
    if (hashing.hash_words == CHALLENGE_WORDS) {
      challenge.write(word);
    }
  }
}

inline void hash_once(const Hashing hashing, const uint64_t kept[KEPT_WORDS], WordStream &payload,
                      WordStream &w1, uint64_t result[RESULT_WORDS], WordStream &challenge) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream message("message");
  WordStream squeezed("squeezed");
  feed_hash(hashing, kept, payload, w1, message);
  squeeze_hash(hashing, message, squeezed);
  collect_hash(hashing, squeezed, result, challenge);
}

} // namespace mldsa

#endif
