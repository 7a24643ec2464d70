// The IP that verifies a batch of signatures under one public key, or each under its own.
#include "common/jobs.hpp"
#include "hawk/tops.hpp"
#include "hawk/verify/verify.hpp"

// The depths hold the bench's largest batch, and a key of degree 1024.
uint32_t hawk_verify(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                     uint32_t job_words, uint32_t result_words, const uint64_t *key,
                     uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 8192
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 32
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 305
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = hawk::JobRules<hawk::JOB_VERIFY>;
  const uint32_t status =
      ip::check_verifier_call<Rules>(logn, count, job_words, result_words, key_bytes);
  if (status != hawk::STATUS_OK) {
    return status;
  }
  const uint16_t signatures = ip::batch_size(count);
  const uint16_t keys = ip::key_count(logn, count);
  hawk::verifier::verify_batch(jobs, results, ip::set_of(logn), ip::has_own_keys(logn), signatures,
                               keys, signatures + 2 * keys, signatures + keys, job_words, key);
  return hawk::STATUS_OK;
}
