// Falcon's parameters by degree. `logn` is 9 or 10: check_call refuses every other value, so one
// bit of it tells the two apart.
//
// A stage names the algorithm of the specification (round 3, version 1.2) that it is part of.
#ifndef PQFPGA_FALCON_PARAMS_HPP
#define PQFPGA_FALCON_PARAMS_HPP

#include <stdint.h>

#include "falcon/interface.hpp"

namespace falcon {

constexpr int32_t Q = 12289;
constexpr uint32_t MIN_LOGN = 9;
constexpr uint32_t MAX_LOGN = 10;
constexpr uint32_t MAX_N = 1U << MAX_LOGN;
constexpr uint32_t NONCE_WORDS = NONCE_BYTES / 8;

constexpr uint32_t by_degree(uint32_t logn, uint32_t for_512, uint32_t for_1024) {
  return (logn & 1) != 0 ? for_512 : for_1024;
}

constexpr uint32_t degree(uint32_t logn) { return by_degree(logn, 512, 1024); }

// The largest squared norm of a valid (s1, s2).
constexpr uint32_t norm_bound(uint32_t logn) { return by_degree(logn, 34034726, 70265242); }

// Bits of a coefficient of f or g in a secret key.
constexpr uint32_t fg_width(uint32_t logn) { return by_degree(logn, 6, 5); }

constexpr uint32_t public_key_bytes(uint32_t logn) {
  return by_degree(logn, PUBLIC_KEY_BYTES_512, PUBLIC_KEY_BYTES_1024);
}

constexpr uint32_t secret_key_bytes(uint32_t logn) {
  return by_degree(logn, SECRET_KEY_BYTES_512, SECRET_KEY_BYTES_1024);
}

constexpr uint32_t expanded_key_bytes(uint32_t logn) {
  return by_degree(logn, EXPANDED_KEY_BYTES_512, EXPANDED_KEY_BYTES_1024);
}

constexpr uint64_t expanded_tag(uint32_t logn) {
  return EXPANDED_TAG | by_degree(logn, MIN_LOGN, MAX_LOGN);
}

constexpr uint32_t padded_signature_bytes(uint32_t logn) {
  return by_degree(logn, PADDED_SIGNATURE_BYTES_512, PADDED_SIGNATURE_BYTES_1024);
}

constexpr uint32_t ct_signature_bytes(uint32_t logn) {
  return by_degree(logn, CT_SIGNATURE_BYTES_512, CT_SIGNATURE_BYTES_1024);
}

} // namespace falcon

#endif
