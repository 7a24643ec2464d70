// Signing (FIPS 204, algorithm 7): a batch of jobs under one key, which is plain or expanded.
//
//   read ─┬─ key ─ split ─┬─ ExpandA ─┐
//         │               └───────────┼─ sequence the passes ─ write
//         └─ jobs ─ frame ────────────┘
#ifndef PQFPGA_MLDSA_SIGN_HPP
#define PQFPGA_MLDSA_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/sequence.hpp"

namespace mldsa {

// The key comes first: the sequencer takes all of it before it looks at a job.
//   out  key_out    the key without its frame, a word a cycle; KEY_TAIL_WORDS
//   out  jobs_out   `job_words`, one a cycle
inline void read_signing_key_and_jobs(uint32_t level, const uint64_t *key, uint32_t key_bytes,
                                      const uint64_t *jobs, uint32_t job_words, WordStream &key_out,
                                      WordStream &jobs_out) {
  read_signing_key(key, key_bytes / 8, is_expanded(level, key_bytes), expanded_tag(level), key_out);
  read_words(jobs, job_words, jobs_out);
}

// Whether the call needs rho: it does unless it can keep the A of an expanded key.
constexpr bool makes_matrix(uint32_t level, uint32_t key_bytes) {
  return LOW_MEMORY || !is_expanded(level, key_bytes);
}

// s1 takes a way of its own, on which it waits until s2 comes beside it.
//   in   key       the key and its tail, a word a cycle
//   out  rho       SEED_WORDS, if the call makes A
//   out  to_hash   K and tr; a flush
//   out  s1        that of a plain key; a flush
//   out  rest      the other polynomials, and the tail
inline void split_key(uint32_t level, uint32_t key_bytes, WordStream &key, WordStream &rho,
                      WordStream &to_hash, WordStream &s1, WordStream &rest) {
  const bool is_plain = !is_expanded(level, key_bytes);
  Countdown in_rho(SEED_WORDS);
  Countdown in_head(KEY_HEAD_WORDS);
  Countdown before_rest(KEY_HEAD_WORDS + (is_plain ? s1_words(level) : 0));
each_word:
  for (Countdown left(key_bytes / 8 - (is_plain ? 0 : 2) + KEY_TAIL_WORDS); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = key.read();
    if (in_rho.any()) {
      if (makes_matrix(level, key_bytes)) {
        rho.write(word);
      }
    } else if (in_head.any()) {
      to_hash.write(word);
    } else if (before_rest.any()) {
      s1.write(word);
    } else {
      rest.write(word);
    }
    in_rho.step();
    in_head.step();
    before_rest.step();
  }
  flush(to_hash);
  flush(s1, S1_DEPTH);
}

// The arguments have passed the checks of the top function. `matrices` is 1 if makes_matrix.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, uint16_t count,
                       uint32_t job_words, const uint64_t *key, uint32_t key_bytes,
                       uint16_t matrices) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream key_words("key_words");
  WordStream words("words");
  WordStream rho("rho");
  WordStream hash_key("hash_key");
  // See S1_DEPTH.
  WordStream s1("s1");
#pragma HLS stream variable = s1 depth = S1_DEPTH
  WordStream signing_key("signing_key");
  // See SUPPLY_DEPTH.
  MatrixSupply lanes;
#pragma HLS stream variable = lanes depth = SUPPLY_DEPTH
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream records("records");

  read_signing_key_and_jobs(level, key, key_bytes, jobs, job_words, key_words, words);
  split_key(level, key_bytes, key_words, rho, hash_key, s1, signing_key);
  supply_matrix(level, matrices, rho, lanes);
  frame_jobs<JobRules<JOB_SIGN>>(level, count, job_words, words, framed, payload);
  sequence_passes(level, count, key_bytes, lanes, hash_key, s1, signing_key, framed, payload,
                  records);
  write_records<JobRules<JOB_SIGN>>(level, count, records, results);
}

} // namespace mldsa

#endif
