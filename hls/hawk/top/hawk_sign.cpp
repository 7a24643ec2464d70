// The IP that signs a batch of messages with one secret key.
#include "common/results.hpp"
#include "common/widths.hpp"
#include "hawk/sign/sign.hpp"
#include "hawk/tops.hpp"

// The depths hold the bench's largest batch, and a key of degree 1024.
uint32_t hawk_sign(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                   uint32_t job_words, uint32_t result_words, const uint64_t *key,
                   uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 2048
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 45
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = hawk::JobRules<hawk::JOB_SIGN>;
  const uint32_t status = ip::check_call<Rules>(logn, count, job_words, result_words);
  if (status != hawk::STATUS_OK) {
    return status;
  }
  if (key_bytes != hawk::secret_key_bytes(logn)) {
    return hawk::STATUS_KEY_LENGTH;
  }
  hawk::sign_batch(jobs, results, fits<4>(logn), hawk::batch_size(count), job_words, key);
  ip::flush_results<Rules>(logn, count, result_words, results);
  return hawk::STATUS_OK;
}
