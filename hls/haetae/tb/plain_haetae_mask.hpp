// HAETAE's mask as plain software: the Gaussian trials, the gain, and the scaling.
#ifndef PQFPGA_HAETAE_TB_PLAIN_HAETAE_MASK_HPP
#define PQFPGA_HAETAE_TB_PLAIN_HAETAE_MASK_HPP

#include <stdint.h>

#include <vector>

#include "haetae/tables.hpp"
#include "haetae/tb/plain_haetae_parts.hpp"

namespace plain_haetae {

using Wide = __uint128_t;
using SignedWide = __int128_t;

constexpr Wide wide(uint64_t high, uint64_t low) { return Wide{high} << 64 | low; }

// floor((a b + addend) / 2^76), for numbers below 2^100.
inline Wide fixed_product(Wide a, Wide b, Wide addend = 0) {
  const Wide a_low = static_cast<uint64_t>(a);
  const Wide b_low = static_cast<uint64_t>(b);
  const Wide carry = (Wide{static_cast<uint64_t>(a_low * b_low)} + addend) >> 64;
  const Wide middle = (a >> 64) * b_low + a_low * (b >> 64) + (a_low * b_low >> 64) + carry;
  return ((a >> 64) * (b >> 64) << 52) + (middle >> 12);
}

inline Wide rounded_product(Wide a, Wide b) {
  return fixed_product(a, b, (Wide{1} << 75) + (Wide{1} << 47));
}

inline Wide little_endian(const Bytes &bytes, size_t first, size_t count) {
  Wide value = 0;
  for (size_t i = 0; i < count; i++) {
    value |= Wide{bytes.at(first + i)} << 8 * i;
  }
  return value;
}

constexpr size_t TRIAL_BYTES = 26;

struct Trial {
  uint32_t x;
  uint64_t magnitude;
  Wide square;
  int64_t probability; // of acceptance, times 2^48
  bool accepted;
};

inline Trial trial(const Bytes &bytes) {
  const Wide u = little_endian(bytes, 0, 11) % (Wide{1} << 83);
  const int64_t v = static_cast<int64_t>(little_endian(bytes, 11, 6));
  Trial t = {};
  while (t.x < haetae::GAUSS_ENTRIES &&
         wide(haetae::GAUSS_CDT_HIGH[t.x], haetae::GAUSS_CDT_LOW[t.x]) < u) {
    t.x++;
  }
  const Wide y = Wide{t.x} << 72 | little_endian(bytes, 17, 9);
  t.magnitude = static_cast<uint64_t>((y + (1 << 15)) >> 16);
  t.square = fixed_product(y, y);
  const SignedWide excess =
      static_cast<SignedWide>((t.square - (Wide{t.x} * t.x << 68) + (1 << 28)) >> 29);
  for (size_t i = haetae::EXP_DEGREE + 1; i-- != 0;) {
    t.probability =
        haetae::EXP_COEFFICIENTS[i] - static_cast<int64_t>(-t.probability * excess >> 48);
  }
  t.accepted = v - v % 2 < t.probability && (t.magnitude != 0 || v % 2 == 1);
  return t;
}

struct Row {
  Polynomial signs;                 // 1 for negative
  std::vector<uint64_t> magnitudes; // of all accepted trials
  Wide squares;                     // their sum
  size_t trials;
};

inline Row mask_row(const Bytes &lambda, size_t nonce, size_t accepted) {
  plain::Shake256 shake(join({lambda, two_bytes(nonce)}));
  Row row = {unpack(shake.read(32), 1)[0], {}, 0, 0};
  for (; row.magnitudes.size() < accepted; row.trials++) {
    const Trial t = trial(shake.read(TRIAL_BYTES));
    if (t.accepted) {
      row.magnitudes.push_back(t.magnitude);
      row.squares += t.square;
    }
  }
  return row;
}

// About 1 / sqrt(squares), after that many of Newton's steps.
inline Wide inverse_root(const Parameters &p, Wide squares, int steps = 6) {
  const Wide half = (squares + 1) >> 1;
  Wide root = wide(haetae::NEWTON_START_HIGH[p.index], haetae::NEWTON_START_LOW[p.index]) -
              rounded_product(half, haetae::NEWTON_SLOPE[p.index]);
  for (int step = 0; step < steps; step++) {
    root =
        rounded_product(root, (Wide{3} << 75) - rounded_product(half, fixed_product(root, root)));
  }
  return root;
}

inline Wide gain(const Parameters &p, Wide squares) {
  return (inverse_root(p, squares) * static_cast<Wide>(p.radius) + (1 << 12)) >> 13;
}

inline int64_t scale(uint64_t magnitude, Wide by_gain) {
  return static_cast<int64_t>((rounded_product(Wide{magnitude} << 16, by_gain) + (Wide{1} << 62)) >>
                              63);
}

struct Mask {
  std::vector<Row> rows;
  Wide squares;
  Wide gain;
  Vector y;
};

inline Mask mask(const Parameters &p, const Bytes &lambda, size_t first_nonce) {
  Mask m = {{}, 0, 0, Vector(p.d())};
  for (size_t i = 0; i < p.d(); i++) {
    m.rows.push_back(mask_row(lambda, first_nonce + i, i < 2 ? 257 : 256));
    m.squares += m.rows[i].squares;
  }
  m.gain = gain(p, m.squares);
  for (size_t i = 0; i < p.d(); i++) {
    for (size_t j = 0; j < 256; j++) {
      m.y[i][j] = (1 - 2 * m.rows[i].signs[j]) * scale(m.rows[i].magnitudes[j], m.gain);
    }
  }
  return m;
}

} // namespace plain_haetae

#endif
