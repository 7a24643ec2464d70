// The control of mldsa_unified. Signing goes as in the signer, and the others take the same passes
// for each job, of which the first also ends the job before:
//
//   key generation   SEEDS, GENERATE; DELIVER
//   verification     CLAIM, with PUBLIC for a new key; UNPACK, CHECK; VERDICT
#ifndef PQFPGA_MLDSA_UNIFIED_SEQUENCE_HPP
#define PQFPGA_MLDSA_UNIFIED_SEQUENCE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/widths.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/attempts.hpp"
#include "mldsa/sign/pass.hpp"
#include "mldsa/unified/datapath.hpp"
#include "mldsa/unified/selector.hpp"

namespace mldsa {
namespace unified {

constexpr Pass first_pass(uint32_t selector, uint32_t key_bytes) {
  return makes_keys(selector) ? STEP_SEEDS
         : verifies(selector) ? STEP_PUBLIC | STEP_CLAIM
                              : key_pass(level_of(selector), key_bytes);
}

// For key generation and verification. `has_more` is whether a job has yet to begin.
constexpr Pass fixed_pass_after(uint32_t selector, Pass pass, bool has_more) {
  const Pass next_claim = STEP_CLAIM | (has_own_keys(selector) ? STEP_PUBLIC : 0);
  return has(pass, STEP_SEEDS)      ? STEP_GENERATE
         : has(pass, STEP_GENERATE) ? STEP_DELIVER | (has_more ? STEP_SEEDS : STEP_WIPE)
         : has(pass, STEP_CLAIM)    ? STEP_UNPACK
         : has(pass, STEP_UNPACK)   ? STEP_CHECK
                                    : STEP_VERDICT | (has_more ? next_claim : 0);
}

// The status of a job of those two after a pass. It is STATUS_OK until there is a verdict.
constexpr uint8_t status_after(Pass pass, uint8_t before, const Findings &found,
                               bool hints_decode) {
  if (has(pass, STEP_SEEDS) || (has(pass, STEP_UNPACK) && found.of_job != STATUS_OK)) {
    return found.of_job;
  }
  if (has(pass, STEP_UNPACK)) {
    return !hints_decode                 ? STATUS_SIGNATURE_MALFORMED
           : found.of_input != STATUS_OK ? STATUS_INVALID
                                         : STATUS_OK;
  }
  return has(pass, STEP_CHECK) && before == STATUS_OK ? found.of_job : before;
}

// The datapath has one call site, so the passes are the states of one loop. The inputs are those of
// split_inputs.
//   out  records   one for each job, less the body of a secret key; a flush
//   out  bodies    that of each new key; a flush, unless the call verifies
inline void sequence_passes(uint32_t selector, uint16_t count, uint32_t key_bytes, WordStream &rho,
                            WordStream &hash_key, WordStream &s1, WordStream &key,
                            hls::stream<Job> &jobs, WordStream &payload, WordStream &z,
                            WordStream &hints, WordStream &records, WordStream &bodies) {
  static uint64_t seed[DIGEST_WORDS];
  static uint64_t new_rho[SEED_WORDS];
  static uint64_t next_seeds[RESULT_WORDS];
  static uint64_t challenge[PACKED_CHALLENGE_WORDS];
  static uint64_t next_challenge[PACKED_CHALLENGE_WORDS];
  const uint32_t level = level_of(selector);

  Orders orders = {first_pass(selector, key_bytes), 0, 0, 0, STATUS_OK};
  Attempts attempts;
  uint16_t unbegun = count;
  bool has_ended = false;
passes:
  while (!has_ended) {
#pragma HLS pipeline off
    uint8_t of_input = STATUS_OK;
    uint8_t of_job = STATUS_OK;
    bool lows_pass = false;
    bool z_passes = false;
    bool hints_pass = false;
    bool hints_decode = false;
    const Pass pass = orders.pass = fits<PASS_BITS>(orders.pass);
    const bool wipes = has(pass, STEP_WIPE);
    run_pass(level, orders, has(pass, MATRIX_STEPS) ? 1 : 0, wipes, seed, new_rho, challenge, rho,
             hash_key, s1, key, jobs, payload, z, hints, of_input, of_job, next_seeds,
             next_challenge, lows_pass, z_passes, hints_pass, hints_decode, records, bodies);
    has_ended = wipes || is_last_verdict(pass);

    const bool all_pass = lows_pass & z_passes & hints_pass;
    const Findings found = {of_input, of_job, all_pass};
    if (signs(selector)) {
      attempts.advance(level, found, unbegun, orders);
    } else {
      unbegun = static_cast<uint16_t>(unbegun - (has(pass, STEP_SEEDS | STEP_CLAIM) ? 1 : 0));
      orders.ended_status = status_after(pass, orders.ended_status, found, hints_decode);
      orders.pass = fixed_pass_after(selector, pass, unbegun != 0);
    }

    // A wipe leaves zeros to be handed back.
    if (has(orders.pass, STEP_BEGIN | STEP_GENERATE) || wipes) {
      hand_back(next_seeds, DIGEST_WORDS, seed);
    hand_back_rho:
      for (uint8_t i = 0; i != SEED_WORDS; i++) {
#pragma HLS pipeline II = 1
        // A new rho is part of the public key. Signing has none, and leaves zeros here.
        new_rho[i] = declassified(next_seeds[NEXT_RHO_AT | i]);
      }
    }
    if (has(orders.pass, CHALLENGE_STEPS) || wipes) {
      hand_back(next_challenge, PACKED_CHALLENGE_WORDS, challenge);
    }
  }
  flush(records);
}

} // namespace unified
} // namespace mldsa

#endif
