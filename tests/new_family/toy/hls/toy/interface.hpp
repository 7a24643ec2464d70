// A toy, which is INSECURE: its public key gives the secret key away. It shows how a family joins
// the project, and must never sign anything.
//
// `size` is 72 or 104: the bytes of a seed, of a public key and of a message's digest.
//   secret key   the seed, and then its complement, by which the host finds damage
//   public key   the seed, with PUBLIC_MASK added to each word by exclusive or
//   signature    a word of salt, and then a tag: public key ^ digest ^ salt, word by word
//
// toy_signer signs, or makes keys if SELECT_KEYGEN is added to `size`. It then ignores `key` and
// `key_bytes`. After its header word, whose format is 0, a job holds:
//   keygen   the seed
//   sign     the salt (BLOB bytes), then the digest, with JOB_FLAG_HASHED
//   verify   the signature (BLOB bytes), then the digest, with JOB_FLAG_HASHED. With
//   SELECT_OWN_KEYS
//            the public key comes before them
#ifndef PQFPGA_TOY_INTERFACE_HPP
#define PQFPGA_TOY_INTERFACE_HPP

#include <stdint.h>

#include "common/interface.hpp"

namespace toy {

using namespace ip;

constexpr uint32_t IDENTITY_SIGNER = 0x5051f000;
constexpr uint32_t IDENTITY_VERIFIER = 0x5051f100;

constexpr uint32_t SELECT_KEYGEN = 1;
constexpr uint32_t SALT_BYTES = 8;
constexpr uint64_t PUBLIC_MASK = 0x5c5c5c5c5c5c5c5c;

constexpr uint32_t PUBLIC_KEY_BYTES_72 = 72;
constexpr uint32_t PUBLIC_KEY_BYTES_104 = 104;
constexpr uint32_t SECRET_KEY_BYTES_72 = 144;
constexpr uint32_t SECRET_KEY_BYTES_104 = 208;
constexpr uint32_t SIGNATURE_BYTES_72 = 80;
constexpr uint32_t SIGNATURE_BYTES_104 = 112;

} // namespace toy

#endif
