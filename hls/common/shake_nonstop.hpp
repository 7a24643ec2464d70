// SHAKE of one seed under many numbers, as samplers need it, on a core that does a round in every
// cycle: a block in 24 cycles, where shake.hpp takes 24 and the rate.
//
// A message is one block, and is loaded in one step. Each finished block is copied to
// registers, and leaves from there during the next permutation. That permutation is begun before
// anyone knows whether it is wanted, and is dropped a few rounds in if the quota turns out met.
#ifndef PQFPGA_COMMON_SHAKE_NONSTOP_HPP
#define PQFPGA_COMMON_SHAKE_NONSTOP_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"

// Steps from the chunk that meets a quota to the next message. The quota sees up to as many more.
// One that takes longer to count needs a longer delay, or the round itself is cut by registers.
constexpr uint32_t SHAKE_RESTART_DELAY = 4;

// The state after a seed and a 16-bit number have been absorbed, and before they are permuted.
template <uint32_t RATE_WORDS, uint32_t SEED_WORDS>
uint64_t numbered_lane(const uint64_t (&seed)[SEED_WORDS], uint16_t number, uint32_t lane) {
#pragma HLS inline
  static_assert(SEED_WORDS + 1 < RATE_WORDS, "the padding's two ends need lanes of their own");
  return lane < SEED_WORDS        ? seed[lane % SEED_WORDS]
         : lane == SEED_WORDS     ? uint64_t{SHAKE_SUFFIX} << 16 | number
         : lane == RATE_WORDS - 1 ? uint64_t{1} << 63
                                  : 0;
}

// The words that leave in this step of a permutation. With `fresh`, the state is a finished block.
template <uint32_t KEPT_WORDS, uint32_t CHUNK_WORDS>
void next_chunk(const uint64_t (&state)[KECCAK_LANES], bool fresh, uint32_t /*round*/,
                uint64_t (&block)[KEPT_WORDS], uint64_t (&leaving)[CHUNK_WORDS]) {
#pragma HLS inline
move_block:
  for (uint32_t i = 0; i < CHUNK_WORDS + KEPT_WORDS; i++) {
#pragma HLS unroll
    const uint64_t word = fresh ? state[i] : i < KEPT_WORDS ? block[i % KEPT_WORDS] : 0;
    if (i < CHUNK_WORDS) {
      leaving[i % CHUNK_WORDS] = word;
    } else {
      block[(i - CHUNK_WORDS) % KEPT_WORDS] = word;
    }
  }
}

// For single words, choosing one takes a third of the LUTs that shifting them all does.
template <uint32_t KEPT_WORDS>
void next_chunk(const uint64_t (&state)[KECCAK_LANES], bool fresh, uint32_t round,
                uint64_t (&block)[KEPT_WORDS], uint64_t (&leaving)[1]) {
#pragma HLS inline
  const uint64_t later = block[(round - 1) % KEPT_WORDS];
  leaving[0] = fresh ? state[0] : later;
copy_block:
  for (uint32_t i = 0; i < KEPT_WORDS; i++) {
#pragma HLS unroll
    block[i] = fresh ? state[i + 1] : block[i];
  }
}

// What a stream takes in a cycle. One of bare words is for a reader that knows how many come.
template <typename Item> struct ChunkOf {
  using Type = Item;
};
template <> struct ChunkOf<uint64_t> {
  using Type = ShakeWord;
};

// Hashes `seed` with each of `numbers`, which has any(), value() and step(). A Chunk is what leaves
// in a cycle: it has WORDS, of(words) and the mark `last`. A fresh Quota, made from `settings`,
// counts the chunks of each hash, and ends it; once met, it must stay met. Each call site is a
// Keccak core.
//   out  out   for each number, chunks up to a marked one: a block's in a row, every 24 cycles
template <uint32_t RATE_WORDS, typename Quota, uint32_t RESTART_DELAY = SHAKE_RESTART_DELAY,
          typename Numbers, uint32_t SEED_WORDS, typename Item, typename... Settings>
void shake_nonstop(const uint64_t (&seed)[SEED_WORDS], Numbers numbers, hls::stream<Item> &out,
                   Settings... settings) {
#pragma HLS inline
  using Chunk = typename ChunkOf<Item>::Type;
  constexpr uint32_t CHUNK_WORDS = Chunk::WORDS;
  constexpr uint32_t CHUNKS = RATE_WORDS / CHUNK_WORDS;
  static_assert(RATE_WORDS % CHUNK_WORDS == 0, "a block is whole chunks");
  static_assert(CHUNKS + RESTART_DELAY <= KECCAK_ROUNDS, "a restart precedes the next block");

  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  uint64_t block[RATE_WORDS - CHUNK_WORDS]; // the first chunk leaves at once
#pragma HLS array_partition variable = block type = complete
  bool met[RESTART_DELAY];
#pragma HLS array_partition variable = met type = complete
  bool finished[SHAKE_EXIT_DELAY];
#pragma HLS array_partition variable = finished type = complete
  clear_registers(state);
  clear_registers(block);
  clear_registers(met);
  clear_registers(finished);
  met[RESTART_DELAY - 1] = true;

  Quota quota(settings...);
  uint8_t round = 0;
  bool fresh = false;   // whether the last step ended a permutation
  bool sending = false; // a chunk in this step

sponge:
  while (!finished[SHAKE_EXIT_DELAY - 1]) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const bool restarts = met[RESTART_DELAY - 1];
    shift_registers(finished, restarts && !numbers.any());

    uint64_t leaving[CHUNK_WORDS];
#pragma HLS array_partition variable = leaving type = complete
    next_chunk(state, fresh, round, block, leaving);
    Chunk chunk = Chunk::of(leaving);
    const bool wanted = sending && !quota.met();
    if (sending) {
      quota.count(chunk);
    }
    chunk.last = quota.met();
    if (wanted) {
      put_squeezed(out, chunk);
    }
    shift_registers(met, wanted && chunk.last);

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(round), permuted);
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      state[lane] =
          restarts ? numbered_lane<RATE_WORDS>(seed, numbers.value(), lane) : permuted[lane];
    }
    fresh = round == KECCAK_ROUNDS - 1;
    sending = !restarts && (fresh || (sending && round != CHUNKS - 1));
    round = restarts || fresh ? 0 : fits<5>(round + 1);
    if (restarts) {
      numbers.step();
      quota = Quota(settings...);
    }
  }
}

#endif
