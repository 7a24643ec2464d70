// The inputs that the ML-DSA benches share, and the known answers that anchor their model.
#ifndef PQFPGA_MLDSA_TB_MLDSA_SAMPLES_HPP
#define PQFPGA_MLDSA_TB_MLDSA_SAMPLES_HPP

#include <stdint.h>

#include <string>
#include <vector>

#include "bench/checks.hpp"
#include "bench/plain_checksum.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/tb/plain_mldsa.hpp"

namespace samples {

using fips204::Bytes;
using fips204::Parameters;

template <typename T> T by_level(uint32_t level, T of_44, T of_65, T of_87) {
  return level == 44 ? of_44 : level == 65 ? of_65 : of_87;
}

// The IPs tell the levels apart by two bits. These share them with 44, 65 and 87, or a whole byte.
inline std::vector<uint32_t> bad_levels() { return {0, 45, 83, 256 + 44}; }

inline Bytes noise(size_t size, size_t seed) {
  return fips204::hash(fips204::two_bytes(seed), size);
}

inline Bytes known_seed(const Parameters &p) { return noise(32, p.level); }
inline fips204::KeyPair known_keys(const Parameters &p) { return key_gen(p, known_seed(p)); }

// M' of 33 bytes in pure mode, with no context.
inline Bytes known_message(const Parameters &p) {
  return fips204::join({{0, 0}, noise(33, p.level)});
}

// The deterministic one.
inline Bytes known_signature(const Parameters &p, const fips204::SecretKey &key) {
  return fips204::Signer(p, key).sign(fips204::mu_of(key.tr, known_message(p)), Bytes(32));
}

// SHAKE256 of the known public key, secret key and signature. tests/mldsa/kernels/test_benches.py
// derives these from dilithium-py.
inline std::string known_digest(const Parameters &p) {
  return by_level(p.level, "ffd2caca534879953d55bee12a972313", "b31450c61454f9daf21d1a9a480c7625",
                  "1d53da00e9085cad18b803ecb31927e0");
}

inline void check_the_model() {
  for (const Parameters &p : fips204::SETS) {
    const fips204::KeyPair keys = known_keys(p);
    const Bytes all =
        fips204::join({encode(keys.pk), encode(p, keys.sk), known_signature(p, keys.sk)});
    std::string digest;
    for (const uint8_t byte : fips204::hash(all, 16)) {
      digest += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    expect(digest == known_digest(p), "the plain model", "a known answer differs");
  }
}

// The tag, rho, K and tr.
constexpr size_t EXPANDED_HEAD_BYTES = 8 + 32 + 32 + 64;
constexpr int64_t TRANSFORM_LIMIT = 1 << 25; // on the magnitudes of s1, s2 and t0 there

// An expanded key, as mldsa/interface.hpp lays it out. `represent` picks the residue of each
// coefficient of the secrets, given the one in [0, q).
template <typename Represent>
Bytes expanded_key(const Parameters &p, const fips204::SecretKey &key, Represent represent) {
  fips204::Vector all;
  for (const fips204::Vector &secret : {key.s1, key.s2, key.t0}) {
    const fips204::Vector transform = fips204::each(fips204::ntt(secret), represent);
    all.insert(all.end(), transform.begin(), transform.end());
  }
  const fips204::Matrix a = expand_a(p, key.rho);
  for (size_t column = 0; column < p.l; column++) {
    for (const fips204::Vector &row : a) {
      all.push_back(row[column]);
    }
  }
  return plain::resealed(
      fips204::join({plain::bytes_of({mldsa::EXPANDED_TAG | p.level}), key.rho, key.k, key.tr,
                     fips204::simple_bit_pack(all, 0xffffffff), Bytes(8)}));
}

inline Bytes expanded_key(const Parameters &p, const fips204::SecretKey &key) {
  return expanded_key(p, key, [](int64_t residue) { return residue; });
}

// Keys with a coefficient just out of range, at each end of what the IPs must check.
inline Bytes with_bad_first_s1(const Parameters &p, fips204::SecretKey key) {
  key.s1.front().front() = -p.eta - 1;
  return encode(p, key);
}

inline Bytes with_bad_last_s2(const Parameters &p, fips204::SecretKey key) {
  key.s2.back().back() = -p.eta - 1;
  return encode(p, key);
}

} // namespace samples

#endif
