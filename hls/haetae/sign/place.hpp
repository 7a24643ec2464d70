// The coins and the challenge of each attempt, from their hashes.
//
// sample_challenge keeps c in registers, and takes 1,600 LUTs. The signer has 256 cycles to spare,
// and so sets the ones in a RAM of single bits.
#ifndef PQFPGA_HAETAE_SIGN_PLACE_HPP
#define PQFPGA_HAETAE_SIGN_PLACE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "haetae/challenge.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

using Bits = bool[N];

inline void clear_bits(Bits &bits) {
#pragma HLS inline
clear_bits:
  for (uint16_t i = 0; i != N; i++) {
#pragma HLS pipeline II = 1
    bits[i] = false;
  }
}

// place_ones, at a byte in 2 cycles. Returns the words unread.
inline uint32_t set_bits(uint32_t mode, WordStream &words, Bits &bits) {
#pragma HLS inline
  uint8_t unread = 2 * SHAKE256_RATE_WORDS;
  uint64_t word = 0;
  uint8_t byte = 0; // of the word
  uint16_t i = static_cast<uint16_t>(N - tau(mode));
set_bits:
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
      bits[bits[j] ? i % N : j] = true;
      i = fits<bits_for(N)>(i + 1);
    }
  }
  return unread;
}

inline void pack_bits(const Bits &bits, BitPolynomial &c) {
#pragma HLS inline
  uint64_t word = 0;
pack_bits:
  for (uint16_t i = 0; i != N; i++) {
#pragma HLS pipeline II = 1
    word = word >> 1 | static_cast<uint64_t>(bits[i]) << 63;
    c[i / 64 % BIT_WORDS] = word;
  }
}

//   in   squeezed     for each attempt, a word with its coins and then challenge_words; a flush
//   out  challenges   for each attempt, a word with its coins and then c; a flush
inline void place_challenges(uint32_t mode, const Pass pass, WordStream &squeezed,
                             WordStream &challenges) {
#pragma HLS inline off
  static Bits bits;
  static BitPolynomial c;
each_mask:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    challenges.write(low_bits<2>(squeezed.read()));
    uint64_t complement = 0;
    uint32_t unread = 0;
    if (is_mode_5(mode)) {
      complement = 0 - static_cast<uint64_t>(read_ones(squeezed, c));
    } else {
      clear_bits(bits);
      unread = set_bits(mode, squeezed, bits);
      pack_bits(bits, c);
    }
  send_c:
    for (uint8_t w = 0; w != BIT_WORDS; w++) {
#pragma HLS pipeline II = 1
      challenges.write(c[w % BIT_WORDS] ^ complement);
    }
  drop_words:
    for (CountdownIn<int8_t> rest(unread); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
      squeezed.read();
    }
  }

  if (pass.wipes) {
    clear_bits(bits);
    wipe_words<BIT_WORDS>(c);
    drop_flush(squeezed);
    flush(challenges);
  }
}

} // namespace haetae

#endif
