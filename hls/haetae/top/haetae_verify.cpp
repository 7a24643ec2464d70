// The IP that verifies a batch of signatures under one public key, or each under its own.
#include "common/jobs.hpp"
#include "haetae/tops.hpp"
#include "haetae/verify/verify.hpp"

// The depths hold the bench's largest batch, and a key of mode 5.
uint32_t haetae_verify(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 16384
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 32
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 260
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = mode bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = haetae::JobRules<haetae::JOB_VERIFY>;
  const uint32_t status =
      ip::check_verifier_call<Rules>(mode, count, job_words, result_words, key_bytes);
  if (status != haetae::STATUS_OK) {
    return status;
  }
  haetae::verify_batch(jobs, results, ip::set_of(mode), ip::has_own_keys(mode),
                       ip::batch_size(count), ip::key_count(mode, count), job_words, key);
  return haetae::STATUS_OK;
}
