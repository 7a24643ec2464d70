// The toy's key generation and signing, which share the RAM that holds a seed.
#ifndef PQFPGA_TOY_SIGNER_HPP
#define PQFPGA_TOY_SIGNER_HPP

#include <stdint.h>

#include "common/results.hpp"
#include "toy/jobs.hpp"

namespace toy {

//   out  key_out    the secret key, or nothing for keygen, a word a cycle; a flush
//   out  jobs_out   `job_words`, one a cycle
inline void read_secret_and_jobs(uint32_t selector, const uint64_t *key, const uint64_t *jobs,
                                 uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_words(key, makes_keys(selector) ? 0 : 2 * words_of(selector), key_out);
  flush(key_out);
  read_words(jobs, job_words, jobs_out);
}

inline void put_masked(const Job &job, uint16_t words, const uint64_t seed[MAX_WORDS],
                       uint64_t mask, WordStream &records) {
#pragma HLS inline
put_masked:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = seed[i] ^ mask;
    records.write(job.status == STATUS_OK ? word : 0);
  }
}

inline void put_key_pair(const Job &job, uint16_t words, uint64_t seed[MAX_WORDS],
                         WordStream &payload, WordStream &records) {
#pragma HLS inline
  load_payload(job, payload, words, seed);
  put_masked(job, words, seed, PUBLIC_MASK, records);
  put_masked(job, words, seed, 0, records);
  put_masked(job, words, seed, ~uint64_t{0}, records);
}

inline void put_signature(const Job &job, uint16_t words, const uint64_t seed[MAX_WORDS],
                          WordStream &payload, WordStream &records) {
#pragma HLS inline
  const uint64_t salt = read_payload(job, payload);
  records.write(salt);
put_tag:
  for (uint16_t at = 0; at != words; at++) {
#pragma HLS pipeline II = 1
    const uint64_t tag = seed[at] ^ PUBLIC_MASK ^ read_payload(job, payload) ^ salt;
    records.write(job.status == STATUS_OK ? tag : 0);
  }
}

//   in   key       the secret key, or nothing for keygen, a word a cycle; a flush
//   in   jobs      `count` headers
//   in   payload   a seed, or a salt and a digest, for each accepted job; a flush
//   out  records   `count` results, a word a cycle; a flush
inline void make_records(uint32_t selector, uint16_t count, WordStream &key, hls::stream<Job> &jobs,
                         WordStream &payload, WordStream &records) {
#pragma HLS inline off
  static uint64_t seed[MAX_WORDS];
  const uint16_t words = words_of(selector);
  if (!makes_keys(selector)) {
    load_key(key, words, seed);
    skip_words(key, words);
  }
  drop_flush(key);
each_job:
  for (Countdown left(count); left.any(); left.step()) {
#pragma HLS pipeline off
    const Job job = jobs.read();
    if (makes_keys(selector)) {
      put_key_pair(job, words, seed, payload, records);
    } else {
      put_signature(job, words, seed, payload, records);
    }
    records.write(status_word(job.status, 8 * (SignerRules::record_words(selector) - 1)));
  }
  wipe_words<MAX_WORDS>(seed);
  drop_flush(payload);
  flush(records);
}

inline void signer_batch(const uint64_t *jobs, uint64_t *results, uint32_t selector, uint16_t count,
                         uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream secret_key("secret_key");
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream records("records");

  read_secret_and_jobs(selector, key, jobs, job_words, secret_key, words);
  frame_jobs<SignerRules>(selector, count, job_words, words, framed, payload);
  make_records(selector, count, secret_key, framed, payload, records);
  write_records<SignerRules>(selector, count, records, results);
}

} // namespace toy

#endif
