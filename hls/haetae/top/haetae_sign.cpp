// The IP that signs a batch of messages with one secret key.
#include "common/results.hpp"
#include "common/widths.hpp"
#include "haetae/sign/sign.hpp"
#include "haetae/tops.hpp"

// The depths hold the bench's largest batch, and a key of mode 5.
uint32_t haetae_sign(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                     uint32_t job_words, uint32_t result_words, const uint64_t *key,
                     uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 344
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = mode bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = haetae::JobRules<haetae::JOB_SIGN>;
  const uint32_t status = ip::check_call<Rules>(mode, count, job_words, result_words);
  if (status != haetae::STATUS_OK) {
    return status;
  }
  if (key_bytes != haetae::secret_key_bytes(mode)) {
    return haetae::STATUS_KEY_LENGTH;
  }
  haetae::sign_batch(jobs, results, fits<3>(mode), haetae::batch_size(count), job_words, key);
  ip::flush_results<Rules>(mode, count, result_words, results);
  return haetae::STATUS_OK;
}
