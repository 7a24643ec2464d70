// Strict decoding of a public key: a header byte, then h in 14-bit fields, two a cycle.
#ifndef PQFPGA_FALCON_VERIFY_KEY_DECODER_HPP
#define PQFPGA_FALCON_VERIFY_KEY_DECODER_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/widths.hpp"
#include "falcon/jobs.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"
#include "falcon/public_key.hpp"
#include "falcon/verify/duos.hpp"

namespace falcon {

// Gives two fields, which are seven nibbles, a cycle. It refills eight nibbles at a time, and only
// when they are needed. The first seven are five zeros and the header.
class KeyReader {
public:
  uint32_t take(WordStream &words) {
#pragma HLS inline
    const uint64_t earlier = bits_;
    if (unread_ != 7) {
      uint32_t half = upper_half_;
      if (!has_upper_half_) {
        const uint64_t word = words.read();
        half = static_cast<uint32_t>(word);
        upper_half_ = static_cast<uint32_t>(word >> 32);
      }
      has_upper_half_ = !has_upper_half_;
      bits_ = static_cast<uint32_t>(swap_bytes(static_cast<uint16_t>(half))) << 16 |
              swap_bytes(static_cast<uint16_t>(half >> 16));
    }
    unread_ = wrap<3>(unread_ + 1);
    return low_bits<28>(static_cast<uint32_t>((earlier << 32 | bits_) >> (unread_ << 2)));
  }

private:
  static_assert(2 * PUBLIC_KEY_FIELD_BITS == 28, "two fields are seven nibbles");
  uint32_t upper_half_ = 0;
  uint32_t bits_ = 0; // its low unread_ nibbles come next
  uint8_t unread_ = 5;
  bool has_upper_half_ = false;
};

// Gives n/2 duos whatever the key holds, and returns its status.
inline uint8_t decode_public_key(uint32_t logn, WordStream &key, DuoStream &h) {
#pragma HLS inline
  KeyReader reader;
  bool bad_header = false;
  bool bad_coefficient = false;

key_fields:
  for (uint16_t i = 0; i != duo_count(logn) + 1; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const uint32_t fields = reader.take(key);
    const uint16_t even = fields >> PUBLIC_KEY_FIELD_BITS;
    const uint16_t odd = low_bits<PUBLIC_KEY_FIELD_BITS>(fields);
    if (i == 0) {
      bad_header = odd != by_degree(logn, MIN_LOGN, MAX_LOGN);
    } else {
      bad_coefficient |= even >= Q || odd >= Q;
      const Duo duo = {prescaled(logn, even), prescaled(logn, odd)};
      h.write(duo);
    }
  }
  return bad_header ? STATUS_KEY_HEADER : bad_coefficient ? STATUS_KEY_COEFFICIENT : STATUS_OK;
}

//   in   keys       `count` of 113 or 225 words, 7 in 16 cycles
//   out  h          n/2 duos for each, prescaled, one a cycle
//   out  statuses   one for each, after its duos
inline void decode_public_keys(uint32_t logn, uint32_t count, WordStream &keys, DuoStream &h,
                               hls::stream<uint8_t> &statuses) {
each_key:
  for (Countdown left(batch_size(count)); left.any(); left.step()) {
#pragma HLS pipeline off
    statuses.write(decode_public_key(logn, keys, h));
  }
}

} // namespace falcon

#endif
