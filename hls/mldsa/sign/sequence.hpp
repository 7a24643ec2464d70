// The signer's control: which pass comes next.
#ifndef PQFPGA_MLDSA_SIGN_SEQUENCE_HPP
#define PQFPGA_MLDSA_SIGN_SEQUENCE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/expanded_key.hpp"
#include "common/flush.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/datapath.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr Pass FIRST_PASS = LOW_MEMORY ? STEP_SAMPLE | STEP_COMMIT : STEP_SAMPLE;
constexpr Pass RESPONSE_PASS = STEP_SAMPLE | STEP_RESPOND | (LOW_MEMORY ? 0 : STEP_COMMIT);

// The next pass of a job that has not ended. `accepted` is the verdict of the last, if it gave one.
constexpr Pass pass_after(Pass pass, bool accepted) {
  if (has(pass, STEP_RESPOND | STEP_HINT)) {
    return accepted ? STEP_HINT : LOW_MEMORY ? FIRST_PASS : RESPONSE_PASS;
  }
  return has(pass, STEP_COMMIT) ? RESPONSE_PASS : STEP_SAMPLE | STEP_COMMIT;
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

// Loads the key, makes attempts until each job has a signature, and wipes every secret. The
// datapath has one call site, so the passes are the states of one loop.
//   in   key        rho, the polynomials and the key's tail, in the first pass
//   in   statuses   one as each job starts; a flush
//   in   digests    16 words as each job starts, and 16 before the wipe
//   out  records    one for each job, in the pass after its last; a flush
inline void sequence_passes(uint32_t level, uint16_t count, uint32_t key_bytes, WordStream &key,
                            hls::stream<uint8_t> &statuses, WordStream &digests,
                            WordStream &records) {
  static uint64_t seeds[PASS_SEED_WORDS];
  static uint64_t commitment[DIGEST_WORDS];

  Pass pass = is_expanded(level, key_bytes) ? STEP_LOAD : STEP_EXPAND;
  uint8_t key_status = STATUS_OK;
  receive_seeds(key, RHO_AT, SEED_WORDS, seeds);

  uint16_t started = 0;
  uint16_t rejections = 0;
  uint16_t kappa = 0;
  uint8_t newest = 0;
  uint8_t status = STATUS_OK;
  uint8_t ended_status = STATUS_OK;
passes:
  for (;;) {
#pragma HLS pipeline off
    bool key_in_range = false;
    bool accepted = false;
    const Orders orders = {pass, kappa, newest, ended_status};
    run_pass(level, orders, makes_matrix(pass) ? 1 : 0, has(pass, STEP_WIPE), seeds, key,
             key_in_range, commitment, accepted, records);
    if (has(pass, STEP_WIPE)) {
      break;
    }

    const bool has_job = !has(pass, STEP_EXPAND | STEP_LOAD);
    if (!has_job) {
      key_status = read_key_status(key);
    }
    // A valid key is always in range.
    key_status = declassified(key_in_range) ? key_status : uint8_t{STATUS_KEY_COEFFICIENT};
    // The chance that z and w - c s2 pass is the same for every key. What the hints are made from
    // then follows from z, c and t, none of which the scheme needs to hide.
    accepted = declassified(accepted);
    const bool has_verdict = has(pass, STEP_RESPOND | STEP_HINT);
    if (has_verdict && !accepted) {
      rejections++;
      status = rejections == MAX_ATTEMPTS ? uint8_t{STATUS_SIGN_EXHAUSTED} : status;
    }

    // A refused job ends after one whole attempt, so that a blank call passes through every stage.
    if (!has_job || (has_verdict && status != STATUS_OK) || (has(pass, STEP_HINT) && accepted)) {
      pass = (has_job ? STEP_WRITE : 0) | (started == count ? STEP_WIPE : FIRST_PASS);
      ended_status = status;
      if (has(pass, STEP_SAMPLE)) {
        const uint8_t job_status = statuses.read();
        status = key_status != STATUS_OK ? key_status : job_status;
        started++;
        rejections = 0;
        kappa = 0;
      }
      receive_seeds(digests, MU_AT, 2 * DIGEST_WORDS, seeds);
      continue;
    }

    // Every commitment but a job's first overlaps, or holds, the sampling of a new y.
    pass = pass_after(pass, accepted);
    if (has(pass, STEP_COMMIT)) {
      kappa = static_cast<uint16_t>(kappa + columns(level));
      newest = (newest + 1) % Y_SLOTS;
    }
    if (has(pass, STEP_RESPOND)) {
    keep_commitment:
      for (uint8_t i = 0; i != DIGEST_WORDS; i++) {
#pragma HLS pipeline II = 1
        seeds[(COMMITMENT_AT + i) % PASS_SEED_WORDS] = commitment[i];
      }
    }
  }
  wipe_words<PASS_SEED_WORDS>(seeds);
  wipe_words<DIGEST_WORDS>(commitment);
  drop_flush(statuses);
  flush(records);
}

} // namespace mldsa

#endif
