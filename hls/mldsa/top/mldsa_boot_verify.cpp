// The smallest IP that verifies signatures, for secure boot. It takes the calls of mldsa_verify.
#include "mldsa/boot/boot_verify.hpp"
#include "mldsa/tops.hpp"

// The depths hold the bench's largest batch, and an ML-DSA-87 key.
uint32_t mldsa_boot_verify(const uint64_t *jobs, uint64_t *results, uint32_t level, uint32_t count,
                           uint32_t job_words, uint32_t result_words, const uint64_t *key,
                           uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 16384
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 32
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 324
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = level bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  const uint32_t status =
      ip::check_verifier_call<mldsa::boot::Rules>(level, count, job_words, result_words, key_bytes);
  if (status != mldsa::STATUS_OK) {
    return status;
  }
  mldsa::boot::verify_batch(jobs, results, ip::set_of(level), ip::has_own_keys(level),
                            mldsa::batch_size(count), job_words, key);
  return mldsa::STATUS_OK;
}
