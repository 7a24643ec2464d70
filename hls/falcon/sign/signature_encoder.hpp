// Writes a result record of the signer: a detached signature in one of the three formats, zeros up
// to the CT size, and the status word.
#ifndef PQFPGA_FALCON_SIGN_SIGNATURE_ENCODER_HPP
#define PQFPGA_FALCON_SIGN_SIGNATURE_ENCODER_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/declassify.hpp"
#include "common/results.hpp"
#include "common/widths.hpp"
#include "falcon/interface.hpp"
#include "falcon/jobs.hpp"
#include "falcon/params.hpp"
#include "falcon/sign/ways.hpp"

namespace falcon {

constexpr uint32_t MAX_S2_MAGNITUDE = 2047;
constexpr uint32_t CT_FIELD_BITS = 12;
constexpr uint32_t COMPRESSED_HEADER = 0x30;
constexpr uint32_t CT_HEADER = 0x50;
constexpr uint32_t NONCE_ROW = 8; // NONCE_WORDS, up to a power of two

// A compressed coefficient is a sign, seven low bits, a zero for each 128, and a one.
constexpr uint32_t compressed_bits(uint32_t magnitude) { return 9 + magnitude / 128; }

constexpr uint32_t detached_bytes(uint32_t payload_bits) {
  return (payload_bits + (8 * (1 + NONCE_BYTES) + 7)) / 8;
}

// A field of at most 24 bits, starting at bit 23.
struct Field {
  uint32_t bits;
  uint32_t width;
};

// Compress, or the CT format, for one coefficient with |value| <= MAX_S2_MAGNITUDE.
inline Field coefficient_field(int16_t value, bool constant_size) {
#pragma HLS inline
  const uint32_t magnitude =
      fits<bits_for(MAX_S2_MAGNITUDE)>(static_cast<uint32_t>(value < 0 ? -value : value));
  const uint32_t sign = value < 0 ? 1 : 0;
  const uint32_t compressed = sign << 23 | (magnitude % 128) << 16 | 0x8000U >> magnitude / 128;
  const uint32_t fixed = wrap<CT_FIELD_BITS>(static_cast<uint32_t>(value)) << (24 - CT_FIELD_BITS);
  return {constant_size ? fixed : compressed,
          constant_size ? CT_FIELD_BITS : compressed_bits(magnitude)};
}

// Fields fill a word from its top bit, but its first byte goes to memory from the bottom.
inline uint64_t reverse_bytes(uint64_t word) {
#pragma HLS inline
  uint64_t reversed = 0;
reverse:
  for (uint32_t byte = 0; byte < 8; byte++) {
#pragma HLS unroll
    reversed |= low_bits<8>(word >> 8 * byte) << (56 - 8 * byte);
  }
  return reversed;
}

// Writes one whole record. With STATUS_OK, s2 must be within the norm bound
// and MAX_S2_MAGNITUDE, and `bytes` is the signature's length. Otherwise nothing but `status` is
// used. s2[h][job][j] is coefficient h n/2 + j.
inline void write_sign_record(uint32_t logn, uint8_t status, uint8_t format, uint16_t bytes,
                              uint32_t job, const uint64_t nonces[WAYS][NONCE_ROW],
                              const int16_t s2[2][WAYS][MAX_N / 2], WordStream &out) {
#pragma HLS inline off
  const uint32_t n = degree(logn);
  const bool constant_size = format == FORMAT_CT;
  uint8_t written = 0;
  uint64_t pending = 0;

  if (status == STATUS_OK) {
    // The header byte moves the nonce up by one, so its last byte starts the payload's first word.
    uint64_t carry =
        (constant_size ? CT_HEADER : COMPRESSED_HEADER) | by_degree(logn, MIN_LOGN, MAX_LOGN);
  write_nonce:
    for (uint32_t i = 0; i < NONCE_WORDS; i++) {
#pragma HLS pipeline II = 1
      const uint64_t word = nonces[job][i];
      out.write(word << 8 | carry);
      carry = word >> 56;
    }
    written = NONCE_WORDS;
    pending = carry << 56;
    uint32_t used = 8;

  write_payload:
    for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
      // Declassified: it is the signature.
      const int16_t value = declassified(s2[i < n / 2 ? 0 : 1][job][i & (n / 2 - 1)]);
      const Field field = coefficient_field(value, constant_size);
      // The head of the field completes this word, and its tail, if any, starts the next.
      const uint64_t top = static_cast<uint64_t>(field.bits) << 40;
      const uint64_t head = top >> used;
      const uint64_t tail = (top << 1) << (63 - used);
      const uint32_t end = used + field.width;
      const bool full = end >= 64;
      if (full) {
        out.write(reverse_bytes(pending | head));
        written++;
      }
      pending = full ? tail : pending | head;
      used = end % 64;
    }
  }

  // The CT size is not a whole number of words, so there is always room for the pending one.
write_zeros:
  for (uint32_t i = written; i < signature_words(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = 198
    out.write(reverse_bytes(pending));
    pending = 0;
  }

  out.write(status_word(status, bytes));
}

} // namespace falcon

#endif
