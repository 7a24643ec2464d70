// The IP that makes a HAWK key pair from each seed of a batch.
#include "common/results.hpp"
#include "hawk/keygen/keygen.hpp"
#include "hawk/tops.hpp"

// The depths hold the bench's largest batch.
uint32_t hawk_keygen(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                     uint32_t job_words, uint32_t result_words) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 2112
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 2048
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = hawk::JobRules<hawk::JOB_KEYGEN>;
  const uint32_t status = ip::check_call<Rules>(logn, count, job_words, result_words);
  if (status == hawk::STATUS_OK) {
    hawk::keygen_batch(jobs, results, logn, count, job_words);
    ip::flush_results<Rules>(logn, count, result_words, results);
  }
  return status;
}
