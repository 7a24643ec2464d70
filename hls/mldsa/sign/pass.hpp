// What one pass through the signer's datapath is to do.
//
// Rejection sampling runs backwards, and dataflow only forwards. So the signer is one pipeline of
// sample, NTT, multiply, inverse NTT and round, which a sequencer calls once for each pass.
#ifndef PQFPGA_MLDSA_SIGN_PASS_HPP
#define PQFPGA_MLDSA_SIGN_PASS_HPP

#include <stdint.h>

#include "mldsa/params.hpp"

// 1 keeps neither A nor y: each attempt makes A again, and y twice.
#ifndef PQFPGA_LOW_MEMORY
#define PQFPGA_LOW_MEMORY 0
#endif

namespace mldsa {

static_assert(PQFPGA_LOW_MEMORY == 0 || PQFPGA_LOW_MEMORY == 1, "LOW_MEMORY is 0 or 1");
constexpr bool LOW_MEMORY = PQFPGA_LOW_MEMORY != 0;

enum Pass : uint8_t {
  PASS_EXPAND,  // unpack and transform a plain secret key, and make A
  PASS_LOAD,    // take all that from an expanded key
  PASS_COMMIT,  // w = A y, and the commitment hash of its high bits
  PASS_RESPOND, // z = y + c s1, the hints, and the verdict on the attempt
  PASS_WIPE,
};

// Where the sequencer keeps the seeds of a pass, in words.
constexpr uint32_t MU_AT = 0;
constexpr uint32_t MASK_SEED_AT = MU_AT + DIGEST_WORDS;
constexpr uint32_t COMMITMENT_AT = MASK_SEED_AT + DIGEST_WORDS;
constexpr uint32_t RHO_AT = COMMITMENT_AT + DIGEST_WORDS;
constexpr uint32_t PASS_SEED_WORDS = 32;

constexpr bool makes_matrix(Pass pass) { return pass == (LOW_MEMORY ? PASS_COMMIT : PASS_EXPAND); }

constexpr bool makes_mask(Pass pass) {
  return pass == PASS_COMMIT || (LOW_MEMORY && pass == PASS_RESPOND);
}

} // namespace mldsa

#endif
