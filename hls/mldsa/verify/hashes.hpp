// The verifier's three hashes, which share a core: tr, mu and the commitment.
#ifndef PQFPGA_MLDSA_VERIFY_HASHES_HPP
#define PQFPGA_MLDSA_VERIFY_HASHES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"
#include "mldsa/verify/split.hpp"

namespace mldsa {

// Puts all that hash_in_turn takes on one stream. Each moves at most a word a cycle.
//   in   jobs        `count` headers
//   in   keys        key_count public keys
//   in   messages    that of each accepted job; a flush
//   in   w1          w1_words for each job
//   out  announced   each header, before its job's message
//   out  out         for each job its key, if it has one, its message and w1
inline void queue_hash_inputs(uint32_t level, bool own_keys, uint16_t count, hls::stream<Job> &jobs,
                              WordStream &keys, WordStream &messages, WordStream &w1,
                              hls::stream<Job> &announced, WordStream &out) {
  bool with_key = true;
each_job:
  for (uint16_t left = count; left != 0; left--) {
#pragma HLS pipeline off
    if (with_key) {
      copy_words(keys, public_key_bytes(level) / 8, out);
    }
    with_key = own_keys;
    const Job job = jobs.read();
    announced.write(job);
    copy_words(messages, words_for(message_bytes(job)), out);
    drop_flush(messages, left == 1 ? MESSAGES_DEPTH : 0);
    copy_words(w1, w1_words(level), out);
  }
}

// One core makes tr of each key, and for each job mu = H(tr, M') and H(mu, w1).
//   in   jobs       `count` headers
//   in   words      those of queue_hash_inputs: 17 words in 41 cycles
//   out  computed   commitment_words for each job, one a cycle
inline void hash_in_turn(uint32_t level, bool own_keys, uint16_t count, hls::stream<Job> &jobs,
                         WordStream &words, WordStream &computed) {
  constexpr uint8_t TR_AT = 0;
  constexpr uint8_t MU_AT = DIGEST_WORDS;
  uint64_t prefixes[PREFIX_WORDS];
  uint64_t result[DIGEST_WORDS];

  Countdown jobs_left(count);
  bool is_tr = true;
  bool is_mu = false;
each_hash:
  while (jobs_left.any()) {
#pragma HLS pipeline off
    const bool is_commitment = !is_tr && !is_mu;
    Job job = {is_tr ? public_key_bytes(level) : 8 * w1_words(level), 0, STATUS_OK, 0, false};
    if (is_mu) {
      job = jobs.read();
    }
    if (job.status == STATUS_OK && job.is_hashed) {
      collect_words(words, DIGEST_WORDS, result);
    } else {
      digest(prefixes, is_mu ? TR_AT : MU_AT, is_tr ? 0 : DIGEST_WORDS, words, message_bytes(job),
             result);
    }
  deliver:
    for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
      prefixes[(is_tr ? TR_AT : MU_AT) + i] = result[i];
      if (is_commitment && i < commitment_words(level)) {
        computed.write(result[i]);
      }
    }
    if (is_commitment) {
      jobs_left.step();
    }
    is_mu = is_tr || (is_commitment && !own_keys);
    is_tr = is_commitment && own_keys;
  }
}

} // namespace mldsa

#endif
