// The last stages of a pass, which end jobs and give their records. Jobs end in any order, so each
// record follows a word with its job's number.
#ifndef PQFPGA_HAETAE_SIGN_RECORDS_HPP
#define PQFPGA_HAETAE_SIGN_RECORDS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/registers.hpp"
#include "common/results.hpp"
#include "haetae/jobs.hpp"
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

// Steps from the last word of pack_pieces to its exit test.
constexpr uint32_t PACKING_EXIT_DELAY = 4;

// The words of a signature after its low parts: the pieces, if there are any, and zeros.
inline void pack_pieces(uint32_t mode, bool has_pieces, PieceStream &pieces, WordStream &records) {
#pragma HLS inline
  GrainWriter<8> writer;
  Countdown words_left(signature_words(mode) - BIT_WORDS - low_words(mode));
  bool finished[PACKING_EXIT_DELAY];
#pragma HLS array_partition variable = finished type = complete
  clear_registers(finished);
  bool reads = has_pieces;
pack_pieces:
  while (!finished[PACKING_EXIT_DELAY - 1]) {
#pragma HLS pipeline II = 1
    Piece piece = {0, 4, true};
    if (reads) {
      piece = pieces.read();
    }
    reads = !piece.is_last;
    uint64_t word = 0;
    if (writer.put(piece.bits, 8 * fits<3>(piece.bytes), word) && words_left.any()) {
      records.write(word);
      words_left.step();
    }
    shift_registers(finished, !words_left.any());
  }
}

//   in   outcomes, pieces   those of encode_attempts
//   in   plain_words        those of respond
//   out  records            for each job that ends, its number and its record
inline void make_records(uint32_t mode, const Pass pass, hls::stream<Outcome> &outcomes,
                         PieceStream &pieces, WordStream &plain_words, WordStream &records) {
#pragma HLS inline off
each_attempt:
  for (CountdownIn<int8_t> left(pass.attempts); left.any(); left.step()) {
#pragma HLS pipeline off
    const Outcome outcome = outcomes.read();
    const bool is_signed = outcome.ends_job && outcome.status == STATUS_OK;
    if (outcome.ends_job) {
      records.write(fits<12>(pass.first_job + outcome.slot));
    }
    const uint32_t words = outcome.ends_job || outcome.has_parts ? BIT_WORDS + low_words(mode) : 0;
  plain_part:
    for (Countdown rest(words); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
      uint64_t word = 0;
      if (outcome.has_parts) {
        word = plain_words.read();
      }
      if (outcome.ends_job) {
        records.write(is_signed ? word : 0);
      }
    }
    if (outcome.ends_job) {
      pack_pieces(mode, is_signed, pieces, records);
      records.write(status_word(outcome.status, signature_bytes(mode)));
    }
  }

  if (pass.wipes) {
  drop_words:
    for (Countdown left(VECTOR_DEPTH); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      plain_words.read();
    }
    drop_flush(pieces);
    drop_flush(outcomes);
  }
}

// The last process of the IP, with a burst for each record.
//   in   records   `count` numbers, each with its record, a word a cycle; a flush
inline void place_records(uint32_t mode, uint16_t count, WordStream &records, uint64_t *results) {
#pragma HLS inline off
  const uint32_t record_words = JobRules<JOB_SIGN>::record_words(mode);
each_record:
  for (Countdown left(count); left.any(); left.step()) {
#pragma HLS pipeline off
    const uint32_t job = fits<12>(static_cast<uint32_t>(records.read()));
    write_words(records, record_words, results + words_of_results(job, record_words));
  }
  drop_flush(records);
}

} // namespace haetae

#endif
