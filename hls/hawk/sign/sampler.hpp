// The Gaussian sampler, at two samples a cycle. Each is compared with every entry of its table.
#ifndef PQFPGA_HAWK_SIGN_SAMPLER_HPP
#define PQFPGA_HAWK_SIGN_SAMPLER_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/small.hpp"
#include "hawk/sign/streams.hpp"
#include "hawk/tables.hpp"

namespace hawk {

// Entry K of the six tables, as constants: a ROM would take a port and a secret address.
template <uint32_t K> class GaussEntry {
public:
  // Whether it is above high * 2^63 + low.
  static bool is_above(uint32_t logn, bool odd, uint32_t high, uint64_t low) {
#pragma HLS inline
    const uint64_t own_high = odd ? High::template of<1>(logn) : High::template of<0>(logn);
    const uint64_t own_low = odd ? Low::template of<1>(logn) : Low::template of<0>(logn);
    const bool low_is_above = (low >> LOW_BITS == 0) & (low_bits<LOW_BITS>(low) < own_low);
    return (high < own_high) | ((high == own_high) & low_is_above);
  }

private:
  template <bool IS_HIGH> struct Part {
    static constexpr uint64_t in_row(uint32_t row) {
      return IS_HIGH ? GAUSS_HIGH[row][K] : GAUSS_LOW[row][K];
    }

    template <uint32_t PARITY> static uint64_t of(uint32_t logn) {
#pragma HLS inline
      constexpr uint64_t OF_256 = in_row(PARITY);
      constexpr uint64_t OF_512 = in_row(2 + PARITY);
      constexpr uint64_t OF_1024 = in_row(4 + PARITY);
      return (logn & 2) != 0 ? OF_1024 : (logn & 1) != 0 ? OF_512 : OF_256;
    }
  };
  using High = Part<true>;
  using Low = Part<false>;

  // The late entries are short, and so is the carry chain of their comparison.
  static constexpr uint32_t low_width() {
    uint32_t bits = 1;
    for (uint32_t row = 0; row < 6; row++) {
      while (Low::in_row(row) >> bits != 0) {
        bits++;
      }
    }
    return bits;
  }
  static constexpr uint32_t LOW_BITS = low_width();
};

// How many of COUNT entries from FIRST are above a draw. The entries fall, so one that is above
// turns the count from its number into the next, and that takes no adder.
template <uint32_t COUNT, uint32_t FIRST = 0> struct EntriesAbove {
  static uint32_t of(uint32_t logn, bool odd, uint32_t high, uint64_t low) {
#pragma HLS inline
    return EntriesAbove<COUNT / 2, FIRST>::of(logn, odd, high, low) ^
           EntriesAbove<COUNT - COUNT / 2, FIRST + COUNT / 2>::of(logn, odd, high, low);
  }
};

template <uint32_t FIRST> struct EntriesAbove<1, FIRST> {
  static uint32_t of(uint32_t logn, bool odd, uint32_t high, uint64_t low) {
#pragma HLS inline
    return GaussEntry<FIRST>::is_above(logn, odd, high, low) ? FIRST ^ (FIRST + 1) : 0;
  }
};

struct Sample {
  int32_t value;
  uint32_t square;
};

// The top bit of `low` is the sign, and that of `high` is unused.
inline Sample gauss_sample(uint32_t logn, bool odd, uint16_t high, uint64_t low) {
#pragma HLS inline
  const uint32_t above =
      EntriesAbove<GAUSS_ENTRIES>::of(logn, odd, low_bits<15>(high), low_bits<63>(low));
  const int32_t magnitude = static_cast<int32_t>(fits<4>(above) << 1 | (odd ? 1 : 0));
  return {low >> 63 != 0 ? -magnitude : magnitude, static_cast<uint32_t>(magnitude * magnitude)};
}

// What stands before two polynomials on a stream. A zero there ends it.
constexpr Quad QUADS_FOLLOW = 1;

// An attempt that is too long is dropped, unless it must end its job and give a record.
//   in   t             that of make_targets
//   in   draws         those of make_streams
//   out  quads         for each attempt QUADS_FOLLOW, x0 and x1, a quad in 2 cycles; a zero; a
//   flush out  tickets_out   each after its quads
inline void draw_samples(uint32_t logn, const Pass pass, TicketStream &tickets, WordStream &t,
                         DrawStream (&draws)[2 * CORES], QuadStream &quads,
                         TicketStream &tickets_out) {
#pragma HLS inline off
each_attempt:
  for (Ticket ticket = tickets.read(); !ends_pass(ticket); ticket = tickets.read()) {
#pragma HLS pipeline off
    quads.write(QUADS_FOLLOW);
    uint64_t parities = 0;
    uint32_t norm = 0;
    Quad quad = 0;
    uint8_t i = 0;
  each_pair:
    for (Countdown left(degree(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      parities = i == 0 ? t.read() : parities >> 2;
      const Draws drawn = OneOf<2 * CORES>::read(draws, i);
      const Sample even = gauss_sample(logn, (parities & 1) != 0, drawn.even_high, drawn.even_low);
      const Sample odd = gauss_sample(logn, (parities & 2) != 0, drawn.odd_high, drawn.odd_low);
      norm = fits<21>(norm + (even.square + odd.square));
      quad = quad >> 2 * SMALL_BITS | in_quad(even.value, 2) | in_quad(odd.value, 3);
      if (i % 2 != 0) {
        quads.write(quad);
      }
      i = (i + 1) % 32;
    }
    // The scheme lets it show that an attempt was tried again, and why. No key changes this chance.
    ticket.is_too_long = declassified(norm > norm_bound(logn));
    ticket.is_dropped =
        ticket.is_too_long && ticket.status == STATUS_OK && pass.attempt != MAX_ATTEMPTS - 1;
    tickets_out.write(ticket);
  }
  quads.write(0);
  tickets_out.write({});

  drop_flushes(draws, SLOW_DEPTH);
  drop_flush(tickets);
  drop_flush(t);
  flush(quads);
  flush(tickets_out);
}

} // namespace hawk

#endif
