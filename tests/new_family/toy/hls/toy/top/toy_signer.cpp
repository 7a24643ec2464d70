// The IP that makes the toy's keys, or signs with one.
#include "toy/signer.hpp"
#include "toy/tops.hpp"

// The depths hold the bench's largest batch.
uint32_t toy_signer(const uint64_t *jobs, uint64_t *results, uint32_t size, uint32_t count,
                    uint32_t job_words, uint32_t result_words, const uint64_t *key,
                    uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 128
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 512
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 32
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = size bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  const uint32_t status = ip::check_call<toy::SignerRules>(size, count, job_words, result_words);
  if (status != ip::STATUS_OK) {
    return status;
  }
  if (!toy::makes_keys(size) && key_bytes != 2 * size) {
    return ip::STATUS_KEY_LENGTH;
  }
  toy::signer_batch(jobs, results, size, ip::batch_size(count), job_words, key);
  ip::flush_results<toy::SignerRules>(size, count, result_words, results);
  return ip::STATUS_OK;
}
