// Falcon's generator and SamplerZ, one byte and one trial at a time, as the specification states
// them. Benches compare the kernels with this, so it shares no code and no table with them.
#ifndef PQFPGA_FALCON_TB_PLAIN_SAMPLER_HPP
#define PQFPGA_FALCON_TB_PLAIN_SAMPLER_HPP

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

namespace plain {

class Generator {
public:
  // `given` replaces the first bytes of the output.
  explicit Generator(const uint64_t seed[7], std::vector<uint8_t> given = {})
      : counter_(seed[6]), given_(std::move(given)) {
    for (size_t i = 0; i < key_.size(); i++) {
      key_[i] = static_cast<uint32_t>(seed[i / 2] >> (32 * (i % 2)));
    }
    refill();
  }

  uint8_t byte() {
    const uint8_t value = buffer_[offset_++];
    if (offset_ == buffer_.size()) {
      refill();
    }
    return value;
  }

  uint64_t word() {
    if (offset_ >= 503) {
      refill();
    }
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 8) {
      value |= static_cast<uint64_t>(buffer_[offset_++]) << shift;
    }
    return value;
  }

  // Bytes read or dropped so far.
  uint64_t position() const { return (refills_ - 1) * buffer_.size() + offset_; }

private:
  using Block = std::array<uint32_t, 16>;

  static void mix(uint32_t &sum, uint32_t added, uint32_t &mixed, int rotation) {
    sum += added;
    mixed ^= sum;
    mixed = mixed << rotation | mixed >> (32 - rotation);
  }

  static void quarter_round(uint32_t &a, uint32_t &b, uint32_t &c, uint32_t &d) {
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    mix(a, b, d, 8);
    mix(c, d, b, 7);
  }

  Block next_block() {
    Block input = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    std::copy(key_.begin(), key_.end(), input.begin() + 4);
    input[14] ^= static_cast<uint32_t>(counter_);
    input[15] ^= static_cast<uint32_t>(counter_ >> 32);
    counter_++;
    Block x = input;
    for (size_t round = 0; round < 20; round++) {
      const size_t slant = round % 2;
      for (size_t i = 0; i < 4; i++) {
        quarter_round(x[i], x[4 + (i + slant) % 4], x[8 + (i + 2 * slant) % 4],
                      x[12 + (i + 3 * slant) % 4]);
      }
    }
    for (size_t i = 0; i < x.size(); i++) {
      x[i] += input[i];
    }
    return x;
  }

  void refill() {
    for (size_t block = 0; block < 8; block++) {
      const Block words = next_block();
      for (size_t i = 0; i < 64; i++) {
        const size_t at = 32 * (i / 4) + 4 * block + i % 4;
        const size_t position = refills_ * buffer_.size() + at;
        buffer_[at] = position < given_.size()
                          ? given_[position]
                          : static_cast<uint8_t>(words[i / 4] >> (8 * (i % 4)));
      }
    }
    refills_++;
    offset_ = 0;
  }

  std::array<uint32_t, 12> key_{};
  uint64_t counter_;
  std::vector<uint8_t> given_;
  std::array<uint8_t, 512> buffer_{};
  size_t refills_ = 0;
  size_t offset_ = 0;
};

inline double sampler_constant(uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline double sigma_min(uint32_t logn) {
  return sampler_constant(logn == 10 ? 0x3ff4c5c19990c764 : 0x3ff47201bf1f7a75);
}

// The high byte and the low word of each entry of the base sampler's table.
using Wide = std::pair<uint8_t, uint64_t>;
constexpr Wide BASE_DISTRIBUTION[18] = {
    {0xa3, 0xf7f42ed3ac391802}, {0x54, 0xd32b181f3f7ddb82}, {0x22, 0x7dcdd0934829c1ff},
    {0x0a, 0xd1754377c7994ae4}, {0x02, 0x95846caef33f1f6f}, {0x00, 0x774ac754ed74bd5f},
    {0x00, 0x1024dd542b776ae4}, {0x00, 0x01a1ffdc65ad63da}, {0x00, 0x001f80d88a7b6428},
    {0x00, 0x0001c3fdb2040c69}, {0x00, 0x000012cf24d031fb}, {0x00, 0x000000949f8b091f},
    {0x00, 0x00000003665da998}, {0x00, 0x000000000ebf6ebb}, {0x00, 0x00000000002f5d7e},
    {0x00, 0x0000000000007098}, {0x00, 0x00000000000000c6}, {0x00, 0x0000000000000001}};

inline int base_sampler(Generator &random) {
  const uint64_t low = random.word();
  const Wide drawn{random.byte(), low};
  int count = 0;
  for (const Wide &entry : BASE_DISTRIBUTION) {
    count += entry > drawn ? 1 : 0;
  }
  return count;
}

// floor(a * b / 2^64), by shifts and adds.
inline uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t high = 0;
  for (int bit = 0; bit < 64; bit++) {
    const uint64_t sum = high + ((a >> bit & 1) != 0 ? b : 0);
    high = sum >> 1 | static_cast<uint64_t>(sum < high) << 63;
  }
  return high;
}

inline uint64_t approx_exp(double x, double scale) {
  const auto fraction = [](double value) {
    return 2 * static_cast<uint64_t>(static_cast<int64_t>(std::ldexp(value, 63)));
  };
  const uint64_t coefficients[13] = {0x00000004741183a3, 0x00000036548cfc06, 0x0000024fdcbf140a,
                                     0x0000171d939de045, 0x0000d00cf58f6f84, 0x000680681cf796e3,
                                     0x002d82d8305b0fea, 0x011111110e066fd0, 0x0555555555070f00,
                                     0x155555555581ff00, 0x400000000002b400, 0x7fffffffffff4800,
                                     0x8000000000000000};
  uint64_t sum = 0;
  for (const uint64_t coefficient : coefficients) {
    sum = coefficient - high_product(fraction(x), sum);
  }
  return high_product(fraction(scale), sum);
}

// What BerExp compares its bytes with, for the candidate floor(mu) + z from the base sample y.
inline uint64_t threshold(double mu, double isigma, uint32_t logn, int y, int z) {
  const double delta = z - (mu - std::floor(mu));
  const double x =
      (delta * delta) * ((isigma * isigma) * 0.5) - (y * y) * sampler_constant(0x3fc34f8bc183bbc2);
  const int s = static_cast<int>(x * sampler_constant(0x3ff71547652b82fe));
  const double rest = x - s * sampler_constant(0x3fe62e42fefa39ef);
  return (2 * approx_exp(rest, isigma * sigma_min(logn)) - 1) >> std::min(s, 63);
}

inline bool bytes_below(Generator &random, uint64_t limit) {
  for (int shift = 56; shift >= 0; shift -= 8) {
    const uint8_t drawn = random.byte();
    const uint8_t wanted = static_cast<uint8_t>(limit >> shift);
    if (drawn != wanted) {
      return drawn < wanted;
    }
  }
  return false;
}

inline int64_t sampler_z(Generator &random, double mu, double isigma, uint32_t logn) {
  for (;;) {
    const int y = base_sampler(random);
    const int z = (random.byte() & 1) != 0 ? 1 + y : -y;
    if (bytes_below(random, threshold(mu, isigma, logn, y, z))) {
      return static_cast<int64_t>(std::floor(mu)) + z;
    }
  }
}

} // namespace plain

#endif
