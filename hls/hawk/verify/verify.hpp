// Verification, as one dataflow pipeline.
//
//   split ─┬─ key ─── decode ─ q00, q01 ─┬─ FFT ─ divide ─ inverse FFT ─ w0 ─┐
//          ├─ signature ─ decode ─┬─ w1 ─┴───────────────────────────────────┴─ NTT ─ terms ─ sum
//          └─ hpub ─ hm ─ h ──────┘
//
// The first job comes with a key, and with `own_keys` so does every other. Each process keeps what
// it made of a key until the next one comes. Every key and job goes the whole way, whatever its
// faults, so every stream after the hash moves amounts that depend on the arguments alone.
#ifndef PQFPGA_HAWK_VERIFY_VERIFY_HPP
#define PQFPGA_HAWK_VERIFY_VERIFY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/jobs.hpp"
#include "common/results.hpp"
#include "hawk/jobs.hpp"
#include "hawk/params.hpp"
#include "hawk/verify/fft.hpp"
#include "hawk/verify/hashes.hpp"
#include "hawk/verify/key.hpp"
#include "hawk/verify/norm.hpp"
#include "hawk/verify/ntt.hpp"
#include "hawk/verify/rebuild.hpp"
#include "hawk/verify/signature.hpp"
#include "hawk/verify/split.hpp"
#include "hawk/verify/weights.hpp"

namespace hawk {
namespace verifier {

//   in   keys_decode   one for each key
//   in   the others    one for each job
//   out  records       a status word for each job
inline void judge_signatures(bool own_keys, uint16_t count, hls::stream<uint8_t> &job_statuses,
                             hls::stream<bool> &keys_decode, hls::stream<bool> &signatures_decode,
                             hls::stream<bool> &leads_positive, hls::stream<uint8_t> &divisions,
                             hls::stream<bool> &in_range, hls::stream<uint8_t> &norms,
                             WordStream &records) {
  bool with_key = true;
  bool key_decodes = false;
each_job:
  for (uint16_t job = 0; job != count; job++) {
#pragma HLS pipeline off
    if (with_key) {
      key_decodes = keys_decode.read();
    }
    with_key = own_keys;
    const uint8_t job_status = job_statuses.read();
    const bool decodes = signatures_decode.read();
    bool holds = leads_positive.read();
    holds &= in_range.read();
    const uint8_t division = divisions.read();
    const uint8_t norm = norms.read();
    holds &= division == STATUS_OK && norm == STATUS_VALID;

    const bool is_singular = division == STATUS_KEY_SINGULAR || norm == STATUS_KEY_SINGULAR;
    const uint8_t key_status = !key_decodes                         ? STATUS_KEY_ENCODING
                               : division == STATUS_KEY_COEFFICIENT ? STATUS_KEY_COEFFICIENT
                               : is_singular                        ? STATUS_KEY_SINGULAR
                                                                    : STATUS_OK;
    const uint8_t fault = verification_fault(own_keys, key_status, job_status);
    const uint8_t verdict = !decodes ? STATUS_SIGNATURE_MALFORMED
                            : holds  ? STATUS_VALID
                                     : STATUS_INVALID;
    records.write(status_word(fault == STATUS_OK ? verdict : fault, 0));
  }
}

// No stream of a signature's parts holds more than a blank call puts through it.
constexpr uint32_t JOBS_UNDER_WAY = 8;
constexpr uint32_t AHEAD_QUADS = 4 * MAX_QUADS;
static_assert(JOBS_UNDER_WAY <= BLANK_VERIFICATIONS &&
                  AHEAD_QUADS <= BLANK_VERIFICATIONS * quad_count(MIN_LOGN) &&
                  SIGNATURE_ROOM <= BLANK_VERIFICATIONS * signature_words(MIN_LOGN),
              "a blank call would not fill a stream");

// The arguments have passed the checks of the top function. A dataflow region may not compute an
// argument, so it is given its key_count, its polynomials for the FFT, and its runs for the NTT.
inline void verify_batch(const uint64_t *jobs, uint64_t *results, uint32_t logn, bool own_keys,
                         uint16_t count, uint16_t keys_in_all, uint16_t polynomials, uint16_t runs,
                         uint32_t job_words, const uint64_t *key) {
#pragma HLS inline off
#pragma HLS dataflow
  WordStream words("words");
  WordStream keys("keys");
  hls::stream<Job> framed("framed");
  // A header comes once in hundreds of cycles, and a single register needs no LUTs.
#pragma HLS stream variable = framed depth = 1
  WordStream payload("payload");
  // A whole key, so that it is hashed while it is decoded.
  WordStream key_words("key_words");
#pragma HLS stream variable = key_words depth = KEY_ROOM
  // It must hold a signature, whose s1 waits for the hash of the message behind it.
  WordStream signatures("signatures");
#pragma HLS stream variable = signatures depth = SIGNATURE_ROOM
  // As `framed`.
  hls::stream<HashRequest> requests("requests");
#pragma HLS stream variable = requests depth = 1
  WordStream to_hash("to_hash");
  // These are few enough to take two cycles each.
  WordStream parities("parities");
#pragma HLS stream variable = parities depth = 1
  CoefficientStream key_coefficients("key_coefficients");
  CoefficientStream half_q00("half_q00");
  hls::stream<uint16_t> constants("constants");
  CoefficientStream s1("s1");
  // A quad takes two cycles, so a single register keeps up.
  QuadStream q00("q00");
#pragma HLS stream variable = q00 depth = 1
  // Likewise.
  QuadStream q01("q01");
#pragma HLS stream variable = q01 depth = 1
  // Likewise.
  QuadStream w1("w1");
#pragma HLS stream variable = w1 depth = 1
  // Likewise.
  QuadStream w0("w0");
#pragma HLS stream variable = w0 depth = 1
  // It goes round the FFTs, so it must hold a job. Up to three are on their way.
  ParityStream h0("h0");
#pragma HLS stream variable = h0 depth = AHEAD_QUADS
  // The w1 of those jobs wait here for the w0 before them.
  QuadStream known("known");
#pragma HLS stream variable = known depth = AHEAD_QUADS
  PartsStream started_fft("started_fft");
  PartsStream spectra("spectra");
  // A step comes in two cycles.
  PartsStream quotients("quotients");
#pragma HLS stream variable = quotients depth = 1
  PartsStream z("z");
  LooseStream started_ntt("started_ntt");
  LooseStream values("values");
  TightStream terms("terms");
  // Each of these waits for its job's norm.
  hls::stream<uint8_t> job_statuses("job_statuses");
#pragma HLS stream variable = job_statuses depth = JOBS_UNDER_WAY
  // Likewise.
  hls::stream<bool> signatures_decode("signatures_decode");
#pragma HLS stream variable = signatures_decode depth = JOBS_UNDER_WAY
  // Likewise.
  hls::stream<bool> leads_positive("leads_positive");
#pragma HLS stream variable = leads_positive depth = JOBS_UNDER_WAY
  hls::stream<bool> keys_decode("keys_decode");
  hls::stream<uint8_t> divisions("divisions");
  hls::stream<bool> in_range("in_range");
  hls::stream<uint8_t> norms("norms");
  // As `framed`.
  WordStream records("records");
#pragma HLS stream variable = records depth = 1

  read_verifications<JobRules<JOB_VERIFY>>(logn, own_keys, key, jobs, job_words, words);
  frame_verifications<JobRules<JOB_VERIFY>>(logn, own_keys, count, job_words, words, keys, framed,
                                            payload);
  split_verifications(logn, own_keys, count, keys, framed, payload, key_words, signatures, requests,
                      to_hash, job_statuses);
  make_hashes(logn, count, requests, to_hash, parities);
  decode_keys(logn, keys_in_all, key_words, key_coefficients, keys_decode);
  gather_q01(logn, keys_in_all, key_coefficients, half_q00, q01);
  unfold_q00(logn, keys_in_all, half_q00, constants, q00);
  decode_signatures(logn, count, signatures, s1, signatures_decode);
  form_w1(logn, count, parities, s1, w1, h0, leads_positive);

  start_transforms(logn, own_keys, polynomials, q00, q01, w1, known, started_fft);
  finish_fft(logn, polynomials, started_fft, spectra);
  divide_spectra(logn, own_keys, count, constants, spectra, quotients, divisions);
  inverse_fft(logn, count, quotients, z);
  round_s0(logn, count, z, h0, w0, in_range);

  start_ntt(logn, own_keys, runs, known, w0, started_ntt);
  finish_ntt(logn, runs, started_ntt, values);
  form_terms(logn, own_keys, count, values, terms);
  weigh_terms(logn, own_keys, count, terms, norms);
  judge_signatures(own_keys, count, job_statuses, keys_decode, signatures_decode, leads_positive,
                   divisions, in_range, norms, records);
  write_records<JobRules<JOB_VERIFY>>(logn, count, records, results);
}

} // namespace verifier
} // namespace hawk

#endif
