// The IP that makes a key pair from each seed of a batch.
#include "common/jobs.hpp"
#include "haetae/keygen/keygen.hpp"
#include "haetae/tops.hpp"

// The depths hold the bench's largest batch.
uint32_t haetae_keygen(const uint64_t *jobs, uint64_t *results, uint32_t mode, uint32_t count,
                       uint32_t job_words, uint32_t result_words) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 64
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 4096
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = mode bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = haetae::JobRules<haetae::JOB_KEYGEN>;
  const uint32_t status = ip::check_call<Rules>(mode, count, job_words, result_words);
  if (status != haetae::STATUS_OK) {
    return status;
  }
  haetae::keygen_batch(jobs, results, mode, ip::batch_size(count), job_words, result_words);
  return haetae::STATUS_OK;
}
