// Verification, as one dataflow pipeline.
//
//   split ─┬─ a, G, t ──────────────────────┐
//          ├─ high stream ─ decode ─ z ─ NTT ─ B z ─ inverse NTT ─┐
//          ├─ hint stream ─ decode ───────────────────────────────┴─ W ─┬─ challenge ─ compare
//          └─ key and message ─ mu ─────────────────────────────────────┘
//
// The first job comes with a key, and with `own_keys` so does every other. Each process keeps what
// it made of a key until the next one comes. Any bits are a key, so none has a fault.
#ifndef PQFPGA_HAETAE_VERIFY_HPP
#define PQFPGA_HAETAE_VERIFY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "common/shake_requests.hpp"
#include "haetae/challenge.hpp"
#include "haetae/jobs.hpp"
#include "haetae/matrix.hpp"
#include "haetae/ntt.hpp"
#include "haetae/params.hpp"
#include "haetae/uniform.hpp"
#include "haetae/verify/hashes.hpp"
#include "haetae/verify/product.hpp"
#include "haetae/verify/rans_decoder.hpp"
#include "haetae/verify/split.hpp"
#include "haetae/verify/use_hints.hpp"

namespace haetae {

//   in   statuses, highs_decode, hints_decode, is_short   one for each job
//   in   claimed, computed                                c of each job, a word a cycle
//   out  records                                          a status word for each job
inline void judge_signatures(uint16_t count, hls::stream<uint8_t> &statuses,
                             hls::stream<bool> &highs_decode, hls::stream<bool> &hints_decode,
                             hls::stream<bool> &is_short, WordStream &claimed, WordStream &computed,
                             WordStream &records) {
each_job:
  for (Countdown jobs(count); jobs.any(); jobs.step()) {
#pragma HLS pipeline off
    const uint8_t status = statuses.read();
    bool decodes = highs_decode.read();
    decodes &= hints_decode.read();
    bool holds = is_short.read();
  compare:
    for (uint8_t i = 0; i != BIT_WORDS; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      holds &= claimed.read() == computed.read();
    }
    const uint8_t verdict = !decodes ? STATUS_SIGNATURE_MALFORMED
                            : holds  ? STATUS_VALID
                                     : STATUS_INVALID;
    records.write(status_word(status == STATUS_OK ? verdict : status, 0));
  }
}

// The decoders begin only when a whole group has been split. So a stream that goes round them must
// hold WAYS jobs, or nothing moves. With twice as many, the next group is ready in time. No stream
// of a signature's parts holds more than a blank call puts through it.
constexpr uint32_t JOBS_UNDER_WAY = 16;
static_assert(JOBS_UNDER_WAY >= 2 * WAYS && JOBS_UNDER_WAY <= BLANK_VERIFICATIONS, "see above");
constexpr uint32_t DIGESTS_DEPTH = JOBS_UNDER_WAY * CHALLENGE_MU_WORDS;
constexpr uint32_t HEADS_DEPTH = JOBS_UNDER_WAY * low_words(2);
static_assert(HEADS_DEPTH >= 2 * WAYS * (BIT_WORDS + low_words(5)), "two groups must fit");
constexpr uint32_t WINDOWS_DEPTH = WAYS * WINDOW_ROOM;
constexpr uint32_t RHO_DEPTH = WAYS * SEED_WORDS;
constexpr uint32_t PACKED_T_DEPTH = WAYS * t_words(5);
// Two jobs of mode 5 on each way, since the next group is decoded while this one leaves.
constexpr uint32_t HIGHS_DEPTH = 2 * ROW_PAIRS;
constexpr uint32_t HINTS_DEPTH = 2 * MAX_ROWS * PAIRS;

// The arguments have passed the checks of the top function. `keys_in_all` is their key_count, since
// a dataflow region may not compute an argument.
inline void verify_batch(const uint64_t *jobs, uint64_t *results, uint32_t mode, bool own_keys,
                         uint16_t count, uint16_t keys_in_all, uint32_t job_words,
                         const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream keys("keys");
  hls::stream<Job> framed("framed");
  WordStream payload("payload");
  // The keys of a group: see JOBS_UNDER_WAY.
  WordStream rho("rho");
#pragma HLS stream variable = rho depth = RHO_DEPTH
  // Likewise.
  WordStream packed_t("packed_t");
#pragma HLS stream variable = packed_t depth = PACKED_T_DEPTH
  WordStream keys_to_hash("keys_to_hash");
  hls::stream<Job> hash_jobs("hash_jobs");
  // See JOBS_UNDER_WAY.
  WordStream heads("heads");
#pragma HLS stream variable = heads depth = HEADS_DEPTH
  // The next group, which is split while this one is decoded.
  WordStream high_windows("high_windows");
#pragma HLS stream variable = high_windows depth = WINDOWS_DEPTH
  // Likewise.
  WordStream hint_windows("hint_windows");
#pragma HLS stream variable = hint_windows depth = WINDOWS_DEPTH
  // See JOBS_UNDER_WAY.
  hls::stream<uint8_t> statuses("statuses");
#pragma HLS stream variable = statuses depth = JOBS_UNDER_WAY
  // Short messages, which wait while their key is hashed.
  WordStream messages("messages");
#pragma HLS stream variable = messages depth = MESSAGES_DEPTH
  WordStream digest_requests("digest_requests");
  // See JOBS_UNDER_WAY.
  WordStream digests("digests");
#pragma HLS stream variable = digests depth = DIGESTS_DEPTH
  PairStream a("a");
  PairStream g("g");
  PairStream first_columns("first_columns");
  // See WayStreams.
  WayStreams highs;
#pragma HLS stream variable = highs depth = HIGHS_DEPTH
  // Likewise.
  WayStreams hints;
#pragma HLS stream variable = hints depth = HINTS_DEPTH
  // A group's verdicts come at once, and wait for their jobs.
  hls::stream<bool> highs_decode("highs_decode");
#pragma HLS stream variable = highs_decode depth = JOBS_UNDER_WAY
  // Likewise.
  hls::stream<bool> hints_decode("hints_decode");
#pragma HLS stream variable = hints_decode depth = JOBS_UNDER_WAY
  PairStream vectors("vectors");
  PairStream stored_columns("stored_columns");
  // It goes round the transforms, so it must hold a job. Up to four are on their way.
  WordStream claimed("claimed");
#pragma HLS stream variable = claimed depth = 16
  // Likewise.
  WordStream parities("parities");
#pragma HLS stream variable = parities depth = 16
  // Likewise.
  WordStream norms("norms");
#pragma HLS stream variable = norms depth = 4
  PairStream transforms("transforms");
  // As matrix.hpp asks.
  RowStreams sums;
#pragma HLS stream variable = sums depth = ROW_DEPTH
  PairStream gathered("gathered");
  PairStream products("products");
  PairStream rounded("rounded");
  // It must hold a job's p, which is hashed after W.
  WordStream parities_to_hash("parities_to_hash");
#pragma HLS stream variable = parities_to_hash depth = BIT_WORDS
  hls::stream<bool> is_short("is_short");
  // It fills while the core permutes.
  WordStream challenge_requests("challenge_requests");
#pragma HLS stream variable = challenge_requests depth = 8
  WordStream squeezed("squeezed");
  WordStream computed("computed");
  WordStream records("records");

  read_verifications<JobRules<JOB_VERIFY>>(mode, own_keys, key, jobs, job_words, words);
  frame_verifications<JobRules<JOB_VERIFY>>(mode, own_keys, count, job_words, words, keys, framed,
                                            payload);
  split_verifications(mode, own_keys, count, keys, framed, payload, rho, packed_t, keys_to_hash,
                      hash_jobs, heads, high_windows, hint_windows, statuses, messages);
  request_digests(mode, own_keys, count, keys_to_hash, hash_jobs, messages, digest_requests);
  make_digests(count, digest_requests, digests);
  expand_uniform(mode, keys_in_all, rho, a, g);
  unpack_first_columns(mode, keys_in_all, packed_t, a, first_columns);
  decode_streams<Code::HIGH>(mode, count, high_windows, highs, highs_decode);
  decode_streams<Code::HINT>(mode, count, hint_windows, hints, hints_decode);
  join_responses(mode, own_keys, count, first_columns, heads, highs, vectors, stored_columns,
                 claimed, parities, norms);
  ntt_forward(false, vectors, transforms);
  multiply_responses(mode, own_keys, count, transforms, stored_columns, g, sums);
  gather_rows(false, sums, gathered);
  ntt_inverse(false, gathered, products);
  apply_hints(mode, count, products, hints, parities, norms, rounded, parities_to_hash, is_short);
  request_challenges(mode, count, rounded, parities_to_hash, digests, challenge_requests);
  serve_shake256<MAX_CHALLENGE_BYTES>(challenge_requests, squeezed);
  sample_challenges(mode, count, squeezed, computed);
  judge_signatures(count, statuses, highs_decode, hints_decode, is_short, claimed, computed,
                   records);
  write_records<JobRules<JOB_VERIFY>>(mode, count, records, results);
}

} // namespace haetae

#endif
