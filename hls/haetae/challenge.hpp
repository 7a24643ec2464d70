// The challenge c, from the buckets W, the parities p and mu.
//
// Its hash is a request to serve_shake256 of common/shake_requests.hpp: challenge_request, then
// what pack_buckets gives, the BIT_WORDS of p, and the first CHALLENGE_MU_WORDS of mu.
// sample_challenge takes the answer.
#ifndef PQFPGA_HAETAE_CHALLENGE_HPP
#define PQFPGA_HAETAE_CHALLENGE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/low_bits_first.hpp"
#include "common/registers.hpp"
#include "common/shake_requests.hpp"
#include "common/widths.hpp"
#include "haetae/params.hpp"
#include "haetae/rounding.hpp"

namespace haetae {

constexpr uint32_t BUCKET_ROW_WORDS = BUCKET_BITS * BIT_WORDS; // in every mode
constexpr uint32_t CHALLENGE_MU_WORDS = 4;
constexpr uint32_t MAX_CHALLENGE_BYTES = 2048; // for serve_shake256, if it has no longer message

// The words squeezed. In modes 2 and 3, two blocks are too few with probability below 2^-240.
constexpr uint32_t challenge_words(uint32_t mode) {
  return is_mode_5(mode) ? BIT_WORDS : 2 * SHAKE256_RATE_WORDS;
}

constexpr uint32_t challenge_bytes(uint32_t k) {
  return 8 * (k * BUCKET_ROW_WORDS + BIT_WORDS + CHALLENGE_MU_WORDS);
}

constexpr uint64_t challenge_request(uint32_t mode) {
  return shake_request(
      by_mode(mode, challenge_bytes(rows(2)), challenge_bytes(rows(3)), challenge_bytes(rows(5))),
      static_cast<uint8_t>(challenge_words(mode)));
}

// Takes the k rows of W without a header, a pair a cycle, and gives BUCKET_ROW_WORDS for each. A
// FIFO of 8 words lets it go on while the core permutes.
inline void pack_buckets(uint32_t mode, PairStream &in, WordStream &out) {
#pragma HLS inline
  // Modes 2 and 3 have fields of 8 bits, and 32 bytes of zeros after each row.
  const uint32_t last_step = is_mode_5(mode) ? PAIRS - 1 : PAIRS + BIT_WORDS - 1;
  GrainWriter<2> writer;
  uint8_t step = 0;
pack_buckets:
  for (Countdown rows_left(rows(mode)); rows_left.any();) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    uint64_t word = 0;
    bool has_word = true;
    if (step < PAIRS) {
      const Pair pair = fits<BUCKET_BITS>(in.read());
      const int32_t fields = pair.even | (is_mode_5(mode) ? pair.odd << 9 : pair.odd << 8);
      has_word = writer.put(static_cast<uint32_t>(fields), is_mode_5(mode) ? 18 : 16, word);
    }
    if (has_word) {
      out.write(word);
    }
    const bool row_ends = step == last_step;
    step = row_ends ? 0 : static_cast<uint8_t>(step + 1);
    if (row_ends) {
      rows_left.step();
    }
  }
}

// Appends the parities of a pair to a word of p, which is whole after every 32nd pair.
inline uint64_t with_parities(uint64_t word, const Pair &pair) {
#pragma HLS inline
  return word >> 2 | static_cast<uint64_t>(pair.even & 1) << 62 |
         static_cast<uint64_t>(pair.odd & 1) << 63;
}

// Coefficient i is bit i % 64 of word i / 64.
using BitPolynomial = uint64_t[BIT_WORDS];
using BitMemory = bool[N];

// Sets c[j], or c[i] if c[j] is set already. i is in the upper half.
inline void add_one(BitPolynomial &c, uint32_t i, uint32_t j) {
#pragma HLS inline
  const uint64_t was_set = c[j / 64] >> j % 64 & 1;
each_word:
  for (uint32_t w = 0; w < BIT_WORDS; w++) {
#pragma HLS unroll
    const uint64_t has_j = j / 64 == w ? 1 : 0;
    const uint64_t has_i = (i / 64 | 2) == w ? was_set : 0;
    c[w] |= has_j << j % 64 | has_i << i % 64;
  }
}

inline void add_one(BitMemory &c, uint32_t i, uint32_t j) {
#pragma HLS inline
  c[c[j] ? i : j] = true;
}

// Modes 2 and 3: sets tau bits of a c that is zero, at a byte in 2 cycles. Returns the words
// unread.
template <typename Bits> uint32_t place_ones(uint32_t mode, WordStream &words, Bits &c) {
#pragma HLS inline
  uint8_t unread = 2 * SHAKE256_RATE_WORDS;
  uint64_t word = 0;
  uint8_t byte = 0; // of the word
  uint16_t i = static_cast<uint16_t>(N - tau(mode));
place:
  for (; (i & N) == 0 && (byte != 0 || unread != 0); byte = wrap<3>(byte + 1)) {
#pragma HLS pipeline II = 2
    word >>= 8;
    if (byte == 0) {
      word = words.read();
      unread = fits<6>(unread - 1);
    }
    const uint8_t j = static_cast<uint8_t>(word);
    // A byte that is kept is uniform up to i however many were skipped, so they say nothing of c.
    if (declassified(j <= i)) {
      add_one(c, i % N, j);
      i = fits<bits_for(N)>(i + 1);
    }
  }
  return unread;
}

// Mode 5: fills c from the words, in 32 cycles. True if it must be complemented: it has more than
// 128 ones, or 128 with c[0] among them.
inline bool read_ones(WordStream &words, BitPolynomial &c) {
#pragma HLS inline
  uint64_t word = 0;
  uint16_t weight = 0;
weigh:
  for (uint8_t byte = 0; byte != N / 8; byte++) {
#pragma HLS pipeline II = 1
    word >>= 8;
    if (byte % 8 == 0) {
      word = words.read();
      c[byte / 8 % BIT_WORDS] = word;
    }
    const uint32_t twos = (word & 0x55) + (word >> 1 & 0x55);
    const uint32_t fours = (twos & 0x33) + (twos >> 2 & 0x33);
    weight = fits<bits_for(N)>(weight + (low_bits<3>(fours) + (fours >> 4)));
  }
  return weight + (c[0] & 1) > N / 2;
}

// Takes challenge_words, and gives the BIT_WORDS of c before it drops those that it did not need. A
// rejected attempt's c is secret, so it is cleared as it leaves; the caller flushes the streams.
inline void sample_challenge(uint32_t mode, WordStream &words, WordStream &out) {
#pragma HLS inline
  static BitPolynomial c;
#pragma HLS array_partition variable = c type = complete
  clear_registers(c); // a reset may have left some

  uint64_t complement = 0;
  uint32_t unread = 0;
  if (is_mode_5(mode)) {
    complement = 0 - static_cast<uint64_t>(read_ones(words, c));
  } else {
    unread = place_ones(mode, words, c);
  }
emit:
  for (uint8_t w = 0; w != BIT_WORDS; w++) {
#pragma HLS pipeline II = 1
    out.write(c[w % BIT_WORDS] ^ complement);
  }
  clear_registers(c);
drop:
  for (CountdownIn<int8_t> left(unread); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    words.read();
  }
}

} // namespace haetae

#endif
