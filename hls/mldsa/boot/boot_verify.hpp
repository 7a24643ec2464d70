// Verification (FIPS 204, algorithm 8) in little area: one Keccak core, one butterfly for each
// transform, and one multiplier for A.
//
//   send ─┬─ core ─ take ─┬─ A ───────────────┐
//         │               c                   │
//         ├─ z, t1 ──── unpack ─ NTT ─ A z - c t1 2^d ─ inverse NTT ─ UseHint ─ w1
//         └─ hints ───────────────────────────────────────────────────┘
//
// A stream may not run backwards, so a hash that needs an earlier one, or w1, takes another pass
// through the region. A job has three: the lattice with tr, then mu, then the commitment hash.
#ifndef PQFPGA_MLDSA_BOOT_VERIFY_HPP
#define PQFPGA_MLDSA_BOOT_VERIFY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "mldsa/boot/hashes.hpp"
#include "mldsa/boot/lattice.hpp"
#include "mldsa/boot/transforms.hpp"
#include "mldsa/digest.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/jobs.hpp"
#include "mldsa/params.hpp"

namespace mldsa {
namespace boot {

struct Rules : JobRules<JOB_VERIFY> {
  static constexpr uint32_t IDENTITY = IDENTITY_BOOT_VERIFY;
};

// A region may not compute an argument, so the counts of transforms come beside `level`.
inline void run_pass(bool with_lattice, uint32_t level, uint8_t forward, uint8_t back,
                     bool is_accepted, const DigestOrder order, const uint64_t kept[KEPT_WORDS],
                     WordStream &payload, uint64_t digest[DIGEST_WORDS], uint64_t w1[MAX_W1_WORDS],
                     bool &z_is_short, bool &hints_decode) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream to_core("to_core");
  // All of z and t1, which the requests for A come after.
  WordStream packed("packed");
#pragma HLS stream variable = packed depth = 1024
  // A word in 8 cycles needs no second register, nor its multiplexer.
  WordStream hints("hints");
#pragma HLS stream variable = hints depth = 1
  // The core runs ahead while an entry of A is multiplied.
  ShakeStream squeezed("squeezed");
#pragma HLS stream variable = squeezed depth = 512
  // All of c, which waits for z.
  PairStream challenge("challenge");
#pragma HLS stream variable = challenge depth = 512
  EntryStream matrix("matrix");
  // A transform exchanges a polynomial at twice the rate of its neighbours. In block RAM a deep
  // FIFO takes fewer LUTs than one of a polynomial.
  PairStream unpacked("unpacked");
#pragma HLS stream variable = unpacked depth = 512
  // Likewise.
  PairStream transforms("transforms");
#pragma HLS stream variable = transforms depth = 512
  // Likewise.
  PairStream sums("sums");
#pragma HLS stream variable = sums depth = 512
  // Likewise.
  PairStream w("w");
#pragma HLS stream variable = w depth = 512

  send_inputs(with_lattice, level, is_accepted, order, kept, payload, to_core, packed, hints);
  hash_inputs(with_lattice, level, order, to_core, squeezed);
  take_hashes(with_lattice, level, squeezed, challenge, matrix, digest);
  unpack_operands(with_lattice, level, packed, challenge, unpacked, z_is_short);
  transform_forward(with_lattice, forward, unpacked, transforms);
  sum_products(with_lattice, level, matrix, transforms, sums);
  transform_back(with_lattice, back, sums, w);
  recover_w1(with_lattice, level, hints, w, w1, hints_decode);
}

// What a job does, in order. Each step first puts some words into the RAM.
enum Step : uint8_t {
  KEY,          // the public key; no pass
  LATTICE,      // the signature's commitment hash; a pass for w1 and tr
  MU,           // tr; a pass for mu
  RECOMMITMENT, // mu and w1; a pass for the commitment hash
  NO_STEP,
};

constexpr uint16_t words_kept(uint8_t step, uint32_t level) {
  const uint32_t later = step == MU ? DIGEST_WORDS : DIGEST_WORDS + w1_words(level);
  return static_cast<uint16_t>(step == KEY       ? public_key_words<Rules>(level)
                               : step == LATTICE ? commitment_words(level)
                                                 : later);
}

// What the caller has given comes from `words`, or is zeros for a refused job. All else is what the
// last passes made.
inline void keep_words(uint8_t step, uint32_t level, const Job &job, WordStream &words,
                       const uint64_t digest[DIGEST_WORDS], const uint64_t w1[MAX_W1_WORDS],
                       uint64_t kept[KEPT_WORDS]) {
#pragma HLS inline
  const bool is_given = step == KEY || step == LATTICE || (step == RECOMMITMENT && job.is_hashed);
  const bool is_zeros = step != KEY && job.status != STATUS_OK;
  uint16_t at = step == KEY ? KEY_AT : step == LATTICE ? COMMITMENT_AT : DIGEST_AT;
keep:
  for (Countdown left(words_kept(step, level)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    const bool is_w1 = at >= W1_AT;
    uint64_t word = is_w1 ? w1[at % MAX_W1_WORDS] : digest[at % DIGEST_WORDS];
    if (is_given && !is_w1) {
      word = 0;
      if (!is_zeros) {
        word = words.read();
      }
    }
    kept[at] = word;
    at = (at + 1) % KEPT_WORDS;
  }
}

// By halves, since 64 bits from a RAM are more than a cycle can compare.
inline bool commitments_agree(uint32_t level, const uint64_t kept[KEPT_WORDS],
                              const uint64_t digest[DIGEST_WORDS]) {
#pragma HLS inline
  bool agree = true;
compare:
  for (uint8_t i = 0; i != 2 * commitment_words(level); i++) {
#pragma HLS pipeline II = 1
    const uint32_t at = i / 2 % DIGEST_WORDS;
    const uint64_t difference = kept[COMMITMENT_AT | at] ^ digest[at];
    agree &= static_cast<uint32_t>(i % 2 != 0 ? difference >> 32 : difference) == 0;
  }
  return agree;
}

// A refused job goes through on zeros, so that a blank call replaces all that a signature left.
//   in   words      those of read_verifications
//   out  statuses   one for each job
inline void verify_in_turn(uint32_t level, bool own_keys, uint16_t count, uint32_t job_words,
                           WordStream &words, hls::stream<uint8_t> &statuses) {
  static uint64_t kept[KEPT_WORDS];
#pragma HLS bind_storage variable = kept type = ram_s2p
  static uint64_t w1[MAX_W1_WORDS];
#pragma HLS bind_storage variable = w1 type = ram_s2p
  static uint64_t digest[DIGEST_WORDS];
  const uint16_t key_words = public_key_words<Rules>(level);
  RecordCutter<Rules> cutter(job_words);

  // The batch's key comes before any header, and is taken as a job with that one step.
  bool is_job = own_keys;
  Countdown left(count);
each_job:
  while (left.any()) {
#pragma HLS pipeline off
    Job job = {0, 0, STATUS_OK, 0, false};
    if (is_job) {
      job = cutter.read_header(level, own_keys ? key_words : uint16_t{0}, words);
    }
    const bool is_accepted = job.status == STATUS_OK;
    const bool has_key = own_keys ? job.status != STATUS_JOB_TRUNCATED : !is_job;

    bool is_short = true;
    bool decodes = true;
  each_step:
    for (uint8_t step = has_key ? KEY : LATTICE; step != (is_job ? NO_STEP : LATTICE); step++) {
#pragma HLS pipeline off
      keep_words(step, level, job, words, digest, w1, kept);
      if (step != KEY) {
        const DigestOrder order = {step == LATTICE ? KEY_AT : DIGEST_AT,
                                   step == LATTICE ? key_words : words_kept(step, level),
                                   step == MU && !job.is_hashed ? message_bytes(job) : 0};
        bool z_is_short = true;
        bool hints_decode = true;
        run_pass(step == LATTICE, level, operands(level), static_cast<uint8_t>(rows(level)),
                 is_accepted, order, kept, words, digest, w1, z_is_short, hints_decode);
        is_short &= z_is_short;
        decodes &= hints_decode;
      }
    }
    if (is_job) {
      const bool agree = commitments_agree(level, kept, digest);
      const uint8_t verdict = !decodes            ? STATUS_SIGNATURE_MALFORMED
                              : is_short && agree ? STATUS_VALID
                                                  : STATUS_INVALID;
      // The last status is the token that done waits for, so what is left over goes before it.
      left.step();
      skip_words(words, (is_accepted ? 0 : cutter.payload_words()) +
                            (left.any() ? 0 : cutter.words_left()));
      const uint8_t status = is_accepted ? verdict : job.status;
      statuses.write(status);
    }
    is_job = true;
  }
}

// write_records, behind a FIFO of a status and not of a word.
//   in   statuses   one for each job
inline void write_statuses(uint16_t count, hls::stream<uint8_t> &statuses, uint64_t *results) {
#pragma HLS inline off
write_burst:
  for (uint32_t i = 0; i < count; i++) {
#pragma HLS pipeline II = 1
    results[i] = status_word(statuses.read(), 0);
  }
}

// The arguments have passed the checks of the top function.
inline void verify_batch(const uint64_t *jobs, uint64_t *results, uint32_t level, bool own_keys,
                         uint16_t count, uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  hls::stream<uint8_t> statuses("statuses");

  read_verifications<Rules>(level, own_keys, key, jobs, job_words, words);
  verify_in_turn(level, own_keys, count, job_words, words, statuses);
  write_statuses(count, statuses, results);
}

} // namespace boot
} // namespace mldsa

#endif
