// HAETAE's ring, hashes and encodings as plain software. Only the tables come from the kernels.
#ifndef PQFPGA_HAETAE_TB_PLAIN_HAETAE_PARTS_HPP
#define PQFPGA_HAETAE_TB_PLAIN_HAETAE_PARTS_HPP

#include <stdint.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <vector>

#include "bench/plain_shake.hpp"
#include "haetae/tables.hpp"

namespace plain_haetae {

using plain::Bytes;
using Polynomial = std::array<int64_t, 256>;
using Vector = std::vector<Polynomial>;
using Matrix = std::vector<Vector>; // by rows

constexpr int64_t Q = 64513;

struct Parameters {
  uint32_t mode;
  size_t index; // in the tables
  size_t k;
  size_t l;
  int64_t tau;
  int64_t alpha;
  int64_t score_bound;
  int64_t b0_squared;
  int64_t b1_squared;
  int64_t b2_squared;
  int64_t radius;
  int64_t high_reach;
  int64_t hint_reach;
  size_t high_base;
  size_t hint_base;
  size_t signature_bytes;

  size_t d() const { return k + l; }
  int64_t buckets() const { return (2 * Q - 2) / alpha; }
  size_t t_bits() const { return mode == 5 ? 16 : 15; }
  size_t s2_bits() const { return mode == 5 ? 2 : 3; }
  int64_t s2_reach() const { return mode == 5 ? 1 : 2; }
  size_t public_key_bytes() const { return 32 + 32 * k * t_bits(); }
  size_t room() const { return signature_bytes - 34 - 256 * l; }
};

constexpr Parameters MODE_2 = {2,        0,         2,        4, 58, 512, 611098, 96944109,
                               96805527, 163265017, 80658615, 6, 6,  132, 7,      1474};
constexpr Parameters MODE_3 = {3,         1,         3,         6, 80, 512, 852505, 335438492,
                               335171879, 479901314, 150036340, 8, 8,  376, 127,    2349};
constexpr Parameters MODE_5 = {5,         2,         4,         7, 128, 256, 778065, 499239142,
                               498849991, 597386433, 183039289, 9, 16,  501, 358,    2948};
constexpr Parameters SETS[] = {MODE_2, MODE_3, MODE_5};

inline const Parameters &parameters(uint32_t mode) { return SETS[mode == 5 ? 2 : mode - 2]; }

// Arithmetic

inline int64_t mod(int64_t x, int64_t modulus = Q) { return (x % modulus + modulus) % modulus; }
inline int64_t centred(int64_t x, int64_t modulus = Q) {
  return mod(x + modulus / 2, modulus) - modulus / 2;
}

// x / 2^bits to the nearest. Halves go up.
inline int64_t round_off(int64_t x, int bits) { return (x + (int64_t{1} << (bits - 1))) >> bits; }

template <typename Function> Vector each(Vector v, Function function) {
  for (Polynomial &row : v) {
    std::transform(row.begin(), row.end(), row.begin(), function);
  }
  return v;
}

template <typename Function> Vector combine(Vector a, const Vector &b, Function function) {
  for (size_t i = 0; i < a.size(); i++) {
    std::transform(a[i].begin(), a[i].end(), b.at(i).begin(), a[i].begin(), function);
  }
  return a;
}

// a + factor b, over the integers.
inline Vector add(const Vector &a, const Vector &b, int64_t factor = 1) {
  return combine(a, b, [=](int64_t x, int64_t y) { return x + factor * y; });
}

inline Vector reduced(const Vector &v, int64_t modulus = Q) {
  return each(v, [=](int64_t x) { return mod(x, modulus); });
}

inline int64_t squared_norm(const Vector &v) {
  int64_t sum = 0;
  for (const Polynomial &row : v) {
    sum = std::inner_product(row.begin(), row.end(), row.begin(), sum);
  }
  return sum;
}

// Rows of a vector, or bytes of a string.
template <typename List> List part(const List &list, size_t first, size_t count) {
  const auto begin = list.begin() + static_cast<ptrdiff_t>(first);
  return List(begin, begin + static_cast<ptrdiff_t>(count));
}

template <typename List = Bytes> List join(std::initializer_list<List> parts) {
  List all;
  for (const List &one : parts) {
    all.insert(all.end(), one.begin(), one.end());
  }
  return all;
}

inline size_t reversed(size_t i) {
  size_t result = 0;
  for (size_t bit = 0; bit < 8; bit++) {
    result = 2 * result + (i >> bit & 1);
  }
  return result;
}

inline int64_t zeta_to_the(size_t exponent) {
  int64_t result = 1;
  for (int64_t square = 426; exponent != 0; exponent /= 2, square = square * square % Q) {
    result = exponent % 2 == 0 ? result : result * square % Q;
  }
  return result;
}

inline Vector ntt(Vector v) {
  for (Polynomial &a : v) {
    for (size_t span = 128; span != 0; span /= 2) {
      for (size_t start = 0; start < 256; start += 2 * span) {
        const int64_t root = zeta_to_the(reversed((256 + start) / (2 * span)));
        for (size_t j = start; j < start + span; j++) {
          const int64_t product = root * a[j + span];
          a[j + span] = mod(a[j] - product);
          a[j] = mod(a[j] + product);
        }
      }
    }
  }
  return v;
}

inline Vector inverse_ntt(Vector v) {
  constexpr int64_t HALF = (Q + 1) / 2;
  for (Polynomial &a : v) {
    for (size_t span = 1; span != 256; span *= 2) {
      for (size_t start = 0; start < 256; start += 2 * span) {
        const int64_t root = zeta_to_the(512 - reversed((256 + start) / (2 * span)));
        for (size_t j = start; j < start + span; j++) {
          const int64_t difference = a[j] - a[j + span];
          a[j] = mod((a[j] + a[j + span]) * HALF);
          a[j + span] = mod(difference * root * HALF);
        }
      }
    }
  }
  return v;
}

// The matrix holds transforms; v and the result are coefficients.
inline Vector multiply(const Matrix &matrix, const Vector &v) {
  const Vector transform = ntt(v);
  Vector sums(matrix.size());
  for (size_t i = 0; i < matrix.size(); i++) {
    for (size_t j = 0; j < v.size(); j++) {
      for (size_t slot = 0; slot < 256; slot++) {
        sums[i][slot] = mod(sums[i][slot] + matrix[i].at(j)[slot] * transform[j][slot]);
      }
    }
  }
  return inverse_ntt(sums);
}

// c v over the integers.
inline Vector multiply(const Polynomial &c, const Vector &v) {
  Vector product(v.size());
  for (size_t row = 0; row < v.size(); row++) {
    for (size_t i = 0; i < 256; i++) {
      for (size_t j = 0; j < 256 && c[i] != 0; j++) {
        product[row][(i + j) % 256] += (i + j < 256 ? c[i] : -c[i]) * v[row][j];
      }
    }
  }
  return product;
}

// In [0, 2q), with the parities in row 0 and even elsewhere.
inline Vector lift(const Vector &v, const Polynomial &parities) {
  Vector wanted(v.size());
  wanted[0] = parities;
  return combine(reduced(v), wanted,
                 [](int64_t x, int64_t bit) { return x % 2 == bit ? x : x + Q; });
}

inline Vector bucket(const Parameters &p, const Vector &w) {
  return each(w, [&](int64_t x) { return (x + p.alpha / 2) / p.alpha % p.buckets(); });
}

// Fields

inline Bytes pack(const Vector &v, size_t bits) {
  Bytes bytes(32 * bits * v.size());
  for (size_t at = 0; at < 8 * bytes.size(); at++) {
    bytes[at / 8] |=
        static_cast<uint8_t>((v[at / bits / 256][at / bits % 256] >> at % bits & 1) << at % 8);
  }
  return bytes;
}

inline Vector unpack(const Bytes &bytes, size_t bits) {
  Vector v(bytes.size() / 32 / bits);
  for (size_t at = 0; at < 8 * bytes.size(); at++) {
    v[at / bits / 256][at / bits % 256] |= int64_t{bytes[at / 8] >> at % 8 & 1} << at % bits;
  }
  return v;
}

// Hashes

inline Bytes two_bytes(size_t x) { return {static_cast<uint8_t>(x), static_cast<uint8_t>(x >> 8)}; }
inline Bytes hash(const Bytes &message, size_t size) { return plain::Shake256(message).read(size); }

inline Polynomial uniform(const Bytes &rho, size_t number) {
  plain::Shake128 shake(join({rho, two_bytes(number)}));
  Polynomial a = {};
  for (size_t i = 0; i < 256;) {
    const Bytes bytes = shake.read(2);
    a[i] = bytes[0] + 256 * bytes[1];
    i += a[i] < Q ? 1 : 0;
  }
  return a;
}

inline Polynomial ternary(const Bytes &sigma, size_t number) {
  plain::Shake256 shake(join({sigma, two_bytes(number)}));
  Polynomial s = {};
  for (size_t i = 0; i < 256;) {
    int64_t byte = shake.read(1)[0];
    for (size_t digits = byte < 243 ? 5 : 0; digits != 0 && i < 256; digits--, byte /= 3) {
      s[i++] = centred(byte, 3);
    }
  }
  return s;
}

inline Matrix expand_g(const Parameters &p, const Bytes &rho) {
  Matrix g(p.k);
  for (size_t i = 0; i < p.k; i++) {
    for (size_t j = 0; j + 1 < p.l; j++) {
      g[i].push_back(uniform(rho, 256 * i + j));
    }
  }
  return g;
}

// Empty in mode 5.
inline Vector expand_a(const Parameters &p, const Bytes &rho) {
  Vector a;
  for (size_t i = 0; i < p.k && p.mode != 5; i++) {
    a.push_back(uniform(rho, 256 * p.k + p.l - 1 + i));
  }
  return a;
}

// A, from an encoded public key.
inline Matrix public_matrix(const Parameters &p, const Bytes &key) {
  const Bytes rho = part(key, 0, 32);
  const Vector t = unpack(part(key, 32, p.public_key_bytes() - 32), p.t_bits());
  const Vector a = expand_a(p, rho);
  const Vector first = p.mode == 5 ? t : ntt(add(add(a, a), t, -4));
  Matrix matrix = expand_g(p, rho);
  for (size_t i = 0; i < p.k; i++) {
    matrix[i] = reduced(join<Vector>({{first[i]}, add(matrix[i], matrix[i])}));
  }
  return matrix;
}

// M', for a context of at most 255 bytes.
inline Bytes framed(const Bytes &context, const Bytes &message) {
  return join({{static_cast<uint8_t>(context.size())}, context, message});
}

inline Bytes mu_of(const Bytes &public_key, const Bytes &framed_message) {
  return hash(join({public_key, framed_message}), 64);
}

inline Bytes challenge_input(const Parameters &p, const Vector &buckets, const Polynomial &parities,
                             const Bytes &mu) {
  Bytes input;
  for (const Polynomial &row : buckets) {
    input = join({input, p.mode == 5 ? pack({row}, 9) : join({pack({row}, 8), Bytes(32)})});
  }
  return join({input, pack({parities}, 1), part(mu, 0, 32)});
}

// c from the bytes of its hash, which must be enough.
inline Polynomial challenge_from(const Parameters &p, const Bytes &bytes) {
  if (p.mode == 5) {
    const Vector c = unpack(part(bytes, 0, 32), 1);
    const int64_t weight = squared_norm(c);
    const bool flips = weight > 128 || (weight == 128 && c[0][0] == 1);
    return each(c, [=](int64_t bit) { return flips ? 1 - bit : bit; })[0];
  }
  Polynomial c = {};
  size_t used = 0;
  for (size_t i = static_cast<size_t>(256 - p.tau); i < 256;) {
    const size_t j = bytes.at(used++);
    if (j <= i) {
      c[c[j] == 1 ? i : j] = 1;
      i++;
    }
  }
  return c;
}

inline Polynomial challenge(const Parameters &p, const Vector &buckets, const Polynomial &parities,
                            const Bytes &mu) {
  return challenge_from(p, hash(challenge_input(p, buckets, parities, mu), 408));
}

// Signatures

using Frequencies = std::vector<int64_t>;

inline Frequencies high_frequencies(const Parameters &p) {
  const uint16_t *table = haetae::HIGH_FREQUENCIES[p.index];
  return {table, table + 2 * p.high_reach + 1};
}

inline Frequencies hint_frequencies(const Parameters &p) {
  const uint16_t *table = haetae::HINT_FREQUENCIES[p.index];
  return {table, table + 2 * p.hint_reach + 1};
}

constexpr int64_t LOWEST_STATE = 1 << 23;

inline Bytes rans_encode(const Frequencies &table, const Vector &symbols) {
  Bytes backwards;
  int64_t state = LOWEST_STATE;
  for (size_t i = 256 * symbols.size(); i-- != 0;) {
    const int64_t symbol = symbols[i / 256][i % 256];
    const int64_t frequency = table.at(static_cast<size_t>(symbol));
    for (; state >= frequency << 21; state >>= 8) {
      backwards.push_back(static_cast<uint8_t>(state));
    }
    state = std::accumulate(table.begin(), table.begin() + symbol,
                            state / frequency * 1024 + state % frequency);
  }
  for (int shift = 24; shift >= 0; shift -= 8) {
    backwards.push_back(static_cast<uint8_t>(state >> shift));
  }
  return {backwards.rbegin(), backwards.rend()};
}

// Empty unless the encoder could have written these bytes, of which there are at least four.
inline Vector rans_decode(const Frequencies &table, const Bytes &bytes, size_t rows) {
  int64_t state = 0;
  size_t used = 0;
  for (; used < 4; used++) {
    state |= int64_t{bytes.at(used)} << 8 * used;
  }
  if (state < LOWEST_STATE || state >= 256 * LOWEST_STATE) {
    return {};
  }
  Vector symbols(rows);
  for (size_t i = 0; i < 256 * rows; i++) {
    size_t symbol = 0;
    int64_t offset = state % 1024;
    while (offset >= table[symbol]) {
      offset -= table[symbol++];
    }
    symbols[i / 256][i % 256] = static_cast<int64_t>(symbol);
    for (state = table[symbol] * (state / 1024) + offset; state < LOWEST_STATE; used++) {
      if (used == bytes.size()) {
        return {};
      }
      state = 256 * state + bytes[used];
    }
  }
  return state == LOWEST_STATE && used == bytes.size() ? symbols : Vector();
}

struct Signature {
  Polynomial c;
  Vector z;
  Vector h;
};

// What becomes of an attempt: the first rule that rejects it, if any.
enum class Outcome { ACCEPTED, BALL, NORM, OVERLAP, HIGH_RANGE, HINT_RANGE, LENGTH_FIELD, SIZE };

inline bool is_within(const Vector &v, int64_t reach) {
  return squared_norm(each(v, [=](int64_t x) { return std::abs(x) > reach ? 1 : 0; })) == 0;
}

// `bytes` is set only if the signature is accepted.
inline Outcome encode(const Parameters &p, const Signature &signature, Bytes &bytes) {
  const Vector highs = each(signature.z, [](int64_t z) { return round_off(z, 8); });
  if (!is_within(highs, p.high_reach)) {
    return Outcome::HIGH_RANGE;
  }
  if (!is_within(signature.h, p.hint_reach)) {
    return Outcome::HINT_RANGE;
  }
  const Bytes high =
      rans_encode(high_frequencies(p), each(highs, [&](int64_t x) { return x + p.high_reach; }));
  const Bytes hint = rans_encode(hint_frequencies(p), reduced(signature.h, 2 * p.hint_reach + 1));
  // A length below its base wraps to a large number.
  const size_t high_field = high.size() - p.high_base;
  const size_t hint_field = hint.size() - p.hint_base;
  if (high_field > 255 || hint_field > 255) {
    return Outcome::LENGTH_FIELD;
  }
  if (high.size() + hint.size() > p.room()) {
    return Outcome::SIZE;
  }
  bytes = join({pack({signature.c}, 1), pack(signature.z, 8),
                two_bytes(high_field + 256 * hint_field), high, hint});
  bytes.resize(p.signature_bytes);
  return Outcome::ACCEPTED;
}

// False unless `encode` could have written these bytes.
inline bool decode(const Parameters &p, const Bytes &bytes, Signature &signature) {
  if (bytes.size() != p.signature_bytes) {
    return false;
  }
  const size_t start = 34 + 256 * p.l;
  const size_t high_bytes = p.high_base + bytes[start - 2];
  const size_t hint_bytes = p.hint_base + bytes[start - 1];
  if (high_bytes + hint_bytes > p.room()) {
    return false;
  }
  const size_t padding = p.room() - high_bytes - hint_bytes;
  const Vector highs = rans_decode(high_frequencies(p), part(bytes, start, high_bytes), p.l);
  const Vector hints =
      rans_decode(hint_frequencies(p), part(bytes, start + high_bytes, hint_bytes), p.k);
  if (highs.empty() || hints.empty() ||
      part(bytes, bytes.size() - padding, padding) != Bytes(padding)) {
    return false;
  }
  signature.c = unpack(part(bytes, 0, 32), 1)[0];
  signature.z =
      combine(highs, unpack(part(bytes, 32, 256 * p.l), 8), [&](int64_t high, int64_t low) {
        return 256 * (high - p.high_reach) + centred(low, 256);
      });
  signature.h = each(hints, [&](int64_t symbol) { return centred(symbol, 2 * p.hint_reach + 1); });
  return true;
}

} // namespace plain_haetae

#endif
