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
#include "haetae/sign/common_ones.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

constexpr uint32_t PRODUCT_BITS = 9;                 // with the sign; a key in range reaches 160
constexpr uint32_t PRODUCT_LANES = IS_SMALL ? 1 : 2; // coefficients a cycle
constexpr uint32_t ROW_STEPS = BIT_WORDS + N / PRODUCT_LANES;

// A coefficient of s has three bits of two's complement, and each bit has a plane of its own.
constexpr uint32_t PLANES = 3;
using Planes = uint64_t[PLANES][MAX_MASK_ROWS * BIT_WORDS];
using Row = uint64_t[PLANES][BIT_WORDS];

// s[0] + ... + s[i] in each row, modulo 2^PRODUCT_BITS. A word has those of a pair.
using RunningSums = uint32_t[MAX_MASK_ROWS * PAIRS];

// The packed secret is read slowly, and the words behind it should not wait for that.
constexpr uint8_t SECRET_DEPTH = 128;

// The word before each c holds the coins, and above them the key's status.
constexpr uint32_t KEY_STATUS_SHIFT = 8;

// Keeps s = (1, s1, s2), a pair a cycle, or with `wipes` zeros. True if a field is out of range.
inline bool unpack_secret(uint32_t mode, bool wipes, WordStream &packed, Planes &planes,
                          RunningSums &running_sums) {
#pragma HLS inline
  NarrowReader reader;
  uint64_t words[PLANES];
#pragma HLS array_partition variable = words type = complete
  clear_registers(words);
  bool is_damaged = false;
  uint32_t sum = 0;
  uint16_t step = 0;
unpack_secret:
  for (Countdown left((wipes ? MAX_MASK_ROWS : mask_rows(mode)) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool is_packed = step >= PAIRS && !wipes;
    const bool is_wide = step / PAIRS >= columns(mode) && s2_bits(mode) == 3;
    const uint32_t bits = reader.take(packed, !is_packed ? 0 : is_wide ? 6 : 4);
    const uint32_t reach = is_wide ? 2 : 1;
    const uint32_t even = is_wide ? low_bits<3>(bits) : low_bits<2>(bits);
    const uint32_t odd = is_wide ? low_bits<3>(bits >> 3) : low_bits<2>(bits >> 2);
    is_damaged |= is_packed & ((even > 2 * reach) | (odd > 2 * reach));
    const uint32_t first = is_packed ? reach - even : step == 0 && !wipes ? 1 : 0;
    const uint32_t second = is_packed ? reach - odd : 0;
  each_plane:
    for (uint32_t plane = 0; plane < PLANES; plane++) {
#pragma HLS unroll
      words[plane] = words[plane] >> 2 | uint64_t{first >> plane & 1} << 62 |
                     uint64_t{second >> plane & 1} << 63;
      planes[plane][step / 32] = words[plane];
    }
    const uint32_t before = step % PAIRS == 0 ? 0 : sum;
    sum = wrap<PRODUCT_BITS>(before + (first + second));
    running_sums[step] = wrap<PRODUCT_BITS>(before + first) | sum << PRODUCT_BITS;
    step = fits<11>(step + 1);
  }
  return is_damaged;
}

inline uint64_t reversed(uint64_t word) {
#pragma HLS inline
  uint64_t result = 0;
each_bit:
  for (uint32_t i = 0; i < 64; i++) {
#pragma HLS unroll
    result |= (word >> i & 1) << (63 - i);
  }
  return result;
}

// Moves each bit up a place. The last comes round, complemented.
inline void turn(const BitPolynomial &window, BitPolynomial &turned) {
#pragma HLS inline
  uint64_t entering = ~window[BIT_WORDS - 1] >> 63;
each_word:
  for (uint32_t w = 0; w < BIT_WORDS; w++) {
#pragma HLS unroll
    turned[w] = window[w] << 1 | entering;
    entering = window[w] >> 63;
  }
}

// The sum of the coefficients that meet a one.
inline uint32_t sum_under(const BitPolynomial &window, const Row &row) {
#pragma HLS inline
  return common_ones(window, row[0]) + 2 * common_ones(window, row[1]) -
         4 * common_ones(window, row[2]);
}

// A row takes BIT_WORDS steps to enter the registers, while c enters the window reversed. Then the
// window turns once. After i + 1 turns it has 1 - c[i - j] in each place j up to i, and
// c[256 + i - j] above. So v[i] is the running sum of s, less the sum under the window.
inline void multiply_rows(uint32_t steps, const BitPolynomial &c, bool negates,
                          const Planes &planes, const RunningSums &running_sums, PairStream &out) {
#pragma HLS inline
  Row row;
#pragma HLS array_partition variable = row type = complete dim = 0
  uint64_t windows[PRODUCT_LANES + 1][BIT_WORDS]; // before each turn of a step, and after the last
#pragma HLS array_partition variable = windows type = complete dim = 0
  clear_registers(row);
  clear_registers(windows);
  Pair v = {0, 0};
  uint8_t word_place = 0;
  uint16_t pair_place = 0;
  uint16_t step = 0; // of the row
multiply_rows:
  for (Countdown left(steps); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool loads = step < BIT_WORDS;
    const bool ends_pair = !loads && (PRODUCT_LANES == 2 || step % 2 == 1);
    const uint32_t sums = running_sums[pair_place];
  each_lane:
    for (uint32_t lane = 0; lane < PRODUCT_LANES; lane++) {
#pragma HLS unroll
      turn(windows[lane], windows[lane + 1]);
      const bool is_odd = PRODUCT_LANES == 2 ? lane == 1 : step % 2 == 1;
      const uint32_t product =
          (is_odd ? sums >> PRODUCT_BITS : sums) - sum_under(windows[lane + 1], row);
      v = {v.odd, wrap_signed<PRODUCT_BITS>(static_cast<int32_t>(negates ? 0 - product : product))};
    }
    if (ends_pair) {
      out.write(v);
    }

    shift_registers(windows[0], reversed(c[step % BIT_WORDS]));
  next_window:
    for (uint32_t w = 0; w < BIT_WORDS; w++) {
#pragma HLS unroll
      windows[0][w] = loads ? windows[0][w] : windows[PRODUCT_LANES][w];
    }
  next_row:
    for (uint32_t plane = 0; plane < PLANES; plane++) {
#pragma HLS unroll
      if (loads) {
        shift_registers(row[plane], planes[plane][word_place ^ (BIT_WORDS - 1)]);
      }
    }
    word_place = fits<6>(word_place + (loads ? 1 : 0));
    pair_place = fits<11>(pair_place + (ends_pair ? 1 : 0));
    step = step == ROW_STEPS - 1 ? 0 : fits<9>(step + 1);
  }
}

// A wipe is a key of zeros and the start of an attempt, whose c is the flush. So it also clears the
// registers, which have held a whole row of the key.
//   in   secret       with loads_key, the packed s1 and s2, and a flush
//   in   challenges   COINS_AND_C_WORDS for each attempt; a flush of as many
//   out  relayed      the same, with the key's status
//   out  products     v of each attempt with its sign, PRODUCT_LANES coefficients a cycle; a flush
inline void multiply_secret(uint32_t mode, const Pass pass, WordStream &secret,
                            WordStream &challenges, WordStream &relayed, PairStream &products) {
#pragma HLS inline off
  static Planes planes;
#pragma HLS array_partition variable = planes type = complete dim = 1
  static RunningSums running_sums;
  static BitPolynomial c;
  static bool is_damaged;
  if (pass.loads_key || pass.wipes) {
    is_damaged = unpack_secret(mode, pass.wipes, secret, planes, running_sums);
  }
  if (pass.loads_key) {
    drop_flush(secret, SECRET_DEPTH);
  }
  const uint64_t key_status = is_damaged ? STATUS_KEY_COEFFICIENT : STATUS_OK;
  const uint32_t steps =
      pass.wipes ? BIT_WORDS + 2 * PACED_DEPTH / PRODUCT_LANES : mask_rows(mode) * ROW_STEPS;

each_attempt:
  for (CountdownIn<int8_t> left(pass.wipes ? 1 : pass.attempts); left.any(); left.step()) {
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
    multiply_rows(steps, c, (coins & 1) != 0, planes, running_sums, products);
  }
}

} // namespace haetae

#endif
