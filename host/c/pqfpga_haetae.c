// Verifying with HAETAE. It needs none of the files that handle secret keys.
#include "pqfpga_haetae_parts.h"

void pqfpga_haetae_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob) {
  const pqfpga_span *context = &message->context;
  if (message->is_hashed) {
    pqfpga_batch_require(batch, context->count == 0, PQFPGA_ERROR_CONTEXT);
    pqfpga_batch_put_job(batch, 0, PQFPGA_JOB_FLAG_HASHED, blob, PQFPGA_NO_BYTES, &message->text,
                         1);
    return;
  }
  // The IPs hash M' as it stands, so a length that wrapped would sign another context and message.
  pqfpga_batch_require(batch, context->count <= PQFPGA_HAETAE_MAX_CONTEXT_BYTES,
                       PQFPGA_ERROR_CONTEXT);
  const uint8_t length = (uint8_t)context->count;
  const pqfpga_span parts[] = {
      {&length, 1}, {context->bytes, context->count}, {message->text.bytes, message->text.count}};
  pqfpga_batch_put_job(batch, 0, 0, blob, PQFPGA_NO_BYTES, parts, sizeof parts / sizeof *parts);
}

void pqfpga_haetae_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                                 pqfpga_span signature) {
  // A signature of another length goes as an empty one, which the IP calls malformed.
  if (signature.count != PQFPGA_HAETAE_SIGNATURE_BYTES(message->parameter_set)) {
    signature.count = 0;
  }
  pqfpga_haetae_put_job(batch, message, signature);
}

// The rest of a verification whose batch is open.
static uint32_t verify_jobs(pqfpga_batch *batch, uint32_t mode, pqfpga_haetae_verify_job *jobs) {
  for (size_t i = 0; i < batch->call.count; i++) {
    const pqfpga_span signature = {jobs[i].signature, jobs[i].signature_bytes};
    pqfpga_message message;
    pqfpga_message_init(&message, mode, 0, jobs[i].message, jobs[i].message_bytes);
    message.context.bytes = jobs[i].context;
    message.context.count = jobs[i].context_bytes;
    pqfpga_haetae_put_verifying(batch, &message, signature);
  }
  pqfpga_batch_run(batch);
  for (size_t i = 0; i < batch->call.count; i++) {
    jobs[i].status = pqfpga_batch_take_status(batch, i);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_haetae_verify(pqfpga_device *device, uint32_t mode, const uint8_t *public_key,
                              size_t public_key_bytes, pqfpga_haetae_verify_job *jobs,
                              size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_HAETAE_IP_VERIFY, mode, count, 0);
  pqfpga_batch_require_ok(
      &batch, pqfpga_haetae_check_length(mode, key.count, PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode)));
  pqfpga_batch_open(&batch, &key);
  return verify_jobs(&batch, mode, jobs);
}

uint32_t pqfpga_haetae_verify_each(pqfpga_device *device, uint32_t mode,
                                   const pqfpga_span *public_keys, pqfpga_haetae_verify_job *jobs,
                                   size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, PQFPGA_HAETAE_IP_VERIFY, mode, count, 0);
  pqfpga_batch_require(&batch, pqfpga_haetae_has_set(mode), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_open_with_own_keys(&batch, public_keys, PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode));
  return verify_jobs(&batch, mode, jobs);
}
