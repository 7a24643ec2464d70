// The IP that verifies a batch of the toy's signatures under one public key, or each under its own.
#include "toy/tops.hpp"
#include "toy/verifier.hpp"

// The depths hold the bench's largest batch.
uint32_t toy_verifier(const uint64_t *jobs, uint64_t *results, uint32_t size, uint32_t count,
                      uint32_t job_words, uint32_t result_words, const uint64_t *key,
                      uint32_t key_bytes) {
#pragma HLS interface mode = m_axi port = jobs bundle = gmem offset = slave depth = 256
#pragma HLS interface mode = m_axi port = results bundle = gmem offset = slave depth = 512
#pragma HLS interface mode = m_axi port = key bundle = gmem offset = slave depth = 24
#pragma HLS interface mode = s_axilite port = jobs bundle = control
#pragma HLS interface mode = s_axilite port = results bundle = control
#pragma HLS interface mode = s_axilite port = size bundle = control
#pragma HLS interface mode = s_axilite port = count bundle = control
#pragma HLS interface mode = s_axilite port = job_words bundle = control
#pragma HLS interface mode = s_axilite port = result_words bundle = control
#pragma HLS interface mode = s_axilite port = key bundle = control
#pragma HLS interface mode = s_axilite port = key_bytes bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  const uint32_t status =
      ip::check_verifier_call<toy::VerifierRules>(size, count, job_words, result_words, key_bytes);
  if (status != ip::STATUS_OK) {
    return status;
  }
  toy::verifier_batch(jobs, results, ip::set_of(size), ip::has_own_keys(size),
                      ip::batch_size(count), job_words, key);
  return ip::STATUS_OK;
}
