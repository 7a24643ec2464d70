// The toy's verification: it makes the tag again, from the public key.
#ifndef PQFPGA_TOY_VERIFIER_HPP
#define PQFPGA_TOY_VERIFIER_HPP

#include <stdint.h>

#include "common/results.hpp"
#include "toy/jobs.hpp"

namespace toy {

// A refused job runs on zeros, which is how a blank call clears `tag`.
//   in   keys      key_count public keys, a word a cycle
//   in   jobs      `count` headers
//   in   payload   a signature and a digest for each accepted job, a word a cycle; a flush
//   out  records   `count` status words
inline void judge(uint32_t size, bool own_keys, uint16_t count, WordStream &keys,
                  hls::stream<Job> &jobs, WordStream &payload, WordStream &records) {
#pragma HLS inline off
  static uint64_t public_key[MAX_WORDS];
  static uint64_t tag[MAX_WORDS];
  const uint16_t words = words_of(size);
  bool with_key = true;
each_job:
  for (Countdown left(count); left.any(); left.step()) {
#pragma HLS pipeline off
    load_key(keys, with_key ? words : 0, public_key);
    with_key = own_keys;
    const Job job = jobs.read();
    const uint64_t salt = read_payload(job, payload);
    load_payload(job, payload, words, tag);
    uint64_t difference = 0;
  compare:
    for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
      difference |= tag[i] ^ public_key[i] ^ read_payload(job, payload) ^ salt;
    }
    const uint8_t verdict = difference == 0 ? STATUS_VALID : STATUS_INVALID;
    records.write(status_word(job.status == STATUS_OK ? verdict : job.status, 0));
  }
  drop_flush(payload);
}

inline void verifier_batch(const uint64_t *jobs, uint64_t *results, uint32_t size, bool own_keys,
                           uint16_t count, uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream keys("keys");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream records("records");

  read_verifications<VerifierRules>(size, own_keys, key, jobs, job_words, words);
  frame_verifications<VerifierRules>(size, own_keys, count, job_words, words, keys, framed,
                                     payload);
  judge(size, own_keys, count, keys, framed, payload, records);
  write_records<VerifierRules>(size, count, records, results);
}

} // namespace toy

#endif
