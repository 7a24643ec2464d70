// The stage that encodes the attempts that passed their tests, and decides which jobs end.
#ifndef PQFPGA_HAETAE_SIGN_OUTCOMES_HPP
#define PQFPGA_HAETAE_SIGN_OUTCOMES_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "haetae/sign/encoder.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/respond.hpp"

namespace haetae {

// What the sequencer learns from a pass.
struct Report {
  uint64_t ended; // slots
  uint8_t ended_jobs;
  bool ran_short; // a job waits for an attempt that needs long rows
};

// What becomes of an attempt.
struct Outcome {
  uint8_t slot;
  uint8_t status; // of the record, if it ends its job
  bool ends_job;
  bool has_parts;
};

// A job's attempts come in order, so the first that fits is its signature. Those after it are void,
// and so are those after a short one.
//   in   verdicts, symbols_in   those of respond
//   out  outcomes               one for each attempt; a flush
//   out  pieces                 those of each signature; a flush
inline void encode_attempts(uint32_t mode, const Pass pass, TicketStream &verdicts,
                            SymbolStream &symbols_in, hls::stream<Outcome> &outcomes,
                            PieceStream &pieces, Report &report) {
#pragma HLS inline off
  static StreamWords high_words;
#pragma HLS bind_storage variable = high_words type = ram_s2p
  static StreamWords hint_words;
#pragma HLS bind_storage variable = hint_words type = ram_s2p
  Report found = {0, 0, false};
  bool is_open = false;
each_attempt:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    const Ticket ticket = verdicts.read();
    is_open = is_open || ticket.is_first;
    Lengths lengths = {0, 0};
    if (ticket.has_parts && is_open) {
      lengths = encode_symbols(mode, symbols_in, high_words, hint_words);
    }
    const uint32_t void_words = ticket.has_parts && !is_open ? low_words(mode) : 0;
  drop_symbols:
    for (Countdown rest(void_words); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
      symbols_in.read();
    }

    const bool is_signed = fit_a_signature(mode, lengths);
    const bool is_refused = ticket.status != STATUS_OK;
    const bool is_exhausted = ticket.is_short ? pass.has_long_rows : ticket.is_last;
    const bool ends_job = is_open && (is_signed || is_refused || is_exhausted);
    const uint8_t status = is_signed || is_refused ? ticket.status : uint8_t{STATUS_SIGN_EXHAUSTED};
    outcomes.write({ticket.slot, status, ends_job, ticket.has_parts});
    if (is_signed) {
      send_streams(mode, lengths, high_words, hint_words, pieces);
    }
    found.ended |= static_cast<uint64_t>(ends_job) << ticket.slot % GROUP_JOBS;
    found.ended_jobs = fits<7>(found.ended_jobs + (ends_job ? 1 : 0));
    found.ran_short = found.ran_short || (is_open && !ends_job && ticket.is_short);
    is_open = is_open && !ends_job && !ticket.is_short;
  }
  report = found;

  if (pass.wipes) {
    uint8_t place = 0;
  wipe_streams:
    for (Countdown left(VECTOR_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      symbols_in.read();
      high_words[place] = 0;
      hint_words[place] = 0;
      place++;
    }
    drop_flush(verdicts, VERDICTS_DEPTH);
    flush(pieces);
    flush(outcomes);
  }
}

} // namespace haetae

#endif
