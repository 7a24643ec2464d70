// What a driver sees of the Falcon IPs, beyond common/interface.hpp. The arguments are in interface
// order in tops.hpp.
//
// After its header word, a job holds:
//   keygen           seed (BLOB bytes, at least one)
//   expand_privkey   secret key (BLOB bytes)
//   sign             seed (BLOB bytes), 40-byte nonce, message (MESSAGE bytes)
//   verify           detached signature (BLOB bytes), message (MESSAGE bytes)
// With JOB_FLAG_HASHED the message is replaced by its point: n coefficients of 16 bits, below q.
//
// A result holds:
//   keygen           public key, secret key, status word; the keys of a failed job are zeros
//   expand_privkey   expanded key, status word; of a refused key, zeros and the status word
//   sign             detached signature zero-filled to the CT size, status word
//   verify           status word
#ifndef PQFPGA_FALCON_INTERFACE_HPP
#define PQFPGA_FALCON_INTERFACE_HPP

#include <stdint.h>

#include "common/interface.hpp"

namespace falcon {

using namespace ip;

enum Format : uint32_t {
  FORMAT_ANY = 0, // verify only: go by the header and the length
  FORMAT_PADDED = 1,
  FORMAT_COMPRESSED = 2,
  FORMAT_CT = 3,
};

constexpr uint32_t IDENTITY_KEYGEN = 0x50510100;
constexpr uint32_t IDENTITY_EXPAND_PRIVKEY = 0x50510200;
constexpr uint32_t IDENTITY_SIGN = 0x50510300;
constexpr uint32_t IDENTITY_VERIFY = 0x50510400;

constexpr uint32_t MAX_SEED_BYTES = 128;
// More than one candidate in 32 is a key, so a seed runs out of them with probability below 2^-180.
constexpr uint32_t MAX_KEYGEN_CANDIDATES = 4096;
// No compressed signature that decodes is longer than 41 + 3 * 1024 bytes.
constexpr uint32_t MAX_SIGNATURE_BYTES = 3113;
constexpr uint32_t NONCE_BYTES = 40;

// An expanded key is a tag word, EXPANDED_TAG | logn, then doubles as bit patterns:
//   B00, B01, B10, B11   each n/2 slots, a slot being its real then its imaginary part
//   logn tree levels     root first, each n/2 slots: the L of its nodes from left to right
//   n leaves             from left to right
// The last word is the checksum of common/checksum.hpp. Bits 8 to 15 of the tag are the version of
// this layout.
constexpr uint64_t EXPANDED_TAG = 0x5051464558500200;

constexpr uint32_t PUBLIC_KEY_BYTES_512 = 897;
constexpr uint32_t PUBLIC_KEY_BYTES_1024 = 1793;
constexpr uint32_t SECRET_KEY_BYTES_512 = 1281;
constexpr uint32_t SECRET_KEY_BYTES_1024 = 2305;
constexpr uint32_t EXPANDED_KEY_BYTES_512 = 57360;
constexpr uint32_t EXPANDED_KEY_BYTES_1024 = 122896;
constexpr uint32_t PADDED_SIGNATURE_BYTES_512 = 666;
constexpr uint32_t PADDED_SIGNATURE_BYTES_1024 = 1280;
constexpr uint32_t CT_SIGNATURE_BYTES_512 = 809;
constexpr uint32_t CT_SIGNATURE_BYTES_1024 = 1577;

} // namespace falcon

#endif
