// Verify, for a batch of signatures under one public key or each under its own, as one dataflow
// pipeline. docs/internals/kernels/verify.md draws it, and says why it cannot deadlock.
#ifndef PQFPGA_FALCON_VERIFY_HPP
#define PQFPGA_FALCON_VERIFY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/results.hpp"
#include "common/widths.hpp"
#include "falcon/hash_to_point.hpp"
#include "falcon/jobs.hpp"
#include "falcon/modq.hpp"
#include "falcon/params.hpp"
#include "falcon/verify/duos.hpp"
#include "falcon/verify/key_decoder.hpp"
#include "falcon/verify/point.hpp"
#include "falcon/verify/product.hpp"
#include "falcon/verify/signature_decoder.hpp"

namespace falcon {

// The square of a coefficient of s1 = c - s2 * h: at most 6144^2 < 2^26.
inline uint32_t s1_square(int16_t c, int16_t product) {
#pragma HLS inline
  const int16_t s1 = modq_center(static_cast<int16_t>(c - product));
  return fits<26>(static_cast<uint32_t>(s1 * s1));
}

inline uint32_t s1_squares(Duo c, Duo product) {
#pragma HLS inline
  return s1_square(c.even, product.even) + s1_square(c.odd, product.odd);
}

// Sums the norms, and gives each job its verdict or the first of its faults: key, record,
// signature.
//   in   key_statuses               one for each key
//   in   points, products           c and s2 h: n/4 quads for each job, one a cycle
//   in   job_statuses, signatures   one for each job
//   out  verdicts                   one for each job
inline void judge_signatures(uint32_t logn, bool own_keys, uint32_t count,
                             hls::stream<uint8_t> &key_statuses, QuadStream &points,
                             QuadStream &products, hls::stream<uint8_t> &job_statuses,
                             hls::stream<DecodedSignature> &signatures,
                             hls::stream<uint8_t> &verdicts) {
  constexpr uint32_t NORM_BITS = 36; // 1024 * (6144^2 + 2047^2) < 2^36
  uint8_t key_status = STATUS_OK;
  bool with_key = true;

judge_batch:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
    if (with_key) {
      key_status = key_statuses.read();
    }
    with_key = own_keys;
    const DecodedSignature signature = signatures.read();
    uint64_t squared_norm = signature.squared_norm;
  sum_squares:
    for (uint16_t i = 0; i != quad_count(logn); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const Quad c = points.read();
      const Quad product = products.read();
      const uint32_t squares = s1_squares(c.low, product.low) + s1_squares(c.high, product.high);
      squared_norm = fits<NORM_BITS>(squared_norm + squares);
    }

    const uint8_t fault = verification_fault(own_keys, key_status, job_statuses.read());
    uint8_t verdict = squared_norm <= norm_bound(logn) ? STATUS_VALID : STATUS_INVALID;
    if (fault != STATUS_OK) {
      verdict = fault;
    } else if (!signature.well_formed) {
      verdict = STATUS_SIGNATURE_MALFORMED;
    }
    verdicts.write(verdict);
  }
}

//   in   verdicts   `count`, at most one a cycle
//   in   drained    a token, so that done follows the last word of `jobs` and the payload's flush
inline void write_verdicts(uint32_t count, hls::stream<uint8_t> &verdicts,
                           hls::stream<bool> &drained, uint64_t *results) {
write_burst:
  for (uint32_t i = 0; i < batch_size(count); i++) {
#pragma HLS pipeline II = 1
    results[i] = status_word(verdicts.read(), 0);
  }
  drop_flush(drained, 1);
}

// The arguments have been checked. `keys` is their key_count, and `transforms` that plus `count`,
// since a dataflow region may not compute an argument.
inline void verify_batch(const uint64_t *jobs, uint64_t *results, const uint64_t *key,
                         uint32_t logn, bool own_keys, uint32_t count, uint32_t keys,
                         uint32_t transforms, uint32_t job_words) {
#pragma HLS dataflow
  // A whole key, so that the framing goes on to the signature while it is decoded.
  WordStream key_words("key_words");
#pragma HLS stream variable = key_words depth = 256
  DuoStream h("h");
  QuadStream h_quads("h_quads");
  // One for each job between the decoder and the verdict.
  hls::stream<uint8_t> key_statuses("key_statuses");
#pragma HLS stream variable = key_statuses depth = 4

  WordStream words("words");
  hls::stream<Job> framed_jobs("framed_jobs");
  WordStream payload("payload");
  hls::stream<bool> drained("drained");

  hls::stream<Job> message_jobs("message_jobs");
  // A nonce and a short message, so that the next signature need not wait for the sponge.
  WordStream messages("messages");
#pragma HLS stream variable = messages depth = 32
  DuoStream point("point");
  // Points wait here for their products, which are up to three jobs behind.
  QuadStream point_quads("point_quads");
#pragma HLS stream variable = point_quads depth = 512
  // One for each of those jobs, and for the one being judged.
  hls::stream<uint8_t> job_statuses("job_statuses");
#pragma HLS stream variable = job_statuses depth = 4

  hls::stream<SignatureBody> layouts("layouts");
  // The longest body, 384 words, so that its message is hashed while it is decoded.
  WordStream bodies("bodies");
#pragma HLS stream variable = bodies depth = BODIES_DEPTH
  DuoStream s2("s2");
  QuadStream s2_quads("s2_quads");
  // One for each job between the decoder and the verdict.
  hls::stream<DecodedSignature> signatures("signatures");
#pragma HLS stream variable = signatures depth = 4

  QuadStream products("products");
  hls::stream<uint8_t> verdicts("verdicts");

  read_verifications<JobRules<JOB_VERIFY>>(logn, own_keys, key, jobs, job_words, words);
  frame_verifications<JobRules<JOB_VERIFY>>(logn, own_keys, count, job_words, words, key_words,
                                            framed_jobs, payload);
  decode_public_keys(logn, keys, key_words, h, key_statuses);
  pair_halves(logn, keys, h, h_quads);

  split_signatures(logn, count, framed_jobs, payload, message_jobs, messages, layouts, bodies,
                   drained);
  hash_messages(logn, count, message_jobs, messages, point, job_statuses);
  pair_halves(logn, count, point, point_quads);
  decode_signatures(logn, count, layouts, bodies, s2, signatures);
  pair_halves(logn, count, s2, s2_quads);

  multiply_polynomials(logn, own_keys, count, transforms, h_quads, s2_quads, products);
  judge_signatures(logn, own_keys, count, key_statuses, point_quads, products, job_statuses,
                   signatures, verdicts);
  write_verdicts(count, verdicts, drained, results);
}

} // namespace falcon

#endif
