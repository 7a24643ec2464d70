// The word that ends an expanded key: the CRC-32 of IEEE 802.3 over all earlier bytes, as zlib
// computes it. It finds any one or two flipped bits, and misses other damage once in 2^32.
#ifndef PQFPGA_COMMON_CHECKSUM_HPP
#define PQFPGA_COMMON_CHECKSUM_HPP

#include <stdint.h>

// The register of the bit-serial CRC, after it has taken so many zeros.
constexpr uint32_t crc_after_zeros(uint32_t state, uint32_t zeros) {
  constexpr uint32_t POLYNOMIAL = 0xedb88320;
  for (uint32_t i = 0; i < zeros; i++) {
    state = state >> 1 ^ ((state & 1) != 0 ? POLYNOMIAL : 0);
  }
  return state;
}

// The CRC is linear, so each bit of a word adds a constant. This sums those of COUNT bits as a
// tree.
template <uint32_t FIRST, uint32_t COUNT> struct CrcTerms {
  static uint32_t of(uint64_t word) {
#pragma HLS inline
    return CrcTerms<FIRST, COUNT / 2>::of(word) ^ CrcTerms<FIRST + COUNT / 2, COUNT / 2>::of(word);
  }
};

template <uint32_t BIT> struct CrcTerms<BIT, 1> {
  static uint32_t of(uint64_t word) {
#pragma HLS inline
    constexpr uint32_t TERM = crc_after_zeros(1, 64 - BIT);
    return (word >> BIT & 1) != 0 ? TERM : 0;
  }
};

inline uint32_t crc_after_word(uint32_t state, uint64_t word) {
#pragma HLS inline
  return CrcTerms<0, 32>::of(word ^ state) ^ CrcTerms<32, 32>::of(word);
}

// Takes a word a cycle.
class Checksum {
public:
  void add(uint64_t word) {
#pragma HLS inline
    state_ = crc_after_word(state_, word);
  }

  // Adds WORDS words by their `remainder`, the register that they leave from one of zeros. As many
  // zeros multiply the register by a constant, which takes a cycle a bit.
  template <uint32_t WORDS> void add_block(uint32_t remainder) {
#pragma HLS inline
    constexpr uint32_t FACTOR = crc_after_zeros(1U << 31, 64 * WORDS); // bit 31 stands for 1
    uint32_t product = 0;
  skip_block:
    for (uint32_t bit = 0; bit < 32; bit++) {
#pragma HLS pipeline II = 1
      product = crc_after_zeros(product, 1) ^ ((state_ & 1) != 0 ? FACTOR : 0);
      state_ >>= 1;
    }
    state_ = product ^ remainder;
  }

  // The word that seals those added so far.
  uint64_t seal() const { return static_cast<uint32_t>(~state_); }

  // Whether the last word added sealed the others. The register then holds the same for every key.
  bool is_sealed() const {
#pragma HLS inline
    constexpr uint32_t SEALED = crc_after_zeros(~0U, 64);
    return state_ == SEALED;
  }

private:
  uint32_t state_ = ~0U;
};

#endif
