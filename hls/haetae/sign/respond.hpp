// The response z and the hints of each attempt, and its verdict. No step leaves early, and the
// tests give one verdict, so time shows neither which of them failed nor where.
#ifndef PQFPGA_HAETAE_SIGN_RESPOND_HPP
#define PQFPGA_HAETAE_SIGN_RESPOND_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "haetae/rounding.hpp"
#include "haetae/sign/commit.hpp"
#include "haetae/sign/encoder.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/secret_product.hpp"

namespace haetae {

// The attempts that may pass while the encoder works off the signatures in its streams.
constexpr uint8_t VERDICTS_DEPTH = 32;

// A signature waits here for its verdict, eight coefficients to a word.
constexpr uint32_t PART_WORDS = 256;
using Part = uint64_t[PART_WORDS];

struct Symbol {
  uint32_t value;
  bool is_in_range;
};

inline Symbol high_symbol(uint32_t mode, int32_t z) {
#pragma HLS inline
  const int32_t reach = static_cast<int32_t>(high_reach(mode));
  const int32_t symbol = ((z >> 7) + (2 * reach + 1)) >> 1;
  return {wrap<HIGH_SYMBOL_BITS>(static_cast<uint32_t>(symbol)),
          ((symbol >= 0) & (symbol <= 2 * reach)) != 0};
}

inline Symbol hint_symbol(uint32_t mode, int32_t w, int32_t z) {
#pragma HLS inline
  const int32_t reach = static_cast<int32_t>(hint_reach(mode));
  const int32_t modulus = static_cast<int32_t>(buckets(mode));
  const int32_t moved = w - 2 * z;
  const int32_t without = moved + (moved < 0 ? 2 * Q : moved >= 2 * Q ? -2 * Q : 0);
  const int32_t step = bucket(mode, w) - bucket(mode, without);
  // In [0, H), so that a negative hint is near H.
  const int32_t hint = fits<BUCKET_BITS>(step + (step < 0 ? modulus : 0));
  const bool is_negative = hint >= modulus - reach;
  const int32_t symbol = hint + (is_negative ? 2 * reach + 1 - modulus : 0);
  return {wrap<HINT_SYMBOL_BITS>(static_cast<uint32_t>(symbol)),
          (is_negative | (hint <= reach)) != 0};
}

struct Response {
  int64_t overlap; // the sum of y v
  int32_t squares; // of v
  bool is_in_range;
};

// Keeps the low parts and the symbols of z = r + v, and those of the hints.
inline Response find_response(uint32_t mode, PairStream &y1, PairStream &y2, PairStream &w,
                              PairStream &products, Part &plain, Part &highs, Part &hints) {
#pragma HLS inline
  Response response = {0, 0, true};
  uint64_t low_word = 0;
  uint64_t high_word = 0;
  uint64_t hint_word = 0;
  Countdown in_z(columns(mode) * PAIRS);
  uint16_t step = 0;
  uint16_t hint_step = 0;
find_response:
  for (Countdown left(mask_rows(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    Pair y = {0, 0};
    Pair lifted = {0, 0};
    if (in_z.any()) {
      y = y1.read();
    } else {
      y = y2.read();
      lifted = w.read();
    }
    y = fits_signed<MASK_BITS>(y);
    lifted = fits<LIFTED_BITS>(lifted);
    const Pair v = fits_signed<PRODUCT_BITS>(products.read());
    response.overlap =
        fits_signed<48>(response.overlap + (int64_t{y.even} * v.even + int64_t{y.odd} * v.odd));
    response.squares = fits<28>(response.squares + (v.even * v.even + v.odd * v.odd));

    bool are_in_range = true;
  each_lane:
    for (uint32_t lane = 0; lane < 2; lane++) {
#pragma HLS unroll
      const int32_t z =
          fits_signed<ROUNDED_BITS>(rounded(coefficient(y, lane)) + coefficient(v, lane));
      const Symbol high = high_symbol(mode, z);
      const Symbol hint = hint_symbol(mode, coefficient(lifted, lane), z);
      low_word = low_word >> 8 | uint64_t{static_cast<uint8_t>(z)} << 56;
      high_word = high_word >> HIGH_SYMBOL_BITS | uint64_t{high.value} << 7 * HIGH_SYMBOL_BITS;
      hint_word = hint_word >> HINT_SYMBOL_BITS | uint64_t{hint.value} << 7 * HINT_SYMBOL_BITS;
      are_in_range &= in_z.any() ? high.is_in_range : hint.is_in_range;
    }
    response.is_in_range &= are_in_range;

    // A word is whole when it is written for the fourth time.
    if (in_z.any()) {
      plain[(BIT_WORDS + step / 4) % PART_WORDS] = low_word;
      highs[step / 4] = fits<8 * HIGH_SYMBOL_BITS>(high_word);
    } else {
      hints[hint_step / 4] = fits<8 * HINT_SYMBOL_BITS>(hint_word);
      hint_step = wrap<9>(hint_step + 1);
    }
    step = wrap<10>(step + 1);
    in_z.step();
  }
  return response;
}

// The tests of the ball, the norm and the overlap. Squares of y have 26 fractional bits.
inline bool passes_bounds(uint32_t mode, uint64_t mask_norm, const Response &response,
                          bool tests_overlap) {
#pragma HLS inline
  constexpr int64_t ONE = 1 << MASK_FRACTION_BITS;
  const int64_t of_y = static_cast<int64_t>(fits<NORM_BITS>(mask_norm));
  const int64_t beyond_ball = of_y - b0_squared(mode) * ONE * ONE;
  const int64_t beyond_norm = of_y - b1_squared(mode) * ONE * ONE;
  const int64_t once = 2 * ONE * response.overlap + ONE * ONE * response.squares;
  const int64_t twice = 4 * ONE * (response.overlap + ONE * response.squares);
  return (beyond_ball <= 0) & (beyond_norm + once <= 0) &
         (!tests_overlap | (beyond_ball + twice >= 0));
}

// c and the low parts leave in order, and the symbols from the last to the first.
inline void send_parts(uint32_t mode, const Part &plain, const Part &highs, const Part &hints,
                       WordStream &plain_words, SymbolStream &symbols_out) {
#pragma HLS inline
  int16_t high_place = static_cast<int16_t>(low_words(mode) - 1);
  int16_t hint_place = static_cast<int16_t>(rows(mode) * (N / 8) - 1);
  uint8_t place = 0;
send_parts:
  for (Countdown left(BIT_WORDS + low_words(mode)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    plain_words.write(plain[place]);
    const uint64_t hint_word = hints[wrap<7>(hint_place)];
    // Past the bounds, z and the hints are distributed as if there were no key.
    const Symbols word = {
        fits<8 * HIGH_SYMBOL_BITS>(declassified(highs[wrap<8>(high_place)])),
        fits<8 * HINT_SYMBOL_BITS>(declassified(hint_place >= 0 ? hint_word : NO_HINTS))};
    if (high_place >= 0) {
      symbols_out.write(word);
    }
    place++;
    high_place--;
    hint_place--;
  }
}

// A function of its own, so that these accesses are not behind the stall signal of the others.
inline void end_responses(TicketStream &tickets, WordStream &challenges, PairStream &products,
                          hls::stream<MaskNorm> &norms, TicketStream &verdicts) {
#pragma HLS inline off
  drop_flush(tickets, TICKETS_DEPTH);
  drop_flush(norms, SLOW_DEPTH);
  drop_flush(challenges, COINS_AND_C_WORDS);
  drop_flush(products, PACED_DEPTH);
  flush(verdicts, VERDICTS_DEPTH);
}

// Each stream has what its writer says for each attempt, and a flush.
//   in   tickets, challenges   first; the latter as multiply_secret relays it
//   in   y1, y2, w, products   a pair a cycle
//   in   norms                 last
//   out  verdicts              the ticket, with the outcome
//   out  plain_words           if it has parts: c and the low parts of z, a word a cycle
//   out  symbols_out           likewise: low_words of them
inline void respond(uint32_t mode, const Pass pass, TicketStream &tickets, WordStream &challenges,
                    PairStream &y1, PairStream &y2, PairStream &w, PairStream &products,
                    hls::stream<MaskNorm> &norms, TicketStream &verdicts, WordStream &plain_words,
                    SymbolStream &symbols_out) {
#pragma HLS inline off
  static Part plain;
#pragma HLS bind_storage variable = plain type = ram_s2p
  static Part highs;
#pragma HLS bind_storage variable = highs type = ram_s2p
  static Part hints;
#pragma HLS bind_storage variable = hints type = ram_s2p

each_attempt:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    Ticket ticket = tickets.read();
    const uint64_t head = challenges.read();
  take_c:
    for (uint8_t i = 0; i != BIT_WORDS; i++) {
#pragma HLS pipeline II = 1
      plain[i] = challenges.read();
    }
    const Response response = find_response(mode, y1, y2, w, products, plain, highs, hints);
    const MaskNorm norm = norms.read();

    // A valid key is always in range.
    const uint8_t key_status = declassified(static_cast<uint8_t>(head >> KEY_STATUS_SHIFT));
    const bool in_bounds = passes_bounds(mode, norm.squared, response, (head & 2) != 0);
    // The chance to pass the bounds is the same for every key, and the ranges then show only what
    // a signature would.
    const bool passes = declassified(in_bounds & response.is_in_range) != 0;
    ticket.status = key_status != STATUS_OK ? key_status : ticket.status;
    ticket.is_short = norm.is_short;
    ticket.has_parts = passes && !norm.is_short && ticket.status == STATUS_OK;
    verdicts.write(ticket);
    if (ticket.has_parts) {
      send_parts(mode, plain, highs, hints, plain_words, symbols_out);
    }
  }

  if (pass.wipes) {
    uint8_t place = 0;
  wipe_vectors:
    for (Countdown left(VECTOR_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      y1.read();
      y2.read();
      w.read();
      plain[place] = 0;
      highs[place] = 0;
      hints[place] = 0;
      plain_words.write(0);
      symbols_out.write({0, 0});
      place++;
    }
    end_responses(tickets, challenges, products, norms, verdicts);
  }
}

} // namespace haetae

#endif
