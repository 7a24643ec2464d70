// The verifier's digest and its challenge. Each has a core, since the messages of a group are
// hashed long before its first challenge.
#ifndef PQFPGA_HAETAE_VERIFY_HASHES_HPP
#define PQFPGA_HAETAE_VERIFY_HASHES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/shake.hpp"
#include "common/shake_requests.hpp"
#include "haetae/challenge.hpp"
#include "haetae/digest.hpp"
#include "haetae/params.hpp"
#include "haetae/verify/split.hpp"

namespace haetae {

// In place of a request: the DIGEST_WORDS that follow are mu itself.
constexpr uint64_t MU_FOLLOWS = 0;

// mu hashes the whole key for every job. Each stream moves at most a word a cycle.
//   in   keys       key_count public keys
//   in   jobs       `count` headers
//   in   messages   that of each accepted job; a flush
//   out  requests   for each job, that of request_mu, or MU_FOLLOWS and mu
inline void request_digests(uint32_t mode, bool own_keys, uint16_t count, WordStream &keys,
                            hls::stream<Job> &jobs, WordStream &messages, WordStream &requests) {
  static uint64_t public_key[MAX_PUBLIC_KEY_WORDS];
#pragma HLS bind_storage variable = public_key type = ram_s2p
  bool with_key = true;
each_job:
  for (Countdown jobs_left(count); jobs_left.any(); jobs_left.step()) {
#pragma HLS pipeline off
    uint16_t i = 0;
  keep_key:
    for (Countdown left(with_key ? public_key_bytes(mode) / 8 : 0); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      public_key[i++] = keys.read();
    }
    with_key = own_keys;
    const Job job = jobs.read();
    if (job.status == STATUS_OK && job.is_hashed) {
      requests.write(MU_FOLLOWS);
      copy_message(MU_BYTES, messages, requests);
    } else {
      request_mu(mode, public_key, message_bytes(job), messages, requests);
    }
  }
  drop_flush(messages, MESSAGES_DEPTH);
}

// Only the challenge needs mu here, and only its first half.
//   in   requests   those of request_digests, 17 words in 41 cycles
//   out  digests    CHALLENGE_MU_WORDS for each job, a word a cycle
inline void make_digests(uint16_t count, WordStream &requests, WordStream &digests) {
#pragma HLS inline off
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    const uint32_t bytes = requests.read() % MAX_HASHED_BYTES;
    if (bytes != MU_FOLLOWS) {
      shake<SHAKE256_RATE_WORDS>(requests, bytes, WordQuota(CHALLENGE_MU_WORDS), digests);
    } else {
    given:
      for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
        const uint64_t word = requests.read();
        if (i < CHALLENGE_MU_WORDS) {
          digests.write(word);
        }
      }
    }
  }
}

//   in   rounded             W of each job, a pair a cycle
//   in   parities, digests   p and the half of mu, for each job, a word a cycle
//   out  requests            that of each challenge; NO_MORE_REQUESTS
inline void request_challenges(uint32_t mode, uint16_t count, PairStream &rounded,
                               WordStream &parities, WordStream &digests, WordStream &requests) {
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    requests.write(challenge_request(mode));
    pack_buckets(mode, rounded, requests);
  last_words:
    for (uint8_t i = 0; i != BIT_WORDS + CHALLENGE_MU_WORDS; i++) {
#pragma HLS pipeline II = 1
      uint64_t word = 0;
      if (i < BIT_WORDS) {
        word = parities.read();
      } else {
        word = digests.read();
      }
      requests.write(word);
    }
  }
  requests.write(NO_MORE_REQUESTS);
}

//   in   squeezed   challenge_words for each job, at most a byte in 2 cycles
//   out  out        c of each job, a word a cycle
inline void sample_challenges(uint32_t mode, uint16_t count, WordStream &squeezed,
                              WordStream &out) {
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    sample_challenge(mode, squeezed, out);
  }
}

} // namespace haetae

#endif
