// Seeds of key generation, each with 16 bytes of SHAKE256 of its result. Their keys are those of
// HAWK's reference implementation.
#ifndef PQFPGA_HAWK_TB_KNOWN_KEYS_HPP
#define PQFPGA_HAWK_TB_KNOWN_KEYS_HPP

#include <stdint.h>

#include "bench/batch_bench.hpp"
#include "hawk/params.hpp"

namespace known_keys {

using plain::Bytes;
using plain::Words;

struct Key {
  const char *name;
  uint32_t logn;
  Words seed;
  Words digest;
};

inline uint32_t key_pair_bytes(uint32_t logn) {
  return 8 * hawk::public_words(logn) + hawk::secret_key_bytes(logn);
}

inline batch::Case job_of(const Key &key) {
  const Bytes digest = plain::bytes_of(key.digest);
  return {key.name, batch::record_of(plain::bytes_of(key.seed)), ip::STATUS_OK,
          Bytes(key_pair_bytes(key.logn)),
          [=](const Bytes &keys) { return plain::Shake256(keys).read(digest.size()) == digest; }};
}

// The first three have one unit, which passes.
inline Key of_256() {
  return {"a HAWK-256 key pair",
          8,
          {0xb49e4a432ee3801f, 0x03070d36661551ce},
          {0x23f17f53cfce2069, 0xc42ae34d7daa65ca}};
}

inline Key of_512() {
  return {"a HAWK-512 key pair",
          9,
          {0x5846a68c591f1a39, 0x3e6fc93830fc25e2, 0x178ed11a98d8fc62},
          {0xc1c87a800b9622f6, 0x2d9eb228de865055}};
}

inline Key of_1024() {
  return {"a HAWK-1024 key pair",
          10,
          {0xe187be4c75b1d7e3, 0xba6bf24068357662, 0x829d8c953b33851a, 0x893c43795c2a5eab,
           0xdd8a2b13618cfa39},
          {0x0ff7fb3df72c21ae, 0x7de1fcdaf84e4976}};
}

inline Key from_the_stream() {
  return {"the 28th unit of the stream",
          8,
          {0x71a90d6149899a56, 0x6639dc9f96a8a661},
          {0x673f21e258cab875, 0xf43be61909bf7336}};
}

inline Key after_a_failed_reduction() {
  return {"after a reduction that narrowly fails",
          8,
          {0x9f2b1802695814d3, 0x41e1c30ce94a67e9, 0x68c13b43440d5ae2, 0x397446e53969e7d3},
          {0xbff70fa27457146c, 0xf418bd26ec7ead95}};
}

inline Key after_a_long_public_key() {
  return {"after a public key that is one bit too long",
          8,
          {0x5fd572b6a7f78c46, 0xc631a4eecaa2e026, 0xc8e2d1b6c39ee782, 0xce11e07def9a24b5},
          {0xbcd3c0c5267654a6, 0x0bbdc2677aa5d48f}};
}

} // namespace known_keys

#endif
