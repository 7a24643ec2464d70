// The IP that turns secret keys into expanded keys.
#include "common/results.hpp"
#include "falcon/expand/expand.hpp"
#include "falcon/tops.hpp"

// The depths hold the bench's largest batch: 1,024 words of jobs, and four Falcon-512 records.
uint32_t falcon_expand_privkey(const uint64_t *jobs, uint64_t *results, uint32_t logn,
                               uint32_t count, uint32_t job_words, uint32_t result_words) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 32768
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = falcon::JobRules<falcon::JOB_EXPAND>;
  const uint32_t status = ip::check_call<Rules>(logn, count, job_words, result_words);
  if (status == falcon::STATUS_OK) {
    falcon::expand_batch(jobs, results, logn, count, job_words);
    ip::flush_results<Rules>(logn, count, result_words, results);
  }
  return status;
}
