// Signing (FIPS 204, algorithm 7): a batch of jobs under one key, which is plain or expanded.
//
//   read ─ key ─ split ──────────────────────┐
//     └─── jobs ─ frame ─ hash (mu, rho'') ─ sequence the passes ─ write
#ifndef PQFPGA_MLDSA_SIGN_HPP
#define PQFPGA_MLDSA_SIGN_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/datapath.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr bool is_expanded(uint32_t level, uint32_t key_bytes) {
  return key_bytes == expanded_key_bytes(level);
}

// K and tr go to the hash. The tag of an expanded key, rho and the polynomials go on.
inline void split_key(uint32_t level, uint32_t key_bytes, WordStream &key, WordStream &to_hash,
                      WordStream &rest) {
  const uint32_t k_at = SEED_WORDS + (is_expanded(level, key_bytes) ? 1 : 0);
each_word:
  for (uint16_t i = 0; i != static_cast<uint16_t>(key_bytes / 8); i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = key.read();
    if (i >= k_at && i < k_at + SEED_WORDS + DIGEST_WORDS) {
      to_hash.write(word);
    } else {
      rest.write(word);
    }
  }
}

// Gives each job's status, then mu = H(tr, M') and rho'' = H(K, rnd, mu), from one core.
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
  for (uint16_t index = 0; index != count; index++) {
#pragma HLS pipeline off
    const Job job = jobs.read();
    statuses.write(job.status);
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
}

inline void receive_seeds(WordStream &in, uint8_t first, uint8_t words,
                          uint64_t seeds[PASS_SEED_WORDS]) {
#pragma HLS inline
receive:
  for (uint8_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    seeds[(first + i) % PASS_SEED_WORDS] = in.read();
  }
}

// Zeros, unless the status is STATUS_OK.
inline void write_signature(uint32_t level, uint8_t status, const uint64_t commitment[DIGEST_WORDS],
                            const uint64_t response[RESPONSE_WORDS],
                            const uint8_t positions[2][HINT_BYTES / 2],
                            const uint8_t ends[MAX_ROWS], WordStream &records) {
#pragma HLS inline
  const bool wanted = status == STATUS_OK;
commitment_and_z:
  for (uint16_t i = 0; i != commitment_words(level) + z_words(level); i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = i < commitment_words(level)
                              ? commitment[i % DIGEST_WORDS]
                              : response[(i - commitment_words(level)) % RESPONSE_WORDS];
    records.write(wanted ? word : 0);
  }

  const uint8_t count = ends[(rows(level) - 1) % MAX_ROWS];
  uint64_t word = 0;
hints:
  for (uint8_t i = 0; i != 8 * hint_words(level); i++) {
#pragma HLS pipeline II = 1
    const uint8_t byte = hint_byte(level, i, count, positions, ends);
    word = word >> 8 | uint64_t{wanted ? byte : uint8_t{0}} << 56;
    if (i % 8 == 7) {
      records.write(word);
    }
  }
  records.write(status_word(status, signature_bytes(level)));
}

// Loads the key, commits and responds until each job has a signature, and wipes every secret. The
// datapath has one call site, so the passes are the states of one loop.
inline void sequence_passes(uint32_t level, uint16_t count, uint32_t key_bytes, WordStream &key,
                            hls::stream<uint8_t> &statuses, WordStream &digests,
                            WordStream &records) {
  static uint64_t seeds[PASS_SEED_WORDS];
  static uint64_t commitment[DIGEST_WORDS];
  static uint64_t response[RESPONSE_WORDS];
  static uint8_t positions[2][HINT_BYTES / 2];
#pragma HLS array_partition variable = positions type = complete dim = 1
  static uint8_t ends[MAX_ROWS];

  Pass pass = PASS_EXPAND;
  uint8_t key_status = STATUS_OK;
  if (is_expanded(level, key_bytes)) {
    pass = PASS_LOAD;
    key_status = key.read() == (EXPANDED_TAG | (level & 0xff)) ? STATUS_OK : STATUS_KEY_HEADER;
  }
  receive_seeds(key, RHO_AT, SEED_WORDS, seeds);

  uint16_t started = 0;
  uint16_t attempts = 0;
  uint16_t kappa = 0;
  uint8_t status = STATUS_OK;
passes:
  for (;;) {
#pragma HLS pipeline off
    bool key_in_range = false;
    bool accepted = false;
    run_pass(level, pass, makes_matrix(pass) ? 1 : 0, pass == PASS_WIPE,
             pass == PASS_COMMIT ? commitment_words(level) : 0, kappa, seeds, key, key_in_range,
             commitment, response, positions, ends, accepted);
    if (pass == PASS_WIPE) {
      break;
    }
    if (pass == PASS_COMMIT) {
    keep_commitment:
      for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
        seeds[(COMMITMENT_AT + i) % PASS_SEED_WORDS] = commitment[i];
      }
      pass = PASS_RESPOND;
      continue;
    }

    // A valid key is always in range, and the number of attempts is independent of the key.
    key_status = declassified(key_in_range) ? key_status : uint8_t{STATUS_KEY_COEFFICIENT};
    if (pass == PASS_RESPOND) {
      attempts++;
      const bool rejected = status == STATUS_OK && !declassified(accepted);
      if (rejected && attempts != MAX_ATTEMPTS) {
        kappa = static_cast<uint16_t>(kappa + columns(level));
        pass = PASS_COMMIT;
        continue;
      }
      write_signature(level, rejected ? uint8_t{STATUS_SIGN_EXHAUSTED} : status, commitment,
                      response, positions, ends, records);
    }

    pass = started == count ? PASS_WIPE : PASS_COMMIT;
    if (pass == PASS_COMMIT) {
      const uint8_t job_status = statuses.read();
      status = key_status != STATUS_OK ? key_status : job_status;
      receive_seeds(digests, MU_AT, 2 * DIGEST_WORDS, seeds);
      started++;
      attempts = 0;
      kappa = 0;
    }
  }
  wipe_words<PASS_SEED_WORDS>(seeds);
  wipe_words<DIGEST_WORDS>(commitment);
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
  WordStream digests("digests");
#pragma HLS stream variable = digests depth = 16
  WordStream records("records");

  read_key_and_jobs(key, key_bytes, jobs, job_words, key_words, words);
  split_key(level, key_bytes, key_words, hash_key, signing_key);
  frame_jobs<JobRules<JOB_SIGN>>(level, count, job_words, words, framed, payload);
  hash_jobs(count, hash_key, framed, payload, statuses, digests);
  sequence_passes(level, count, key_bytes, signing_key, statuses, digests, records);
  write_records<JOB_SIGN>(level, count, records, results);
}

} // namespace mldsa

#endif
