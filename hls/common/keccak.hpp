// One round of Keccak-f[1600] (FIPS 202, section 3), as logic between two registers.
#ifndef PQFPGA_COMMON_KECCAK_HPP
#define PQFPGA_COMMON_KECCAK_HPP

#include <stdint.h>

#include "common/widths.hpp"

constexpr uint32_t KECCAK_LANES = 25; // lane (x, y) is number x + 5y
constexpr uint32_t KECCAK_ROUNDS = 24;

// A round's constant is zero but for bits 2^j - 1, with j < 7. This gives that bit for all rounds,
// round r in bit r: it is output j + 7r of the standard's LFSR (algorithm 5).
constexpr uint32_t keccak_constant_bits(uint32_t j) {
  uint32_t rounds = 0;
  uint32_t lfsr = 1;
  for (uint32_t t = 0; t < 7 * KECCAK_ROUNDS; t++) {
    rounds |= t % 7 == j ? (lfsr & 1) << t / 7 : 0;
    lfsr = lfsr << 1 ^ (lfsr >= 0x80 ? 0x171 : 0);
  }
  return rounds;
}

template <uint32_t J> uint64_t keccak_constant_bit(uint32_t round) {
#pragma HLS inline
  constexpr uint32_t ROUNDS = keccak_constant_bits(J);
  return static_cast<uint64_t>(ROUNDS >> wrap<5>(round) & 1) << ((1U << J) - 1);
}

// Seven LUTs of the round's number. They do not depend on the state, so a pipeline computes them
// ahead of the round.
inline uint64_t keccak_round_constant(uint32_t round) {
#pragma HLS inline
  return keccak_constant_bit<0>(round) | keccak_constant_bit<1>(round) |
         keccak_constant_bit<2>(round) | keccak_constant_bit<3>(round) |
         keccak_constant_bit<4>(round) | keccak_constant_bit<5>(round) |
         keccak_constant_bit<6>(round);
}

inline uint64_t rotate_left(uint64_t lane, uint32_t bits) {
#pragma HLS inline
  return lane << wrap<6>(bits) | lane >> wrap<6>(64 - bits);
}

// What theta adds to each of the five columns.
inline void keccak_effects(const uint64_t in[KECCAK_LANES], uint64_t effect[5]) {
#pragma HLS inline
  uint64_t parity[5];
#pragma HLS array_partition variable = parity type = complete
column_parity:
  for (uint32_t x = 0; x < 5; x++) {
#pragma HLS unroll
    parity[x] = (in[x] ^ in[x + 5]) ^ (in[x + 10] ^ in[x + 15]) ^ in[x + 20];
  }
column_effect:
  for (uint32_t x = 0; x < 5; x++) {
#pragma HLS unroll
    effect[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
  }
}

// The rest of a round. Each bit of it depends on six: three of the state, and their effects.
inline void keccak_round_with(const uint64_t in[KECCAK_LANES], const uint64_t effect[5],
                              uint64_t constant, uint64_t out[KECCAK_LANES]) {
#pragma HLS inline
  uint64_t mixed[KECCAK_LANES];
#pragma HLS array_partition variable = mixed type = complete
  uint64_t moved[KECCAK_LANES];
#pragma HLS array_partition variable = moved type = complete

theta:
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
    mixed[lane] = in[lane] ^ effect[lane % 5];
  }

  // Pi moves lane (x, y) to (y, 2x + 3y). That is also the walk along which rho's offsets are the
  // triangular numbers.
  moved[0] = mixed[0];
  uint32_t x = 1;
  uint32_t y = 0;
rho_pi:
  for (uint32_t t = 1; t < KECCAK_LANES; t++) {
#pragma HLS unroll
    const uint32_t row = (2 * x + 3 * y) % 5;
    moved[y + 5 * row] = rotate_left(mixed[x + 5 * y], t * (t + 1) / 2);
    x = y;
    y = row;
  }

chi:
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
    const uint32_t row = lane - lane % 5;
    out[lane] = moved[lane] ^ (~moved[row + (lane + 1) % 5] & moved[row + (lane + 2) % 5]);
  }
  out[0] ^= constant;
}

inline void keccak_round(const uint64_t in[KECCAK_LANES], uint64_t constant,
                         uint64_t out[KECCAK_LANES]) {
#pragma HLS inline
  uint64_t effect[5];
#pragma HLS array_partition variable = effect type = complete
  keccak_effects(in, effect);
  keccak_round_with(in, effect, constant, out);
}

#endif
