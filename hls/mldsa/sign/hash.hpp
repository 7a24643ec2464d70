// The stage that hashes anything but a numbered seed: mu and rho'' of each job, and the commitment
// hash and the bytes of c of each attempt. It keeps its hashes, since each is the prefix of
// another.
#ifndef PQFPGA_MLDSA_SIGN_HASH_HPP
#define PQFPGA_MLDSA_SIGN_HASH_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/widths.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/encode.hpp"
#include "mldsa/sign/hash_once.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// What the stage keeps, in words. K, rnd and the next job's mu are the message of rho''.
constexpr uint8_t K_AT = 0;
constexpr uint8_t RND_AT = K_AT + SEED_WORDS;
constexpr uint8_t NEXT_MU_AT = RND_AT + SEED_WORDS;
constexpr uint8_t TR_AT = NEXT_MU_AT + DIGEST_WORDS;
constexpr uint8_t MU_AT = TR_AT + DIGEST_WORDS;
constexpr uint8_t COMMITMENTS_AT = MU_AT + DIGEST_WORDS; // one for each slot
static_assert(COMMITMENTS_AT + 2 * DIGEST_WORDS == KEPT_WORDS, "those are all");
// Key generation has xi in the place of rnd, with k and l behind it. Its rho and K then stand
// before tr, as in a secret key.
constexpr uint8_t KEY_HEAD_AT = NEXT_MU_AT;

// The seeds for later passes are rho'', or rho', K and rho.
constexpr uint8_t NEXT_RHO_AT = DIGEST_WORDS + SEED_WORDS;

constexpr uint8_t commitment_at(uint32_t slot) { return COMMITMENTS_AT | slot * DIGEST_WORDS; }

// The words of a record that come from this stage in a pass.
constexpr uint32_t words_from_hash(uint32_t level, Pass pass) {
  return has(pass, STEP_WRITE)      ? commitment_words(level)
         : has(pass, STEP_GENERATE) ? SEED_WORDS
         : has(pass, STEP_DELIVER)  ? KEY_HEAD_WORDS
                                    : 0;
}

// A pass makes a run of these.
enum Hash : uint8_t {
  OF_COMMITMENT,
  OF_CHALLENGE,
  OF_MESSAGE,
  OF_MASK_SEED,
  NO_HASH,
  OF_KEY_SEED = 6,
  OF_PUBLIC_KEY = 7 // OF_COMMITMENT follows
};

constexpr uint8_t first_hash(Pass pass) {
  return has(pass, STEP_SEEDS)                                          ? OF_KEY_SEED
         : has(pass, STEP_GENERATE | STEP_PUBLIC)                       ? OF_PUBLIC_KEY
         : has(pass, STEP_COMMIT | STEP_WIPE | STEP_CLAIM | STEP_CHECK) ? OF_COMMITMENT
                                                                        : OF_MESSAGE;
}

constexpr uint8_t hash_after_last(Pass pass) {
  return has(pass, STEP_SEEDS)      ? OF_PUBLIC_KEY
         : has(pass, STEP_GENERATE) ? OF_COMMITMENT
         : has(pass, STEP_CHECK)    ? OF_CHALLENGE
         : has(pass, STEP_UNPACK)   ? OF_MASK_SEED
         : has(pass, STEP_DIGEST)   ? NO_HASH
                                    : OF_MESSAGE;
}

inline Hashing hashing_for(uint32_t level, const Orders &orders, const Job &job, uint8_t hash) {
#pragma HLS inline
  Hashing hashing = {8 * (TR_AT - K_AT), K_AT, TR_AT - K_AT, DIGEST_WORDS, false};
  if (hash == OF_COMMITMENT) {
    const uint32_t words = has(orders.pass, STEP_WIPE) ? ENCODED_DEPTH : w1_words(level);
    hashing = {8 * (DIGEST_WORDS + words), MU_AT, DIGEST_WORDS, DIGEST_WORDS, true};
  } else if (hash == OF_CHALLENGE) {
    const uint8_t words = static_cast<uint8_t>(commitment_words(level));
    hashing = {8U * words, commitment_at(orders.committing), words, CHALLENGE_WORDS, false};
  } else if (hash == OF_MESSAGE) {
    hashing = {MU_BYTES + message_bytes(job), TR_AT, DIGEST_WORDS, DIGEST_WORDS, false};
  } else if (IS_UNIFIED && hash == OF_KEY_SEED) {
    hashing = {SEED_BYTES + 2, RND_AT, SEED_WORDS + 1, KEY_HEAD_WORDS, false};
  } else if (IS_UNIFIED && hash == OF_PUBLIC_KEY) {
    const bool is_new = has(orders.pass, STEP_GENERATE);
    const uint8_t words = is_new ? SEED_WORDS : 0;
    hashing = {public_key_bytes(level), KEY_HEAD_AT, words, DIGEST_WORDS, is_new};
  }
  return hashing;
}

// Takes a hash from `result`, or from the payload if it is given. True unless CHECK finds another
// commitment hash than the claimed one.
inline bool keep_hash(uint32_t level, const Orders &orders, uint8_t hash, bool is_given,
                      const uint64_t result[RESULT_WORDS], WordStream &payload,
                      uint64_t kept[KEPT_WORDS], uint64_t next_seeds[RESULT_WORDS]) {
#pragma HLS inline
  const Pass pass = orders.pass;
  const bool is_of_seed = IS_UNIFIED && hash == OF_KEY_SEED;
  const uint8_t at = hash == OF_COMMITMENT                 ? commitment_at(orders.committing)
                     : IS_UNIFIED && hash == OF_PUBLIC_KEY ? TR_AT
                     : has(pass, STEP_UNPACK)              ? MU_AT
                                                           : NEXT_MU_AT;
  const uint32_t words = is_of_seed              ? KEY_HEAD_WORDS
                         : hash == OF_COMMITMENT ? commitment_words(level)
                                                 : DIGEST_WORDS;
  // Nothing of a wipe's hashes is kept, so that the stage ends as zeros.
  const bool keeps = !has(pass, STEP_WIPE) && hash != OF_CHALLENGE && hash != OF_MASK_SEED;
  bool matches = true;
  uint8_t i = 0;
keep_hash:
  for (CountdownIn<int8_t> left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // A load counts only in CHECK, where each step has a place of its own. One store keeps its
    // order.
#pragma HLS dependence variable = kept type = inter dependent = false
    const uint64_t word = result[i];
    // K comes last of a key's seeds, and takes the place of the start of rho'.
    const uint8_t place = at | i % DIGEST_WORDS;
    matches &= !has(pass, STEP_CHECK) | (word == kept[place]);
    if (keeps && (i < DIGEST_WORDS || i >= NEXT_RHO_AT)) {
      kept[place] = is_given ? payload.read() : word;
    }
    if (hash == OF_MASK_SEED || is_of_seed) {
      next_seeds[(i + (is_of_seed ? NEXT_RHO_AT : 0)) % RESULT_WORDS] = word;
    }
    i = (i + 1) % RESULT_WORDS;
  }
  return matches;
}

// rho'' and a signature give s1, and a core can be run backwards. So a wipe ends with a commitment
// of zeros, whose hashes replace the last ones in the core, in the FIFOs and in the next stage.
// `job_status` is that of the header that the pass reads, or after CHECK a verdict.
//   in   key           EXPAND, LOAD: K and tr. WIPE: a flush
//   in   jobs          DIGEST, SEEDS, UNPACK: a header
//   in   payload       PUBLIC: the key. CLAIM: a commitment hash. For an accepted header, DIGEST
//                      and SEEDS: a seed; DIGEST and UNPACK: the message. The last pass: a flush
//   in   w1            ROW_STEPS: w1 or t1, 17 words in 41 cycles. WIPE: a flush
//   out  commitments   words_from_hash. WIPE: a flush
//   out  challenge     COMMIT, CLAIM, WIPE: CHALLENGE_WORDS, 17 in 41 cycles
inline void hash_messages(uint32_t level, const Orders orders, WordStream &key,
                          hls::stream<Job> &jobs, WordStream &payload, WordStream &w1,
                          WordStream &commitments, WordStream &challenge,
                          uint64_t next_seeds[RESULT_WORDS], uint8_t &job_status) {
  static uint64_t kept[KEPT_WORDS];
  static uint64_t result[RESULT_WORDS];
  const Pass pass = orders.pass;

  uint8_t at = has(pass, STEP_GENERATE | STEP_DELIVER)
                   ? KEY_HEAD_AT
                   : commitment_at(next_commitment_slot(orders.committing));
to_record:
  for (CountdownIn<int8_t> left(words_from_hash(level, pass)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    commitments.write(kept[at]);
    at = fits<6>(at + 1);
  }
  if (has(pass, STEP_BEGIN)) {
  take_mu:
    for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
      // The two digests do not overlap.
#pragma HLS dependence variable = kept type = inter dependent = false
      kept[MU_AT | i] = kept[NEXT_MU_AT | i];
    }
  }
  if (has(pass, KEY_STEPS)) {
  k_and_tr:
    for (uint8_t i = 0; i != SEED_WORDS + DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
      kept[fits<6>(i < SEED_WORDS ? K_AT + i : TR_AT - SEED_WORDS + i)] = key.read();
    }
  }
  if (has(pass, STEP_WIPE)) {
    wipe_words<KEPT_WORDS>(kept);
  drop_flushes:
    for (CountdownIn<int8_t> left(DEFAULT_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      key.read();
      payload.read();
    }
  }
  if (is_last_verdict(pass)) {
    drop_flush(payload);
  }
  Job job = {0, 0, STATUS_OK, 0, false};
  if (has(pass, STEP_DIGEST | STEP_SEEDS | STEP_UNPACK)) {
    job = jobs.read();
  }
  if (has(pass, STEP_DIGEST | STEP_SEEDS)) {
  seed:
    for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
      kept[RND_AT | i] = read_payload(job, payload);
    }
  }
  if (has(pass, STEP_SEEDS)) {
    kept[RND_AT + SEED_WORDS] = columns(level) << 8 | rows(level);
  }

  bool matches = true;
each_hash:
  for (uint8_t hash = first_hash(pass); hash != hash_after_last(pass); hash = wrap<3>(hash + 1)) {
#pragma HLS pipeline off
    const bool is_given = hash == OF_MESSAGE ? job.status == STATUS_OK && job.is_hashed
                                             : hash == OF_COMMITMENT && has(pass, STEP_CLAIM);
    if (!is_given) {
      hash_once(hashing_for(level, orders, job, hash), kept, payload, w1, result, challenge);
    }
    matches = keep_hash(level, orders, hash, is_given, result, payload, kept, next_seeds);
  }
  const uint8_t verdict = matches ? STATUS_VALID : STATUS_INVALID;
  job_status = has(pass, STEP_CHECK) ? verdict : job.status;

  if (has(pass, STEP_WIPE)) {
  wipe_results:
    for (uint8_t i = 0; i != RESULT_WORDS; i++) {
#pragma HLS pipeline II = 1
      result[i] = 0;
      next_seeds[i] = 0;
    }
    flush(commitments);
  }
}

} // namespace mldsa

#endif
