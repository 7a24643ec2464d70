// Four hashes of one prefix, on four Keccak rounds that stand in a circle.
//
// Each state moves on to the next round in every cycle, so the rate is that of four cores. But the
// states enter and leave at one place, and only that has a multiplexer. Theta's effects are found a
// step ahead, so that any other bit of a state needs but one LUT.
#ifndef PQFPGA_HAWK_SIGN_CAROUSEL_HPP
#define PQFPGA_HAWK_SIGN_CAROUSEL_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "hawk/binomial.hpp"
#include "hawk/params.hpp"

namespace hawk {

constexpr uint32_t STREAMS = BINOMIAL_STREAMS;
static_assert(KECCAK_ROUNDS % STREAMS == 0, "a permutation must end where it began");

// A padded message is a block, and the two words with which a second one may start.
constexpr uint32_t MESSAGE_WORDS = SHAKE256_RATE_WORDS + 2;

// Its rounds have no constant, and so leave a state of zeros as it is.
constexpr uint8_t VOID_LAP = 7;

struct Squeezing {
  uint16_t words;      // of each stream
  uint8_t number_at;   // the half of a word, of 32 bits, that starts with the stream's number
  bool has_two_blocks; // of message
};

// What a lane of stream j absorbs, with the first block or the second.
inline uint64_t absorbed_lane(const Squeezing &job, const uint64_t (&message)[MESSAGE_WORDS],
                              uint32_t j, bool is_first, bool is_second, uint32_t lane) {
#pragma HLS inline
  constexpr uint32_t RATE = SHAKE256_RATE_WORDS;
  const bool takes_late = is_second && lane + RATE < MESSAGE_WORDS;
  const uint32_t half = 2 * (takes_late ? lane + RATE : lane);
  const uint64_t word = takes_late ? message[(lane + RATE) % MESSAGE_WORDS] : message[lane];
  const uint64_t number = (job.number_at == half ? j : 0) |
                          static_cast<uint64_t>(job.number_at == half + 1 ? j : 0) << 32;
  const bool closes = lane == RATE - 1 && (job.has_two_blocks ? is_second : is_first);
  return (is_first || takes_late ? word | number : 0) | static_cast<uint64_t>(closes) << 63;
}

inline uint64_t one_of_four(const uint64_t words[4], uint32_t index) {
#pragma HLS inline
  const uint64_t of_first_two = (index & 1) != 0 ? words[1] : words[0];
  const uint64_t of_last_two = (index & 1) != 0 ? words[3] : words[2];
  return (index & 2) != 0 ? of_last_two : of_first_two;
}

// Word `index` of a block. The step before has `shortlisted` one of each four, and this one does so
// for the next. With registers between them, each choice among four is one LUT a bit.
inline uint64_t word_of_block(const uint64_t (&block)[SHAKE256_RATE_WORDS], uint32_t index,
                              uint32_t next_index, uint64_t (&shortlisted)[4]) {
#pragma HLS inline
  const uint64_t early = one_of_four(shortlisted, index / 4);
shortlist:
  for (uint32_t i = 0; i < 4; i++) {
#pragma HLS unroll
    shortlisted[i] = one_of_four(&block[uint64_t{4} * i], next_index);
  }
  return (index & 16) != 0 ? block[16] : early;
}

// A finished block is copied to registers, and leaves from there during the next permutation.
//   in   in    MESSAGE_WORDS, without the numbers and the bit that closes the last block
//   out  out   job.words of each stream, 17 in 24 cycles
inline void squeeze_four(const Squeezing &job, WordStream &in, WordStream (&out)[STREAMS]) {
#pragma HLS inline
  constexpr uint32_t RATE = SHAKE256_RATE_WORDS;
  uint64_t message[MESSAGE_WORDS];
#pragma HLS array_partition variable = message type = complete
  uint64_t state[STREAMS * KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  uint64_t effects[STREAMS][5];
#pragma HLS array_partition variable = effects type = complete dim = 0
  uint64_t blocks[STREAMS][RATE];
#pragma HLS array_partition variable = blocks type = complete dim = 0
  uint64_t shortlists[STREAMS][4];
#pragma HLS array_partition variable = shortlists type = complete dim = 0
  uint8_t laps[STREAMS]; // of the state in each place
#pragma HLS array_partition variable = laps type = complete
  clear_registers(message);
  clear_registers(state);
  clear_registers(effects);
  clear_registers(blocks);
  clear_registers(shortlists);
no_laps:
  for (uint32_t place = 0; place < STREAMS; place++) {
#pragma HLS unroll
    laps[place] = VOID_LAP;
  }

take_message:
  for (CountdownIn<int8_t> left(MESSAGE_WORDS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
  shift_message:
    for (uint32_t i = 0; i + 1 < MESSAGE_WORDS; i++) {
#pragma HLS unroll
      message[i] = message[i + 1];
    }
    message[MESSAGE_WORDS - 1] = in.read();
  }

  // Stream j enters place 0 in step j of every 24, and is there in the next.
  Countdown unsent(job.words);
  uint8_t step = 0;
  bool takes_first = true;
  bool takes_second = false;
sponge:
  while (unsent.any()) {
#pragma HLS pipeline II = 1
    const uint32_t leaving = wrap<5>(step - (STREAMS + 2));
    const bool sends = !takes_first && !takes_second && leaving < RATE;
  each_block:
    for (uint32_t j = 0; j < STREAMS; j++) {
#pragma HLS unroll
      const uint64_t word = word_of_block(blocks[j], leaving, step - (STREAMS + 1), shortlists[j]);
      if (sends) {
        out[j].write(word);
      }
    copy_block:
      for (uint32_t lane = 0; lane < RATE; lane++) {
#pragma HLS unroll
        blocks[j][lane] = step == j + 1 ? state[lane] : blocks[j][lane];
      }
    }
    if (sends) {
      unsent.step();
    }

    uint64_t next[STREAMS][KECCAK_LANES];
#pragma HLS array_partition variable = next type = complete dim = 0
  each_round:
    for (uint32_t place = 0; place < STREAMS; place++) {
#pragma HLS unroll
      keccak_round_with(state + place * KECCAK_LANES, effects[place],
                        keccak_round_constant(STREAMS * fits<3>(laps[place]) | place),
                        next[(place + 1) % STREAMS]);
    }
    const bool enters = step < STREAMS;
  absorb:
    for (uint32_t lane = 0; lane < RATE; lane++) {
#pragma HLS unroll
      next[0][lane] ^= absorbed_lane(job, message, step % STREAMS, enters && takes_first,
                                     enters && takes_second, lane);
    }
  each_place:
    for (uint32_t place = 0; place < STREAMS; place++) {
#pragma HLS unroll
      keccak_effects(next[place], effects[place]);
    each_lane:
      for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
        state[place * KECCAK_LANES + lane] = next[place][lane];
      }
    }

    shift_registers(laps, static_cast<uint8_t>(step / STREAMS));
    const bool ends_permutation = step == KECCAK_ROUNDS - 1;
    takes_second = ends_permutation ? takes_first && job.has_two_blocks : takes_second;
    takes_first = takes_first && !ends_permutation;
    step = ends_permutation ? 0 : fits<5>(step + 1);
  }
}

} // namespace hawk

#endif
