// The IP that makes a key pair from each seed of a batch.
#include "common/jobs.hpp"
#include "mldsa/keygen/keygen.hpp"
#include "mldsa/tops.hpp"

// The depths hold the bench's largest batch.
uint32_t mldsa_keygen(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                      uint32_t job_words, uint32_t result_words) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 64
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = level bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = mldsa::JobRules<mldsa::JOB_KEYGEN>;
  const uint32_t status = ip::check_call<Rules>(level, count, job_words, result_words);
  if (status != mldsa::STATUS_OK) {
    return status;
  }
  mldsa::keygen_batch(jobs, results, level, mldsa::batch_size(count), job_words, result_words);
  return mldsa::STATUS_OK;
}
