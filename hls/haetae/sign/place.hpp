// The coins and the challenge of each attempt, from their hashes.
//
// sample_challenge keeps c in registers, and takes 1,600 LUTs. The signer has 256 cycles to spare,
// and so sets the ones in a RAM of single bits.
#ifndef PQFPGA_HAETAE_SIGN_PLACE_HPP
#define PQFPGA_HAETAE_SIGN_PLACE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "haetae/challenge.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

inline void clear_bits(BitMemory &bits) {
#pragma HLS inline
clear_bits:
  for (uint16_t i = 0; i != N; i++) {
#pragma HLS pipeline II = 1
    bits[i] = false;
  }
}

inline void pack_bits(const BitMemory &bits, BitPolynomial &c) {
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
//   out  challenges   COINS_AND_C_WORDS for each attempt; a flush of as many
inline void place_challenges(uint32_t mode, const Pass pass, WordStream &squeezed,
                             WordStream &challenges) {
#pragma HLS inline off
  static BitMemory bits;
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
      unread = place_ones(mode, squeezed, bits);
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
    drop_flush(squeezed, SLOW_DEPTH);
    flush(challenges, COINS_AND_C_WORDS);
  }
}

} // namespace haetae

#endif
