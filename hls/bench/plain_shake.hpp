// SHAKE and HashToPoint as plain software, for benches to compare with. The permutation follows
// FIPS 202 step by step and shares nothing with the kernel's.
#ifndef PQFPGA_BENCH_PLAIN_SHAKE_HPP
#define PQFPGA_BENCH_PLAIN_SHAKE_HPP

#include <stdint.h>

#include <array>
#include <cstddef>
#include <vector>

namespace plain {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint64_t>;

// RATE is in bytes.
template <size_t RATE> class Shake {
public:
  explicit Shake(const Bytes &message) {
    for (const uint8_t byte : message) {
      add(position_++, byte);
      if (position_ == RATE) {
        permute();
      }
    }
    add(position_, 0x1f);
    add(RATE - 1, 0x80);
    permute();
  }

  Bytes read(size_t size) {
    Bytes bytes(size);
    for (uint8_t &byte : bytes) {
      byte = static_cast<uint8_t>(lane(position_) >> position_ % 8 * 8);
      if (++position_ == RATE) {
        permute();
      }
    }
    return bytes;
  }

private:
  using State = std::array<std::array<uint64_t, 5>, 5>; // [x][y]

  static uint64_t rotate(uint64_t value, size_t bits) {
    return bits % 64 == 0 ? value : value << bits % 64 | value >> (64 - bits % 64);
  }

  uint64_t &lane(size_t byte) { return a_[byte / 8 % 5][byte / 40]; }
  void add(size_t byte, uint64_t value) { lane(byte) ^= value << byte % 8 * 8; }

  void theta() {
    std::array<uint64_t, 5> c = {};
    for (size_t i = 0; i < 25; i++) {
      c[i % 5] ^= a_[i % 5][i / 5];
    }
    for (size_t i = 0; i < 25; i++) {
      a_[i % 5][i / 5] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
    }
  }

  void rho() {
    for (size_t t = 0, x = 1, y = 0; t < 24; t++) {
      a_[x][y] = rotate(a_[x][y], (t + 1) * (t + 2) / 2);
      const size_t next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    }
  }

  void pi_chi() {
    State b;
    for (size_t i = 0; i < 25; i++) {
      b[i % 5][i / 5] = a_[(i % 5 + 3 * (i / 5)) % 5][i % 5];
    }
    for (size_t i = 0; i < 25; i++) {
      a_[i % 5][i / 5] = b[i % 5][i / 5] ^ (~b[(i + 1) % 5][i / 5] & b[(i + 2) % 5][i / 5]);
    }
  }

  void permute() {
    uint32_t r = 1; // x^t modulo x^8 + x^6 + x^5 + x^4 + 1
    for (int round = 0; round < 24; round++) {
      theta();
      rho();
      pi_chi();
      for (int j = 0; j < 7; j++) {
        a_[0][0] ^= static_cast<uint64_t>(r & 1) << ((1 << j) - 1);
        r = r >= 0x80 ? r << 1 ^ 0x171 : r << 1;
      }
    }
    position_ = 0;
  }

  State a_ = {};
  size_t position_ = 0;
};

using Shake128 = Shake<168>;
using Shake256 = Shake<136>;

inline std::vector<int64_t> hash_to_point(Bytes nonce, const Bytes &message, uint32_t logn) {
  nonce.insert(nonce.end(), message.begin(), message.end());
  Shake256 shake(nonce);
  std::vector<int64_t> point;
  while (point.size() < size_t{1} << logn) {
    const Bytes bytes = shake.read(2);
    const int64_t draw = 256 * bytes[0] + bytes[1];
    if (draw < 61445) {
      point.push_back(draw % 12289);
    }
  }
  return point;
}

// Appends a byte string as the IPs read it. They must ignore the padding, so it is not zero.
inline void append_padded(Words &words, Bytes bytes) {
  bytes.resize((bytes.size() + 7) / 8 * 8, 0xa5);
  for (size_t i = 0; i < bytes.size(); i++) {
    if (i % 8 == 0) {
      words.push_back(0);
    }
    words.back() |= static_cast<uint64_t>(bytes[i]) << i % 8 * 8;
  }
}

inline Bytes bytes_of(const Words &words) {
  Bytes bytes(8 * words.size());
  for (size_t i = 0; i < bytes.size(); i++) {
    bytes[i] = static_cast<uint8_t>(words[i / 8] >> i % 8 * 8);
  }
  return bytes;
}

} // namespace plain

#endif
