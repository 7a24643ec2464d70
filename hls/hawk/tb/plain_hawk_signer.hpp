// HAWK's signer as plain software, for benches to compare with. It shares only the parameters and
// the sampler's tables with the kernel.
#ifndef PQFPGA_HAWK_TB_PLAIN_HAWK_SIGNER_HPP
#define PQFPGA_HAWK_TB_PLAIN_HAWK_SIGNER_HPP

#include <stdint.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <numeric>
#include <vector>

#include "bench/plain_shake.hpp"
#include "hawk/params.hpp"
#include "hawk/tables.hpp"

namespace plain_signer {

using plain::Bytes;
using plain::Shake256;
using Vector = std::vector<int32_t>;

inline Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes &one : parts) {
    all.insert(all.end(), one.begin(), one.end());
  }
  return all;
}

template <typename List> List part(const List &list, size_t first, size_t size) {
  const auto begin = list.begin() + static_cast<std::ptrdiff_t>(first);
  return List(begin, begin + static_cast<std::ptrdiff_t>(size));
}

inline Vector bits_of(const Bytes &bytes) {
  Vector bits(8 * bytes.size());
  for (size_t i = 0; i < bits.size(); i++) {
    bits[i] = bytes[i / 8] >> i % 8 & 1;
  }
  return bits;
}

// Of the parities.
inline Bytes bytes_of(const Vector &bits) {
  Bytes bytes((bits.size() + 7) / 8);
  for (size_t i = 0; i < bits.size(); i++) {
    bytes[i / 8] |= static_cast<uint8_t>((bits[i] & 1) << i % 8);
  }
  return bytes;
}

inline uint64_t number_of(const Bytes &bytes) {
  return std::accumulate(bytes.rbegin(), bytes.rend(), uint64_t{0},
                         [](uint64_t high, uint8_t byte) { return high << 8 | byte; });
}

// a b + sign c d, modulo x^n + 1.
inline Vector products(const Vector &a, const Vector &b, int32_t sign, const Vector &c,
                       const Vector &d) {
  const size_t n = a.size();
  Vector sum(2 * n);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < n; j++) {
      sum[i + j] += a[i] * b[j] + sign * c[i] * d[j];
    }
  }
  for (size_t i = 0; i < n; i++) {
    sum[i] -= sum[n + i];
  }
  return part(sum, 0, n);
}

// The four streams of a prefix, which take turns with `turn` bytes each.
inline Bytes interleaved(const Bytes &prefix, size_t turn, size_t size) {
  const auto stream = [&](uint8_t j) { return Shake256(joined({prefix, {j}})); };
  Shake256 streams[4] = {stream(0), stream(1), stream(2), stream(3)};
  Bytes all;
  for (size_t i = 0; all.size() < size; i++) {
    const Bytes next = streams[i % 4].read(turn);
    all.insert(all.end(), next.begin(), next.end());
  }
  return all;
}

// f, and then g.
inline Vector expanded(uint32_t logn, const Bytes &kgseed) {
  const size_t width = hawk::binomial_bits(logn);
  const Vector bits = bits_of(interleaved(kgseed, 8, hawk::degree(logn) * width / 4));
  Vector both(bits.size() / width, -static_cast<int32_t>(width / 2));
  for (size_t i = 0; i < bits.size(); i++) {
    both[i / width] += bits[i];
  }
  return both;
}

inline int32_t sample(uint32_t logn, int32_t parity, uint64_t high, uint64_t low) {
  const size_t row = 2 * (logn - hawk::MIN_LOGN) + parity;
  const auto draw = std::make_pair(high % 0x8000, low << 1 >> 1);
  int32_t magnitude = parity;
  for (size_t k = 0; k < hawk::GAUSS_ENTRIES; k++) {
    const auto entry = std::make_pair(uint64_t{hawk::GAUSS_HIGH[row][k]}, hawk::GAUSS_LOW[row][k]);
    magnitude += entry > draw ? 2 : 0;
  }
  return low >> 63 != 0 ? -magnitude : magnitude;
}

// Nothing if s1 is out of range or does not fit.
inline Bytes encoded(uint32_t logn, const Bytes &salt, const Vector &s1) {
  const uint32_t low = hawk::low_s1(logn);
  Vector signs;
  Vector fields;
  Vector runs;
  for (const int32_t value : s1) {
    const int32_t folded = value < 0 ? -1 - value : value;
    if (folded >= 1 << hawk::high_s1(logn)) {
      return {};
    }
    signs.push_back(value < 0 ? 1 : 0);
    for (uint32_t bit = 0; bit < low; bit++) {
      fields.push_back(folded >> bit);
    }
    runs.resize(runs.size() + (folded >> low));
    runs.push_back(1);
  }
  Bytes signature = joined({salt, bytes_of(signs), bytes_of(fields), bytes_of(runs)});
  signature.resize(signature.size() > hawk::signature_bytes(logn) ? 0
                                                                  : hawk::signature_bytes(logn));
  return signature;
}

class Signer {
public:
  Signer(uint32_t logn, const Bytes &key)
      : logn_(logn), n_(hawk::degree(logn)), kgseed_(part(key, 0, hawk::kgseed_bytes(logn))),
        hpub_(part(key, kgseed_.size() + n_ / 4, hawk::hpub_bytes(logn))),
        f_(part(expanded(logn, kgseed_), 0, n_)), g_(part(expanded(logn, kgseed_), n_, n_)),
        big_f_(bits_of(part(key, kgseed_.size(), n_ / 8))),
        big_g_(bits_of(part(key, kgseed_.size() + n_ / 8, n_ / 8))) {}

  Bytes hm(const Bytes &message) const {
    return Shake256(joined({message, hpub_})).read(hawk::HM_BYTES);
  }

  // Nothing if the attempt is rejected.
  Bytes attempt(const Bytes &hm, uint32_t number, const Bytes &unit) const {
    const size_t salt_bytes = hawk::salt_bytes(logn_);
    const auto prefix = [&](uint32_t counter, size_t first, size_t size) {
      return joined(
          {hm, kgseed_, {static_cast<uint8_t>(counter), 0, 0, 0}, part(unit, first, size)});
    };
    const Bytes salt = Shake256(prefix(2 * number, 0, salt_bytes)).read(salt_bytes);
    const Vector h = bits_of(Shake256(joined({hm, salt})).read(n_ / 4));
    const Vector h1 = part(h, n_, n_);
    const Vector t0 = products(f_, part(h, 0, n_), 1, big_f_, h1);
    const Vector t1 = products(g_, part(h, 0, n_), 1, big_g_, h1);

    const Bytes groups =
        interleaved(prefix(2 * number + 1, salt_bytes, hawk::SAMPLER_SEED_BYTES), 40, 20 * n_);
    Vector x(2 * n_);
    for (size_t i = 0; i < x.size(); i++) {
      x[i] = sample(logn_, (i < n_ ? t0[i] : t1[i - n_]) & 1,
                    number_of(part(groups, i / 4 * 40 + 32 + i % 4 * 2, 2)),
                    number_of(part(groups, i / 4 * 40 + i % 4 * 8, 8)));
    }
    if (std::inner_product(x.begin(), x.end(), x.begin(), int64_t{0}) > hawk::norm_bound(logn_)) {
      return {};
    }

    Vector s1 = products(f_, part(x, n_, n_), -1, g_, part(x, 0, n_));
    const int32_t sign = s1 > Vector(n_) ? -1 : 1;
    for (size_t i = 0; i < n_; i++) {
      s1[i] = (h1[i] + sign * s1[i]) / 2;
    }
    return encoded(logn_, salt, s1);
  }

  struct Signed {
    Bytes signature;
    uint32_t attempts;
  };

  Signed sign(const Bytes &hm, const Bytes &seed) const {
    const size_t unit = hawk::signing_unit_bytes(logn_);
    const Bytes units = joined({seed, Shake256(seed).read(hawk::MAX_ATTEMPTS * unit)});
    Signed made = {{}, 0};
    for (; made.signature.empty() && made.attempts < hawk::MAX_ATTEMPTS; made.attempts++) {
      made.signature = attempt(hm, made.attempts, part(units, made.attempts * unit, unit));
    }
    return made;
  }

private:
  uint32_t logn_;
  size_t n_;
  Bytes kgseed_;
  Bytes hpub_;
  Vector f_;
  Vector g_;
  Vector big_f_;
  Vector big_g_;
};

} // namespace plain_signer

#endif
