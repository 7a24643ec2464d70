// SHAKE (FIPS 202) over word streams: a word in or out, or a Keccak round, every cycle.
//
// The rate lanes form a ring that turns once between permutations, so words enter and leave at one
// lane and the state needs no wide multiplexer. A block takes its rate in words plus 24 cycles.
#ifndef PQFPGA_COMMON_SHAKE_HPP
#define PQFPGA_COMMON_SHAKE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/keccak.hpp"
#include "common/registers.hpp"
#include "common/widths.hpp"

constexpr uint32_t SHAKE128_RATE_WORDS = 21;
constexpr uint32_t SHAKE256_RATE_WORDS = 17;
constexpr uint8_t SHAKE_SUFFIX = 0x1f; // the four domain bits and the padding's first

struct ShakeWord {
  static constexpr uint32_t WORDS = 1;
  uint64_t bits;
  bool last;

  // For shake_nonstop.hpp.
  static ShakeWord of(const uint64_t words[WORDS]) {
#pragma HLS inline
    return {words[0], false};
  }
};

using ShakeStream = hls::stream<ShakeWord>;

constexpr uint64_t bits_of(uint64_t word) { return word; }
constexpr uint64_t bits_of(const ShakeWord &word) { return word.bits; }

template <typename Chunk> void put_squeezed(hls::stream<Chunk> &out, const Chunk &chunk) {
#pragma HLS inline
  out.write(chunk);
}

// For a reader that knows how many words come.
inline void put_squeezed(WordStream &out, const ShakeWord &word) {
#pragma HLS inline
  out.write(word.bits);
}

// Gives a message's words as they are on the stream. Another reader may bring in words of its own.
struct PlainReader {
  static uint64_t read(WordStream &in) {
#pragma HLS inline
    return in.read();
  }
};

// A message with its padding, word by word, followed by zeros. The bit that closes the last block
// is the sponge's to add.
class PaddedMessage {
public:
  explicit PaddedMessage(uint32_t bytes)
      : whole_words_(static_cast<int32_t>(bytes >> 3)), tail_bytes_(bytes % 8) {}

  // Whether the word that starts the padding has been given.
  bool ended() const { return whole_words_ < 0; }

  template <typename Reader = PlainReader> uint64_t next(WordStream &in, Reader &&reader = {}) {
#pragma HLS inline
    const bool tail = whole_words_ == 0;
    const bool whole = !tail && !ended();
    uint64_t word = 0;
    if (whole || (tail && tail_bytes_ != 0)) {
      word = reader.read(in);
    }
    if (!ended()) {
      whole_words_--;
    }
    uint64_t padded = 0;
  pad_bytes:
    for (uint32_t i = 0; i < 8; i++) {
#pragma HLS unroll
      const bool keep = whole || (tail && i < tail_bytes_);
      const uint8_t filler = tail && i == tail_bytes_ ? SHAKE_SUFFIX : 0;
      const uint8_t byte = keep ? static_cast<uint8_t>(word >> 8 * i) : filler;
      padded |= static_cast<uint64_t>(byte) << 8 * i;
    }
    return padded;
  }

private:
  int32_t whole_words_;
  uint8_t tail_bytes_;
};

// The simplest quota: a number of words, below 2^31.
class WordQuota {
public:
  explicit WordQuota(uint32_t words) : missing_(static_cast<int32_t>(words)) {}
  bool met() const { return missing_ <= 0; }
  void count(uint64_t /*word*/) { missing_--; }

private:
  int32_t missing_;
};

// Cycles from a word that meets the quota to the loop's exit test. The sponge runs on meanwhile.
constexpr uint32_t SHAKE_EXIT_DELAY = 8;

// Absorbs `bytes` bytes from `in`, then squeezes words until the quota is met, marking the last.
// The quota sees every word, so a rejection sampler stops the sponge without a stream running
// backwards; once met, it must stay met. Each call site is a Keccak core.
//
// With `is_narrow` the rate is NARROW_WORDS, and the ring closes that much earlier.
template <uint32_t RATE_WORDS, uint32_t NARROW_WORDS, typename Quota, typename Output,
          typename Reader = PlainReader>
void shake_at_rate(bool is_narrow, WordStream &in, uint32_t bytes, Quota quota, Output &out,
                   Reader reader = {}) {
#pragma HLS inline
  uint64_t state[KECCAK_LANES];
#pragma HLS array_partition variable = state type = complete
  bool finished[SHAKE_EXIT_DELAY];
#pragma HLS array_partition variable = finished type = complete
  clear_registers(state);
  clear_registers(finished);

  PaddedMessage message(bytes);
  const uint8_t first_step = is_narrow ? RATE_WORDS - NARROW_WORDS : 0;
  uint8_t step = first_step; // those below RATE_WORDS turn the ring, and the next 24 are rounds
  bool squeezing = false;

sponge:
  while (!finished[SHAKE_EXIT_DELAY - 1]) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const bool turning = step < RATE_WORDS;
    const bool block_ends = step == RATE_WORDS - 1;
    const uint32_t round = step - RATE_WORDS;
    step = step == RATE_WORDS + KECCAK_ROUNDS - 1 ? first_step : fits<6>(step + 1);

    shift_registers(finished, squeezing && quota.met());

    uint64_t absorbed = 0;
    if (turning) {
      absorbed = message.next(in, reader);
    }
    if (turning && squeezing) {
      const bool wanted = !quota.met();
      quota.count(state[0]);
      if (wanted) {
        const ShakeWord word = {state[0], quota.met()};
        put_squeezed(out, word);
      }
    }
    const bool closing = block_ends && message.ended() && !squeezing;
    absorbed |= static_cast<uint64_t>(closing) << 63;
    squeezing = squeezing || closing;

    uint64_t permuted[KECCAK_LANES];
#pragma HLS array_partition variable = permuted type = complete
    keccak_round(state, keccak_round_constant(round), permuted);
    const uint64_t entering = state[0] ^ absorbed;
  update_lanes:
    for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
      const bool is_in_ring = lane < NARROW_WORDS || (lane < RATE_WORDS && !is_narrow);
      const bool ends_ring = lane == RATE_WORDS - 1 || (lane == NARROW_WORDS - 1 && is_narrow);
      if (!turning || is_in_ring) {
        const uint64_t turned = ends_ring ? entering : state[(lane + 1) % KECCAK_LANES];
        state[lane] = turning ? turned : permuted[lane];
      }
    }
  }
}

template <uint32_t RATE_WORDS, typename Quota, typename Output, typename Reader = PlainReader>
void shake(WordStream &in, uint32_t bytes, Quota quota, Output &out, Reader reader = {}) {
#pragma HLS inline
  shake_at_rate<RATE_WORDS, RATE_WORDS>(false, in, bytes, quota, out, reader);
}

#endif
