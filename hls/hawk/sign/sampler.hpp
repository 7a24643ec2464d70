// The stage that samples x, two coefficients a cycle, and tests its norm.
#ifndef PQFPGA_HAWK_SIGN_SAMPLER_HPP
#define PQFPGA_HAWK_SIGN_SAMPLER_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/gauss.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/small.hpp"
#include "hawk/sign/streams.hpp"

namespace hawk {

// What stands before two polynomials on a stream. A zero there ends it.
constexpr Quad QUADS_FOLLOW = 1;

// An attempt that is too long is dropped, unless it must end its job and give a record.
//   in   t             that of make_targets
//   in   draws         those of make_streams
//   out  quads         for each attempt QUADS_FOLLOW, x0 and x1, a quad in 2 cycles; a zero; a
//   flush out  tickets_out   each after its quads
inline void draw_samples(uint32_t logn, const Pass pass, TicketStream &tickets, WordStream &t,
                         DrawStream (&draws)[2 * STREAMS], QuadStream &quads,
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
      const Draws drawn = OneOf<2 * STREAMS>::read(draws, i);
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
  drop_flush(t, SLOW_DEPTH);
  flush(quads);
  flush(tickets_out);
}

} // namespace hawk

#endif
