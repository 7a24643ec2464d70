// Verifying with Falcon. It needs none of the files that handle secret keys.
#include "pqfpga_falcon_parts.h"

static void put_verify_job(pqfpga_batch *batch, uint8_t format,
                           const pqfpga_falcon_verify_job *job) {
  // A signature too long for any format goes as an empty one, which the IP calls malformed.
  const bool fits = job->signature_bytes <= PQFPGA_FALCON_MAX_SIGNATURE_BYTES;
  const pqfpga_span signature = {job->signature, fits ? job->signature_bytes : 0};
  const pqfpga_span message = {job->message, job->message_bytes};
  pqfpga_batch_put_job(batch, format, 0, signature, PQFPGA_NO_BYTES, &message, 1);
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
  pqfpga_batch_require(&batch, pqfpga_falcon_has_set(logn), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_require(&batch, key.count == PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn),
                       PQFPGA_KEY_LENGTH);
  pqfpga_batch_open(&batch, &key);
  for (size_t i = 0; i < count; i++) {
    put_verify_job(&batch, format, &jobs[i]);
  }
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = pqfpga_batch_take_status(&batch, i);
  }
  return pqfpga_batch_end(&batch);
}
