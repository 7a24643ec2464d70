// The signer's control, which calls one pass after another, and the datapath of a pass.
//
//   attempts ─┬─ streams ─┬─ f, g ─┬───────────┐
//             ├─ F, G, h ─┼─────── t ─ sample ─┴─ NTT ─ multiply ─ inverse ─┐
//             │           └─ draws ────┘                                    │
//             └─ salt, h1 ──────────────────────────────────────────────────┴─ respond ─ encode
#ifndef PQFPGA_HAWK_SIGN_SEQUENCE_HPP
#define PQFPGA_HAWK_SIGN_SEQUENCE_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/round_dataflow.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/attempts.hpp"
#include "hawk/sign/encoder.hpp"
#include "hawk/sign/halves.hpp"
#include "hawk/sign/ntt.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/response.hpp"
#include "hawk/sign/sampler.hpp"
#include "hawk/sign/slots.hpp"
#include "hawk/sign/small.hpp"
#include "hawk/sign/streams.hpp"
#include "hawk/sign/target.hpp"

namespace hawk {

// Each stream of tickets has one for each attempt, the end, and a flush.
inline void run_pass(uint32_t logn, const Pass pass, const uint64_t key[KEY_ROOM],
                     uint64_t slots[SLOTS_ROOM], hls::stream<Job> &framed, WordStream &payload,
                     WordStream &numbered, Intake &intake, Retries &retries) {
#pragma HLS inline off
#pragma HLS dataflow
  TicketStream tickets[5];
  // See REQUESTS_DEPTH.
  WordStream requests("requests");
#pragma HLS stream variable = requests depth = REQUESTS_DEPTH
  // See TARGETS_DEPTH.
  WordStream targets("targets");
#pragma HLS stream variable = targets depth = TARGETS_DEPTH
  // See SALTED_DEPTH.
  WordStream salted("salted");
#pragma HLS stream variable = salted depth = SALTED_DEPTH
  // See SLOW_DEPTH.
  WordStream key_words[STREAMS];
#pragma HLS stream variable = key_words depth = SLOW_DEPTH
  // Likewise.
  DrawStream draws[2 * STREAMS];
#pragma HLS stream variable = draws depth = SLOW_DEPTH
  QuadStream key_quads("key_quads");
  // See SLOW_DEPTH.
  WordStream parities("parities");
#pragma HLS stream variable = parities depth = SLOW_DEPTH
  // Likewise.
  WordStream t("t");
#pragma HLS stream variable = t depth = SLOW_DEPTH
  QuadStream samples("samples");
  Announcements follows[5];
  // See HALF_DEPTH.
  QuadStream halves[HALVES];
#pragma HLS stream variable = halves depth = HALF_DEPTH
  TwinStream joined("joined");
  TwinStream transformed("transformed");
  NttStream product("product");
  NttStream w("w");
  // See SALTS_DEPTH.
  WordStream salts("salts");
#pragma HLS stream variable = salts depth = SALTS_DEPTH
  DoubledStream doubled("doubled");

  begin_attempts(logn, pass, key, slots, framed, payload, tickets[0], requests, targets, salted,
                 intake);
  make_streams(logn, requests, key_words, draws);
  expand_key(logn, key_words, key_quads, parities);
  make_targets(logn, tickets[0], targets, parities, tickets[1], t);
  draw_samples(logn, pass, tickets[1], t, draws, samples, tickets[2]);
  part_halves(logn, key_quads, samples, follows[0], halves);
  join_halves(logn, follows[0], halves, follows[1], joined);
  forward_layers(logn, follows[1], joined, follows[2], transformed);
  multiply_key(logn, tickets[2], follows[2], transformed, tickets[3], follows[3], product);
  inverse_layers(logn, follows[3], product, follows[4], w);
  respond(logn, tickets[3], salted, follows[4], w, tickets[4], salts, doubled);
  encode_attempts(logn, pass, tickets[4], salts, doubled, numbered, retries);
}

// Signs window after window, and then wipes what the passes shared. The datapath has one call site.
//   in   encoded           the secret key; a flush
//   in   framed, payload   those of frame_jobs
//   out  numbered          for each job, its number and its record; a flush
inline void sequence_passes(uint32_t logn, uint16_t count, WordStream &encoded,
                            hls::stream<Job> &framed, WordStream &payload, WordStream &numbered) {
#pragma HLS inline off
  static uint64_t key[KEY_ROOM];
  static uint64_t slots[SLOTS_ROOM];
take_key:
  for (uint8_t i = 0; i != secret_key_words(logn); i++) {
#pragma HLS pipeline II = 1
    key[i % KEY_ROOM] = encoded.read();
  }
  drop_flush(encoded);

  Pass pass = {0, 0, 0, 0, 0, count == 1};
  uint16_t begun = 0;
  uint16_t used_words = static_cast<uint16_t>(secret_key_words(logn)); // of either RAM
  bool owes_empty_pass = !PQFPGA_ROUND_DATAFLOW; // which wipes the first stage's own slots
passes:
  while (pass.jobs != 0 || begun != count || owes_empty_pass) {
#pragma HLS pipeline off
    const bool takes_jobs = pass.jobs == 0;
    if (takes_jobs) {
      const uint32_t unbegun = fits<13>(count - begun);
      pass.jobs = fits<7>(unbegun < window_jobs(logn) ? unbegun : window_jobs(logn));
      pass.first_job = begun;
      pass.used_bytes = 0;
      pass.attempt = 0;
    }

    const bool is_empty = !PQFPGA_ROUND_DATAFLOW && pass.jobs == 0;
    owes_empty_pass &= !is_empty;

    Intake intake = {0, 0};
    Retries retries = {0, 0};
    run_pass(logn, pass, key, slots, framed, payload, numbered, intake, retries);

    begun = fits<13>(begun + (takes_jobs && !is_empty ? intake.jobs : 0));
    used_words = fits<13>(intake.used_words > used_words ? intake.used_words : used_words);
    pass.retried = retries.slots;
    pass.jobs = retries.jobs;
    pass.used_bytes = fits<13>(pass.used_bytes + signing_unit_bytes(logn));
    pass.attempt = wrap<6>(pass.attempt + 1);
  }

  uint16_t at = 0;
wipe_key_and_slots:
  for (Countdown left(used_words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    key[at % KEY_ROOM] = 0;
    slots[at] = 0;
    at = wrap<SLOTS_BITS>(at + 1);
  }
  drop_flush(payload);
  flush(numbered);
}

} // namespace hawk

#endif
