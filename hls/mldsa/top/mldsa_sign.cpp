// The IP that signs a batch of messages with one secret key, plain or expanded.
#include "common/results.hpp"
#include "common/widths.hpp"
#include "mldsa/sign/sign.hpp"
#include "mldsa/tops.hpp"

// The depths hold the bench's largest batch, and an expanded ML-DSA-87 key.
uint32_t mldsa_sign(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                    uint32_t job_words, uint32_t result_words, const uint64_t *key,
                    uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 10130
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = level bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = mldsa::JobRules<mldsa::JOB_SIGN>;
  const uint32_t status = ip::check_call<Rules>(level, count, job_words, result_words);
  if (status != mldsa::STATUS_OK) {
    return status;
  }
  if (key_bytes != mldsa::secret_key_bytes(level) && !mldsa::is_expanded(level, key_bytes)) {
    return mldsa::STATUS_KEY_LENGTH;
  }
  mldsa::sign_batch(jobs, results, level, mldsa::batch_size(count), job_words, key,
                    fits<bits_for(mldsa::EXPANDED_KEY_BYTES_87)>(key_bytes),
                    mldsa::makes_matrix(level, key_bytes) ? 1 : 0);
  ip::flush_results<Rules>(level, count, result_words, results);
  return mldsa::STATUS_OK;
}
