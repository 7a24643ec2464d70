// Every hash of key generation, on one Keccak core, from `text` to `text`.
//
// The rate lanes are a ring, as in common/shake.hpp. The next message enters while the last block
// of an answer leaves, and after the last answer zeros do. So the core always ends empty.
#ifndef PQFPGA_HAWK_KEYGEN_SPONGE_HPP
#define PQFPGA_HAWK_KEYGEN_SPONGE_HPP

#include <stdint.h>

#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/shake.hpp"
#include "common/widths.hpp"
#include "hawk/binomial.hpp"
#include "hawk/keygen/text.hpp"
#include "hawk/params.hpp"

namespace hawk {

struct TextHash {
  uint16_t message_place;
  uint16_t whole_words;
  uint32_t padding; // of the word after those
  bool has_tail;    // the message has bytes in that word, and `text` has zeros after them
  // Four hashes of less than a block, each with its number as a last byte. Their words take turns.
  bool is_fourfold;
  uint16_t skipped_words; // of the answer; none if it is fourfold
  uint16_t answer_place;
  uint8_t answer_words; // of each hash
};

// The piece of SHAKE256(S) that follows `skipped_words`. The core keeps no state for the stream,
// and starts again: few seeds need a second piece.
inline TextHash stream_hash(uint16_t seed_words, uint16_t skipped_words) {
#pragma HLS inline
  return {SEED_PLACE, seed_words,    SHAKE_SUFFIX, false,
          false,      skipped_words, STREAM_PLACE, STREAM_WORDS};
}

inline TextHash candidate_hash(uint32_t logn, uint16_t unit_place) {
#pragma HLS inline
  const uint16_t words = static_cast<uint16_t>(kgseed_words(logn));
  const uint8_t answer_words = static_cast<uint8_t>(binomial_stream_words(logn));
  return {unit_place,  words,       uint32_t{SHAKE_SUFFIX} << 8, false, true, 0,
          DRAWN_PLACE, answer_words};
}

inline TextHash public_key_hash(uint32_t logn) {
#pragma HLS inline
  static_assert(PUBLIC_KEY_BYTES_256 % 8 == 2 && PUBLIC_KEY_BYTES_512 % 8 == 0 &&
                    PUBLIC_KEY_BYTES_1024 % 8 == 0,
                "only the smallest key has a tail");
  const bool has_tail = public_key_bytes(logn) % 8 != 0;
  const uint32_t padding = has_tail ? uint32_t{SHAKE_SUFFIX} << 16 : SHAKE_SUFFIX;
  const uint16_t words = static_cast<uint16_t>(public_key_bytes(logn) / 8);
  const uint16_t place = static_cast<uint16_t>(hpub_place(logn));
  const uint8_t answer_words = static_cast<uint8_t>(hpub_words(logn));
  return {KEYS_PLACE, words, padding, has_tail, false, 0, place, answer_words};
}

// A block takes 41 cycles.
inline void run_hash(const TextHash &hash, Text &text) {
#pragma HLS inline off
  constexpr uint32_t RATE = SHAKE256_RATE_WORDS;
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  clear_registers(state);
  const int32_t last_block_from = hash.answer_words - static_cast<int32_t>(RATE);
  const uint32_t last_number = hash.is_fourfold ? BINOMIAL_STREAMS - 1 : 0;
  uint32_t step = 0;   // those below the rate turn the ring, and the next 24 are rounds
  uint32_t taken = 0;  // words of the message and its padding
  uint32_t number = 0; // of the hash whose answer comes next
  int32_t given = -static_cast<int32_t>(hash.skipped_words);
  bool squeezes = false;
  bool restarts = false; // this turn gives the last block of an answer
  bool running = true;

sponge:
  while (running) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 58 max = 2400
    // No answer is stored where its message is.
#pragma HLS dependence variable = text type = inter dependent = false
#pragma HLS dependence variable = text type = intra dependent = false
    const bool turning = step < RATE;
    const bool ends_turn = step == RATE - 1;
    const bool ends_rounds = step == RATE + KECCAK_ROUNDS - 1;
    const bool is_last_turn = restarts && number == last_number;
    const bool absorbs = !squeezes || (restarts && !is_last_turn);

    const uint64_t stored = text[(hash.message_place + taken) % TEXT_WORDS];
    const bool is_whole = taken < hash.whole_words;
    const bool is_tail = taken == hash.whole_words;
    const bool closes = absorbs && ends_turn && !is_whole;
    const uint32_t padding = hash.padding | (restarts ? wrap<2>(number + 1) : 0);
    const uint64_t absorbed = (absorbs && (is_whole || (is_tail && hash.has_tail)) ? stored : 0) |
                              (absorbs && is_tail ? padding : 0) | uint64_t{closes ? 1U : 0U} << 63;

    const uint64_t leaving = state[0];
    const uint32_t index = low_bits<8>(static_cast<uint32_t>(given));
    const uint32_t offset = hash.is_fourfold ? BINOMIAL_STREAMS * index | number : index;
    if (turning && squeezes && given >= 0 && given < hash.answer_words) {
      text[(hash.answer_place + offset) % TEXT_WORDS] = leaving;
    }

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(step - RATE), permuted);
    const uint64_t entering = (restarts ? 0 : leaving) ^ absorbed;
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      const uint64_t turned = lane + 1 < RATE    ? state[(lane + 1) % KECCAK_LANES]
                              : lane + 1 == RATE ? entering
                              : restarts         ? 0
                                                 : state[lane];
      state[lane] = turning ? turned : permuted[lane];
    }

    const bool ends_answer = ends_turn && restarts;
    running = !(ends_turn && is_last_turn);
    taken = ends_turn && hash.is_fourfold ? 0 : wrap<11>(taken + (turning ? 1 : 0));
    number = wrap<2>(number + (ends_answer ? 1 : 0));
    restarts = ends_rounds ? squeezes && given >= last_block_from : restarts;
    given = ends_answer ? 0 : fits_signed<17>(given + (turning && squeezes ? 1 : 0));
    squeezes |= closes;
    step = ends_rounds ? 0 : fits<6>(step + 1);
  }
}

} // namespace hawk

#endif
