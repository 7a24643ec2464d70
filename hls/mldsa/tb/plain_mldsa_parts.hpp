// The auxiliary functions of FIPS 204 (section 7) as plain software, under the standard's names.
// Nothing here comes from the kernels, not even a parameter.
#ifndef PQFPGA_MLDSA_TB_PLAIN_MLDSA_PARTS_HPP
#define PQFPGA_MLDSA_TB_PLAIN_MLDSA_PARTS_HPP

#include <stdint.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>
#include <vector>

#include "bench/plain_shake.hpp"

namespace fips204 {

using plain::Bytes;
using Polynomial = std::array<int64_t, 256>;
using Vector = std::vector<Polynomial>;
using Matrix = std::vector<Vector>; // by rows

constexpr int64_t Q = 8380417;
constexpr int64_t TWO_TO_D = 1 << 13;

struct Parameters {
  uint32_t level;
  size_t k;
  size_t l;
  int64_t eta;
  size_t tau;
  size_t lambda;
  int64_t gamma1;
  int64_t gamma2;
  size_t omega;

  int64_t beta() const { return static_cast<int64_t>(tau) * eta; }
};

// Table 1.
constexpr Parameters SET_44 = {44, 4, 4, 2, 39, 128, 1 << 17, (Q - 1) / 88, 80};
constexpr Parameters SET_65 = {65, 6, 5, 4, 49, 192, 1 << 19, (Q - 1) / 32, 55};
constexpr Parameters SET_87 = {87, 8, 7, 2, 60, 256, 1 << 19, (Q - 1) / 32, 75};
constexpr Parameters SETS[] = {SET_44, SET_65, SET_87};

// Arithmetic

inline int64_t mod(int64_t x, int64_t modulus = Q) { return (x % modulus + modulus) % modulus; }

// In (-modulus / 2, modulus / 2].
inline int64_t centred(int64_t x, int64_t modulus = Q) {
  const int64_t r = mod(x, modulus);
  return 2 * r > modulus ? r - modulus : r;
}

inline int64_t power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2, base = mod(base * base)) {
    result = exponent % 2 == 1 ? mod(result * base) : result;
  }
  return result;
}

// `function` of the coefficients in the same place of two vectors.
template <typename Function> Vector combine(Vector a, const Vector &b, Function function) {
  for (size_t i = 0; i < a.size(); i++) {
    std::transform(a[i].begin(), a[i].end(), b[i].begin(), a[i].begin(), function);
  }
  return a;
}

template <typename Function> Vector each(const Vector &a, Function function) {
  return combine(a, a, [&](int64_t x, int64_t /*same*/) { return function(x); });
}

inline Vector add(const Vector &a, const Vector &b) {
  return combine(a, b, [](int64_t x, int64_t y) { return mod(x + y); });
}

inline Vector subtract(const Vector &a, const Vector &b) {
  return combine(a, b, [](int64_t x, int64_t y) { return mod(x - y); });
}

// Of transforms.
inline Vector multiply(const Polynomial &c, const Vector &v) {
  return combine(v, Vector(v.size(), c), [](int64_t x, int64_t y) { return mod(x * y); });
}

inline Vector multiply(const Matrix &a, const Vector &v) {
  Vector w(a.size());
  for (size_t row = 0; row < a.size(); row++) {
    for (size_t column = 0; column < v.size(); column++) {
      for (size_t i = 0; i < 256; i++) {
        w[row][i] = mod(w[row][i] + a[row][column][i] * v[column][i]);
      }
    }
  }
  return w;
}

inline int64_t infinity_norm(const Vector &v) {
  int64_t norm = 0;
  for (const Polynomial &w : v) {
    for (const int64_t x : w) {
      norm = std::max(norm, std::abs(centred(x)));
    }
  }
  return norm;
}

// 1753 to the power of BitRev8(m).
inline int64_t zeta(size_t m) {
  static const Polynomial table = [] {
    Polynomial zetas = {};
    for (size_t i = 0; i < 256; i++) {
      int64_t reversed = 0;
      for (size_t bit = 0; bit < 8; bit++) {
        reversed = 2 * reversed + static_cast<int64_t>(i >> bit & 1);
      }
      zetas[i] = power(1753, reversed);
    }
    return zetas;
  }();
  return table[m];
}

// Algorithm 41, on each polynomial.
inline Vector ntt(Vector v) {
  for (Polynomial &w : v) {
    for (size_t length = 128, m = 1; length > 0; length /= 2) {
      for (size_t start = 0; start < 256; start += 2 * length, m++) {
        for (size_t j = start; j < start + length; j++) {
          const int64_t t = zeta(m) * w[j + length];
          w[j + length] = mod(w[j] - t);
          w[j] = mod(w[j] + t);
        }
      }
    }
  }
  return v;
}

// Algorithm 42.
inline Vector inverse_ntt(Vector v) {
  for (Polynomial &w : v) {
    for (size_t length = 1, m = 255; length < 256; length *= 2) {
      for (size_t start = 0; start < 256; start += 2 * length, m--) {
        for (size_t j = start; j < start + length; j++) {
          const int64_t t = w[j];
          w[j] = mod(t + w[j + length]);
          w[j + length] = mod(-zeta(m) * (t - w[j + length]));
        }
      }
    }
  }
  const int64_t inverse_of_256 = power(256, Q - 2);
  return each(v, [=](int64_t x) { return mod(x * inverse_of_256); });
}

// Rounding: algorithms 35 to 40

struct Split {
  int64_t high;
  int64_t low;
};

inline Split power2round(int64_t r) {
  const int64_t low = centred(mod(r), TWO_TO_D);
  return {(mod(r) - low) / TWO_TO_D, low};
}

inline Split decompose(const Parameters &p, int64_t r) {
  const int64_t low = centred(mod(r), 2 * p.gamma2);
  const int64_t rest = mod(r) - low;
  return rest == Q - 1 ? Split{0, low - 1} : Split{rest / (2 * p.gamma2), low};
}

inline bool make_hint(const Parameters &p, int64_t z, int64_t r) {
  return decompose(p, r).high != decompose(p, r + z).high;
}

inline int64_t use_hint(const Parameters &p, bool hint, int64_t r) {
  const Split parts = decompose(p, r);
  const int64_t step = parts.low > 0 ? 1 : -1;
  return hint ? mod(parts.high + step, (Q - 1) / (2 * p.gamma2)) : parts.high;
}

// Encoding: algorithms 16 to 21

inline Bytes join(std::initializer_list<Bytes> parts) {
  Bytes whole;
  for (const Bytes &part : parts) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

inline Bytes two_bytes(size_t x) { return {static_cast<uint8_t>(x), static_cast<uint8_t>(x >> 8)}; }

// Gives a byte string piece by piece, as a SHAKE does. It throws at the end.
class Reader {
public:
  explicit Reader(Bytes bytes) : bytes_(std::move(bytes)) {}

  Bytes read(size_t size) {
    Bytes piece(size);
    std::generate(piece.begin(), piece.end(), [&] { return bytes_.at(position_++); });
    return piece;
  }
  size_t position() const { return position_; }

private:
  Bytes bytes_;
  size_t position_ = 0;
};

inline size_t bit_length(int64_t x) {
  size_t length = 0;
  for (; x > 0; x /= 2) {
    length++;
  }
  return length;
}

inline Bytes simple_bit_pack(const Vector &v, int64_t b) {
  const size_t width = bit_length(b);
  Bytes bytes(32 * width * v.size());
  for (size_t i = 0, at = 0; i < 256 * v.size(); i++) {
    for (size_t bit = 0; bit < width; bit++, at++) {
      bytes[at / 8] |= static_cast<uint8_t>((v[i / 256][i % 256] >> bit & 1) << at % 8);
    }
  }
  return bytes;
}

inline Bytes bit_pack(const Vector &v, int64_t a, int64_t b) {
  return simple_bit_pack(each(v, [=](int64_t x) { return b - centred(x); }), a + b);
}

template <typename Source> Vector simple_bit_unpack(Source &&in, size_t polynomials, int64_t b) {
  const size_t width = bit_length(b);
  const Bytes bytes = in.read(32 * width * polynomials);
  Vector v(polynomials);
  for (size_t i = 0, at = 0; i < 256 * polynomials; i++) {
    for (size_t bit = 0; bit < width; bit++, at++) {
      v[i / 256][i % 256] |= int64_t{bytes[at / 8] >> at % 8 & 1} << bit;
    }
  }
  return v;
}

template <typename Source>
Vector bit_unpack(Source &&in, size_t polynomials, int64_t a, int64_t b) {
  return each(simple_bit_unpack(in, polynomials, a + b), [=](int64_t x) { return b - x; });
}

inline size_t count_hints(const Vector &h) {
  size_t count = 0;
  for (const Polynomial &row : h) {
    count += static_cast<size_t>(std::count(row.begin(), row.end(), 1));
  }
  return count;
}

// Of at most omega hints.
inline Bytes hint_bit_pack(const Parameters &p, const Vector &h) {
  Bytes y(p.omega + p.k);
  for (size_t i = 0, index = 0; i < p.k; i++) {
    for (size_t j = 0; j < 256; j++) {
      if (h[i][j] != 0) {
        y[index++] = static_cast<uint8_t>(j);
      }
    }
    y[p.omega + i] = static_cast<uint8_t>(index);
  }
  return y;
}

// Empty for a malformed encoding.
inline Vector hint_bit_unpack(const Parameters &p, const Bytes &y) {
  Vector h(p.k);
  size_t index = 0;
  for (size_t i = 0; i < p.k; i++) {
    const size_t end = y[p.omega + i];
    if (end < index || end > p.omega) {
      return {};
    }
    for (const size_t first = index; index < end; index++) {
      if (index > first && y[index - 1] >= y[index]) {
        return {};
      }
      h[i][y[index]] = 1;
    }
  }
  for (; index < p.omega; index++) {
    if (y[index] != 0) {
      return {};
    }
  }
  return h;
}

// Sampling: algorithms 29 to 34. A source is a SHAKE or a Reader.

template <typename Source> Polynomial sample_in_ball(const Parameters &p, Source &&in) {
  const Bytes signs = in.read(8);
  Polynomial c = {};
  for (size_t i = 256 - p.tau, bit = 0; i < 256; i++, bit++) {
    size_t j = 256;
    while (j > i) {
      j = in.read(1)[0];
    }
    c[i] = c[j];
    c[j] = (signs[bit / 8] >> bit % 8 & 1) == 1 ? -1 : 1;
  }
  return c;
}

template <typename Source> Polynomial rej_ntt_poly(Source &&in) {
  Polynomial a = {};
  for (size_t j = 0; j < 256;) {
    const Bytes b = in.read(3);
    const int64_t z = 65536 * (b[2] % 128) + 256 * b[1] + b[0];
    if (z < Q) {
      a[j++] = z;
    }
  }
  return a;
}

template <typename Source> Polynomial rej_bounded_poly(const Parameters &p, Source &&in) {
  Polynomial a = {};
  for (size_t j = 0; j < 256;) {
    const int64_t z = in.read(1)[0];
    for (const int64_t b : {z % 16, z / 16}) {
      if (j < 256 && p.eta == 2 && b < 15) {
        a[j++] = 2 - b % 5;
      } else if (j < 256 && p.eta == 4 && b < 9) {
        a[j++] = 4 - b;
      }
    }
  }
  return a;
}

inline Matrix expand_a(const Parameters &p, const Bytes &rho) {
  Matrix a(p.k);
  for (size_t r = 0; r < p.k; r++) {
    for (size_t s = 0; s < p.l; s++) {
      a[r].push_back(rej_ntt_poly(plain::Shake128(join({rho, two_bytes(s + 256 * r)}))));
    }
  }
  return a;
}

// Polynomials `first` and on, of the l of s1 and then the k of s2.
inline Vector expand_s(const Parameters &p, const Bytes &rho, size_t first, size_t count) {
  Vector s;
  for (size_t r = first; r < first + count; r++) {
    s.push_back(rej_bounded_poly(p, plain::Shake256(join({rho, two_bytes(r)}))));
  }
  return s;
}

inline Vector expand_mask(const Parameters &p, const Bytes &rho, size_t kappa) {
  Vector y;
  for (size_t r = 0; r < p.l; r++) {
    plain::Shake256 shake(join({rho, two_bytes(kappa + r)}));
    y.push_back(bit_unpack(shake, 1, p.gamma1 - 1, p.gamma1)[0]);
  }
  return y;
}

} // namespace fips204

#endif
