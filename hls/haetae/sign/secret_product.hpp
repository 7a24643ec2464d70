// v = c s over the integers, as a sum of 256 terms for each coefficient, all in one cycle. That
// takes no transform, and its time does not show the weight of c.
#ifndef PQFPGA_HAETAE_SIGN_SECRET_PRODUCT_HPP
#define PQFPGA_HAETAE_SIGN_SECRET_PRODUCT_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/narrow_fields.hpp"
#include "common/registers.hpp"
#include "haetae/challenge.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

// A coefficient of s has three bits of two's complement, and each bit of a row has a plane of its
// own. A plane is reversed: coefficient 0 is the top bit of its first word.
constexpr uint32_t PLANES = 3;
constexpr uint32_t PLANE_WORDS = 64;
using Planes = uint64_t[PLANES][PLANE_WORDS];
static_assert(MAX_MASK_ROWS * BIT_WORDS <= PLANE_WORDS, "the planes must hold s");

// A row as it turns. Bit j of a plane meets coefficient j of c.
using Row = uint64_t[PLANES][BIT_WORDS];

constexpr uint32_t PRODUCT_BITS = 9;                 // with the sign; a key in range reaches 160
constexpr uint32_t PRODUCT_LANES = IS_SMALL ? 1 : 2; // coefficients a cycle

// The packed secret is read slowly, and the words behind it should not wait for that.
constexpr uint8_t SECRET_DEPTH = 128;

// The word before each c holds the coins, and above them the key's status.
constexpr uint32_t KEY_STATUS_SHIFT = 8;

// Keeps s = (1, s1, s2), a pair a cycle. True if every field is in range.
inline bool unpack_secret(uint32_t mode, WordStream &packed, Planes &planes) {
#pragma HLS inline
  NarrowReader reader;
  uint64_t words[PLANES];
#pragma HLS array_partition variable = words type = complete
  clear_registers(words);
  bool in_range = true;
  uint16_t step = 0;
unpack_secret:
  for (Countdown left(mask_rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool is_wide = step / PAIRS >= columns(mode) && s2_bits(mode) == 3;
    const uint32_t bits = reader.take(packed, step < PAIRS ? 0 : is_wide ? 6 : 4);
    const uint32_t reach = is_wide ? 2 : 1;
    const uint32_t even = is_wide ? low_bits<3>(bits) : low_bits<2>(bits);
    const uint32_t odd = is_wide ? low_bits<3>(bits >> 3) : low_bits<2>(bits >> 2);
    in_range &= (step < PAIRS) | ((even <= 2 * reach) & (odd <= 2 * reach));
    const uint32_t first = step < PAIRS ? (step == 0 ? 1 : 0) : reach - even;
    const uint32_t second = step < PAIRS ? 0 : reach - odd;
  each_plane:
    for (uint32_t plane = 0; plane < PLANES; plane++) {
#pragma HLS unroll
      words[plane] = words[plane] << 2 | (first >> plane & 1) << 1 | (second >> plane & 1);
      planes[plane][step / 32] = words[plane];
    }
    step = fits<11>(step + 1);
  }
  return in_range;
}

// Moves the row on by a place. Its oldest coefficient comes round, negated.
inline void turn(Row &row) {
#pragma HLS inline
  constexpr uint32_t TOP = BIT_WORDS - 1;
  const uint64_t entering =
      0 - (row[0][TOP] >> 63 | row[1][TOP] >> 63 << 1 | row[2][TOP] >> 63 << 2);
each_plane:
  for (uint32_t plane = 0; plane < PLANES; plane++) {
#pragma HLS unroll
  each_word:
    for (uint32_t w = TOP; w > 0; w--) {
#pragma HLS unroll
      row[plane][w] = row[plane][w] << 1 | row[plane][w - 1] >> 63;
    }
    row[plane][0] = row[plane][0] << 1 | (entering >> plane & 1);
  }
}

// The sum of the coefficients that meet a one of c. After i + 1 turns that is -v[i].
inline int32_t sum_under(const BitPolynomial &c, const Row &row) {
#pragma HLS inline
  int32_t tree[2 * N]; // node i has the children 2i and 2i + 1
#pragma HLS array_partition variable = tree type = complete
each_word:
  for (uint32_t w = 0; w < BIT_WORDS; w++) {
#pragma HLS unroll
    const uint64_t ones = row[0][w] & c[w];
    const uint64_t twos = row[1][w] & c[w];
    const uint64_t signs = row[2][w] & c[w];
  each_term:
    for (uint32_t j = 0; j < 64; j++) {
#pragma HLS unroll
      const uint64_t term = (ones >> j & 1) | (twos >> j & 1) << 1 | (signs >> j & 1) << 2;
      tree[N + 64 * w + j] = wrap_signed<PLANES>(static_cast<int32_t>(term));
    }
  }
each_node:
  for (uint32_t i = N - 1; i > 0; i--) {
#pragma HLS unroll
    tree[i] = tree[2 * i] + tree[2 * i + 1];
  }
  return wrap_signed<PRODUCT_BITS>(tree[1]);
}

// All d rows. Each takes BIT_WORDS steps to enter the registers, and then turns once.
inline void multiply_rows(uint32_t mode, const BitPolynomial &c, bool negates, const Planes &planes,
                          PairStream &out) {
#pragma HLS inline
  constexpr uint32_t ROW_STEPS = BIT_WORDS + N / PRODUCT_LANES;
  Row row;
#pragma HLS array_partition variable = row type = complete dim = 0
  clear_registers(row);
  Pair v = {0, 0};
  uint8_t place = 0;
  uint16_t step = 0;
multiply_rows:
  for (Countdown left(mask_rows(mode) * ROW_STEPS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool loads = step < BIT_WORDS;
    Row turned;
#pragma HLS array_partition variable = turned type = complete dim = 0
  copy_row:
    for (uint32_t i = 0; i < PLANES * BIT_WORDS; i++) {
#pragma HLS unroll
      turned[i / BIT_WORDS][i % BIT_WORDS] = row[i / BIT_WORDS][i % BIT_WORDS];
    }
  each_lane:
    for (uint32_t lane = 0; lane < PRODUCT_LANES; lane++) {
#pragma HLS unroll
      turn(turned);
      const int32_t sum = sum_under(c, turned);
      v = {v.odd, wrap_signed<PRODUCT_BITS>(negates ? sum : -sum)};
    }
  next_row:
    for (uint32_t plane = 0; plane < PLANES; plane++) {
#pragma HLS unroll
      shift_registers(row[plane], planes[plane][place]);
    next_words:
      for (uint32_t w = 0; w < BIT_WORDS; w++) {
#pragma HLS unroll
        row[plane][w] = loads ? row[plane][w] : turned[plane][w];
      }
    }
    if (!loads && (PRODUCT_LANES == 2 || step % 2 == 1)) {
      out.write(v);
    }
    place = fits<6>(place + (loads ? 1 : 0));
    step = step == ROW_STEPS - 1 ? 0 : fits<9>(step + 1);
  }
}

//   in   secret       with loads_key, the packed s1 and s2, and a flush
//   in   challenges   for each attempt, a word with its coins and then c; a flush
//   out  relayed      the same, with the key's status; a flush
//   out  products     v of each attempt with its sign, PRODUCT_LANES coefficients a cycle; a flush
inline void multiply_secret(uint32_t mode, const Pass pass, WordStream &secret,
                            WordStream &challenges, WordStream &relayed, PairStream &products) {
#pragma HLS inline off
  static Planes planes;
#pragma HLS array_partition variable = planes type = complete dim = 1
  static BitPolynomial c;
#pragma HLS array_partition variable = c type = complete
  static bool is_in_range;
  if (pass.loads_key) {
    is_in_range = unpack_secret(mode, secret, planes);
    drop_flush(secret, SECRET_DEPTH);
  }
  const uint64_t key_status = is_in_range ? STATUS_OK : STATUS_KEY_COEFFICIENT;

each_attempt:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    const uint64_t coins = low_bits<2>(challenges.read());
    relayed.write(coins | key_status << KEY_STATUS_SHIFT);
  take_c:
    for (uint8_t w = 0; w != BIT_WORDS; w++) {
#pragma HLS pipeline II = 1
      const uint64_t word = challenges.read();
      c[w % BIT_WORDS] = word;
      relayed.write(word);
    }
    multiply_rows(mode, c, (coins & 1) != 0, planes, products);
  }

  if (pass.wipes) {
  wipe_planes:
    for (uint8_t i = 0; i != PLANE_WORDS; i++) {
#pragma HLS pipeline II = 1
      planes[0][i] = 0;
      planes[1][i] = 0;
      planes[2][i] = 0;
    }
    clear_registers(c);
    is_in_range = false;
    relay_flush(challenges, relayed);
    flush(products);
  }
}

} // namespace haetae

#endif
