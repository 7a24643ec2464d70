// The records of the jobs that end. They end in any order, so each follows a word with its number.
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
#include "haetae/sign/outcomes.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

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
