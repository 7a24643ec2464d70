// The last stage of a pass, which encodes each attempt, decides its fate, and makes the records.
#ifndef PQFPGA_HAWK_SIGN_ENCODER_HPP
#define PQFPGA_HAWK_SIGN_ENCODER_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/declassify.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/rice_encoder.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/response.hpp"

namespace hawk {

// The bits that the salt and the first two planes leave for the runs.
constexpr uint32_t room_for_runs(uint32_t logn) {
  return 8 * (signature_bytes(logn) - salt_bytes(logn)) - degree(logn) * (1 + low_s1(logn));
}

// Of a signature's parts, each filled to a whole word.
constexpr uint32_t first_low_word(uint32_t logn) { return salt_words(logn) + bit_words(logn); }
constexpr uint32_t first_run_word(uint32_t logn) {
  return first_low_word(logn) + low_s1(logn) * bit_words(logn);
}
constexpr uint32_t run_words(uint32_t logn) { return room_for_runs(logn) / 64 + 1; }

// One of those, for a degree that is known only at run time.
template <uint32_t OF_256, uint32_t OF_512, uint32_t OF_1024> uint32_t size_at(uint32_t logn) {
#pragma HLS inline
  return by_degree(logn, OF_256, OF_512, OF_1024);
}

constexpr uint32_t SIGNS_ROOM = 16;
constexpr uint32_t LOWS_ROOM = 128;
constexpr uint32_t RUNS_ROOM = 64;

struct Findings {
  bool loses_a_bit; // of 2 s1, as only a damaged key or a fault makes it
  bool is_unfit;    // a coefficient is out of range, or the runs are too long
  uint8_t last_run_word;
};

// The plane of the runs, for a caller that stores its unfinished word in every step. That takes a
// decoder, where RiceEncoder's takes two shifters.
class RunPlane {
public:
  void put(uint32_t run) {
#pragma HLS inline
    const uint32_t one_at = fits<14>(bits_ + fits<4>(run));
    word_ = (one_at / 64 == index_ ? word_ : 0) | uint64_t{1} << one_at % 64;
    index_ = static_cast<uint8_t>(one_at / 64);
    bits_ = static_cast<uint16_t>(one_at + 1);
  }

  uint32_t bits() const { return bits_; }
  // Of the word with the last one.
  uint32_t index() const { return index_; }
  uint64_t word() const { return word_; }

private:
  uint64_t word_ = 0;
  uint16_t bits_ = 0;
  uint8_t index_ = 0;
};

// It takes the same steps whatever the values. Runs that do not fit end in one spare word.
inline Findings encode_planes(uint32_t logn, DoubledStream &doubled, uint64_t signs[SIGNS_ROOM],
                              uint64_t lows[LOWS_ROOM], uint64_t runs[RUNS_ROOM]) {
#pragma HLS inline
  const uint32_t spare_word = size_at<run_words(8), run_words(9), run_words(10)>(logn);
  const uint32_t range_end = size_at<1 << high_s1(8), 1 << high_s1(9), 1 << high_s1(10)>(logn);
  RiceEncoder encoder;
  RunPlane run_plane;
  bool loses_a_bit = false;
  bool is_out_of_range = false;
  uint8_t sign_word = 0;
  uint8_t low_word = 0;
  uint8_t run_word = 0;
each_coefficient:
  for (Countdown left(degree(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const int16_t twice = doubled.read();
    const int16_t s1 = static_cast<int16_t>(twice >> 1);
    loses_a_bit = loses_a_bit | ((twice & 1) != 0);
    is_out_of_range = is_out_of_range | (folded(s1) >= range_end);
    const RiceCode code = low_s1(logn) == low_s1(MAX_LOGN) ? rice_code(s1, low_s1(MAX_LOGN))
                                                           : rice_code(s1, low_s1(MIN_LOGN));

    const PlaneWord of_signs = encoder.put_sign(code);
    const PlaneWord of_lows = encoder.put_low_field(code, low_s1(logn));
    run_plane.put(code.run);
    run_word = fits<6>(run_plane.index() < spare_word ? run_plane.index() : spare_word);
    signs[sign_word] = of_signs.bits;
    lows[low_word] = of_lows.bits;
    runs[run_word] = run_plane.word();
    sign_word = (sign_word + (of_signs.complete ? 1 : 0)) % SIGNS_ROOM;
    low_word = fits<7>(low_word + (of_lows.complete ? 1 : 0));
  }
  const uint32_t room = size_at<room_for_runs(8), room_for_runs(9), room_for_runs(10)>(logn);
  return {loses_a_bit, static_cast<bool>(is_out_of_range | (run_plane.bits() > room)), run_word};
}

// Joins the parts, and zeroes them. The signature leaves only if it `is_signed`, and else zeros do
// if the job ends. A word leaves a step late, since the shortest salt ends within one.
inline void send_signature(uint32_t logn, bool ends_job, bool is_signed, uint8_t last_run_word,
                           WordStream &salts, uint64_t signs[SIGNS_ROOM], uint64_t lows[LOWS_ROOM],
                           uint64_t runs[RUNS_ROOM], WordStream &records) {
#pragma HLS inline
  const uint32_t signs_at = salt_words(logn);
  const uint32_t lows_at = size_at<first_low_word(8), first_low_word(9), first_low_word(10)>(logn);
  const uint32_t runs_at = size_at<first_run_word(8), first_run_word(9), first_run_word(10)>(logn);
  uint64_t waiting = 0;
  uint8_t i = 0;
each_word:
  for (Countdown left(signature_words(logn) + 1); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    // No place is used by two trips.
#pragma HLS dependence variable = signs type = inter dependent = false
#pragma HLS dependence variable = lows type = inter dependent = false
#pragma HLS dependence variable = runs type = inter dependent = false
    uint64_t word = 0;
    if (i < signs_at) {
      word = salts.read();
    } else if (i < lows_at) {
      word = signs[wrap<4>(i - signs_at)];
      signs[wrap<4>(i - signs_at)] = 0;
    } else if (i < runs_at) {
      word = lows[wrap<7>(i - lows_at)];
      lows[wrap<7>(i - lows_at)] = 0;
    } else {
      const uint32_t run_word = wrap<6>(i - runs_at);
      const uint64_t stored = runs[run_word];
      runs[run_word] = 0;
      word = run_word <= last_run_word ? stored : 0;
    }
    const bool shifts = salt_bytes(logn) % 8 != 0 && i >= signs_at;
    const uint64_t joined = waiting | (shifts ? word << SHORT_SALT_BITS : 0);
    if (ends_job && i != 0) {
      records.write(is_signed ? joined : 0);
    }
    waiting = shifts ? word >> (64 - SHORT_SALT_BITS) : word;
    i++;
  }
}

// The status of an attempt's job if it is the last. STATUS_SIGN_EXHAUSTED asks for another.
inline uint8_t status_of(const Ticket &ticket, const Findings &found) {
#pragma HLS inline
  const uint8_t of_code = found.is_unfit ? STATUS_SIGN_EXHAUSTED : STATUS_OK;
  const uint8_t of_response = found.loses_a_bit ? uint8_t{STATUS_KEY_PARITY} : of_code;
  const uint8_t of_attempt = ticket.is_too_long ? uint8_t{STATUS_SIGN_EXHAUSTED} : of_response;
  return ticket.status != STATUS_OK ? ticket.status : of_attempt;
}

//   in   salts, doubled   those of respond
//   out  records          for each job that ends, its number and its record, a word a cycle
inline void encode_attempts(uint32_t logn, const Pass pass, TicketStream &tickets,
                            WordStream &salts, DoubledStream &doubled, WordStream &records,
                            Retries &retries) {
#pragma HLS inline off
  static uint64_t signs[SIGNS_ROOM];
  static uint64_t lows[LOWS_ROOM];
#pragma HLS bind_storage variable = lows type = ram_s2p
  static uint64_t runs[RUNS_ROOM];
  Retries retried = {0, 0};
each_attempt:
  for (Ticket ticket = tickets.read(); !ends_pass(ticket); ticket = tickets.read()) {
#pragma HLS pipeline off
    bool ends_job = false;
    if (!ticket.is_dropped) {
      const Findings found = encode_planes(logn, doubled, signs, lows, runs);
      // A retry may show, as for the norm. A sound key never loses a bit, and the record says so.
      const uint8_t status = declassified(status_of(ticket, found));
      ends_job = status != STATUS_SIGN_EXHAUSTED || pass.attempt == MAX_ATTEMPTS - 1;
      if (ends_job) {
        records.write(fits<12>(pass.first_job + ticket.slot));
      }
      send_signature(logn, ends_job, status == STATUS_OK, found.last_run_word, salts, signs, lows,
                     runs, records);
      if (ends_job) {
        records.write(status_word(status, signature_bytes(logn)));
      }
    }
    if (!ends_job) {
      retried.slots |= uint64_t{1} << ticket.slot % MAX_WINDOW_JOBS;
      retried.jobs = fits<7>(retried.jobs + 1);
    }
  }
  retries = retried;

  drop_flush(tickets);
  drop_flush(doubled);
  drop_flush(salts, SALTS_DEPTH);
}

} // namespace hawk

#endif
