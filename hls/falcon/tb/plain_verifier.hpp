// Falcon's verification as plain software, for benches to compare with: decoding a bit at a time,
// and a schoolbook product.
#ifndef PQFPGA_FALCON_TB_PLAIN_VERIFIER_HPP
#define PQFPGA_FALCON_TB_PLAIN_VERIFIER_HPP

#include <stdint.h>

#include <vector>

#include "bench/plain_shake.hpp"
#include "falcon/interface.hpp"
#include "falcon/params.hpp"

namespace plain {

using Integers = std::vector<int64_t>;

inline int64_t centred(int64_t x) {
  return (x % falcon::Q + falcon::Q + falcon::Q / 2) % falcon::Q - falcon::Q / 2;
}

// Modulo x^n + 1, over the integers.
inline Integers negacyclic_product(const Integers &a, const Integers &b) {
  const size_t n = a.size();
  Integers product(n);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < n; j++) {
      product[(i + j) & (n - 1)] += i + j < n ? a[i] * b[j] : -a[i] * b[j];
    }
  }
  return product;
}

// The bits after a signature's nonce. Past its end they read as zeros, and overran() tells.
class BodyBits {
public:
  explicit BodyBits(const Bytes &signature) : bytes_(signature) {}

  int64_t take(size_t width) {
    int64_t field = 0;
    for (; width-- > 0; next_++) {
      field =
          2 * field + (next_ / 8 < bytes_.size() ? bytes_[next_ / 8] >> (7 - next_ % 8) & 1 : 0);
    }
    return field;
  }
  bool overran() const { return next_ > 8 * bytes_.size(); }
  size_t left() const { return 8 * bytes_.size() - next_; }

private:
  const Bytes &bytes_;
  size_t next_ = 8 * (1 + falcon::NONCE_BYTES);
};

inline bool decode_ct(const Bytes &signature, Integers &s2) {
  BodyBits bits(signature);
  for (int64_t &coefficient : s2) {
    coefficient = (bits.take(12) ^ 2048) - 2048;
    if (coefficient == -2048) {
      return false;
    }
  }
  return !bits.overran() && bits.left() == 0;
}

inline bool decode_compressed(const Bytes &signature, bool padded, Integers &s2) {
  BodyBits bits(signature);
  for (int64_t &coefficient : s2) {
    const bool negative = bits.take(1) != 0;
    int64_t magnitude = bits.take(7);
    while (magnitude <= 2047 && bits.take(1) == 0) {
      magnitude += 128;
    }
    if (magnitude > 2047 || (negative && magnitude == 0)) {
      return false;
    }
    coefficient = negative ? -magnitude : magnitude;
  }
  bool clean = padded || bits.left() < 8;
  while (bits.left() != 0) {
    clean &= bits.take(1) == 0;
  }
  return clean;
}

inline bool decode_signature(const Bytes &signature, uint32_t format, uint32_t logn, Integers &s2) {
  const bool padded_size = signature.size() == falcon::padded_signature_bytes(logn);
  if (format == falcon::FORMAT_ANY) {
    format = signature[0] >> 4 == 5 ? falcon::FORMAT_CT
             : padded_size          ? falcon::FORMAT_PADDED
                                    : falcon::FORMAT_COMPRESSED;
  }
  if (format == falcon::FORMAT_CT) {
    return signature[0] == 0x50 + logn && decode_ct(signature, s2);
  }
  const bool padded = format == falcon::FORMAT_PADDED;
  return signature[0] == 0x30 + logn && (padded_size || !padded) &&
         decode_compressed(signature, padded, s2);
}

// The status of a signature of 41 bytes or more, for the point c.
inline uint32_t verify_point(const Integers &h, const Integers &c, const Bytes &signature,
                             uint32_t format, uint32_t logn) {
  Integers s2(h.size());
  if (!decode_signature(signature, format, logn, s2)) {
    return falcon::STATUS_SIGNATURE_MALFORMED;
  }
  const Integers product = negacyclic_product(s2, h);
  int64_t norm = 0;
  for (size_t i = 0; i < h.size(); i++) {
    const int64_t s1 = centred(c[i] - product[i]);
    norm += s1 * s1 + s2[i] * s2[i];
  }
  return norm <= falcon::norm_bound(logn) ? falcon::STATUS_VALID : falcon::STATUS_INVALID;
}

} // namespace plain

#endif
