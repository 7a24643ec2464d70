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

// Takes a word a cycle.
class Checksum {
public:
  void add(uint64_t word) {
#pragma HLS inline
    state_ = CrcTerms<0, 32>::of(word ^ state_) ^ CrcTerms<32, 32>::of(word);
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
