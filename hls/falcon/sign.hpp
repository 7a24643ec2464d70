// The signer: a dataflow pipeline of reading, framing, hashing, signing and writing.
#ifndef PQFPGA_FALCON_SIGN_HPP
#define PQFPGA_FALCON_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "falcon/hash_to_point.hpp"
#include "falcon/interface.hpp"
#include "falcon/jobs.hpp"
#include "falcon/sampler.hpp"
#include "falcon/sign_attempt.hpp"
#include "falcon/signature_encoder.hpp"
#include "falcon/signing_key.hpp"

namespace falcon {

// The likeliest cause of another attempt is a padded Falcon-1024 signature that is too long, about
// once in 2^10. A sound key therefore runs out about once in 2^160 signatures.
constexpr uint32_t MAX_ATTEMPTS = 16;
constexpr uint32_t RANDOM_WORDS = MAX_ATTEMPTS * SAMPLER_SEED_WORDS;

// Not a Status: the verdict on an attempt that is to be repeated.
constexpr uint8_t TRY_AGAIN = 0;

inline uint8_t judge_attempt(uint32_t logn, uint8_t format, const Attempt &attempt) {
#pragma HLS inline
  if (!attempt.sampled) {
    return STATUS_SIGN_EXHAUSTED;
  }
  if (!attempt.is_short) {
    return TRY_AGAIN;
  }
  if (format == FORMAT_PADDED) {
    const bool fits = detached_bytes(attempt.payload_bits) <= padded_signature_bytes(logn);
    return attempt.encodable && fits ? static_cast<uint8_t>(STATUS_OK) : TRY_AGAIN;
  }
  return attempt.encodable ? STATUS_OK : STATUS_SIGN_UNENCODABLE;
}

inline uint16_t signature_bytes(uint32_t logn, uint8_t format, uint16_t payload_bits) {
#pragma HLS inline
  const uint32_t fixed =
      format == FORMAT_CT ? ct_signature_bytes(logn) : padded_signature_bytes(logn);
  return static_cast<uint16_t>(format == FORMAT_COMPRESSED ? detached_bytes(payload_bits) : fixed);
}

// Takes all that hash_jobs gives for one job.
inline Job receive_job(uint32_t logn, WordStream &random, hls::stream<int16_t> &coefficients,
                       hls::stream<Job> &jobs, uint64_t seeds[RANDOM_WORDS],
                       uint64_t nonce[NONCE_WORDS], uint16_t point[2][MAX_SLOTS]) {
#pragma HLS inline
receive_seeds:
  for (uint32_t i = 0; i < RANDOM_WORDS; i++) {
#pragma HLS pipeline II = 1
    seeds[i] = random.read();
  }
receive_nonce:
  for (uint32_t i = 0; i < NONCE_WORDS; i++) {
#pragma HLS pipeline II = 1
    nonce[i] = random.read();
  }
  const uint32_t half = degree(logn) / 2;
receive_point:
  for (uint32_t i = 0; i < degree(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    point[i < half ? 0 : 1][i & (half - 1)] = static_cast<uint16_t>(coefficients.read());
  }
  return jobs.read();
}

// Loads the key, gives one record for each of `count` jobs, and wipes every secret.
inline void sign_jobs(uint32_t logn, uint32_t count, WordStream &key_words, WordStream &random,
                      hls::stream<int16_t> &coefficients, hls::stream<Job> &jobs,
                      WordStream &records) {
#pragma HLS inline off
  static SlotPair key[KEY_PAIRS];
#pragma HLS bind_storage variable = key type = ram_t2p impl = bram
  static uint64_t seeds[RANDOM_WORDS];
  // A rejected s2 is secret too.
  static int16_t s2[2][MAX_SLOTS];
#pragma HLS array_partition variable = s2 type = complete dim = 1
  uint16_t point[2][MAX_SLOTS];
#pragma HLS array_partition variable = point type = complete dim = 1
  uint64_t nonce[NONCE_WORDS];

  const uint8_t key_status = load_signing_key(logn, key_words, key);

each_job:
  for (uint32_t index = 0; index < batch_size(count); index++) {
#pragma HLS pipeline off
    const Job job = receive_job(logn, random, coefficients, jobs, seeds, nonce, point);
    const uint8_t refusal = key_status != STATUS_OK ? key_status : job.status;
    uint8_t status = refusal != STATUS_OK ? refusal : TRY_AGAIN;
    uint16_t payload_bits = 0;

  attempts:
    for (uint32_t first = 0; first < RANDOM_WORDS && status == TRY_AGAIN;
         first += SAMPLER_SEED_WORDS) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = MAX_ATTEMPTS avg = 1
      sampler_seed(&seeds[first], logn);
      const Attempt attempt = attempt_signature<NoObserver>(logn, point, key, s2);
      status = judge_attempt(logn, job.format, attempt);
      payload_bits = attempt.payload_bits;
    }
    if (status == TRY_AGAIN) {
      status = STATUS_SIGN_EXHAUSTED;
    }
    write_sign_record(logn, status, job.format, signature_bytes(logn, job.format, payload_bits),
                      nonce, s2, records);
  }

  wipe_signing_key(logn, key);
  sampler_wipe();
  static_assert(RANDOM_WORDS <= MAX_SLOTS / 2, "the loop must cover the seeds at either degree");
wipe_s2_and_seeds:
  for (uint32_t i = 0; i < fft_slots(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    s2[0][i] = 0;
    s2[1][i] = 0;
    if (i < RANDOM_WORDS) {
      seeds[i] = 0;
    }
  }
}

// The key comes first: sign_jobs takes all of it before it looks at a job.
inline void read_key_and_jobs(const uint64_t *key, const uint64_t *jobs, uint32_t logn,
                              uint32_t job_words, WordStream &key_out, WordStream &jobs_out) {
#pragma HLS inline off
  read_words(key, expanded_key_bytes(logn) / 8, key_out);
  read_words(jobs, job_words, jobs_out);
}

inline void write_sign_records(WordStream &records, uint32_t logn, uint32_t count,
                               uint64_t *results) {
#pragma HLS inline off
  write_words(records, batch_size(count) * sign_record_words(logn), results);
}

// The arguments must have passed the checks of the top function.
inline void sign_batch(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                       uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream key_words("key_words");
  WordStream words("words");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  WordStream random("random");
  hls::stream<int16_t> point("point");
  hls::stream<Job> hashed("hashed");
  WordStream records("records");

  read_key_and_jobs(key, jobs, logn, job_words, key_words, words);
  frame_jobs<JOB_SIGN>(logn, count, job_words, words, framed, payload);
  hash_jobs<RANDOM_WORDS>(logn, count, framed, payload, random, point, hashed);
  sign_jobs(logn, count, key_words, random, point, hashed, records);
  write_sign_records(records, logn, count, results);
}

} // namespace falcon

#endif
