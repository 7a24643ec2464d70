// The FFT and the key expansion as plain software, for benches to compare with. They have the
// kernels' order of operations, and none of their schedules or layouts.
#ifndef PQFPGA_FALCON_TB_PLAIN_FALCON_HPP
#define PQFPGA_FALCON_TB_PLAIN_FALCON_HPP

#include <stdint.h>

#include <cmath>
#include <vector>

#include "bench/plain_checksum.hpp"
#include "falcon/params.hpp"
#include "fft/complex.hpp"
#include "fft/roots.hpp"

namespace plain {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint64_t>;
using Polynomial = std::vector<Real>;
using Spectrum = std::vector<Complex>;

inline Spectrum fft(const Polynomial &a) {
  const size_t slots = a.size() / 2;
  Spectrum v(slots);
  for (size_t j = 0; j < slots; j++) {
    v[j] = {a[j], a[j + slots]};
  }
  for (size_t stride = slots / 2; stride > 0; stride /= 2) {
    for (size_t j = 0; j < slots; j++) {
      if ((j & stride) == 0) {
        const Complex turned = v[j + stride] * FFT_ROOTS[(slots + j) / (2 * stride)];
        v[j + stride] = v[j] - turned;
        v[j] = v[j] + turned;
      }
    }
  }
  return v;
}

inline Polynomial ifft(Spectrum v) {
  const size_t slots = v.size();
  for (size_t stride = 1; stride < slots; stride *= 2) {
    for (size_t j = 0; j < slots; j++) {
      if ((j & stride) == 0) {
        const Complex difference = v[j] - v[j + stride];
        v[j] = v[j] + v[j + stride];
        v[j + stride] = difference * conjugate(FFT_ROOTS[(slots + j) / (2 * stride)]);
      }
    }
  }
  Polynomial a(2 * slots);
  for (size_t j = 0; j < slots; j++) {
    a[j] = v[j].re / static_cast<Real>(slots);
    a[j + slots] = v[j].im / static_cast<Real>(slots);
  }
  return a;
}

inline void append(Words &words, const Polynomial &a) {
  for (const Real coefficient : a) {
    words.push_back(real_to_bits(coefficient));
  }
}

inline void append(Words &words, const Spectrum &v) {
  for (const Complex &slot : v) {
    append(words, Polynomial{slot.re, slot.im});
  }
}

// What a secret key stores.
struct SecretKey {
  Polynomial f;
  Polynomial g;
  Polynomial big_f;
};

inline SecretKey decode(const Bytes &key, uint32_t logn) {
  size_t bit = 8;
  const auto take = [&](uint32_t width) {
    Polynomial a(falcon::degree(logn));
    for (Real &coefficient : a) {
      for (uint32_t i = 0; i < width; i++, bit++) {
        const int digit = key[bit / 8] >> (7 - bit % 8) & 1;
        coefficient = i == 0 ? -digit : 2 * coefficient + digit;
      }
    }
    return a;
  };
  return {take(falcon::fg_width(logn)), take(falcon::fg_width(logn)), take(8)};
}

// Forbidden values are encoded too.
inline Bytes encode(const SecretKey &key, uint32_t logn) {
  Bytes bytes(falcon::secret_key_bytes(logn));
  bytes[0] = static_cast<uint8_t>(0x50 + logn);
  size_t bit = 8;
  const auto put = [&](const Polynomial &a, uint32_t width) {
    for (const Real coefficient : a) {
      const auto field = static_cast<uint32_t>(static_cast<int32_t>(coefficient));
      for (uint32_t i = width; i-- > 0; bit++) {
        bytes[bit / 8] |= static_cast<uint8_t>((field >> i & 1) << (7 - bit % 8));
      }
    }
  };
  put(key.f, falcon::fg_width(logn));
  put(key.g, falcon::fg_width(logn));
  put(key.big_f, 8);
  return bytes;
}

// G from fG - gF = q, which a genuine key satisfies over the reals.
inline Polynomial solve_for_big_g(const SecretKey &key) {
  const Spectrum f = fft(key.f);
  const Spectrum g = fft(key.g);
  Spectrum v = fft(key.big_f);
  for (size_t j = 0; j < v.size(); j++) {
    v[j] = (Complex{falcon::Q, 0} + g[j] * v[j]) / f[j];
  }
  Polynomial big_g = ifft(v);
  for (Real &coefficient : big_g) {
    coefficient = static_cast<Real>(std::llround(coefficient));
  }
  return big_g;
}

// Appends a node's L to levels[depth], and so on down to the squares of the leaves.
inline void ff_ldl(const Spectrum &p, const Spectrum &q, const Spectrum &s, size_t depth,
                   std::vector<Spectrum> &levels, Polynomial &squares) {
  Spectrum d;
  for (size_t j = 0; j < p.size(); j++) {
    const Complex u = q[j] / p[j];
    levels[depth].push_back(conjugate(u));
    d.push_back(s[j] - u * conjugate(q[j]));
  }
  for (const Spectrum &diagonal : {p, d}) {
    if (diagonal.size() == 1) {
      squares.push_back(diagonal[0].re);
      continue;
    }
    Spectrum even;
    Spectrum odd;
    for (size_t j = 0; j < diagonal.size(); j += 2) {
      const Complex root = FFT_ROOTS[(diagonal.size() + j) / 2];
      even.push_back((diagonal[j] + diagonal[j + 1]) * 0.5);
      odd.push_back((diagonal[j] - diagonal[j + 1]) * conjugate(root) * 0.5);
    }
    ff_ldl(even, odd, even, depth + 1, levels, squares);
  }
}

// The expanded key of a genuine secret key, tag first.
inline Words expand_key(const Bytes &encoded, uint32_t logn) {
  const SecretKey key = decode(encoded, logn);
  const Spectrum b00 = fft(key.g);
  Spectrum b01 = fft(key.f);
  const Spectrum b10 = fft(solve_for_big_g(key));
  Spectrum b11 = fft(key.big_f);
  Spectrum p;
  Spectrum q;
  Spectrum s;
  for (size_t j = 0; j < b00.size(); j++) {
    b01[j] = -b01[j];
    b11[j] = -b11[j];
    p.push_back({squared_norm(b00[j]) + squared_norm(b01[j]), 0});
    q.push_back(b00[j] * conjugate(b10[j]) + b01[j] * conjugate(b11[j]));
    s.push_back({squared_norm(b10[j]) + squared_norm(b11[j]), 0});
  }
  std::vector<Spectrum> levels(logn);
  Polynomial leaves;
  ff_ldl(p, q, s, 0, levels, leaves);
  for (Real &leaf : leaves) {
    leaf = std::sqrt(leaf) * real_from_bits(logn == 9 ? 0x3f78b6c2de64c7ca : 0x3f78531ef6311ae3);
  }

  Words words = {falcon::EXPANDED_TAG | logn};
  for (const Spectrum &row : {b00, b01, b10, b11}) {
    append(words, row);
  }
  for (const Spectrum &level : levels) {
    append(words, level);
  }
  append(words, leaves);
  words.push_back(0);
  return resealed(words);
}

} // namespace plain

#endif
