// The verification IP. falcon/interface.hpp gives the layout of its buffers.
#include "falcon/jobs.hpp"
#include "falcon/tops.hpp"
#include "falcon/verify/verify.hpp"

uint32_t falcon_verify(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 16384
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 128
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 225
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  using Rules = falcon::JobRules<falcon::JOB_VERIFY>;
  const uint32_t status =
      ip::check_verifier_call<Rules>(logn, count, job_words, result_words, key_bytes);
  if (status != falcon::STATUS_OK) {
    return status;
  }
  const uint32_t keys = ip::key_count(logn, count);
  falcon::verify_batch(jobs, results, key, ip::set_of(logn), ip::has_own_keys(logn), count, keys,
                       count + keys, job_words);
  return falcon::STATUS_OK;
}
