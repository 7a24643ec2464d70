// Falcon's signing as plain recursive software, for benches to compare with. It has the kernel's
// order of operations, and none of its schedules or layouts.
#ifndef PQFPGA_FALCON_TB_PLAIN_SIGNER_HPP
#define PQFPGA_FALCON_TB_PLAIN_SIGNER_HPP

#include <stdint.h>

#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "falcon/tb/plain_falcon.hpp"
#include "falcon/tb/plain_sampler.hpp"

namespace plain {

using Integers = std::vector<int64_t>;

// Reads an expanded key as interface.hpp lays it out, and samples with one generator.
class Signer {
public:
  Signer(const Words &key, uint32_t logn, const uint64_t seed[7])
      : key_(key), logn_(logn), random_(seed) {}

  // (s1, s2) for the point c.
  std::pair<Integers, Integers> short_vector(const Polynomial &c) {
    const Spectrum spectrum = fft(c);
    Spectrum t0;
    Spectrum t1;
    for (size_t j = 0; j < spectrum.size(); j++) {
      t0.push_back(spectrum[j] * slot(3, j) * (1.0 / falcon::Q));
      t1.push_back(spectrum[j] * slot(1, j) * (-1.0 / falcon::Q));
    }
    const Targets z = sample(0, 0, {t0, t1});
    return {distance(c, z, 0), distance(Polynomial(c.size()), z, 1)};
  }

private:
  using Targets = std::pair<Spectrum, Spectrum>;

  Complex slot(size_t part, size_t j) const {
    const size_t at = 1 + (part << logn_) + 2 * j;
    return {real_from_bits(key_[at]), real_from_bits(key_[at + 1])};
  }

  Integers distance(const Polynomial &c, const Targets &z, size_t column) const {
    Spectrum v;
    for (size_t j = 0; j < z.first.size(); j++) {
      v.push_back(z.first[j] * slot(column, j) + z.second[j] * slot(2 + column, j));
    }
    Integers s;
    for (const Real coefficient : ifft(v)) {
      s.push_back(std::llround(c[s.size()] - coefficient));
    }
    return s;
  }

  static Targets split(const Spectrum &v) {
    Targets halves;
    for (size_t j = 0; j < v.size(); j += 2) {
      const Complex d = v[j] - v[j + 1];
      halves.first.push_back((v[j] + v[j + 1]) * 0.5);
      halves.second.push_back(v.size() == 2 ? Complex{d.re + d.im, d.im - d.re} * std::sqrt(0.125)
                                            : d * conjugate(FFT_ROOTS[(v.size() + j) / 2]) * 0.5);
    }
    return halves;
  }

  static Spectrum merge(const Targets &halves) {
    const size_t count = halves.first.size();
    Spectrum v;
    for (size_t j = 0; j < count; j++) {
      const Complex e = halves.second[j];
      const Complex y = count == 1 ? Complex{e.re - e.im, e.re + e.im} * std::sqrt(0.5)
                                   : e * FFT_ROOTS[count + j];
      v.push_back(halves.first[j] + y);
      v.push_back(halves.first[j] - y);
    }
    return v;
  }

  Real sample_integer(Real centre, Real leaf) {
    return static_cast<Real>(sampler_z(random_, centre, leaf, logn_));
  }

  // Samples the subtree that is number `node` from the left at `depth`, for one target.
  Spectrum sample_child(size_t depth, size_t node, const Spectrum &t) {
    if (depth < logn_) {
      return merge(sample(depth, node, split(t)));
    }
    const Real leaf = real_from_bits(key_[1 + ((4 + depth) << logn_) + node]);
    const Real first = sample_integer(t[0].re, leaf);
    return {{first, sample_integer(t[0].im, leaf)}};
  }

  Targets sample(size_t depth, size_t node, Targets t) {
    const Spectrum z1 = sample_child(depth + 1, 2 * node + 1, t.second);
    for (size_t j = 0; j < z1.size(); j++) {
      t.first[j] = t.first[j] + (t.second[j] - z1[j]) * slot(4 + depth, node * z1.size() + j);
    }
    return {sample_child(depth + 1, 2 * node, t.first), z1};
  }

  const Words &key_;
  uint32_t logn_;
  Generator random_;
};

inline int64_t squared_length(const Integers &s) {
  int64_t sum = 0;
  for (const int64_t coefficient : s) {
    sum += coefficient * coefficient;
  }
  return sum;
}

// A detached signature without padding, a bit at a time. It is empty if s2 cannot be encoded.
inline Bytes encode_signature(const Bytes &nonce, const Integers &s2, uint32_t logn, bool ct) {
  Bytes bytes = {static_cast<uint8_t>((ct ? 0x50 : 0x30) + logn)};
  bytes.insert(bytes.end(), nonce.begin(), nonce.end());
  size_t bits = 0;
  const auto put = [&](int64_t field, int64_t width) {
    for (; width-- > 0; bits++) {
      if (bits % 8 == 0) {
        bytes.push_back(0);
      }
      bytes.back() |= static_cast<uint8_t>((field >> width & 1) << (7 - bits % 8));
    }
  };
  for (const int64_t coefficient : s2) {
    const int64_t magnitude = std::llabs(coefficient);
    if (magnitude > 2047) {
      return {};
    }
    if (ct) {
      put(coefficient, 12);
    } else {
      put(coefficient < 0 ? 1 : 0, 1);
      put(magnitude, 7);
      put(1, magnitude / 128 + 1);
    }
  }
  return bytes;
}

} // namespace plain

#endif
