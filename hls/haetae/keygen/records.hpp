// From a candidate's fields to the record in memory.
//
// A verdict comes while the next candidate is packed. So candidates take turns in two *slots* of
// RAM, and none is kept once an earlier one is known to have passed.
#ifndef PQFPGA_HAETAE_KEYGEN_RECORDS_HPP
#define PQFPGA_HAETAE_KEYGEN_RECORDS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/low_bits_first.hpp"
#include "common/narrow_fields.hpp"
#include "common/results.hpp"
#include "common/vectors.hpp"
#include "common/widths.hpp"
#include "haetae/jobs.hpp"
#include "haetae/keygen/orders.hpp"
#include "haetae/keygen/round.hpp"
#include "haetae/keygen/sponge.hpp"
#include "haetae/params.hpp"

namespace haetae {

// The words of a slot.
constexpr uint32_t T_ROOM = t_words(5);
constexpr uint32_t SECRET_ROOM = 64;
static_assert(s1_words(5) <= SECRET_ROOM && s2_words(3) <= SECRET_ROOM, "a slot is too small");

using SlotsOfT = uint64_t[2 * T_ROOM];
using SlotsOfSecrets = uint64_t[2 * SECRET_ROOM];

// Takes the fields of a candidate, a pair a cycle, and with `keeps` packs them into a slot.
inline void pack_candidate(uint32_t mode, bool makes_t, bool keeps, uint32_t slot, PairStream &in,
                           PairStream &t_of_mode_5, SlotsOfT &t, SlotsOfSecrets &s1,
                           SlotsOfSecrets &s2) {
#pragma HLS inline
  GrainWriter<2> t_writer;
  NarrowWriter s1_writer;
  NarrowWriter s2_writer;
  uint8_t t_place = 0;
  uint8_t s1_place = 0;
  uint8_t s2_place = 0;
  Countdown before_s2(steps_before_s2(mode));
pack:
  for (Countdown left(g_columns(mode) * PAIRS); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    const Pair pair = in.read();
    const KeyFields even = KeyFields::unpacked(pair.even);
    const KeyFields odd = KeyFields::unpacked(pair.odd);
    if (s1_writer.put(even.s1 | odd.s1 << S1_BITS, 2 * S1_BITS) && keeps) {
      s1[slot * SECRET_ROOM + s1_place] = s1_writer.word();
      s1_place = fits<6>(s1_place + 1);
    }
    if (!before_s2.any()) {
      const uint32_t of_s2 = even.s2 | (is_mode_5(mode) ? odd.s2 << 2 : odd.s2 << 3);
      if (s2_writer.put(of_s2, 2 * s2_bits(mode)) && keeps) {
        s2[slot * SECRET_ROOM + s2_place] = s2_writer.word();
        s2_place = fits<6>(s2_place + 1);
      }
      uint32_t of_t = even.t | odd.t << 15;
      if (is_mode_5(mode) && makes_t) {
        const Pair slots = fits<CANONICAL_BITS>(t_of_mode_5.read());
        of_t = static_cast<uint32_t>(slots.even) | static_cast<uint32_t>(slots.odd) << 16;
      }
      uint64_t word = 0;
      if (t_writer.put(of_t, 2 * t_bits(mode), word) && keeps) {
        t[slot * T_ROOM + t_place] = word;
        t_place++;
      }
    }
    before_s2.step();
  }
}

template <uint32_t WORDS>
void give_words(const uint64_t (&words)[WORDS], uint32_t first, uint32_t count, WordStream &out) {
#pragma HLS inline
  uint16_t place = static_cast<uint16_t>(first);
give_words:
  for (Countdown left(count); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(words[place % WORDS]);
    place++;
  }
}

// The status word, and then both keys. The secret key begins with the public key.
inline void give_record(uint32_t mode, uint8_t status, uint32_t slot,
                        const uint64_t (&rho_and_kappa)[SEEDS_DEPTH], const SlotsOfT &t,
                        const SlotsOfSecrets &s1, const SlotsOfSecrets &s2, WordStream &out) {
#pragma HLS inline off
  out.write(status_word(status, key_pair_bytes(mode)));
each_public_key:
  for (uint8_t copy = 0; copy != 2; copy++) {
#pragma HLS pipeline off
    give_words(rho_and_kappa, 0, SEED_WORDS, out);
    give_words(t, slot * T_ROOM, t_words(mode), out);
  }
  give_words(s1, slot * SECRET_ROOM, s1_words(mode), out);
  give_words(s2, slot * SECRET_ROOM, s2_words(mode), out);
  give_words(rho_and_kappa, SEED_WORDS, SEED_WORDS, out);
}

inline void wipe_slots(SlotsOfT &t, SlotsOfSecrets &s1, SlotsOfSecrets &s2, PairStream &fields,
                       PairStream &t_of_mode_5, hls::stream<bool> &verdicts) {
#pragma HLS inline off
each_word:
  for (uint16_t i = 0; i != 2 * T_ROOM; i++) {
#pragma HLS pipeline II = 1
    t[i] = 0;
    s1[i % (2 * SECRET_ROOM)] = 0;
    s2[i % (2 * SECRET_ROOM)] = 0;
  }
  drop_flush(fields);
  drop_flush(t_of_mode_5);
  drop_flush(verdicts);
}

// Gives the record that the last pass ended, and then keeps this pass's first candidate to pass.
//   in   seeds         if the pass begins a job, its rho and kappa, a word a cycle; a last flush
//   in   fields        one vector of KeyFields, a pair a cycle; the end; a last flush
//   in   t_of_mode_5   if that mode's pass makes t, a pair a cycle; a last flush
//   in   verdicts      one for each candidate; a last flush
//   out  records       if the pass writes, what give_record does, a word a cycle
//   out  failed        the candidates before the first that passes
inline void keep_keys(uint32_t mode, const SearchOrders orders, WordStream &seeds,
                      PairStream &fields, PairStream &t_of_mode_5, hls::stream<bool> &verdicts,
                      WordStream &records, uint8_t &failed) {
#pragma HLS inline off
  static uint64_t rho_and_kappa[SEEDS_DEPTH];
  static SlotsOfT kept_t;
#pragma HLS bind_storage variable = kept_t type = ram_s2p
  static SlotsOfSecrets kept_s1;
#pragma HLS bind_storage variable = kept_s1 type = ram_s2p
  static SlotsOfSecrets kept_s2;
#pragma HLS bind_storage variable = kept_s2 type = ram_s2p

  if (orders.writes) {
    give_record(mode, orders.ended_status, orders.ended_candidate % 2, rho_and_kappa, kept_t,
                kept_s1, kept_s2, records);
  }
  // A flush clears them too.
keep_seeds:
  for (uint8_t i = 0; i != (orders.begins || orders.wipes ? SEEDS_DEPTH : 0); i++) {
#pragma HLS pipeline II = 1
    rho_and_kappa[i % SEEDS_DEPTH] = seeds.read();
  }

  if (!orders.wipes) {
    skip_header(fields);
  }
  bool is_found = false;
  uint8_t failures = 0;
each_candidate:
  for (uint8_t number = 0; number != orders.candidates + 1; number++) {
#pragma HLS pipeline off
    if (number != orders.candidates) {
      pack_candidate(mode, orders.makes_t, !is_found, number % 2, fields, t_of_mode_5, kept_t,
                     kept_s1, kept_s2);
    }
    if (number != 0) {
      is_found |= verdicts.read();
      failures = fits<CANDIDATE_BITS>(failures + (is_found ? 0 : 1));
    }
  }
  failed = failures;
  skip_end(fields);

  if (orders.wipes) {
    wipe_slots(kept_t, kept_s1, kept_s2, fields, t_of_mode_5, verdicts);
  }
}

// A burst for each record, so that none stays open through a search. A failed job's words are
// written as zeros. The spare words are written while the last pass wipes.
//   in   records   `count`, each with its status word first, a word a cycle; a flush
inline void write_key_pairs(uint32_t mode, uint16_t count, uint32_t result_words,
                            WordStream &records, uint64_t *results) {
#pragma HLS inline off
  const uint32_t words = JobRules<JOB_KEYGEN>::record_words(mode);
  uint32_t first = 0;
each_record:
  for (Countdown left(count); left.any(); left.step()) {
#pragma HLS pipeline off
    const uint64_t last = records.read();
    const bool is_key = static_cast<uint8_t>(last >> RESULT_STATUS_SHIFT) == STATUS_OK;
    uint64_t *record = results + first;
    Countdown of_keys(words - 1);
  record_burst:
    for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      uint64_t word = 0;
      if (of_keys.any()) {
        word = records.read();
      }
      record[i] = !of_keys.any() ? last : is_key ? word : 0;
      of_keys.step();
    }
    first += words;
  }
  flush_results<JobRules<JOB_KEYGEN>>(mode, count, result_words, results);
  drop_flush(records);
}

} // namespace haetae

#endif
