// One round of Keccak-f[1600] (FIPS 202, section 3), as logic between two registers.
#ifndef PQFPGA_COMMON_KECCAK_HPP
#define PQFPGA_COMMON_KECCAK_HPP

#include <stdint.h>

constexpr uint32_t KECCAK_LANES = 25; // lane (x, y) is number x + 5y
constexpr uint32_t KECCAK_ROUNDS = 24;

// Round constants come from the standard's 8-bit LFSR (algorithm 5), seven steps a round. Its state
// is a register beside the lanes, so no ROM read stands before the round.
constexpr uint8_t KECCAK_FIRST_LFSR = 1;

// Returns this round's constant, and moves the LFSR on to the next round.
inline uint64_t keccak_round_constant(uint8_t &lfsr) {
#pragma HLS inline
  // Bit t of `sequence` is the output t steps from now. The register holds the next eight, and
  // x^8 + x^6 + x^5 + x^4 + 1 gives those after them.
  uint32_t sequence = lfsr;
  uint64_t constant = 0;
lfsr_steps:
  for (uint32_t j = 0; j < 7; j++) {
#pragma HLS unroll
    constant |= static_cast<uint64_t>(sequence >> j & 1) << ((1U << j) - 1);
    const uint32_t taps =
        sequence >> j ^ sequence >> (j + 4) ^ sequence >> (j + 5) ^ sequence >> (j + 6);
    sequence |= (taps & 1) << (j + 8);
  }
  lfsr = static_cast<uint8_t>(sequence >> 7);
  return constant;
}

inline uint64_t rotate_left(uint64_t lane, uint32_t bits) {
#pragma HLS inline
  return lane << (bits & 63) | lane >> ((64 - bits) & 63);
}

inline void keccak_round(const uint64_t in[KECCAK_LANES], uint64_t constant,
                         uint64_t out[KECCAK_LANES]) {
#pragma HLS inline
  uint64_t parity[5];
#pragma HLS array_partition variable = parity type = complete
  uint64_t mixed[KECCAK_LANES];
#pragma HLS array_partition variable = mixed type = complete
  uint64_t moved[KECCAK_LANES];
#pragma HLS array_partition variable = moved type = complete

column_parity:
  for (uint32_t x = 0; x < 5; x++) {
#pragma HLS unroll
    parity[x] = (in[x] ^ in[x + 5]) ^ (in[x + 10] ^ in[x + 15]) ^ in[x + 20];
  }
theta:
  for (uint32_t lane = 0; lane < KECCAK_LANES; lane++) {
#pragma HLS unroll
    mixed[lane] = in[lane] ^ parity[(lane + 4) % 5] ^ rotate_left(parity[(lane + 1) % 5], 1);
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

#endif
