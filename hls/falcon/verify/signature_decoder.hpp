// Strict decoding of detached signatures, a byte a cycle: header, 40-byte nonce, then s2, which is
// the algorithm Decompress.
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
inline void split_signatures(uint32_t logn, uint32_t count, hls::stream<Job> &jobs,
                             WordStream &payload, hls::stream<Job> &message_jobs,
                             WordStream &messages, hls::stream<SignatureBody> &layouts,
                             WordStream &bodies) {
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
    const bool closes = ones != 0;
    const uint8_t below =
        (ones >> 1 | ones >> 2 | ones >> 3 | ones >> 4) | (ones >> 5 | ones >> 6 | ones >> 7);
    const uint8_t position = mask_width(below);
    unary_mask_ = closes ? below : 0xff;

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
  // k, for a mask of the k < 8 lowest bits.
  static uint8_t mask_width(uint8_t mask) {
#pragma HLS inline
    const uint8_t top = mask & ~(mask >> 1);
    return ((top & 0x55) != 0 ? 1 : 0) | ((top & 0x66) != 0 ? 2 : 0) | (mask >> 1 & 4);
  }

  uint8_t unary_mask_ = 0;
  uint8_t previous_ = 0;
  uint8_t position_ = 0;   // of the closing one in previous_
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

// Consumes exactly the body's words and gives exactly n coefficients, whatever the body holds.
inline DecodedSignature decode_signature(uint32_t logn, SignatureBody layout, WordStream &body,
                                         hls::stream<int16_t> &s2) {
#pragma HLS inline
  CompressedDecoder compressed;
  CtDecoder ct;
  QuarterReader quarters;
  uint8_t second_byte = 0;
  uint16_t missing = degree(logn);
  uint32_t squared_norm = 0;
  bool malformed = layout.format == FORMAT_ANY;

body_bytes:
  for (uint16_t i = 0; i != layout.bytes; i++) {
#pragma HLS pipeline II = 1
    uint8_t byte = second_byte;
    if (i % 2 == 0) {
      const uint16_t quarter = quarters.next(body);
      byte = static_cast<uint8_t>(quarter);
      second_byte = static_cast<uint8_t>(quarter >> 8);
    }
    const DecodedByte as_compressed = compressed.next(byte);
    const DecodedByte as_ct = ct.next(byte);
    const bool is_ct = layout.format == FORMAT_CT;
    const int16_t value = is_ct ? as_ct.value : as_compressed.value;
    const bool closes = is_ct ? as_ct.closes : as_compressed.closes;
    const bool invalid = is_ct ? as_ct.invalid : as_compressed.invalid;
    const bool spare_bits = is_ct ? as_ct.spare_bits : as_compressed.spare_bits;

    if (missing == 0) {
      malformed |= layout.format != FORMAT_PADDED || byte != 0;
    } else {
      malformed |= invalid || (missing == 1 && spare_bits);
      if (closes) {
        s2.write(value);
        squared_norm += static_cast<uint32_t>(value * value);
        missing = fits<bits_for(MAX_N)>(missing - 1);
      }
    }
  }

fill_signature:
  for (uint16_t i = 0; i != missing; i++) {
#pragma HLS pipeline II = 1
    s2.write(0);
  }
  return {squared_norm, !malformed && missing == 0};
}

//   in   layouts   one for each job
//   in   bodies    for each job, the words that its layout says, a word in 8 cycles
//   out  s2        n coefficients for each job, at most one a cycle
//   out  decoded   one for each job, after its coefficients
inline void decode_signatures(uint32_t logn, uint32_t count, hls::stream<SignatureBody> &layouts,
                              WordStream &bodies, hls::stream<int16_t> &s2,
                              hls::stream<DecodedSignature> &decoded) {
decode_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    decoded.write(decode_signature(logn, layouts.read(), bodies, s2));
  }
}

} // namespace falcon

#endif
