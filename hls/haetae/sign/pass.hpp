// What one pass through the signer's datapath is to do, and the signer's knob.
//
// Rejection sampling runs backwards, and dataflow only forwards. But no mask depends on an earlier
// verdict. So a pass streams a list of attempts through the whole datapath, a few of each job that
// still lacks a signature, and only the choice of the next list waits for its end.
#ifndef PQFPGA_HAETAE_SIGN_PASS_HPP
#define PQFPGA_HAETAE_SIGN_PASS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/flush.hpp"
#include "common/shake.hpp"
#include "haetae/params.hpp"

// The Keccak cores that make masks: 4, or 1 for the small signer.
#ifndef PQFPGA_MASK_CORES
#define PQFPGA_MASK_CORES 4
#endif

namespace haetae {

constexpr uint32_t MASK_CORES = PQFPGA_MASK_CORES;
static_assert(MASK_CORES == 1 || MASK_CORES == 4, "MASK_CORES is 1 or 4");
constexpr bool IS_SMALL = MASK_CORES == 1;

// The jobs that are signed side by side. Each has a slot, and a bit in a set of slots.
constexpr uint32_t GROUP_JOBS = IS_SMALL ? 8 : 64;

struct Pass {
  uint64_t pending;       // the slots whose jobs make attempts
  uint16_t first_job;     // the job in slot 0
  uint16_t first_attempt; // of each job
  uint16_t rows;          // of all masks
  uint8_t attempts;       // of all jobs
  uint8_t attempts_each;
  bool loads_key;  // the first pass of a call
  bool takes_jobs; // the first pass of a group
  bool has_long_rows;
  bool wipes; // the last pass of a call, which has no attempts
};

// The cores take the rows in turn, across masks. In a round, each makes one.
constexpr uint32_t rounds(const Pass &pass) { return (pass.rows + MASK_CORES - 1) / MASK_CORES; }

// A core cannot learn when its row is complete, so it squeezes a fixed number of blocks. These hold
// 276 trials. If a row needs more, the pass is made again with long rows.
constexpr uint32_t SHORT_ROW_BLOCKS = 53;
constexpr uint32_t TRIAL_BYTES = 26;

constexpr uint32_t trials_in(uint32_t blocks) {
  return 8 * (blocks * SHAKE256_RATE_WORDS - BIT_WORDS) / TRIAL_BYTES;
}
constexpr uint32_t row_blocks(const Pass &pass) {
  return pass.has_long_rows ? MAX_ROW_BLOCKS : SHORT_ROW_BLOCKS;
}
constexpr uint32_t row_trials(const Pass &pass) {
  return pass.has_long_rows ? trials_in(MAX_ROW_BLOCKS) : trials_in(SHORT_ROW_BLOCKS);
}

// The message of a row, or of the coins: lambda, and a word with the nonce.
constexpr uint32_t NUMBERED_WORDS = DIGEST_WORDS + 1;

// A word with an attempt's coins, and its c.
constexpr uint8_t COINS_AND_C_WORDS = 1 + BIT_WORDS;

// What goes with an attempt from the first stage to the last.
struct Ticket {
  uint8_t slot;
  uint8_t status; // of the job, or of the key
  bool is_first;  // of its job in this pass
  bool is_last;   // that its job may make
  bool is_short;  // a row of its mask ran out of trials, so it has no verdict
  bool has_parts; // it passed every test but the encoder's, and its signature's parts follow
};

using TicketStream = hls::stream<Ticket>;

// A FIFO of one item has no multiplexer, and takes an item in every second cycle. Some streams are
// that slow in both signers, and some only at the pace of one core.
constexpr uint8_t SLOW_DEPTH = 1;
constexpr uint8_t PACED_DEPTH = IS_SMALL ? SLOW_DEPTH : DEFAULT_DEPTH;

// The depth of every stream that holds whole vectors while their attempt is elsewhere. Progress
// needs l polynomials of pairs. With one depth, a stage flushes and drops them all in one loop, and
// the stages do so side by side.
constexpr uint32_t VECTOR_DEPTH = 1024;
static_assert(VECTOR_DEPTH >= MAX_COLUMNS * PAIRS, "a stream must hold a vector");

} // namespace haetae

#endif
