// The signer's control, which calls one pass after another, and the datapath of a pass.
//
//   issue ─ masks ─ commit ─ c s ─ respond ─ encode ─ records
//                     └─── y, w ────┘ └─ c, low parts ──┘
#ifndef PQFPGA_HAETAE_SIGN_SEQUENCE_HPP
#define PQFPGA_HAETAE_SIGN_SEQUENCE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "haetae/sign/commit.hpp"
#include "haetae/sign/issue.hpp"
#include "haetae/sign/mask.hpp"
#include "haetae/sign/outcomes.hpp"
#include "haetae/sign/pass.hpp"
#include "haetae/sign/records.hpp"
#include "haetae/sign/respond.hpp"
#include "haetae/sign/secret_product.hpp"

namespace haetae {

// Where a stage lists a flush, that comes only in the pass that wipes. A region may not take an
// argument out of a struct, so `wipe` comes beside the pass.
inline void run_pass(uint32_t mode, const Pass pass, bool wipe, PairStream &column,
                     PairStream &entries, WordStream &secret, WordStream &job_seeds,
                     WordStream &records, Report &report) {
#pragma HLS inline off
#pragma HLS dataflow
  // See SEEDS_DEPTH.
  CoreWords seeds;
#pragma HLS stream variable = seeds depth = SEEDS_DEPTH
  // See HASHED_DEPTH.
  WordStream hashed("hashed");
#pragma HLS stream variable = hashed depth = HASHED_DEPTH
  // Likewise.
  TicketStream tickets("tickets");
#pragma HLS stream variable = tickets depth = TICKETS_DEPTH
  hls::stream<Coordinate> masks("masks");
  // See VECTOR_DEPTH.
  PairStream y1("y1");
#pragma HLS stream variable = y1 depth = VECTOR_DEPTH
  // Likewise.
  PairStream y2("y2");
#pragma HLS stream variable = y2 depth = VECTOR_DEPTH
  // Likewise.
  PairStream w("w");
#pragma HLS stream variable = w depth = VECTOR_DEPTH
  // See SLOW_DEPTH.
  hls::stream<MaskNorm> norms("norms");
#pragma HLS stream variable = norms depth = SLOW_DEPTH
  // See SLOW_DEPTH.
  WordStream challenges("challenges");
#pragma HLS stream variable = challenges depth = SLOW_DEPTH
  // See SLOW_DEPTH.
  WordStream relayed("relayed");
#pragma HLS stream variable = relayed depth = SLOW_DEPTH
  // See PACED_DEPTH.
  PairStream shifts("shifts");
#pragma HLS stream variable = shifts depth = PACED_DEPTH
  // See VERDICTS_DEPTH.
  TicketStream verdicts("verdicts");
#pragma HLS stream variable = verdicts depth = VERDICTS_DEPTH
  // Progress needs one signature. With more, attempts go on while the encoder is busy.
  WordStream plain_words("plain_words");
#pragma HLS stream variable = plain_words depth = VECTOR_DEPTH
  // Likewise.
  SymbolStream symbol_words("symbol_words");
#pragma HLS stream variable = symbol_words depth = VECTOR_DEPTH
  hls::stream<Outcome> outcomes("outcomes");
  PieceStream pieces("pieces");

  issue_attempts(mode, pass, job_seeds, seeds, hashed, tickets);
  make_masks(mode, pass, seeds, masks);
  commit_masks(mode, pass, wipe, column, entries, masks, hashed, y1, y2, norms, w, challenges);
  multiply_secret(mode, pass, secret, challenges, relayed, shifts);
  respond(mode, pass, tickets, relayed, y1, y2, w, shifts, norms, verdicts, plain_words,
          symbol_words);
  encode_attempts(mode, pass, verdicts, symbol_words, outcomes, pieces, report);
  make_records(mode, pass, outcomes, pieces, plain_words, records);
}

// The attempts of each job in a pass. Those after a job's signature are wasted, and so is the time
// in which a pass drains, which is that of one or two masks.
constexpr uint32_t attempts_for(uint32_t jobs) {
  return jobs < 4 ? 4 : jobs < 8 ? 3 : jobs < 24 ? 2 : 1;
}

// Signs group after group, and then wipes every secret. A refused job makes the attempts of one
// pass, so that a blank call goes through every stage. The datapath has one call site.
//   in   column, entries, secret   the key, in the first pass
//   in   job_seeds                 those of a group, in its first pass; a flush
//   out  records                   for each job, its number and its record; a flush
inline void sequence_passes(uint32_t mode, uint16_t count, PairStream &column, PairStream &entries,
                            WordStream &secret, WordStream &job_seeds, WordStream &records) {
#pragma HLS inline off
  Pass pass = {0, 0, 0, 0, 0, 0, true, false, false, false};
  uint16_t begun = 0;
  uint8_t jobs = 0; // that are pending
passes:
  while (!pass.wipes) {
#pragma HLS pipeline off
    pass.takes_jobs = jobs == 0;
    if (pass.takes_jobs) {
      const uint32_t unbegun = fits<13>(count - begun);
      jobs = fits<7>(unbegun < GROUP_JOBS ? unbegun : GROUP_JOBS);
      pass.pending = jobs == 0 ? 0 : ~uint64_t{0} >> (64 - GROUP_JOBS) >> (GROUP_JOBS - jobs) % 64;
      pass.first_job = begun;
      pass.first_attempt = 0;
      begun = fits<13>(begun + jobs);
    }
    const uint32_t allowed = MAX_ATTEMPTS - pass.first_attempt;
    pass.attempts_each = fits<3>(attempts_for(jobs) < allowed ? attempts_for(jobs) : allowed);
    pass.attempts = fits<7>(jobs * pass.attempts_each);
    pass.rows = fits<10>(pass.attempts * mask_rows(mode));
    pass.wipes = jobs == 0;

    Report report = {0, 0, false};
    run_pass(mode, pass, pass.wipes, column, entries, secret, job_seeds, records, report);

    pass.pending &= ~report.ended;
    jobs = fits<7>(jobs - report.ended_jobs);
    // With long rows no job waits, so every second pass at least advances.
    pass.has_long_rows = report.ran_short;
    pass.first_attempt = fits<11>(pass.first_attempt + (report.ran_short ? 0 : pass.attempts_each));
    pass.loads_key = false;
  }
  flush(records);
}

} // namespace haetae

#endif
