// NTRUGen's first step: the Gaussian coefficients of a seed, kept in a ring ahead of their reader.
//
// Key generation needs thousands of Keccak permutations, so this sponge does not pause to give out
// a block as the one in shake.hpp does: it copies the block, and samples it during the next
// permutation. It also stops and resumes, with its state in a RAM meanwhile.
#ifndef PQFPGA_FALCON_KEYGEN_COEFFICIENTS_HPP
#define PQFPGA_FALCON_KEYGEN_COEFFICIENTS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "falcon/keygen/gaussian.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t RING_SIZE = 4 * MAX_N;

// Four blocks are 34 samples, which is a whole number of coefficients at either degree.
constexpr uint32_t GROUP_BLOCKS = 4;

// The penalty of a coefficient that a key cannot hold: above the bound on a norm, and even.
constexpr uint32_t UNENCODABLE_WEIGHT = 1U << 15;

static_assert(MAX_SEED_BYTES < 8 * SHAKE256_RATE_WORDS, "a seed must fit one block");

static uint64_t resting_sponge[KECCAK_LANES];
static int8_t ring_values[RING_SIZE];
// The sum of the weights of all earlier coefficients, modulo 2^32. A difference of two entries
// screens a whole polynomial.
static uint32_t ring_sums[RING_SIZE];

// Positions count coefficients from the seed, modulo 2^16.
struct RingEnd {
  uint16_t position; // of the next coefficient to be made
  uint32_t sum;      // its entry in ring_sums
};

// The square, plus a penalty if a secret key cannot hold the value. It has the value's parity.
inline uint32_t coefficient_weight(uint32_t logn, int8_t value) {
#pragma HLS inline
  const int8_t limit = degree(logn) == MAX_N ? 15 : 31;
  const uint32_t square =
      fits<bits_for(UNENCODABLE_WEIGHT - 1)>(static_cast<uint32_t>(value * value));
  return square | (value > limit || value < -limit ? UNENCODABLE_WEIGHT : 0);
}

// Absorbs a seed of at most MAX_SEED_BYTES, which starts a new sequence at position 0.
inline void seed_coefficients(WordStream &seed, uint32_t bytes) {
#pragma HLS inline off
  PaddedMessage message(fits<bits_for(MAX_SEED_BYTES)>(bytes));
absorb_loop:
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS pipeline II = 1
    const uint64_t closing = lane == SHAKE256_RATE_WORDS - 1 ? 1 : 0;
    resting_sponge[lane] = message.next(seed) | closing << 63;
  }
}

// Turns random words into coefficients, a word a cycle, and appends them to the ring.
class CoefficientMaker {
public:
  explicit CoefficientMaker(RingEnd end) : position_(end.position), sum_(end.sum) {}

  RingEnd end() const { return {position_, sum_}; }

  // At degree 512 a coefficient is the sum of two samples.
  void take(uint32_t logn, uint64_t word) {
#pragma HLS inline
    const bool large = degree(logn) == MAX_N;
    const int8_t magnitude = static_cast<int8_t>(gaussian_magnitude(word));
    const int8_t sample = static_cast<int8_t>(sign_ == 0 ? 0 : sign_ < 0 ? -magnitude : magnitude);
    if (index_ == 3 || (large && index_ == 1)) {
      const int8_t value = static_cast<int8_t>(sample + (large ? 0 : first_sample_));
      ring_values[position_ % RING_SIZE] = value;
      ring_sums[position_ % RING_SIZE] = sum_;
      position_++;
      sum_ += coefficient_weight(logn, value);
    }
    if (index_ == 1) {
      first_sample_ = sample;
    }
    sign_ = gaussian_sign(word);
    index_ = wrap<2>(index_ + 1);
  }

private:
  uint16_t position_;
  uint32_t sum_;
  uint8_t index_ = 0; // of the word, among those of two samples
  int8_t sign_ = 0;   // that the previous word stands for
  int8_t first_sample_ = 0;
};

// Appends the coefficients of `groups` groups of blocks, at least one, at a round a cycle.
//
// The first and the last 25 steps exchange the state with resting_sponge, a lane at a time. So the
// first exchange leaves zeros in the RAM, and the second leaves them in the registers.
inline RingEnd make_coefficients(uint32_t logn, RingEnd end, uint8_t groups) {
#pragma HLS inline off
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  uint64_t block[SHAKE256_RATE_WORDS];
#pragma HLS array_partition variable = block type = complete
  clear_registers(state);
  clear_registers(block);

  CoefficientMaker maker(end);
  const uint16_t rounds_end = groups * (GROUP_BLOCKS * KECCAK_ROUNDS) + KECCAK_LANES;
  const uint16_t steps = rounds_end + KECCAK_LANES;
  uint8_t lane = 0;
  uint8_t round = 0;
  uint8_t unsampled = 0; // words of `block`
  bool fresh = false;    // whether the last step ended a permutation

sponge_loop:
  for (uint16_t step = 0; step != steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 146 max = 7826
    // A lane is next touched in the second exchange, after at least one permutation.
#pragma HLS dependence variable = resting_sponge type = inter dependent = true distance = 48
    // Each store has a position of its own, and the loop does not read the ring.
#pragma HLS dependence variable = ring_values type = inter dependent = false
#pragma HLS dependence variable = ring_sums type = inter dependent = false
    if (unsampled != 0) {
      maker.take(logn, block[0]);
    }
    unsampled = fresh ? SHAKE256_RATE_WORDS : unsampled != 0 ? fits<5>(unsampled - 1) : 0;
  update_block:
    for (uint32_t i = 0; i < SHAKE256_RATE_WORDS; i++) {
#pragma HLS unroll
      const uint64_t shifted =
          i + 1 < SHAKE256_RATE_WORDS ? block[(i + 1) % SHAKE256_RATE_WORDS] : 0;
      block[i] = fresh ? state[i] : shifted;
    }

    const bool exchanging = step < KECCAK_LANES || step >= rounds_end;
    const uint64_t entering = resting_sponge[lane];
    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(round), permuted);
    fresh = round == KECCAK_ROUNDS - 1;
    if (exchanging) {
      resting_sponge[lane] = state[0];
      lane = lane == KECCAK_LANES - 1 ? 0 : fits<5>(lane + 1);
    } else {
      round = fresh ? 0 : fits<5>(round + 1);
    }
  update_lanes:
    for (uint32_t i = 0; i < KECCAK_LANES; i++) {
#pragma HLS unroll
      const uint64_t shifted = i + 1 < KECCAK_LANES ? state[(i + 1) % KECCAK_LANES] : entering;
      state[i] = exchanging ? shifted : permuted[i];
    }
  }
  return maker.end();
}

// One trip of a loop over RING_SIZE rows, which clears the ring and the sponge.
inline void wipe_coefficients_row(uint32_t row) {
#pragma HLS inline
  ring_values[row] = 0;
  ring_sums[row] = 0;
  if (row < KECCAK_LANES) {
    resting_sponge[row] = 0;
  }
}

} // namespace falcon

#endif
