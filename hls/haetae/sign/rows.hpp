// A mask core: from the seeds of rows to their sign bits and the random numbers of their trials.
#ifndef PQFPGA_HAETAE_SIGN_ROWS_HPP
#define PQFPGA_HAETAE_SIGN_ROWS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake_nonstop.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/trial.hpp"

namespace haetae {

// Four words with a trial in them. Only the trial unit shifts it into place, once for all cores.
struct Window {
  uint64_t first;
  uint64_t second;
  uint64_t third;
  uint64_t fourth;
  uint8_t offset; // of the trial, in pairs of bytes

  Draw draw() const {
#pragma HLS inline
    return Draw::of(aligned(first, second), aligned(second, third), aligned(third, fourth),
                    aligned(fourth, 0));
  }

  uint64_t aligned(uint64_t low, uint64_t high) const {
#pragma HLS inline
    const uint64_t near = (offset & 1) != 0 ? low >> 16 | high << 48 : low;
    const uint64_t far = (offset & 1) != 0 ? low >> 48 | high << 16 : low >> 32 | high << 32;
    return (offset & 2) != 0 ? far : near;
  }
};

using WindowStream = hls::stream<Window>;

// It holds a row's whole message, so that no core waits while another is given its own.
constexpr uint8_t SEEDS_DEPTH = 16;
// The signs wait for the gain. Progress needs those of all the rounds that a mask can touch, and of
// two more.
constexpr uint8_t SIGNS_DEPTH = IS_SMALL ? 64 : 32;

// A round with no constant, which leaves a state of zeros as it is. Round 0 follows it.
constexpr uint8_t VOID_ROUND = 31;

// shake_nonstop for a new seed in every row, which arrives during the row before. Theta's effects
// are found a step ahead, and only the seed's lanes have a multiplexer, so that other bits of the
// state need but one LUT. A row thus costs two cycles beside its rounds: one clears the state, and
// one loads the seed. A wipe has no rows, and leaves the permutation of a seed of zeros.
//   in   seeds   NUMBERED_WORDS for each round; a flush
//   out  words   row_blocks for each round, 17 words in 24 cycles; a flush of SIGNS_DEPTH
inline void squeeze_rows(const Pass pass, WordStream &seeds, WordStream &words) {
#pragma HLS inline off
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  uint64_t effect[5];
#pragma HLS array_partition variable = effect type = complete
  uint64_t block[SHAKE256_RATE_WORDS - 1];
#pragma HLS array_partition variable = block type = complete
  uint64_t seed[DIGEST_WORDS];
#pragma HLS array_partition variable = seed type = complete
  clear_registers(state);
  clear_registers(effect);
  clear_registers(block);
  clear_registers(seed);
  uint64_t nonce = 0;

  // The loop begins near the end of a block that is not sent, and ends with another.
  Countdown unbegun(rounds(pass));
  CountdownIn<int8_t> unread(unbegun.any() ? NUMBERED_WORDS : 0);
  CountdownIn<int8_t> later_blocks(0);
  uint8_t round = KECCAK_ROUNDS - NUMBERED_WORDS - 1;
  uint8_t place = 0; // of the word that leaves
  uint8_t beat = 0;
  bool has_row = false;
  bool is_over = false;
  bool clears = false;
  bool loads = false;
  bool fresh = false;
  bool sending = false;
  bool running = true;

sponge:
  while (running) {
#pragma HLS pipeline II = 1
    uint64_t leaving[1];
    next_chunk(state, fresh, place, block, leaving);
    const bool sends = sending && beat != 3;
    if (sends) {
      words.write(leaving[0]);
    }

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round_with(state, effect, keccak_round_constant(round), permuted);
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      const uint64_t message =
          numbered_lane<SHAKE256_RATE_WORDS>(seed, static_cast<uint16_t>(nonce), lane);
      if (loads) {
        permuted[lane] = lane < DIGEST_WORDS ? message : permuted[lane] | message;
      }
      state[lane] = clears ? 0 : permuted[lane];
    }
    keccak_effects(permuted, effect);
    if (clears) {
      clear_registers(effect);
    }

    if (unread.any()) {
    shift_seed:
      for (uint32_t i = 0; i < DIGEST_WORDS; i++) {
#pragma HLS unroll
        seed[i] = i == DIGEST_WORDS - 1 ? nonce : seed[(i + 1) % DIGEST_WORDS];
      }
      nonce = seeds.read();
      unread.step();
    }

    fresh = round == KECCAK_ROUNDS - 1;
    running = !(fresh && is_over);
    const bool block_ends = sends && place == SHAKE256_RATE_WORDS - 1;
    sending = fresh ? has_row : sending && !block_ends;
    place = fresh ? 0 : fits<5>(place + (sends ? 1 : 0));
    beat = fresh ? 0 : wrap<2>(beat + 1);
    round = clears ? VOID_ROUND : fresh ? 0 : wrap<5>(round + 1);
    const bool row_ends = fresh && !later_blocks.any();
    if (fresh) {
      later_blocks.step();
    }
    if (loads) {
      has_row = unbegun.any();
      is_over = !has_row;
      unbegun.step();
      unread = CountdownIn<int8_t>(unbegun.any() ? NUMBERED_WORDS : 0);
      later_blocks = CountdownIn<int8_t>(row_blocks(pass) - 1);
    }
    loads = clears;
    clears = row_ends;
  }

  if (pass.wipes) {
    drop_flush(seeds, SEEDS_DEPTH);
    flush(words, SIGNS_DEPTH);
  }
}

// Thirteen words are four trials, each of which begins two bytes further into its first word. A
// flush passes as a row whose every word goes both ways, since a write of its own takes a LUT a
// bit.
//   in   words   those of squeeze_rows, at most one a cycle
//   out  signs   BIT_WORDS for each row, but for one that only fills the last round; a flush
//   out  out     row_trials for each round; a flush of SIGNS_DEPTH
template <uint32_t CORE>
void cut_trials(const Pass pass, WordStream &words, WordStream &signs, WindowStream &out) {
#pragma HLS inline off
  const uint32_t row_words = pass.wipes ? SIGNS_DEPTH : row_blocks(pass) * SHAKE256_RATE_WORDS;
  uint16_t row = CORE;
each_row:
  for (Countdown rounds_left(pass.wipes ? 1 : rounds(pass)); rounds_left.any();
       rounds_left.step()) {
#pragma HLS pipeline off
    const bool is_wanted = row < pass.rows;
    row = fits<10>(row + MASK_CORES);
    uint64_t window[4]; // the newest first
#pragma HLS array_partition variable = window type = complete
    clear_registers(window);
    bool in_signs = true;
    uint8_t missing = 3; // words before the one that completes the signs, or a trial
    uint8_t offset = 0;  // in pairs of bytes
  each_word:
    for (Countdown left(row_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      shift_registers(window, words.read());
      const bool completes = missing == 0;
      if (pass.wipes || (in_signs && is_wanted)) {
        signs.write(window[0]);
      }
      if (pass.wipes || (!in_signs && completes)) {
        out.write({window[3], window[2], window[1], window[0], offset});
      }
      missing = !completes ? wrap<2>(missing - 1) : in_signs || offset == 3 ? 3 : 2;
      offset = wrap<2>(offset + (completes && !in_signs ? 1 : 0));
      in_signs = in_signs && !completes;
    }
  }
}

} // namespace haetae

#endif
