// Verifying with ML-DSA. It needs none of the files that handle secret keys.
#include "pqfpga_mldsa_parts.h"

// The first byte of M' (FIPS 204, algorithm 2). HashML-DSA has a 1 there.
enum { PURE_DOMAIN = 0 };

void pqfpga_mldsa_put_job(pqfpga_batch *batch, uint32_t options, pqfpga_span blob,
                          pqfpga_span context, pqfpga_span message) {
  if ((options & PQFPGA_MLDSA_EXTERNAL_MU) != 0) {
    pqfpga_batch_require(batch, context.count == 0, PQFPGA_ERROR_CONTEXT);
    pqfpga_batch_put_job(batch, 0, PQFPGA_JOB_FLAG_HASHED, blob, PQFPGA_NO_BYTES, &message, 1);
    return;
  }
  pqfpga_batch_require(batch, context.count <= PQFPGA_MLDSA_MAX_CONTEXT_BYTES,
                       PQFPGA_ERROR_CONTEXT);
  const uint8_t prefix[] = {PURE_DOMAIN, (uint8_t)context.count};
  const pqfpga_span parts[] = {
      {prefix, sizeof prefix}, {context.bytes, context.count}, {message.bytes, message.count}};
  pqfpga_batch_put_job(batch, 0, 0, blob, PQFPGA_NO_BYTES, parts, sizeof parts / sizeof *parts);
}

static void put_verify_job(pqfpga_batch *batch, uint32_t level, uint32_t options,
                           const pqfpga_mldsa_verify_job *job) {
  // A signature of another length goes as an empty one, which the IP calls malformed.
  const bool fits = job->signature_bytes == PQFPGA_MLDSA_SIGNATURE_BYTES(level);
  const pqfpga_span signature = {job->signature, fits ? job->signature_bytes : 0};
  const pqfpga_span context = {job->context, job->context_bytes};
  const pqfpga_span message = {job->message, job->message_bytes};
  pqfpga_mldsa_put_job(batch, options, signature, context, message);
}

uint32_t pqfpga_mldsa_verify(pqfpga_device *device, uint32_t level, const uint8_t *public_key,
                             size_t public_key_bytes, uint32_t options,
                             pqfpga_mldsa_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_MLDSA_IP_VERIFY, level, count, 0);
  pqfpga_batch_require(&batch, pqfpga_mldsa_has_set(level), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_require(&batch, options == 0 || options == PQFPGA_MLDSA_EXTERNAL_MU,
                       PQFPGA_ERROR_ARGUMENT);
  pqfpga_batch_require(&batch, key.count == PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level),
                       PQFPGA_KEY_LENGTH);
  pqfpga_batch_open(&batch, &key);
  for (size_t i = 0; i < count; i++) {
    put_verify_job(&batch, level, options, &jobs[i]);
  }
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = pqfpga_batch_take_status(&batch, i);
  }
  return pqfpga_batch_end(&batch);
}
