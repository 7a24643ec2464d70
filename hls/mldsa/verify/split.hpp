// The verifier's first step after the framing: keys and signatures are cut into their parts.
#ifndef PQFPGA_MLDSA_VERIFY_SPLIT_HPP
#define PQFPGA_MLDSA_VERIFY_SPLIT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/shake_requests.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {

constexpr uint8_t MESSAGES_DEPTH = 16;

// Sends each part of the keys and of the jobs to the processes that need it.
// Each stream moves at most a word a cycle.
//   in   keys                  key_count public keys
//   in   jobs                  `count` headers
//   in   payload               the signature and message of each accepted job; a flush
//   out  rho                   SEED_WORDS for each key
//   out  packed_t1, packed_z   t1 of each key; z of each job
//   out  challenge_requests    one of SampleInBall for each job; NO_MORE_REQUESTS
//   out  commitments, hints    commitment_words and hint_words for each job
//   out  hash_jobs, statuses   one for each job
//   out  keys_to_hash          each key
//   out  messages              that of each accepted job; a flush, since a blank call has none
inline void split_inputs(uint32_t level, bool own_keys, uint16_t count, WordStream &keys,
                         hls::stream<Job> &jobs, WordStream &payload, WordStream &rho,
                         WordStream &packed_t1, WordStream &packed_z,
                         WordStream &challenge_requests, WordStream &commitments, WordStream &hints,
                         hls::stream<Job> &hash_jobs, WordStream &keys_to_hash,
                         WordStream &messages, hls::stream<uint8_t> &statuses) {
  bool with_key = true;
each_job:
  for (uint16_t index = 0; index != count; index++) {
#pragma HLS pipeline off
    if (with_key) {
    public_key:
      for (uint16_t i = 0; i != public_key_bytes(level) / 8; i++) {
#pragma HLS pipeline II = 1
        const uint64_t word = keys.read();
        keys_to_hash.write(word);
        if (i < SEED_WORDS) {
          rho.write(word);
        } else {
          packed_t1.write(word);
        }
      }
    }
    with_key = own_keys;

    const Job job = jobs.read();
    statuses.write(job.status);
    challenge_requests.write(shake_request(8 * commitment_words(level), CHALLENGE_WORDS));
  commitment:
    for (uint8_t i = 0; i != commitment_words(level); i++) {
#pragma HLS pipeline II = 1
      const uint64_t word = read_payload(job, payload);
      challenge_requests.write(word);
      commitments.write(word);
    }
    copy_payload(job, payload, z_words(level), packed_z);
    copy_payload(job, payload, hint_words(level), hints);
    hash_jobs.write(job);
    copy_words(payload, words_for(message_bytes(job)), messages);
  }
  challenge_requests.write(NO_MORE_REQUESTS);
  drop_flush(payload);
  flush(messages, MESSAGES_DEPTH);
}

} // namespace mldsa

#endif
