// Signing (FIPS 204, algorithm 7): a batch of jobs under one key, which is plain or expanded.
//
//   read ─ key ─ split ──────────────────────┐
//     └─── jobs ─ frame ─ hash (mu, rho'') ─ sequence the passes ─ write
#ifndef PQFPGA_MLDSA_SIGN_HPP
#define PQFPGA_MLDSA_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "mldsa/digest.hpp"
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

//   in   key       the key and its tail, a word a cycle
//   out  to_hash   K and tr
//   out  rest      rho, the polynomials and the tail
inline void split_key(uint32_t level, uint32_t key_bytes, WordStream &key, WordStream &to_hash,
                      WordStream &rest) {
  const uint32_t frame_words = is_expanded(level, key_bytes) ? 2 : 0;
  const uint16_t words = static_cast<uint16_t>(key_bytes / 8 - frame_words + KEY_TAIL_WORDS);
each_word:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = key.read();
    if (i >= SEED_WORDS && i < KEY_HEAD_WORDS) {
      to_hash.write(word);
    } else {
      rest.write(word);
    }
  }
}

// Gives each job's status, then mu = H(tr, M') and rho'' = H(K, rnd, mu), from one core.
//
// rho'' and a signature give s1. So after the last job comes one of zeros under a key of zeros,
// whose digests replace it in the core and in the FIFO.
//   in   key        K and tr, a word a cycle
//   in   jobs       `count` headers
//   in   payload    rnd and the message of each accepted job, 17 words in 41 cycles; a flush
//   out  statuses   one for each job; a flush
//   out  digests    mu and rho'' of `count` + 1 jobs, a word a cycle
inline void hash_jobs(uint16_t count, WordStream &key, hls::stream<Job> &jobs, WordStream &payload,
                      hls::stream<uint8_t> &statuses, WordStream &digests) {
  constexpr uint8_t K_AT = 0;
  constexpr uint8_t RND_AT = K_AT + SEED_WORDS;
  constexpr uint8_t RESULT_AT = RND_AT + SEED_WORDS;
  constexpr uint8_t TR_AT = RESULT_AT + DIGEST_WORDS;
  static uint64_t prefixes[PREFIX_WORDS];
  static uint64_t result[DIGEST_WORDS];

k_and_tr:
  for (uint8_t i = 0; i != SEED_WORDS + DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
    prefixes[(i < SEED_WORDS ? K_AT + i : TR_AT - SEED_WORDS + i) % PREFIX_WORDS] = key.read();
  }

each_job:
  for (uint16_t index = 0; index != count + 1; index++) {
#pragma HLS pipeline off
    Job job = {0, 0, STATUS_JOB_TRUNCATED, 0, false};
    if (index == count) {
      wipe_words<PREFIX_WORDS>(prefixes);
    } else {
      job = jobs.read();
      statuses.write(job.status);
    }
  rnd:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
      prefixes[(RND_AT + i) % PREFIX_WORDS] = read_payload(job, payload);
    }
  mu_then_seed:
    for (uint8_t step = 0; step != 2; step++) {
#pragma HLS pipeline off
      const bool is_mu = step == 0;
      if (is_mu && job.status == STATUS_OK && job.is_hashed) {
        collect_words(payload, DIGEST_WORDS, result);
      } else {
        digest(prefixes, is_mu ? TR_AT : K_AT, is_mu ? DIGEST_WORDS : TR_AT - K_AT, payload,
               is_mu ? message_bytes(job) : 0, result);
      }
    deliver:
      for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
        prefixes[(RESULT_AT + i) % PREFIX_WORDS] = result[i];
        digests.write(result[i]);
      }
    }
  }
  wipe_words<PREFIX_WORDS>(prefixes);
  wipe_words<DIGEST_WORDS>(result);
  drop_flush(payload);
  flush(statuses);
}

// The arguments have passed the checks of the top function.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, uint16_t count,
                       uint32_t job_words, const uint64_t *key, uint32_t key_bytes) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream key_words("key_words");
  WordStream words("words");
  WordStream hash_key("hash_key");
  WordStream signing_key("signing_key");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  hls::stream<uint8_t> statuses("statuses");
  // mu and rho'' of the next job, which is hashed while this one is signed.
  WordStream digests("digests");
#pragma HLS stream variable = digests depth = 16
  WordStream records("records");

  read_signing_key_and_jobs(level, key, key_bytes, jobs, job_words, key_words, words);
  split_key(level, key_bytes, key_words, hash_key, signing_key);
  frame_jobs<JobRules<JOB_SIGN>>(level, count, job_words, words, framed, payload);
  hash_jobs(count, hash_key, framed, payload, statuses, digests);
  sequence_passes(level, count, key_bytes, signing_key, statuses, digests, records);
  write_records<JobRules<JOB_SIGN>>(level, count, records, results);
}

} // namespace mldsa

#endif
