// The IP that makes keys, signs or verifies, on the stages of the signer.
#define PQFPGA_MLDSA_UNIFIED

#include "common/jobs.hpp"
#include "common/widths.hpp"
#include "mldsa/tops.hpp"
#include "mldsa/unified/unified.hpp"

// The depths hold the bench's largest batches, and an expanded ML-DSA-87 key.
uint32_t mldsa_unified(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 16384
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
  namespace unified = mldsa::unified;
  const uint32_t status = ip::check_call<unified::Rules>(level, count, job_words, result_words);
  if (status != mldsa::STATUS_OK) {
    return status;
  }
  if (!unified::key_fits(level, key_bytes)) {
    return mldsa::STATUS_KEY_LENGTH;
  }
  const uint32_t bytes_read = unified::reads_key(level) ? key_bytes : 0;
  unified::run_batch(jobs, results, fits<bits_for(mldsa::SELECT_VERIFY)>(level),
                     unified::level_of(level), mldsa::batch_size(count), job_words, result_words,
                     key, fits<bits_for(mldsa::EXPANDED_KEY_BYTES_87)>(bytes_read));
  return mldsa::STATUS_OK;
}
