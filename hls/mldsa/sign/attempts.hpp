// Which pass of a signing call comes next.
#ifndef PQFPGA_MLDSA_SIGN_ATTEMPTS_HPP
#define PQFPGA_MLDSA_SIGN_ATTEMPTS_HPP

#include <stdint.h>

#include "common/declassify.hpp"
#include "common/widths.hpp"
#include "mldsa/params.hpp"
#include "mldsa/sign/pass.hpp"

namespace mldsa {

constexpr Pass FIRST_PASS = LOW_MEMORY ? STEP_SAMPLE | STEP_COMMIT : STEP_SAMPLE;
constexpr Pass RESPONSE_PASS = STEP_RESPOND | (LOW_MEMORY ? 0 : STEP_SAMPLE | STEP_COMMIT);

// The next pass of a job that has not ended. `accepted` is the verdict of the last, if it gave one.
constexpr Pass pass_after(Pass pass, bool accepted) {
  if (has(pass, STEP_RESPOND | STEP_HINT)) {
    return accepted ? STEP_HINT : LOW_MEMORY ? FIRST_PASS : RESPONSE_PASS;
  }
  return has(pass, STEP_COMMIT) ? RESPONSE_PASS : STEP_SAMPLE | STEP_COMMIT;
}

// The pass that ends a job or follows the key's, when `unbegun` jobs are left.
constexpr Pass pass_between_jobs(Pass pass, uint32_t unbegun) {
  const Pass ending = has(pass, STEP_EXPAND) ? STEP_MATRIX : has(pass, STEP_LOAD) ? 0 : STEP_WRITE;
  const Pass beginning = STEP_BEGIN | FIRST_PASS | (unbegun == 1 ? 0 : STEP_DIGEST);
  return ending | (unbegun == 0 ? STEP_WIPE : beginning);
}

constexpr Pass key_pass(uint32_t level, uint32_t key_bytes) {
  return (is_expanded(level, key_bytes) ? STEP_LOAD : STEP_EXPAND) | STEP_DIGEST;
}

// What the stages report of a pass.
struct Findings {
  uint8_t of_input; // the key's status, after KEY_STEPS. After UNPACK, a fault if z is too long
  uint8_t of_job;   // a status, after DIGEST
  bool all_pass;    // every bound, after RESPOND or HINT
};

// Makes attempts until each job has a signature.
class Attempts {
public:
  // Turns the orders of a pass into those of the next. `unbegun` counts the jobs down.
  void advance(uint32_t level, const Findings &found, uint16_t &unbegun, Orders &orders) {
#pragma HLS inline
    const Pass pass = orders.pass;
    // A valid key is always in range.
    key_status_ = has(pass, KEY_STEPS) ? declassified(found.of_input) : key_status_;
    next_status_ = has(pass, STEP_DIGEST) ? found.of_job : next_status_;
    // The chance that z and w - c s2 pass is the same for every key. What the hints are made from
    // then follows from z, c and t, none of which the scheme needs to hide.
    const bool accepted = declassified(found.all_pass);
    const bool has_verdict = has(pass, STEP_RESPOND | STEP_HINT);
    if (has_verdict && !accepted) {
      rejections_++;
      status_ = rejections_ == MAX_ATTEMPTS ? uint8_t{STATUS_SIGN_EXHAUSTED} : status_;
    }

    // A refused job ends after one whole attempt, so that a blank call passes through every stage.
    if (has(pass, KEY_STEPS) || (has_verdict && status_ != STATUS_OK) ||
        (has(pass, STEP_HINT) && accepted)) {
      orders.pass = pass_between_jobs(pass, unbegun);
      orders.kappa = 0;
      orders.ended_status = status_;
      status_ = key_status_ != STATUS_OK ? key_status_ : next_status_;
      rejections_ = 0;
      unbegun--;
      return;
    }

    // Every commitment but a job's first overlaps, or holds, the sampling of a new y.
    orders.pass = pass_after(pass, accepted);
    if (has(orders.pass, STEP_COMMIT)) {
      orders.kappa = static_cast<uint16_t>(orders.kappa + columns(level));
      orders.sampling = fits<2>(next_mask_slot(orders.sampling));
      orders.committing = fits<1>(next_commitment_slot(orders.committing));
    }
  }

private:
  uint16_t rejections_ = 0;
  uint8_t key_status_ = STATUS_OK;
  uint8_t next_status_ = STATUS_OK;
  uint8_t status_ = STATUS_OK;
};

// A region may not read what a later stage of it writes, so the sequencer hands that back.
inline void hand_back(const uint64_t *from, uint32_t words, uint64_t *to) {
#pragma HLS inline
hand_back:
  for (uint8_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
    to[i] = from[i];
  }
}

} // namespace mldsa

#endif
