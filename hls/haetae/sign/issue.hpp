// The first stage of a pass, which keeps the seeds of a group's jobs and starts their attempts.
#ifndef PQFPGA_HAETAE_SIGN_ISSUE_HPP
#define PQFPGA_HAETAE_SIGN_ISSUE_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "haetae/challenge.hpp"
#include "haetae/sign/mask.hpp"
#include "haetae/sign/pass.hpp"

namespace haetae {

// What a job needs of its hashes: lambda, a word with its status, and the start of mu. An attempt's
// hashes need the same, with the coins' nonce for the status.
constexpr uint32_t JOB_SEED_WORDS = NUMBERED_WORDS + CHALLENGE_MU_WORDS;
constexpr uint32_t SLOT_WORDS = 16;

// The cores read seeds up to two attempts ahead of the mask that they complete, so progress needs
// room for three attempts. The rest keeps them busy.
constexpr uint8_t HASHED_DEPTH = 64;
constexpr uint8_t TICKETS_DEPTH = 8;

//   in   job_seeds   with takes_jobs, JOB_SEED_WORDS for each job; a flush
//   out  seeds       NUMBERED_WORDS for each row, to the cores in turn, in whole rounds; a flush
//   out  hashed      JOB_SEED_WORDS for each attempt; a flush
//   out  tickets     one for each attempt; a flush
inline void issue_attempts(uint32_t mode, const Pass pass, WordStream &job_seeds, CoreWords &seeds,
                           WordStream &hashed, TicketStream &tickets) {
#pragma HLS inline off
  static uint64_t slots[GROUP_JOBS * SLOT_WORDS];
#pragma HLS bind_storage variable = slots type = ram_s2p
  const uint16_t first_nonce =
      static_cast<uint16_t>(fits<11>(pass.first_attempt) * mask_rows(mode));
  const uint32_t attempt_words = mask_rows(mode) * NUMBERED_WORDS + JOB_SEED_WORDS;
  uint8_t core = 0;
  uint8_t slot = 0;
each_slot:
  for (uint64_t pending = pass.pending; pending != 0; pending >>= 1) {
#pragma HLS pipeline off
    const uint32_t base = slot * SLOT_WORDS;
  take_job:
    for (uint8_t i = 0; i != (pass.takes_jobs ? JOB_SEED_WORDS : 0); i++) {
#pragma HLS pipeline II = 1
      slots[base | i % SLOT_WORDS] = job_seeds.read();
    }
    const uint8_t status = static_cast<uint8_t>(slots[base | DIGEST_WORDS]);

    uint16_t nonce = first_nonce;
  each_attempt:
    for (uint8_t n = 0; n != ((pending & 1) != 0 ? pass.attempts_each : 0); n++) {
#pragma HLS pipeline off
      tickets.write(
          {slot, status, n == 0, pass.first_attempt + n == MAX_ATTEMPTS - 1, false, false});
      // The coins have the nonce of the next attempt's first row.
      Countdown rows_left(mask_rows(mode));
      uint8_t i = 0;
    each_word:
      for (Countdown left(attempt_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
        const uint64_t kept = slots[base | i];
        const uint64_t word = i == DIGEST_WORDS ? nonce : kept;
        const bool ends_row = rows_left.any() && i == DIGEST_WORDS;
        if (rows_left.any()) {
          write_to_core(seeds, core, word);
        } else {
          hashed.write(word);
        }
        i = ends_row ? 0 : fits<4>(i + 1);
        if (ends_row) {
          rows_left.step();
          nonce++;
          core = (core + 1) % MASK_CORES;
        }
      }
    }
    slot = (slot + 1) % GROUP_JOBS;
  }

fill_round:
  for (; core != 0; core = (core + 1) % MASK_CORES) {
#pragma HLS pipeline off
  empty_seed:
    for (uint8_t i = 0; i != NUMBERED_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      write_to_core(seeds, core, 0);
    }
  }

  if (pass.wipes) {
    // The cores' flushes need not wait for the wipe, since the tickets' is the token for it.
    flush_cores(seeds, SEEDS_DEPTH);
    flush(hashed, HASHED_DEPTH);
    wipe_words<GROUP_JOBS * SLOT_WORDS>(slots);
    drop_flush(job_seeds, SLOW_DEPTH);
    flush(tickets, TICKETS_DEPTH);
  }
}

} // namespace haetae

#endif
