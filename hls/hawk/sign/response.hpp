// The response to h1: w = f x1 - g x0, and from it twice s1.
//
// The coefficients of w have a deviation of at most 250, so their centred residues modulo 12289 are
// the integers themselves.
#ifndef PQFPGA_HAWK_SIGN_RESPONSE_HPP
#define PQFPGA_HAWK_SIGN_RESPONSE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/q12289.hpp"
#include "common/q12289_ntt.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/attempts.hpp"
#include "hawk/sign/ntt.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

// 9 (f x1 - g x0), in [-78, 12361]. A transform's magnitude is at most 2q + 600, so the difference
// stays below 2^31.
inline int16_t determinant(Twins key, Twins x) {
#pragma HLS inline
  const int32_t difference = key.first() * x.second() - key.second() * x.first();
  return static_cast<int16_t>(q12289::modq_triple(q12289::modq_triple(difference)));
}

//   in   in    the transforms of f and g, and those of x0 and x1 for each attempt, with flushes
//   out  out   w after the first inverse layer, with a flush, unless it is dropped
inline void multiply_key(uint32_t logn, TicketStream &tickets, Announcements &announced,
                         TwinStream &in, TicketStream &tickets_out, Announcements &announcing,
                         NttStream &out) {
#pragma HLS inline off
  static uint64_t transforms[MAX_PAIRS];
#pragma HLS bind_storage variable = transforms type = ram_s2p
  announced.read();
take_key:
  for (uint16_t i = 0; i != OnPairs::pairs(logn); i++) {
#pragma HLS pipeline II = 1
    transforms[i] = in.read().packed();
  }
  drop_flush(in);

  Ticket ticket = {};
each_attempt:
  while (relay_ticket(tickets, tickets_out, ticket)) {
#pragma HLS pipeline off
    announced.read();
    if (!ticket.is_dropped) {
      announcing.write(true);
    }
    uint16_t i = 0;
  each_pair:
    for (Countdown left(OnPairs::pairs(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const TwinPair key = TwinPair::unpacked(transforms[i]);
      const TwinPair x = in.read();
      const NttPair w = {determinant(key.low, x.low), determinant(key.high, x.high)};
      if (!ticket.is_dropped) {
        out.write(InverseLayer<1>::butterfly(logn, i, w));
      }
      i = (i + 1) % MAX_PAIRS;
    }
    drop_flush(in);
    flush(out, ticket.is_dropped ? 0 : DEFAULT_DEPTH);
  }

wipe_transforms:
  for (uint16_t i = 0; i != OnPairs::pairs(logn); i++) {
#pragma HLS pipeline II = 1
    transforms[i] = 0;
  }
  announcing.write(announced.read());
  drop_flush(tickets);
  flush(tickets_out);
}

// The product leaves a factor of 9, and each inverse layer one of 6. This takes them out.
constexpr int16_t unscaling(uint32_t logn) {
  return q12289::mul9_constant(q12289::modq_inverse(9 * q12289::modq_power(6, logn) % q12289::Q));
}

// Turns each coefficient of w, from the first on, into that of h1 - w or h1 + w: whichever takes
// away a polynomial that leads with a positive coefficient. Zeros before that need no sign.
class SymmetryBreaker {
public:
  int16_t next(int16_t w, bool h1) {
#pragma HLS inline
    subtracts_ = has_led_ ? subtracts_ : w > 0;
    has_led_ = has_led_ | (w != 0);
    return static_cast<int16_t>((subtracts_ ? -w : w) + (h1 ? 1 : 0));
  }

private:
  bool has_led_ = false;
  bool subtracts_ = false;
};

// Progress needs room for a salt, which comes before its s1 and is wanted after it.
constexpr uint8_t SALTS_DEPTH = 8;

using DoubledStream = hls::stream<int16_t>;

//   in   salted    that of begin_attempts
//   in   in        w of each attempt that is not dropped, n / 2 pairs in a row, and a flush
//   out  salts     the salt of each of those; a flush
//   out  doubled   its 2 s1, a coefficient a cycle; a flush
inline void respond(uint32_t logn, TicketStream &tickets, WordStream &salted,
                    Announcements &announced, NttStream &in, TicketStream &tickets_out,
                    WordStream &salts, DoubledStream &doubled) {
#pragma HLS inline off
  static int16_t second_half[MAX_PAIRS];
  constexpr int16_t FOR_256 = unscaling(8);
  constexpr int16_t FOR_512 = unscaling(9);
  constexpr int16_t FOR_1024 = unscaling(10);
  const int16_t scale = (logn & 2) != 0 ? FOR_1024 : (logn & 1) != 0 ? FOR_512 : FOR_256;
  const uint32_t pairs = OnPairs::pairs(logn);

  Ticket ticket = {};
each_attempt:
  while (relay_ticket(tickets, tickets_out, ticket)) {
#pragma HLS pipeline off
    const uint32_t words = salt_words(logn) + (ticket.is_dropped ? bit_words(logn) : 0);
  take_salt:
    for (CountdownIn<int8_t> left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      const uint64_t word = salted.read();
      if (!ticket.is_dropped) {
        salts.write(word);
      }
    }
    if (ticket.is_dropped) {
      continue;
    }

    announced.read();
    SymmetryBreaker breaker;
    uint64_t h1 = 0;
    uint16_t i = 0;
  each_coefficient:
    for (Countdown left(degree(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      // A place is read, and zeroed, n / 2 trips after it was written.
#pragma HLS dependence variable = second_half type = inter dependent = true distance = 128
      const uint32_t place = i & (pairs - 1);
      NttPair pair = {second_half[place], 0};
      if ((i & pairs) == 0) {
        pair = in.read();
      }
      second_half[place] = pair.high;
      h1 = i % 64 == 0 ? salted.read() : h1 >> 1;
      const int16_t w = q12289::modq_center(q12289::modq_mul9(pair.low, scale));
      doubled.write(breaker.next(w, (h1 & 1) != 0));
      i = wrap<MAX_LOGN>(i + 1);
    }
    drop_flush(in);
  }

  drop_flush(salted, SALTED_DEPTH);
  announced.read();
  drop_flush(tickets);
  flush(tickets_out);
  flush(doubled);
  flush(salts, SALTS_DEPTH);
}

} // namespace hawk

#endif
