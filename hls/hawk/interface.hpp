// What a driver sees of the HAWK IPs, beyond common/interface.hpp. The arguments are in interface
// order in tops.hpp, and `logn` is 8, 9 or 10. Keys and signatures are encoded as in HAWK 1.0.
// HAWK is reported broken: it is here to be measured, and must protect nothing.
//
// After its header word, whose format is 0, a job holds:
//   keygen   a seed (BLOB bytes)
//   sign     a seed (BLOB bytes), then the message (MESSAGE bytes)
//   verify   signature (BLOB bytes), then the message (MESSAGE bytes)
// With JOB_FLAG_HASHED the message is replaced by the 64 bytes of hm = SHAKE256(message || hpub).
//
// A seed S is one or more whole units, and stands for S || SHAKE256(S), cut into units. Each
// candidate for a key, and each attempt at a signature, takes the next unit. So one fresh unit
// serves a job, and more of them replay a known answer.
//
// A result holds the following, and then a status word. Those of a failed job are zeros.
//   keygen   public key, filled to a whole word; secret key
//   sign     signature
//   verify   nothing
#ifndef PQFPGA_HAWK_INTERFACE_HPP
#define PQFPGA_HAWK_INTERFACE_HPP

#include <stdint.h>

#include "common/interface.hpp"

namespace hawk {

using namespace ip;

constexpr uint32_t IDENTITY_KEYGEN = 0x50510e00;
constexpr uint32_t IDENTITY_SIGN = 0x50510f00;
constexpr uint32_t IDENTITY_VERIFY = 0x50511000;

constexpr uint32_t HM_BYTES = 64;
// The longest seed of an official record has 7,216 bytes.
constexpr uint32_t MAX_KEYGEN_SEED_BYTES = 8192;
// More than one candidate in 90 is a key, so a seed runs out of them with probability below 2^-130.
constexpr uint32_t MAX_CANDIDATES = 8192;
// All attempts of a sound key fail with probability below 2^-160. A seed has no more units.
constexpr uint32_t MAX_ATTEMPTS = 64;

// A kgseed.
constexpr uint32_t KEYGEN_UNIT_BYTES_256 = 16;
constexpr uint32_t KEYGEN_UNIT_BYTES_512 = 24;
constexpr uint32_t KEYGEN_UNIT_BYTES_1024 = 40;
// As many bytes as a salt has, and then 40 for the sampler.
constexpr uint32_t SIGNING_UNIT_BYTES_256 = 54;
constexpr uint32_t SIGNING_UNIT_BYTES_512 = 64;
constexpr uint32_t SIGNING_UNIT_BYTES_1024 = 80;
constexpr uint32_t HPUB_BYTES_256 = 16;
constexpr uint32_t HPUB_BYTES_512 = 32;
constexpr uint32_t HPUB_BYTES_1024 = 64;
constexpr uint32_t PUBLIC_KEY_BYTES_256 = 450;
constexpr uint32_t PUBLIC_KEY_BYTES_512 = 1024;
constexpr uint32_t PUBLIC_KEY_BYTES_1024 = 2440;
constexpr uint32_t SECRET_KEY_BYTES_256 = 96;
constexpr uint32_t SECRET_KEY_BYTES_512 = 184;
constexpr uint32_t SECRET_KEY_BYTES_1024 = 360;
constexpr uint32_t SIGNATURE_BYTES_256 = 249;
constexpr uint32_t SIGNATURE_BYTES_512 = 555;
constexpr uint32_t SIGNATURE_BYTES_1024 = 1221;

} // namespace hawk

#endif
