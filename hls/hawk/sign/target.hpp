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
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/attempts.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

// The share of bits FIRST to FIRST + COUNT - 1 of `factor` in the middle word of its product with
// the 128 bits `high` and `low`. It is a tree, since sums are added in the order written.
template <uint32_t COUNT, uint32_t FIRST = 0> struct MiddleProduct {
  static uint64_t of(uint64_t factor, uint64_t high, uint64_t low) {
#pragma HLS inline
    return MiddleProduct<COUNT / 2, FIRST>::of(factor, high, low) ^
           MiddleProduct<COUNT - COUNT / 2, FIRST + COUNT / 2>::of(factor, high, low);
  }
};

template <uint32_t FIRST> struct MiddleProduct<1, FIRST> {
  static uint64_t of(uint64_t factor, uint64_t high, uint64_t low) {
#pragma HLS inline
    const uint64_t mask = static_cast<uint64_t>(static_cast<int64_t>(factor << (63 - FIRST)) >> 63);
    return mask & (high << FIRST | low >> 1 >> (63 - FIRST));
  }
};

// A polynomial of bits starts at a multiple of this in a RAM.
constexpr uint32_t BIT_ROOM = bit_words(MAX_LOGN);

// The word after `at` among polynomials of last_word + 1 words.
inline uint32_t next_bit_word(uint32_t at, uint32_t last_word) {
#pragma HLS inline
  const uint32_t unused = (BIT_ROOM - 1) ^ last_word;
  return ((at | unused) + 1) & ~unused;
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

    uint64_t sum = 0;
    uint8_t term = 0; // a word of the factor of h0, and then of that of h1
    uint8_t of_t = 0;
  each_term:
    for (Countdown left(by_degree(logn, 4 * 4 * 4, 4 * 8 * 8, 4 * 16 * 16)); left.any();
         left.step()) {
#pragma HLS pipeline II = 1
      const uint32_t which_h = term & BIT_ROOM;
      const uint32_t factor_at = 2 * (which_h ^ BIT_ROOM) | (of_t & BIT_ROOM) | term % BIT_ROOM;
      const uint64_t product =
          MiddleProduct<64>::of(basis[factor_at], h[which_h | ((of_t - term) & last_word)],
                                h[which_h | ((of_t + ~term) & last_word)]);
      sum = (term == 0 ? 0 : sum) ^ product;
      if (term == (BIT_ROOM | last_word)) {
        t.write(sum);
        of_t = wrap<5>(next_bit_word(of_t, last_word));
      }
      term = wrap<5>(next_bit_word(term, last_word));
    }
  }

wipe_bits:
  for (uint8_t i = 0; i != 4 * BIT_ROOM; i++) {
#pragma HLS pipeline II = 1
    basis[i] = 0;
    h[i % (2 * BIT_ROOM)] = 0;
  }
  drop_flush(parities);
  drop_flush(tickets);
  drop_flush(targets, TARGETS_DEPTH);
  flush(tickets_out);
  flush(t);
}

} // namespace hawk

#endif
