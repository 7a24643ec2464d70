// The hash of the seed, and those of Ternary that follow from it, on one Keccak core.
//
// Each is one block in and one block out. The rate lanes are a ring, as in common/shake.hpp, but
// the next message enters while an answer leaves. So a hash takes 41 cycles in all.
#ifndef PQFPGA_HAETAE_KEYGEN_SPONGE_HPP
#define PQFPGA_HAETAE_KEYGEN_SPONGE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/params.hpp"

namespace haetae {

// So that the core permutes while its last block is sampled.
constexpr uint8_t BLOCKS_DEPTH = 32;
// rho and kappa, which wait while the last key is written.
constexpr uint8_t SEEDS_DEPTH = 2 * SEED_WORDS;

using Sigma = uint64_t[DIGEST_WORDS];

// A word of a padded message: the seed, or sigma and a number. `given` is the word of either.
inline uint64_t message_word(bool is_seed, uint32_t index, uint64_t given, uint16_t number) {
#pragma HLS inline
  const uint32_t whole_words = is_seed ? SEED_WORDS : DIGEST_WORDS;
  const uint32_t last = is_seed ? SHAKE_SUFFIX : uint32_t{SHAKE_SUFFIX} << 16 | number;
  return (index < whole_words ? given : 0) | (index == whole_words ? last : 0) |
         uint64_t{index == SHAKE256_RATE_WORDS - 1 ? 1U : 0U} << 63;
}

// With `is_seed`, one hash, which gives rho, sigma and kappa. Otherwise a block for each row that
// the pass draws. It ends with a turn of the ring, which leaves nothing but a message in the state.
inline void hash_blocks(const SearchOrders &orders, bool is_seed, Sigma &sigma, WordStream &payload,
                        WordStream &rho, WordStream &seeds, WordStream &blocks) {
#pragma HLS inline
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  clear_registers(state);
  uint16_t number = orders.first_number;
  uint8_t step = 0; // those below the rate turn the ring, and the next 24 are rounds
  bool has_answer = false;

sponge:
  for (CountdownIn<int8_t> turns(1U + (is_seed ? 1 : orders.drawn_rows)); turns.any();) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    // The hash that writes sigma does not use what it reads there.
#pragma HLS dependence variable = sigma type = inter dependent = false
#pragma HLS dependence variable = sigma type = intra dependent = false
    const bool turning = step < SHAKE256_RATE_WORDS;
    uint64_t of_seed = 0;
    if (is_seed && !has_answer && step < SEED_WORDS && orders.status == STATUS_OK) {
      of_seed = payload.read();
    }
    const uint64_t of_sigma = sigma[step % DIGEST_WORDS];
    const uint64_t entering = message_word(is_seed, step, is_seed ? of_seed : of_sigma, number);

    const uint64_t leaving = state[0];
    if (has_answer && turning && !is_seed) {
      blocks.write(leaving);
    }
    if (has_answer && is_seed && step < 2 * SEED_WORDS + DIGEST_WORDS) {
      if (step < SEED_WORDS) {
        rho.write(declassified(leaving)); // rho is part of the public key
      }
      if (step < SEED_WORDS || step >= SEED_WORDS + DIGEST_WORDS) {
        seeds.write(leaving);
      } else {
        sigma[(step - SEED_WORDS) % DIGEST_WORDS] = leaving;
      }
    }

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(step - SHAKE256_RATE_WORDS), permuted);
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      const uint64_t turned = lane + 1 < SHAKE256_RATE_WORDS    ? state[(lane + 1) % KECCAK_LANES]
                              : lane + 1 == SHAKE256_RATE_WORDS ? entering
                                                                : 0;
      state[lane] = turning ? turned : permuted[lane];
    }
    if (step == SHAKE256_RATE_WORDS - 1) {
      turns.step();
      number++;
      has_answer = true;
    }
    step = step == SHAKE256_RATE_WORDS + KECCAK_ROUNDS - 1 ? 0 : fits<6>(step + 1);
  }
}

//   in   payload   if the pass begins an accepted job, its seed, a word a cycle; a last flush
//   out  rho       if it begins a job, SEED_WORDS
//   out  seeds     likewise, rho and kappa; a last flush
//   out  blocks    one for each drawn row, 17 words in 41 cycles; a last flush
inline void squeeze_secrets(const SearchOrders orders, WordStream &payload, WordStream &rho,
                            WordStream &seeds, WordStream &blocks) {
#pragma HLS inline off
  static Sigma sigma;
#pragma HLS bind_storage variable = sigma type = ram_s2p impl = lutram
  // Before the hashes, so that the core ends with zeros too.
  if (orders.wipes) {
    wipe_words<DIGEST_WORDS>(sigma);
  }
each_kind:
  for (uint8_t kind = orders.begins ? 0 : 1; kind != 2; kind++) {
#pragma HLS pipeline off
    hash_blocks(orders, kind == 0, sigma, payload, rho, seeds, blocks);
  }
  if (orders.wipes) {
    drop_flush(payload);
    flush(seeds, SEEDS_DEPTH);
    flush(blocks, BLOCKS_DEPTH);
  }
}

} // namespace haetae

#endif
