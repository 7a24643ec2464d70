// Verifying with Falcon. It needs none of the files that handle secret keys.
#include "pqfpga_falcon_parts.h"

void pqfpga_falcon_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob,
                           pqfpga_span nonce) {
  pqfpga_batch_put_job(batch, (uint8_t)(message->options & PQFPGA_FORMAT_MASK),
                       message->is_hashed ? PQFPGA_JOB_FLAG_HASHED : 0, blob, nonce, &message->text,
                       1);
}

void pqfpga_falcon_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                                 pqfpga_span signature) {
  // A signature too long for any format goes as an empty one, which the IP calls malformed.
  signature.count = signature.count <= PQFPGA_FALCON_MAX_SIGNATURE_BYTES ? signature.count : 0;
  pqfpga_falcon_put_job(batch, message, signature, PQFPGA_NO_BYTES);
}

// The rest of a verification whose batch is open.
static uint32_t verify_jobs(pqfpga_batch *batch, uint32_t logn, uint8_t format,
                            pqfpga_falcon_verify_job *jobs) {
  for (size_t i = 0; i < batch->call.count; i++) {
    const pqfpga_span signature = {jobs[i].signature, jobs[i].signature_bytes};
    pqfpga_message message;
    pqfpga_message_init(&message, logn, format, jobs[i].message, jobs[i].message_bytes);
    pqfpga_falcon_put_verifying(batch, &message, signature);
  }
  pqfpga_batch_run(batch);
  for (size_t i = 0; i < batch->call.count; i++) {
    jobs[i].status = pqfpga_batch_take_status(batch, i);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_falcon_verify(pqfpga_device *device, uint32_t logn, const uint8_t *public_key,
                              size_t public_key_bytes, uint8_t format,
                              pqfpga_falcon_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_FALCON_IP_VERIFY, logn, count, 0);
  pqfpga_batch_require_ok(
      &batch, pqfpga_falcon_check_length(logn, key.count, PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn)));
  pqfpga_batch_open(&batch, &key);
  return verify_jobs(&batch, logn, format, jobs);
}

uint32_t pqfpga_falcon_verify_each(pqfpga_device *device, uint32_t logn,
                                   const pqfpga_span *public_keys, uint8_t format,
                                   pqfpga_falcon_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_FALCON_IP_VERIFY, logn, count, 0);
  pqfpga_batch_require(&batch, pqfpga_falcon_has_set(logn), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_open_with_own_keys(&batch, public_keys, PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn));
  return verify_jobs(&batch, logn, format, jobs);
}
