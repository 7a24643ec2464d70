// Strict decoding of detached signatures, two bytes a cycle: header, 40-byte nonce, then s2, which
// is the algorithm Decompress.
#ifndef PQFPGA_FALCON_VERIFY_SIGNATURE_DECODER_HPP
#define PQFPGA_FALCON_VERIFY_SIGNATURE_DECODER_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "falcon/hash_to_point.hpp"
#include "falcon/jobs.hpp"
#include "falcon/params.hpp"
#include "falcon/verify/duos.hpp"

namespace falcon {

// A refused job has a body of zeros, so that those of a blank call flush the FIFO of the bodies.
constexpr uint32_t BODIES_DEPTH = 512;
constexpr uint32_t REFUSED_BODY_BYTES = 8 * BODIES_DEPTH / BLANK_VERIFICATIONS;

// How to read a signature's body, the bytes after its nonce.
struct SignatureBody {
  uint16_t bytes;
  uint8_t format; // FORMAT_ANY if the header or the length fits no format that the job allows
};

// What the decoder found.
struct DecodedSignature {
  uint32_t squared_norm; // of s2: at most 1024 * 2047^2 < 2^32, if well formed
  bool well_formed;
};

inline uint8_t signature_format(uint32_t logn, const Job &job, uint8_t header) {
#pragma HLS inline
  const bool any = job.format == FORMAT_ANY;
  if (header == by_degree(logn, 0x59, 0x5a)) {
    const bool has_ct_size = job.blob_bytes == ct_signature_bytes(logn);
    return has_ct_size && (any || job.format == FORMAT_CT) ? FORMAT_CT : FORMAT_ANY;
  }
  if (header != by_degree(logn, 0x39, 0x3a)) {
    return FORMAT_ANY;
  }
  if (job.blob_bytes == padded_signature_bytes(logn) && (any || job.format == FORMAT_PADDED)) {
    return FORMAT_PADDED;
  }
  return any || job.format == FORMAT_COMPRESSED ? FORMAT_COMPRESSED : FORMAT_ANY;
}

// Sends each job's nonce and message to the hash, and its signature's body to the decoder.
// Each stream moves at most a word a cycle.
//   in   jobs           `count` headers
//   in   payload        the signature and message of each accepted job; a flush
//   out  message_jobs   the headers, as_hashed
//   out  messages       for each job, NONCE_WORDS and its message
//   out  layouts        one for each job
//   out  bodies         for each job, the words that its layout says
//   out  drained        a token, once the payload's flush has been dropped
inline void split_signatures(uint32_t logn, uint32_t count, hls::stream<Job> &jobs,
                             WordStream &payload, hls::stream<Job> &message_jobs,
                             WordStream &messages, hls::stream<SignatureBody> &layouts,
                             WordStream &bodies, hls::stream<bool> &drained) {
split_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    const Job job = as_hashed(jobs.read());
    message_jobs.write(job);
    const bool accepted = job.status == STATUS_OK;
    const uint16_t body_bytes =
        accepted ? fits<bits_for(MAX_SIGNATURE_BYTES)>(job.blob_bytes - 1 - NONCE_BYTES)
                 : REFUSED_BODY_BYTES;
    const uint32_t signature_words = words_for(fits<bits_for(MAX_SIGNATURE_BYTES)>(job.blob_bytes));
    const uint32_t last_trip = NONCE_WORDS + words_for(body_bytes);

    // Dropping the header byte aligns the nonce and the body to words, a trip behind the input.
    uint64_t previous = 0;
  split_signature:
    for (uint32_t i = 0; i <= last_trip; i++) {
#pragma HLS pipeline II = 1
      uint64_t word = 0;
      if (i < signature_words) {
        word = payload.read();
      }
      const uint64_t aligned = previous >> 8 | word << 56;
      previous = word;
      if (i == 0) {
        const SignatureBody layout = {body_bytes,
                                      signature_format(logn, job, static_cast<uint8_t>(word))};
        layouts.write(layout);
      } else if (i <= NONCE_WORDS) {
        messages.write(aligned);
      } else {
        bodies.write(aligned);
      }
    }

    const uint32_t message_words = words_for(job.message_bytes);
  forward_message:
    for (uint32_t i = 0; i != message_words; i++) {
#pragma HLS pipeline II = 1
      messages.write(payload.read());
    }
  }
  drop_flush(payload);
  flush(drained, 1);
}

// What one byte of a body does. A coefficient takes 9 bits or more, so a byte closes at most one.
struct DecodedByte {
  int16_t value; // of the coefficient that it closes
  bool closes;
  bool invalid;    // it proves the current coefficient illegal
  bool spare_bits; // it has a one after the coefficient that it closes
};

// A coefficient is a sign, 7 low bits, and its high part as that many zeros and a one. The fixed 8
// bits after a closing one at bit p reach down to bit p of the next byte. So the mask of the bits
// below a closing one is also the mask of the next byte's unary bits, and that mask is all that one
// byte needs from the byte before in the same cycle.
class CompressedDecoder {
public:
  DecodedByte next(uint8_t byte) {
#pragma HLS inline
    const uint8_t ones = byte & unary_mask_;
    // Two bytes go round this in a cycle, so it is all bitwise logic: three LUTs for each.
    const uint8_t near = (ones | ones >> 1) | (ones >> 2 | ones >> 3);
    const uint8_t far = near >> 4;
    unary_mask_ = (near >> 1 | far >> 1) | (all_bits(~near) & all_bits(~far));
    const bool closes = ones != 0;
    const uint8_t below = closes ? unary_mask_ : 0;
    const uint8_t position = mask_width(unary_mask_);

    if (starts_) {
      fixed_bits_ = static_cast<uint8_t>((previous_ << 8 | byte) >> position_);
    }
    unary_bits_ = wrap<5>(starts_ ? position_ : unary_bits_ + 8);
    // Of the unary bits, the closing one and those below it are not zeros: ~p is -(p + 1).
    const uint8_t zeros = wrap<5>(closes ? unary_bits_ + ~position : unary_bits_);
    const int16_t magnitude = wrap<4>(zeros) << 7 | low_bits<7>(int32_t{fixed_bits_});
    const bool negative = (fixed_bits_ & 0x80) != 0;
    previous_ = byte;
    position_ = position;
    starts_ = closes;

    // A run is caught at 16 to 23 zeros, before its count can wrap.
    const bool invalid = zeros > 15 || (closes && negative && magnitude == 0);
    return {static_cast<int16_t>(negative ? -magnitude : magnitude), closes, invalid,
            (byte & below) != 0};
  }

private:
  // Eight copies of the lowest bit.
  static uint8_t all_bits(uint8_t x) {
#pragma HLS inline
    return static_cast<uint8_t>(wrap_signed<1>(int32_t{x}));
  }

  // k, for a mask of the k < 8 lowest bits.
  static uint8_t mask_width(uint8_t mask) {
#pragma HLS inline
    const uint8_t top = mask & ~(mask >> 1);
    return ((top & 0x55) != 0 ? 1 : 0) | ((top & 0x66) != 0 ? 2 : 0) | (mask >> 1 & 4);
  }

  uint8_t unary_mask_ = 0;
  uint8_t previous_ = 0;
  uint8_t position_ = 0;   // of the closing one in previous_, if it has one
  uint8_t fixed_bits_ = 0; // of the current coefficient
  uint8_t unary_bits_ = 0; // of the current coefficient, to the end of this byte
  bool starts_ = true;     // previous_ closed a coefficient
};

// Three bytes hold two signed fields of 12 bits; -2048 is forbidden.
class CtDecoder {
public:
  DecodedByte next(uint8_t byte) {
#pragma HLS inline
    const uint32_t both = previous_ << 8 | byte;
    const uint32_t field = low_bits<12>(phase_ == 1 ? both >> 4 : both);
    const bool closes = phase_ != 0;
    phase_ = phase_ == 2 ? 0 : fits<2>(phase_ + 1);
    previous_ = byte;
    // The last field ends with its byte, so no bits are ever spare.
    return {sign_extend(field, 12), closes, closes && field == 0x800, false};
  }

private:
  uint8_t previous_ = 0;
  uint8_t phase_ = 0;
};

// Both decoders see every byte, and the format picks one.
class BodyDecoder {
public:
  explicit BodyDecoder(uint8_t format)
      : is_ct_(format == FORMAT_CT), is_padded_(format == FORMAT_PADDED) {}

  DecodedByte next(uint8_t byte) {
#pragma HLS inline
    const DecodedByte as_compressed = compressed_.next(byte);
    const DecodedByte as_ct = ct_.next(byte);
    return {is_ct_ ? as_ct.value : as_compressed.value,
            is_ct_ ? as_ct.closes : as_compressed.closes,
            is_ct_ ? as_ct.invalid : as_compressed.invalid,
            is_ct_ ? as_ct.spare_bits : as_compressed.spare_bits};
  }

  // Whether a byte spoils the signature. It comes after the last coefficient, in it, or before.
  bool refuses(uint8_t byte, DecodedByte decoded, bool after_last, bool in_last) const {
#pragma HLS inline
    return after_last ? !is_padded_ || byte != 0
                      : decoded.invalid || (in_last && decoded.spare_bits);
  }

private:
  CompressedDecoder compressed_;
  CtDecoder ct_;
  bool is_ct_;
  bool is_padded_;
};

// Consumes exactly the body's words and gives exactly n/2 duos, whatever the body holds.
inline DecodedSignature decode_signature(uint32_t logn, SignatureBody layout, WordStream &body,
                                         DuoStream &s2) {
#pragma HLS inline
  BodyDecoder decoder(layout.format);
  QuarterReader quarters;
  DuoWriter writer(logn);
  uint32_t squared_norm = 0;
  bool malformed = layout.format == FORMAT_ANY;

body_bytes:
  for (int16_t after_first = static_cast<int16_t>(layout.bytes - 1); after_first >= 0;
       after_first = static_cast<int16_t>(after_first - 2)) {
#pragma HLS pipeline II = 1
    const uint16_t quarter = quarters.next(body);
    const uint8_t first_byte = static_cast<uint8_t>(quarter);
    const uint8_t second_byte = static_cast<uint8_t>(quarter >> 8);
    const bool has_second = after_first != 0;
    const DecodedByte first = decoder.next(first_byte);
    const DecodedByte second = decoder.next(second_byte);
    const Offer first_offer = {first.value, first.closes};
    const Offer second_offer = {second.value, has_second && second.closes};

    const bool full_after_first = writer.is_full() || (writer.lacks_one() && first.closes);
    const bool bad_first = decoder.refuses(first_byte, first, writer.is_full(), writer.lacks_one());
    const bool bad_second =
        decoder.refuses(second_byte, second, full_after_first, writer.lacks_one_after(first_offer));
    malformed |= bad_first || (has_second && bad_second);

    const Duo duo = writer.put(first_offer, second_offer, s2);
    squared_norm += static_cast<uint32_t>(duo.even * duo.even + duo.odd * duo.odd);
  }
  writer.fill(s2);
  return {squared_norm, !malformed && writer.is_full()};
}

//   in   layouts   one for each job
//   in   bodies    for each job, the words that its layout says, a word in 4 cycles
//   out  s2        n/2 duos for each job, at most one a cycle
//   out  decoded   one for each job, after its duos
inline void decode_signatures(uint32_t logn, uint32_t count, hls::stream<SignatureBody> &layouts,
                              WordStream &bodies, DuoStream &s2,
                              hls::stream<DecodedSignature> &decoded) {
decode_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    decoded.write(decode_signature(logn, layouts.read(), bodies, s2));
  }
}

} // namespace falcon

#endif
