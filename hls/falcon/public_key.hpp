// Strict decoding of a public key: a header byte, then h in 14-bit fields.
//
// The NTT wants (h[i], h[i + n/2]), so the two halves are unpacked side by side. Each half fills
// whole words but for the header byte's offset: both start one byte into a word, and they share the
// middle word.
#ifndef PQFPGA_FALCON_PUBLIC_KEY_HPP
#define PQFPGA_FALCON_PUBLIC_KEY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t PUBLIC_KEY_FIELD_BITS = 14;

// Deals the key's words to its halves.
//   in   key         113 or 225 words, one a cycle
//   out  low, high   57 or 113 words each, `low` first
inline void split_public_key(uint32_t logn, WordStream &key, WordStream &low, WordStream &high) {
  const uint32_t words = words_for(public_key_bytes(logn));
deal_words:
  for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = key.read();
    if (i <= words / 2) {
      low.write(word);
    }
    if (i >= words / 2) {
      high.write(word);
    }
  }
}

//   in   low, high   a half each, 7 words in 32 cycles
//   out  h           n/2 pairs whatever the key holds, one a cycle
//   out  status      one, after them
inline void decode_public_key(uint32_t logn, WordStream &low, WordStream &high, NttStream &h,
                              hls::stream<uint8_t> &status) {
  FieldReader low_fields;
  FieldReader high_fields;
  bool bad_header = false;
  bool bad_coefficient = false;

key_fields:
  for (uint16_t i = 0; i != pair_count(logn) + 1; i++) {
#pragma HLS pipeline II = 1
    const uint32_t width = i == 0 ? 8 : PUBLIC_KEY_FIELD_BITS;
    const uint16_t first = low_fields.take(low, width);
    const uint16_t second = high_fields.take(high, width);
    if (i == 0) {
      bad_header = first != by_degree(logn, MIN_LOGN, MAX_LOGN);
    } else {
      bad_coefficient |= first >= Q || second >= Q;
      const NttPair pair = {static_cast<int16_t>(first), static_cast<int16_t>(second)};
      h.write(pair);
    }
  }
  status.write(bad_header        ? STATUS_KEY_HEADER
               : bad_coefficient ? STATUS_KEY_COEFFICIENT
                                 : STATUS_OK);
}

} // namespace falcon

#endif
