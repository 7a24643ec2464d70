// The first stage of a pass, which takes a window's jobs and makes each attempt's short hashes.
#ifndef PQFPGA_HAWK_SIGN_ATTEMPTS_HPP
#define PQFPGA_HAWK_SIGN_ATTEMPTS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"
#include "common/round_dataflow.hpp"
#include "common/widths.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/hash_once.hpp"
#include "hawk/sign/pass.hpp"
#include "hawk/sign/slots.hpp"
#include "hawk/sign/streams.hpp"

namespace hawk {

// h0 and h1 are squeezed while the last attempt's are still multiplied.
constexpr uint8_t TARGETS_DEPTH = 32;
// A salt and h1 wait here until their attempt has passed both transforms. Progress needs room for
// one attempt's, and the full rate for three.
constexpr uint8_t SALTED_DEPTH = 64;

// Goes through the pending slots, and says what each attempt hashes.
class AttemptCursor {
public:
  explicit AttemptCursor(uint32_t jobs) : left_(jobs) {}

  // Moves to the next attempt, and returns its first hash. After the last that is HASH_NOTHING.
  uint8_t begin(uint32_t logn, const Pass &pass, hls::stream<Job> &framed, WordStream &payload,
                uint64_t slots[SLOTS_ROOM]) {
#pragma HLS inline
    if (!left_.any() || is_closed_) {
      return HASH_NOTHING;
    }
    left_.step();
    bool is_pending = false;
  next_slot:
    while (!is_pending) {
#pragma HLS pipeline off
      slot_ = (slot_ + 1) % MAX_WINDOW_JOBS;
      is_pending = pass.attempt == 0 || (pass.retried >> slot_ & 1) != 0;
    }
    if (pass.attempt == 0) {
      return take_job(logn, pass, framed.read(), payload, slots);
    }
    seed_bytes_ = fits<13>(static_cast<uint16_t>(slots[base() + SEED_BYTES_AT]));
    return pass.used_bytes < seed_bytes_ ? HASH_SALT : HASH_SEED;
  }

  Ticket ticket() const { return {slot_, status_, false, false}; }
  Intake intake() const { return {used_words_, static_cast<uint8_t>(slot_ + 1)}; }

  Hashing hashing(uint32_t logn, const Pass &pass, uint8_t hash) const {
#pragma HLS inline
    const uint32_t in_stream = wrap<13>(pass.used_bytes - seed_bytes_);
    const uint32_t unit_at = pass.used_bytes < seed_bytes_
                                 ? 4 * (base() + SEED_AT) + pass.used_bytes / 2
                                 : 4 * STREAM_UNIT_AT + in_stream / 2 % 4;
    Hashing plan = {8 * DEFAULT_DEPTH, DEFAULT_DEPTH, 0, base(), static_cast<uint16_t>(unit_at),
                    pass.attempt,      hash};
    if (hash == HASH_MESSAGE) {
      plan.bytes = message_bytes_ + hpub_bytes(logn);
      plan.words = HM_WORDS;
    } else if (hash == HASH_SEED) {
      plan.bytes = seed_bytes_;
      plan.at = base() + SEED_AT;
      plan.skipped = static_cast<uint16_t>(in_stream / 8);
      plan.words = plan.skipped + UNIT_WORDS;
    } else if (hash == HASH_SALT) {
      plan.bytes = salt_message_bytes(logn);
      plan.words = static_cast<uint16_t>(salt_words(logn));
    } else if (hash == HASH_TARGET) {
      plan.bytes = HM_BYTES + salt_bytes(logn);
      plan.skipped = static_cast<uint16_t>(bit_words(logn));
      plan.words = static_cast<uint16_t>(2 * bit_words(logn));
    } else {
      plan.at = STREAM_UNIT_AT;
    }
    return plan;
  }

  // A region may not read what a later stage of it writes, so the digest is copied to the slots.
  void keep(uint32_t logn, uint8_t hash, const uint64_t digest[DIGEST_ROOM],
            uint64_t slots[SLOTS_ROOM]) const {
#pragma HLS inline
    const uint32_t words = hash == HASH_MESSAGE ? HM_WORDS
                           : hash == HASH_SEED  ? UNIT_WORDS
                                                : salt_words(logn);
    uint32_t at = hash == HASH_SEED ? STREAM_UNIT_AT : base() | (hash == HASH_SALT ? SALT_AT : 0);
    uint8_t i = 0;
  keep_digest:
    for (CountdownIn<int8_t> left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      slots[at] = digest[i];
      at = fits<SLOTS_BITS>(at + 1);
      i = fits<4>(i + 1);
    }
  }

private:
  uint16_t base() const { return static_cast<uint16_t>(fits<6>(slot_) * SLOT_WORDS); }

  // A refused job makes one attempt on zeros, so that a blank call goes through every stage.
  uint8_t take_job(uint32_t logn, const Pass &pass, const Job &job, WordStream &payload,
                   uint64_t slots[SLOTS_ROOM]) {
#pragma HLS inline
    const bool is_refused = job.status != STATUS_OK;
    const bool has_hm = is_refused || job.is_hashed;
    status_ = job.status;
    message_bytes_ = message_bytes(job);
    seed_bytes_ =
        fits<13>(static_cast<uint16_t>(is_refused ? signing_unit_bytes(logn) : job.blob_bytes));
    const uint32_t seed_words = words_for(seed_bytes_);
    slots[base() + SEED_BYTES_AT] = seed_bytes_;

    Countdown in_seed(seed_words);
    uint16_t seed_at = base() + SEED_AT;
    uint8_t hm_word = 0;
  job_words:
    for (Countdown left(seed_words + (has_hm ? HM_WORDS : 0)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
      slots[in_seed.any() ? seed_at : base() | hm_word] = read_payload(job, payload);
      hm_word = in_seed.any() ? 0 : (hm_word + 1) % HM_WORDS;
      seed_at = fits<SLOTS_BITS>(seed_at + 1);
      in_seed.step();
    }

    // A blank call also answers for what a reset has left in the other slots.
    const bool is_blank = pass.is_only_job && job.status == STATUS_JOB_HEADER;
    used_words_ = static_cast<uint16_t>(is_blank ? SLOTS_ROOM : base() + SEED_AT + seed_words);
    is_closed_ = seed_words > SLOT_WORDS - SEED_AT;
    return has_hm ? HASH_SALT : HASH_MESSAGE;
  }

  CountdownIn<int8_t> left_; // attempts after this one
  uint32_t message_bytes_ = 0;
  uint16_t seed_bytes_ = 0;
  uint16_t used_words_ = 0;
  uint8_t slot_ = MAX_WINDOW_JOBS - 1;
  uint8_t status_ = STATUS_OK; // only such a job is tried again
  bool is_closed_ = false;
};

// The kgseed goes to be expanded, and F and G modulo 2 follow it in the key.
inline void send_key(uint32_t logn, const uint64_t key[KEY_ROOM], WordStream &requests,
                     WordStream &targets) {
#pragma HLS inline
  requests.write(REQUEST_KEY);
  CountdownIn<int8_t> in_kgseed(kgseed_words(logn));
  uint8_t i = 0;
key_words:
  for (CountdownIn<int8_t> left(kgseed_words(logn) + 2 * bit_words(logn)); left.any();
       left.step()) {
#pragma HLS pipeline II = 1
    const uint64_t word = key[i];
    if (in_kgseed.any()) {
      requests.write(word);
    } else {
      targets.write(word);
    }
    in_kgseed.step();
    i = fits<6>(i + 1);
  }
}

// The core has one call site. An attempt's hashes take about 130 cycles, and hm another 80.
//   in   framed, payload   in a window's first pass, its jobs
//   out  tickets           one for each attempt; the end; a flush
//   out  requests          that of the key; that of each attempt; REQUEST_END; a flush
//   out  targets           F and G modulo 2; h0 and h1 of each attempt; a flush
//   out  salted            the salt and h1 of each attempt; a flush
inline void begin_attempts(uint32_t logn, const Pass pass, const uint64_t key[KEY_ROOM],
                           uint64_t callers_slots[SLOTS_ROOM], hls::stream<Job> &framed,
                           WordStream &payload, TicketStream &tickets, WordStream &requests,
                           WordStream &targets, WordStream &salted, Intake &intake) {
#pragma HLS inline off
  static uint64_t digest[DIGEST_ROOM];
#if PQFPGA_ROUND_DATAFLOW
  uint64_t *const slots = callers_slots;
#else
  static_cast<void>(callers_slots);
  static uint64_t slots[SLOTS_ROOM];
  if (pass.jobs == 0) {
    wipe_words<SLOTS_ROOM>(slots);
  }
#endif
  send_key(logn, key, requests, targets);

  AttemptCursor cursor(pass.jobs);
  uint8_t hash = HASH_TARGET;
each_hash:
  while (hash != HASH_NOTHING) {
#pragma HLS pipeline off
    if (hash == HASH_TARGET) {
      hash = cursor.begin(logn, pass, framed, payload, slots);
      tickets.write(hash == HASH_NOTHING ? Ticket{} : cursor.ticket());
      requests.write(hash == HASH_NOTHING ? REQUEST_END : REQUEST_SAMPLES);
    } else {
      cursor.keep(logn, hash, digest, slots);
      hash = hash == HASH_SALT ? HASH_TARGET : HASH_SALT;
    }
    if (hash == HASH_NOTHING) {
      flush(requests, REQUESTS_DEPTH);
      wipe_words<SLOTS_ROOM - STREAM_UNIT_AT>(slots + STREAM_UNIT_AT);
    }
    hash_once(logn, cursor.hashing(logn, pass, hash), key, slots, payload, digest, requests,
              targets, salted);
  }
  intake = cursor.intake();

  wipe_words<DIGEST_ROOM>(digest);
  flush(tickets);
  flush(targets, TARGETS_DEPTH);
  flush(salted, SALTED_DEPTH);
}

} // namespace hawk

#endif
