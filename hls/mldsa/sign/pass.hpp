// What one pass through the signer's datapath is to do, and the signer's knobs.
//
// Rejection sampling runs backwards, and dataflow only forwards. So the signer is one pipeline of
// sample, NTT, multiply, inverse NTT, round and hash, which a sequencer calls once for each pass.
//
// An attempt has three steps that wait for each other: sample, commit and respond. A pass takes
// each from another attempt, so that no stage idles, and those begun in vain cost only their RAM.
#ifndef PQFPGA_MLDSA_SIGN_PASS_HPP
#define PQFPGA_MLDSA_SIGN_PASS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/slices.hpp"
#include "mldsa/modq.hpp"
#include "mldsa/params.hpp"

// 1 does not keep A: each attempt makes it again, and attempts do not overlap.
#ifndef PQFPGA_LOW_MEMORY
#define PQFPGA_LOW_MEMORY 0
#endif

// The coefficients that each stage takes in a cycle, 2 or 4.
#ifndef PQFPGA_COEFFICIENTS
#define PQFPGA_COEFFICIENTS 2
#endif

namespace mldsa {

// The top of mldsa_unified defines this macro. It is no knob.
#ifdef PQFPGA_MLDSA_UNIFIED
constexpr bool IS_UNIFIED = true;
#else
constexpr bool IS_UNIFIED = false;
#endif

constexpr bool LOW_MEMORY = PQFPGA_LOW_MEMORY != 0;
constexpr uint32_t WIDTH = PQFPGA_COEFFICIENTS;
static_assert(PQFPGA_LOW_MEMORY == 0 || PQFPGA_LOW_MEMORY == 1, "LOW_MEMORY is 0 or 1");
static_assert(WIDTH == 2 || WIDTH == 4, "COEFFICIENTS is 2 or 4");
static_assert(!LOW_MEMORY || WIDTH == 2, "LOW_MEMORY makes only two coefficients of A a cycle");

#if PQFPGA_COEFFICIENTS == 4
using Slice = Quad;
#else
using Slice = Pair;
#endif
using SliceStream = hls::stream<Slice>;

constexpr uint32_t SLICE_PAIRS = WIDTH / 2;
constexpr uint32_t SLICES = N / WIDTH; // of a polynomial
constexpr uint32_t VECTOR_SLICES = MAX_ROWS * SLICES;

// A set of the steps below.
using Pass = uint32_t;

constexpr Pass STEP_EXPAND = 1 << 0;  // unpack and transform a plain secret key, and begin A
constexpr Pass STEP_LOAD = 1 << 1;    // take all that from an expanded key
constexpr Pass STEP_MATRIX = 1 << 2;  // keep the columns of A that STEP_EXPAND has left
constexpr Pass STEP_DIGEST = 1 << 3;  // mu and rho'' of the job that is to begin next
constexpr Pass STEP_BEGIN = 1 << 4;   // the first pass of a job
constexpr Pass STEP_SAMPLE = 1 << 5;  // sample and transform y
constexpr Pass STEP_COMMIT = 1 << 6;  // w = A y, the commitment hash of its high bits, and c
constexpr Pass STEP_RESPOND = 1 << 7; // z = y + c s1 and w - c s2, and whether both are short
constexpr Pass STEP_HINT = 1 << 8;    // c t0 and the hints, and whether they are few
constexpr Pass STEP_WRITE = 1 << 9;   // the record of the job that has just ended
constexpr Pass STEP_WIPE = 1 << 10;

// The steps of mldsa_unified. In the signer they are zero, so that nothing is built for them.
constexpr Pass unified_step(uint32_t bit) { return IS_UNIFIED ? 1U << bit : 0; }

constexpr Pass STEP_SEEDS = unified_step(11);    // keygen: rho, rho' and K
constexpr Pass STEP_GENERATE = unified_step(12); // s1, s2, A, t and tr; the public key leaves
constexpr Pass STEP_DELIVER = unified_step(13);  // the secret key of the job that has just ended
constexpr Pass STEP_PUBLIC = unified_step(14);   // verify: transform t1, and make A and tr
constexpr Pass STEP_CLAIM = unified_step(15);    // c, from the signature's commitment hash
constexpr Pass STEP_UNPACK = unified_step(16);   // transform c and z, decode the hints; mu
constexpr Pass STEP_CHECK = unified_step(17);    // A z - c t1 2^d, and whether it has that hash
constexpr Pass STEP_VERDICT = unified_step(18);  // the record of the job that has just ended
constexpr uint32_t PASS_BITS = IS_UNIFIED ? 19 : 11;

// The steps in which a stage does the same.
constexpr Pass KEY_STEPS = STEP_EXPAND | STEP_LOAD;
constexpr Pass MATRIX_STEPS = STEP_EXPAND | STEP_GENERATE | STEP_PUBLIC; // A is made to be kept
constexpr Pass VECTOR_STEPS = STEP_SAMPLE | STEP_GENERATE | STEP_UNPACK; // A gets its next factor
constexpr Pass ROW_STEPS = STEP_COMMIT | STEP_GENERATE | STEP_CHECK;     // A is multiplied
constexpr Pass CHALLENGE_STEPS = STEP_RESPOND | STEP_UNPACK;             // c is transformed
constexpr Pass PRODUCT_STEPS = STEP_RESPOND | STEP_HINT | STEP_CHECK;    // c is multiplied

constexpr bool has(Pass pass, Pass steps) { return steps != 0 && (pass & steps) != 0; }

constexpr bool is_last_verdict(Pass pass) {
  return has(pass, STEP_VERDICT) && !has(pass, STEP_CLAIM);
}

// Key generation leaves nothing in the RAMs of an attempt, and its wipe skips them.
constexpr bool wipes_attempts(Pass pass) {
  return has(pass, STEP_WIPE) && !has(pass, STEP_DELIVER);
}

// Attempts take turns in slots. y is kept from its sampling to the response, and w and the
// commitment hash from the commitment.
constexpr uint32_t MASK_SLOTS = LOW_MEMORY ? 1 : 3;
constexpr uint32_t COMMITMENT_SLOTS = LOW_MEMORY ? 1 : 2;

// What the sequencer tells the stages.
struct Orders {
  Pass pass;
  uint16_t kappa;       // ExpandMask's counter, for the attempt that samples
  uint8_t sampling;     // that attempt's mask slot
  uint8_t committing;   // the commitment slot of the attempt that commits
  uint8_t ended_status; // the status of the job whose record is written
};

constexpr uint32_t next_mask_slot(uint32_t slot) { return slot == MASK_SLOTS - 1 ? 0 : slot + 1; }
constexpr uint32_t next_commitment_slot(uint32_t slot) { return (slot + 1) % COMMITMENT_SLOTS; }

// One transform carries both secrets, as s1 + 1023 s2. Since 1023 = 2^10 - 1, the low ten bits of
// its product with c are c s1 - c s2, which is at most 392 in magnitude, and c s2 is above them.
constexpr int32_t S2_FACTOR = FOLD_FACTOR;
constexpr uint32_t S2_SHIFT = 10;

// What enters the NTT: y, the secrets and c, and in mldsa_unified -t1 2^d.
constexpr uint32_t SAMPLE_BITS = IS_UNIFIED ? ENTRY_BITS : 21;

// c, as two bits of two's complement a coefficient.
constexpr uint32_t PACKED_CHALLENGE_WORDS = 2 * N / 64;

} // namespace mldsa

#endif
