// The signer's control, which calls one pass after another.
#ifndef PQFPGA_MLDSA_SIGN_SEQUENCE_HPP
#define PQFPGA_MLDSA_SIGN_SEQUENCE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/attempts.hpp"
#include "mldsa/sign/datapath.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

// Loads the key, makes attempts until each job has a signature, and wipes every secret. The
// datapath has one call site, so the passes are the states of one loop.
//   in   supply              A, in the first two passes, or its seed
//   in   hash_key, s1, key   the parts of the key, in the first pass
//   in   jobs, payload       each job, before it begins; a flush on the payload
//   out  records             one for each job, in the pass after its last; a flush
inline void sequence_passes(uint32_t level, uint16_t count, uint32_t key_bytes,
                            MatrixSupply &supply, WordStream &hash_key, WordStream &s1,
                            WordStream &key, hls::stream<Job> &jobs, WordStream &payload,
                            WordStream &records) {
  static uint64_t mask_seed[DIGEST_WORDS];
  static uint64_t next_mask_seed[RESULT_WORDS];
  static uint64_t challenge[PACKED_CHALLENGE_WORDS];
  static uint64_t next_challenge[PACKED_CHALLENGE_WORDS];

  Orders orders = {key_pass(level, key_bytes), 0, 0, 0, STATUS_OK};
  Attempts attempts;
  uint16_t unbegun = count;
  bool has_wiped = false;
passes:
  while (!has_wiped) {
#pragma HLS pipeline off
    uint8_t of_input = STATUS_OK;
    uint8_t of_job = STATUS_OK;
    bool lows_pass = false;
    bool z_passes = false;
    bool hints_pass = false;
    orders.pass = fits<PASS_BITS>(orders.pass);
    has_wiped = has(orders.pass, STEP_WIPE);
    run_pass(level, orders, has(orders.pass, STEP_COMMIT) ? 1 : 0, has_wiped, mask_seed, challenge,
             supply, hash_key, s1, key, jobs, payload, of_input, of_job, next_mask_seed,
             next_challenge, lows_pass, z_passes, hints_pass, records);
    const bool all_pass = lows_pass & z_passes & hints_pass;
    attempts.advance(level, {of_input, of_job, all_pass}, unbegun, orders);

    // A wipe leaves zeros to be handed back.
    if (has(orders.pass, STEP_BEGIN) || has_wiped) {
      hand_back(next_mask_seed, DIGEST_WORDS, mask_seed);
    }
    if (has(orders.pass, STEP_RESPOND) || has_wiped) {
      hand_back(next_challenge, PACKED_CHALLENGE_WORDS, challenge);
    }
  }
  flush(records);
}

} // namespace mldsa

#endif
