// What a driver sees of the ML-DSA IPs, beyond common/interface.hpp. The arguments are in interface
// order in tops.hpp, and `level` is 44, 65 or 87. Keys and signatures are encoded as in FIPS 204.
//
// After its header word, whose format is 0, a job holds:
//   keygen           the seed xi (BLOB = 32 bytes)
//   expand_privkey   secret key (BLOB bytes)
//   sign             rnd (BLOB = 32 bytes), then M' (MESSAGE bytes)
//   verify           signature (BLOB bytes), then M' (MESSAGE bytes)
// M' is the message behind its domain byte and context, as Sign_internal takes it. With
// JOB_FLAG_HASHED it is replaced by the 64 bytes of mu.
//
// A result holds the following, and then a status word. Those of a failed job are zeros.
//   keygen           public key, secret key
//   expand_privkey   expanded key
//   sign             signature
//   verify           nothing
#ifndef PQFPGA_MLDSA_INTERFACE_HPP
#define PQFPGA_MLDSA_INTERFACE_HPP

#include <stdint.h>

#include "common/interface.hpp"

namespace mldsa {

using namespace ip;

constexpr uint32_t IDENTITY_KEYGEN = 0x50510500;
constexpr uint32_t IDENTITY_EXPAND_PRIVKEY = 0x50510600;
constexpr uint32_t IDENTITY_SIGN = 0x50510700;
constexpr uint32_t IDENTITY_VERIFY = 0x50510800;
constexpr uint32_t IDENTITY_UNIFIED = 0x50510900;
constexpr uint32_t IDENTITY_BOOT_VERIFY = 0x50510a00;

// mldsa_unified signs, unless one of these is added to its `level`. Key generation ignores `key`
// and `key_bytes`, and verification may also take SELECT_OWN_KEYS.
constexpr uint32_t SELECT_KEYGEN = 0x1000;
constexpr uint32_t SELECT_VERIFY = 0x2000;

constexpr uint32_t SEED_BYTES = 32;
constexpr uint32_t MU_BYTES = 64;
// Appendix C of FIPS 204, with its errata, asks for at least 821, which a sound key passes once in
// 2^256 signatures.
constexpr uint32_t MAX_ATTEMPTS = 1024;

// An expanded key is a tag word, EXPANDED_TAG | level, and the secret key's rho, K and tr. Then
// come polynomials in NTT form, two signed 32-bit residues of magnitude below 2^25 to a word:
//   s1, s2 and t0
//   A, column by column, in [0, q)
// The last word is the checksum of common/checksum.hpp. Bits 8 to 15 of the tag are the version of
// this layout.
constexpr uint64_t EXPANDED_TAG = 0x50514d4558500200;

constexpr uint32_t PUBLIC_KEY_BYTES_44 = 1312;
constexpr uint32_t PUBLIC_KEY_BYTES_65 = 1952;
constexpr uint32_t PUBLIC_KEY_BYTES_87 = 2592;
constexpr uint32_t SECRET_KEY_BYTES_44 = 2560;
constexpr uint32_t SECRET_KEY_BYTES_65 = 4032;
constexpr uint32_t SECRET_KEY_BYTES_87 = 4896;
constexpr uint32_t EXPANDED_KEY_BYTES_44 = 28816;
constexpr uint32_t EXPANDED_KEY_BYTES_65 = 48272;
constexpr uint32_t EXPANDED_KEY_BYTES_87 = 81040;
constexpr uint32_t SIGNATURE_BYTES_44 = 2420;
constexpr uint32_t SIGNATURE_BYTES_65 = 3309;
constexpr uint32_t SIGNATURE_BYTES_87 = 4627;

} // namespace mldsa

#endif
