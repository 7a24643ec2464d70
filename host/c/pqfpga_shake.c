#include "pqfpga_shake.h"
#include "pqfpga_secrets.h"

enum { ROUNDS = 24, SIDE = 5, LANES = SIDE * SIDE };

// The suffix 1111 of SHAKE with the first bit of the padding, and the padding's last bit.
enum { FIRST_PADDING = 0x1F, LAST_PADDING = 0x80 };

// Bit 2^j - 1 of entry i is rc(j + 7i), for j up to 6 (FIPS 202, algorithms 5 and 6).
static const uint64_t ROUND_CONSTANTS[ROUNDS] = {
    0x0000000000000001u, 0x0000000000008082u, 0x800000000000808Au, 0x8000000080008000u,
    0x000000000000808Bu, 0x0000000080000001u, 0x8000000080008081u, 0x8000000000008009u,
    0x000000000000008Au, 0x0000000000000088u, 0x0000000080008009u, 0x000000008000000Au,
    0x000000008000808Bu, 0x800000000000008Bu, 0x8000000000008089u, 0x8000000000008003u,
    0x8000000000008002u, 0x8000000000000080u, 0x000000000000800Au, 0x800000008000000Au,
    0x8000000080008081u, 0x8000000000008080u, 0x0000000080000001u, 0x8000000080008008u};

// Always by a constant, since a 32-bit processor may call a library for any other 64-bit shift.
#define ROTATED(lane, bits) ((lane) << (bits) | (lane) >> (64 - (bits)))

// Lane (x, y) is lanes[x + 5y]. From (1, 0), pi moves each lane to (y, 2x + 3y), and rho turns the
// t-th of that walk by (t + 1)(t + 2) / 2.
#define MOVE_LANE(t, target)                                                                       \
  do {                                                                                             \
    const uint64_t displaced = lanes[target];                                                      \
    lanes[target] = ROTATED(moving, ((t) + 1) * ((t) + 2) / 2 % 64);                               \
    moving = displaced;                                                                            \
  } while (0)

static void theta(uint64_t lanes[LANES]) {
  // Column x is at x + 1, between copies of its neighbours.
  uint64_t parity[SIDE + 2];
  for (size_t x = 0; x < SIDE; x++) {
    parity[x + 1] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
  }
  parity[0] = parity[SIDE];
  parity[SIDE + 1] = parity[1];
  for (size_t x = 0; x < SIDE; x++) {
    const uint64_t change = parity[x] ^ ROTATED(parity[x + 2], 1);
    for (size_t i = x; i < LANES; i += SIDE) {
      lanes[i] ^= change;
    }
  }
}

static void rho_and_pi(uint64_t lanes[LANES]) {
  uint64_t moving = lanes[1];
  MOVE_LANE(0, 10);
  MOVE_LANE(1, 7);
  MOVE_LANE(2, 11);
  MOVE_LANE(3, 17);
  MOVE_LANE(4, 18);
  MOVE_LANE(5, 3);
  MOVE_LANE(6, 5);
  MOVE_LANE(7, 16);
  MOVE_LANE(8, 8);
  MOVE_LANE(9, 21);
  MOVE_LANE(10, 24);
  MOVE_LANE(11, 4);
  MOVE_LANE(12, 15);
  MOVE_LANE(13, 23);
  MOVE_LANE(14, 19);
  MOVE_LANE(15, 13);
  MOVE_LANE(16, 12);
  MOVE_LANE(17, 2);
  MOVE_LANE(18, 20);
  MOVE_LANE(19, 14);
  MOVE_LANE(20, 22);
  MOVE_LANE(21, 9);
  MOVE_LANE(22, 6);
  lanes[1] = ROTATED(moving, 24 * 25 / 2 % 64); // the walk ends where it began
}

static void chi(uint64_t lanes[LANES]) {
  for (uint64_t *row = lanes; row < lanes + LANES; row += SIDE) {
    const uint64_t first = row[0];
    const uint64_t second = row[1];
    row[0] ^= ~second & row[2];
    row[1] ^= ~row[2] & row[3];
    row[2] ^= ~row[3] & row[4];
    row[3] ^= ~row[4] & first;
    row[4] ^= ~first & second;
  }
}

static void next_block(pqfpga_shake *shake) {
  for (size_t round = 0; round < ROUNDS; round++) {
    theta(shake->lanes);
    rho_and_pi(shake->lanes);
    chi(shake->lanes);
    shake->lanes[0] ^= ROUND_CONSTANTS[round];
  }
  shake->position = 0;
}

// On a little-endian processor, these are in the standard's order.
static uint8_t *state_bytes(pqfpga_shake *shake) { return (uint8_t *)shake->lanes; }

static void init(pqfpga_shake *shake, size_t security_bits) {
  for (size_t i = 0; i < LANES; i++) {
    shake->lanes[i] = 0;
  }
  shake->rate = sizeof shake->lanes - 2 * security_bits / 8;
  shake->position = 0;
  shake->is_padded = false;
}

void pqfpga_shake128_init(pqfpga_shake *shake) { init(shake, 128); }

void pqfpga_shake256_init(pqfpga_shake *shake) { init(shake, 256); }

void pqfpga_shake_update(pqfpga_shake *shake, const uint8_t *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    if (shake->position % 8 == 0 && count - done >= 8) {
      shake->lanes[shake->position / 8] ^= pqfpga_load_word(bytes + done);
      shake->position += 8;
      done += 8;
    } else {
      state_bytes(shake)[shake->position++] ^= bytes[done++];
    }
    if (shake->position == shake->rate) {
      next_block(shake);
    }
  }
}

void pqfpga_shake_read(pqfpga_shake *shake, uint8_t *bytes, size_t count) {
  if (!shake->is_padded) {
    state_bytes(shake)[shake->position] ^= FIRST_PADDING;
    state_bytes(shake)[shake->rate - 1] ^= LAST_PADDING;
    shake->is_padded = true;
    next_block(shake);
  }
  for (size_t i = 0; i < count; i++) {
    if (shake->position == shake->rate) {
      next_block(shake);
    }
    bytes[i] = state_bytes(shake)[shake->position++];
  }
}

void pqfpga_shake_final(pqfpga_shake *shake, uint8_t *bytes, size_t count) {
  pqfpga_shake_read(shake, bytes, count);
  pqfpga_wipe(shake, sizeof *shake);
}
