// The signer's copy of an expanded key: its layout in RAM, loading it and wiping it.
//
// The RAM has a row of MAX_PAIRS addresses for each n words of the key. Row k <= logn holds the
// tree's nodes of size 2^k from left to right, so that no address depends on the degree.
#ifndef PQFPGA_FALCON_SIGN_SIGNING_KEY_HPP
#define PQFPGA_FALCON_SIGN_SIGNING_KEY_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/widths.hpp"
#include "falcon/interface.hpp"
#include "falcon/params.hpp"
#include "falcon/sign/slot_pairs.hpp"
#include "fft/real.hpp"

namespace falcon {

constexpr uint32_t ROW_LEAVES = 0; // a slot is two leaves: the left one, then the right one
constexpr uint32_t ROW_SIZE_2 = 1;
constexpr uint32_t ROW_SIZE_4 = 2;
constexpr uint32_t ROW_B00 = MAX_LOGN + 1;
constexpr uint32_t ROW_B01 = ROW_B00 + 1;
constexpr uint32_t ROW_B10 = ROW_B00 + 2;
constexpr uint32_t ROW_B11 = ROW_B00 + 3;
constexpr uint32_t BASIS_ROWS = 4;
constexpr uint32_t KEY_ROWS = ROW_B00 + BASIS_ROWS;
constexpr uint32_t KEY_PAIRS = KEY_ROWS * MAX_PAIRS;

// The parts of n words of an expanded key, in memory's order. The tree's other levels follow.
constexpr uint32_t PART_B00 = 0;
constexpr uint32_t PART_B01 = 1;
constexpr uint32_t PART_B10 = 2;
constexpr uint32_t PART_B11 = 3;
constexpr uint32_t PART_ROOT = 4;

constexpr uint32_t row_of_part(uint32_t logn, uint32_t part) {
  return part < PART_ROOT ? ROW_B00 + part : by_degree(logn, MIN_LOGN, MAX_LOGN) + PART_ROOT - part;
}

inline uint32_t key_address(uint32_t row, uint32_t pair) {
#pragma HLS inline
  return fits<4>(row) * MAX_PAIRS | pair % MAX_PAIRS;
}

inline Complex key_slot(const SlotPair key[KEY_PAIRS], uint32_t row, uint32_t slot) {
#pragma HLS inline
  return get_slot(key, 2 * key_address(row, slot / 2) | slot % 2);
}

// Takes the words between the tag and the checksum. Those of a sound checksum may still be
// anything: the sampler refuses wild values, and the norm check catches the rest.
inline void load_signing_key(uint32_t logn, WordStream &words, SlotPair key[KEY_PAIRS]) {
#pragma HLS inline
  const uint32_t total = expanded_key_bytes(logn) / 8 - 2;

load_key:
  for (uint32_t i = 0; i < total; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 7168 max = 15360
    const Real value = real_from_bits(words.read());
    const uint32_t part = fits<4>(by_degree(logn, i >> MIN_LOGN, i >> MAX_LOGN));
    const uint32_t address = key_address(row_of_part(logn, part), i / 4 & (full_pairs(logn) - 1));
    if (i % 4 == 0) {
      key[address].even.re = value;
    }
    if (i % 4 == 1) {
      key[address].even.im = value;
    }
    if (i % 4 == 2) {
      key[address].odd.re = value;
    }
    if (i % 4 == 3) {
      key[address].odd.im = value;
    }
  }
}

// Clears every address that a key of this degree fills, through both ports.
inline void wipe_signing_key(bool wanted, uint32_t logn, SlotPair key[KEY_PAIRS]) {
#pragma HLS inline off
  const uint32_t row_steps = full_pairs(logn) / 2;
  const uint32_t steps =
      !wanted ? 0 : by_degree(logn, KEY_ROWS * MAX_PAIRS / 4, KEY_ROWS * MAX_PAIRS / 2);

wipe_key:
  for (uint32_t step = 0; step < steps; step++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 0 max = 1920
    // The loop reads nothing and writes only zeros, so the order of its stores does not matter.
#pragma HLS dependence variable = key type = inter dependent = false
#pragma HLS dependence variable = key type = intra dependent = false
    const uint32_t row = by_degree(logn, step / (MAX_PAIRS / 4), step / (MAX_PAIRS / 2));
    const uint32_t address = key_address(row, 2 * (step & (row_steps - 1)));
    wipe_pair(key[address]);
    wipe_pair(key[address | 1]);
  }
}

} // namespace falcon

#endif
