// The parities that the samples must have: t0 = f h0 + F h1 and t1 = g h0 + G h1, modulo 2.
//
// Signs do not matter there, so these are cyclic products without carries. They are made word by
// word, which lets the operands stay in small RAMs.
#ifndef PQFPGA_HAWK_SIGN_TARGET_HPP
#define PQFPGA_HAWK_SIGN_TARGET_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/registers.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/attempts.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

// The middle word of the product of a word and two words. By Karatsuba's rule it takes three
// products of half the width. Those are kept in registers as sums of three terms, which are one LUT
// a bit: synthesis finds nothing as small in a longer chain of logic.
constexpr uint32_t TERMS_IN_SUM = 3;
constexpr uint32_t PARTIAL_SUMS = (32 + TERMS_IN_SUM - 1) / TERMS_IN_SUM;

using PartialSums = uint32_t[PARTIAL_SUMS];

inline void multiply_half(uint32_t factor, uint64_t other, PartialSums &sums) {
#pragma HLS inline
  clear_registers(sums);
each_bit:
  for (uint32_t i = 0; i < 32; i++) {
#pragma HLS unroll
    const uint32_t mask = static_cast<uint32_t>(static_cast<int32_t>(factor << (31 - i)) >> 31);
    sums[i / TERMS_IN_SUM] ^= mask & static_cast<uint32_t>(other >> (32 - i));
  }
}

inline void begin_product(uint64_t factor, uint64_t high, uint64_t low, PartialSums &for_low,
                          PartialSums &for_both, PartialSums &for_high) {
#pragma HLS inline
  const uint32_t factor_low = static_cast<uint32_t>(factor);
  const uint32_t factor_high = static_cast<uint32_t>(factor >> 32);
  const uint64_t middle = high << 32 | low >> 32;
  multiply_half(factor_high, low ^ middle, for_low);
  multiply_half(factor_low ^ factor_high, middle, for_both);
  multiply_half(factor_low, high ^ middle, for_high);
}

inline uint32_t total(const PartialSums &sums) {
#pragma HLS inline
  uint32_t sum = 0;
each_sum:
  for (uint32_t i = 0; i < PARTIAL_SUMS; i++) {
#pragma HLS unroll
    sum ^= sums[i];
  }
  return sum;
}

inline uint64_t end_product(const PartialSums &for_low, const PartialSums &for_both,
                            const PartialSums &for_high) {
#pragma HLS inline
  const uint32_t shared = total(for_both);
  return static_cast<uint64_t>(total(for_high) ^ shared) << 32 | (total(for_low) ^ shared);
}

// A polynomial of bits starts at a multiple of this in a RAM.
constexpr uint32_t BIT_ROOM = bit_words(MAX_LOGN);

// The word after `at` among polynomials of last_word + 1 words.
inline uint32_t next_bit_word(uint32_t at, uint32_t last_word) {
#pragma HLS inline
  const uint32_t unused = (BIT_ROOM - 1) ^ last_word;
  return ((at | unused) + 1) & ~unused;
}

// A term is begun in one trip, and added in the next.
inline void multiply_bits(uint32_t logn, const uint64_t basis[4 * BIT_ROOM],
                          const uint64_t h[2 * BIT_ROOM], WordStream &t) {
#pragma HLS inline
  PartialSums for_low;
#pragma HLS array_partition variable = for_low type = complete
  PartialSums for_both;
#pragma HLS array_partition variable = for_both type = complete
  PartialSums for_high;
#pragma HLS array_partition variable = for_high type = complete
  clear_registers(for_low);
  clear_registers(for_both);
  clear_registers(for_high);

  const uint32_t last_word = fits<4>(bit_words(logn) - 1);
  uint64_t sum = 0;
  uint8_t term = 0; // a word of the factor of h0, and then of that of h1
  uint8_t of_t = 0;
  bool ends_word = false;
each_term:
  for (Countdown left(by_degree(logn, 4 * 4 * 4, 4 * 8 * 8, 4 * 16 * 16) | 1); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    sum ^= end_product(for_low, for_both, for_high);
    if (ends_word) {
      t.write(sum);
      sum = 0;
    }

    const uint32_t which_h = term & BIT_ROOM;
    const uint32_t factor_at = 2 * (which_h ^ BIT_ROOM) | (of_t & BIT_ROOM) | term % BIT_ROOM;
    begin_product(basis[factor_at], h[which_h | ((of_t - term) & last_word)],
                  h[which_h | ((of_t + ~term) & last_word)], for_low, for_both, for_high);
    ends_word = term == (BIT_ROOM | last_word);
    of_t = ends_word ? wrap<5>(next_bit_word(of_t, last_word)) : of_t;
    term = wrap<5>(next_bit_word(term, last_word));
  }
}

// A word of t takes n / 32 cycles, so at degree 1024 it keeps pace with two samples a cycle.
//   in   targets    those of begin_attempts
//   in   parities   those of expand_key
//   out  t          t0 and t1 of each attempt; a flush
inline void make_targets(uint32_t logn, TicketStream &tickets, WordStream &targets,
                         WordStream &parities, TicketStream &tickets_out, WordStream &t) {
#pragma HLS inline off
  static uint64_t basis[4 * BIT_ROOM]; // F, G, f, g
  static uint64_t h[2 * BIT_ROOM];
  const uint32_t last_word = fits<4>(bit_words(logn) - 1);
  uint8_t at = 0;
take_basis:
  for (CountdownIn<int8_t> left(4 * bit_words(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    basis[at] = (at & 2 * BIT_ROOM) != 0 ? parities.read() : targets.read();
    at = wrap<6>(next_bit_word(at, last_word));
  }

  Ticket ticket = {};
each_attempt:
  while (relay_ticket(tickets, tickets_out, ticket)) {
#pragma HLS pipeline off
    uint8_t of_h = 0;
  take_h:
    for (CountdownIn<int8_t> left(2 * bit_words(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      h[of_h] = targets.read();
      of_h = wrap<5>(next_bit_word(of_h, last_word));
    }

    multiply_bits(logn, basis, h, t);
  }

wipe_bits:
  for (uint8_t i = 0; i != 4 * BIT_ROOM; i++) {
#pragma HLS pipeline II = 1
    basis[i] = 0;
    h[i % (2 * BIT_ROOM)] = 0;
  }
  drop_flush(parities, SLOW_DEPTH);
  drop_flush(tickets);
  drop_flush(targets, TARGETS_DEPTH);
  flush(tickets_out);
  flush(t, SLOW_DEPTH);
}

} // namespace hawk

#endif
