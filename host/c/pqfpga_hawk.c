// Verifying with HAWK. It needs none of the files that handle secret keys.
#include "pqfpga_hawk_parts.h"

void pqfpga_hawk_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob) {
  const uint8_t flags = message->is_hashed ? PQFPGA_JOB_FLAG_HASHED : 0;
  pqfpga_batch_put_job(batch, 0, flags, blob, PQFPGA_NO_BYTES, &message->text, 1);
}

void pqfpga_hawk_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                               pqfpga_span signature) {
  // A signature of another length goes as an empty one, which the IP calls malformed.
  if (signature.count != PQFPGA_HAWK_SIGNATURE_BYTES(message->parameter_set)) {
    signature.count = 0;
  }
  pqfpga_hawk_put_job(batch, message, signature);
}

// The rest of a verification whose batch is open.
static uint32_t verify_jobs(pqfpga_batch *batch, uint32_t logn, pqfpga_hawk_verify_job *jobs) {
  for (size_t i = 0; i < batch->call.count; i++) {
    const pqfpga_span signature = {jobs[i].signature, jobs[i].signature_bytes};
    pqfpga_message message;
    pqfpga_message_init(&message, logn, 0, jobs[i].message, jobs[i].message_bytes);
    pqfpga_hawk_put_verifying(batch, &message, signature);
  }
  pqfpga_batch_run(batch);
  for (size_t i = 0; i < batch->call.count; i++) {
    jobs[i].status = pqfpga_batch_take_status(batch, i);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_hawk_verify(pqfpga_device *device, uint32_t logn, const uint8_t *public_key,
                            size_t public_key_bytes, pqfpga_hawk_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_HAWK_IP_VERIFY, logn, count, 0);
  pqfpga_batch_require_ok(
      &batch, pqfpga_hawk_check_length(logn, key.count, PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn)));
  pqfpga_batch_open(&batch, &key);
  return verify_jobs(&batch, logn, jobs);
}

uint32_t pqfpga_hawk_verify_each(pqfpga_device *device, uint32_t logn,
                                 const pqfpga_span *public_keys, pqfpga_hawk_verify_job *jobs,
                                 size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_HAWK_IP_VERIFY, logn, count, 0);
  pqfpga_batch_require(&batch, pqfpga_hawk_has_set(logn), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_open_with_own_keys(&batch, public_keys, PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn));
  return verify_jobs(&batch, logn, jobs);
}
