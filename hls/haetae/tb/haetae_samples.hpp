// The inputs that the HAETAE benches share, and the known answers that anchor their model.
#ifndef PQFPGA_HAETAE_TB_HAETAE_SAMPLES_HPP
#define PQFPGA_HAETAE_TB_HAETAE_SAMPLES_HPP

#include <stdint.h>

#include <string>
#include <vector>

#include "bench/checks.hpp"
#include "haetae/tb/plain_haetae.hpp"

namespace samples {

using plain_haetae::Bytes;
using plain_haetae::KeyPair;
using plain_haetae::Parameters;

template <typename T> T by_mode(uint32_t mode, T of_2, T of_3, T of_5) {
  return mode == 2 ? of_2 : mode == 3 ? of_3 : of_5;
}

// The IPs tell the modes apart by two bits. These share them with 2, 3 and 5, or a whole byte.
inline std::vector<uint32_t> bad_modes() { return {0, 1, 4, 7, 512 + 2}; }

inline std::string to_hex(const Bytes &bytes) {
  std::string text;
  for (const uint8_t byte : bytes) {
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text;
}

inline Bytes from_hex(const std::string &text) {
  Bytes bytes;
  for (size_t i = 0; i + 1 < text.size(); i += 2) {
    bytes.push_back(static_cast<uint8_t>(std::stoul(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

inline Bytes noise(size_t size, size_t seed) {
  return plain_haetae::hash(plain_haetae::two_bytes(seed), size);
}

inline Bytes known_seed(const Parameters &p) { return noise(32, p.mode); }
inline KeyPair known_keys(const Parameters &p) { return key_gen(p, known_seed(p)); }

// M' for a message of 33 bytes, with no context.
inline Bytes known_message(const Parameters &p) {
  return plain_haetae::framed({}, noise(33, p.mode));
}

// With an rnd of zeros.
inline Bytes known_signature(const Parameters &p, const KeyPair &keys) {
  return plain_haetae::Signer(p, keys.sk)
      .sign(plain_haetae::mu_of(keys.pk, known_message(p)), Bytes(32));
}

// SHAKE256 of the known public key, secret key and signature, from a separate model in Python.
inline std::string known_digest(const Parameters &p) {
  return by_mode(p.mode, "ddaf79c6513481cb4f50fda6c50b52d8", "a3e616a1001f8db8a278c32cbe879468",
                 "b2fce3b83dec8780e72fc9fd4e43d4fb");
}

inline void check_the_model() {
  for (const Parameters &p : plain_haetae::SETS) {
    const KeyPair keys = known_keys(p);
    const Bytes all = plain_haetae::join({keys.pk, keys.sk, known_signature(p, keys)});
    expect(to_hex(plain_haetae::hash(all, 16)) == known_digest(p), "the plain model",
           "a known answer differs");
  }
}

// Keys with a field just out of range, at each end of what the signer must check.
inline Bytes with_bad_first_s1(const Parameters &p, Bytes sk) {
  sk[p.public_key_bytes()] |= 3;
  return sk;
}

inline Bytes with_bad_last_s2(const Parameters &p, Bytes sk) {
  uint8_t &last = sk[sk.size() - 33];
  last = static_cast<uint8_t>(p.mode == 5 ? last | 3 << 6 : last % 32 | 5 << 5);
  return sk;
}

} // namespace samples

#endif
