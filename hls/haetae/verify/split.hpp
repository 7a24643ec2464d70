// The verifier's first step after the framing: keys and signatures are cut into their parts.
#ifndef PQFPGA_HAETAE_VERIFY_SPLIT_HPP
#define PQFPGA_HAETAE_VERIFY_SPLIT_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "haetae/digest.hpp"
#include "haetae/params.hpp"
#include "haetae/verify/tail.hpp"

namespace haetae {

constexpr uint8_t MESSAGES_DEPTH = 16;

inline void split_public_key(uint32_t mode, WordStream &keys, WordStream &rho, WordStream &packed_t,
                             WordStream &keys_to_hash) {
#pragma HLS inline
  Countdown of_rho(SEED_WORDS);
public_key:
  for (Countdown left(public_key_bytes(mode) / 8); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint64_t word = keys.read();
    keys_to_hash.write(word);
    if (of_rho.any()) {
      rho.write(word);
    } else {
      packed_t.write(word);
    }
    of_rho.step();
  }
}

// Gives the job's status, with the faults of its lengths and its padding.
inline uint8_t split_signature(uint32_t mode, const Job job, WordStream &payload, WordStream &heads,
                               WordStream &high_windows, WordStream &hint_windows) {
#pragma HLS inline off
  copy_payload(job, payload, fits<8>(BIT_WORDS + low_words(mode)), heads);
  const bool is_laid_out = cut_tail(mode, job, payload, high_windows, hint_windows);
  return job.status == STATUS_OK && !is_laid_out ? uint8_t{STATUS_SIGNATURE_MALFORMED} : job.status;
}

// Each stream moves at most a word a cycle.
//   in   keys                         key_count public keys
//   in   jobs                         `count` headers
//   in   payload                      the signature and message of each accepted job; a flush
//   out  rho, packed_t                those parts of each key
//   out  keys_to_hash                 each key
//   out  hash_jobs                    each header
//   out  heads                        c and the low parts of z, for each job
//   out  high_windows, hint_windows   window_words for each job
//   out  statuses                     one for each job
//   out  messages                     those of accepted jobs; a flush, as a blank call has none
inline void split_verifications(uint32_t mode, bool own_keys, uint16_t count, WordStream &keys,
                                hls::stream<Job> &jobs, WordStream &payload, WordStream &rho,
                                WordStream &packed_t, WordStream &keys_to_hash,
                                hls::stream<Job> &hash_jobs, WordStream &heads,
                                WordStream &high_windows, WordStream &hint_windows,
                                hls::stream<uint8_t> &statuses, WordStream &messages) {
  bool with_key = true;
each_job:
  for (Countdown jobs_left(count); jobs_left.any(); jobs_left.step()) {
#pragma HLS pipeline off
    if (with_key) {
      split_public_key(mode, keys, rho, packed_t, keys_to_hash);
    }
    with_key = own_keys;

    const Job job = jobs.read();
    hash_jobs.write(job);
    statuses.write(split_signature(mode, job, payload, heads, high_windows, hint_windows));
    copy_message(message_bytes(job), payload, messages);
  }
  drop_flush(payload);
  flush(messages, MESSAGES_DEPTH);
}

} // namespace haetae

#endif
