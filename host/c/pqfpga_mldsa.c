// Verifying with ML-DSA. It needs none of the files that handle secret keys.
#include "pqfpga_mldsa_parts.h"

// The DER of 2.16.840.1.101.3.4.2, NIST's hash functions, with room for one more arc.
static const uint8_t HASH_FUNCTIONS[] = {6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2};

void pqfpga_mldsa_put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob) {
  const pqfpga_span *context = &message->context;
  if (message->is_hashed || (message->options & PQFPGA_EXTERNAL_MU) != 0) {
    pqfpga_batch_require(batch, context->count == 0, PQFPGA_ERROR_CONTEXT);
    pqfpga_batch_put_job(batch, 0, PQFPGA_JOB_FLAG_HASHED, blob, PQFPGA_NO_BYTES, &message->text,
                         1);
    return;
  }
  pqfpga_batch_require(batch, context->count <= PQFPGA_MLDSA_MAX_CONTEXT_BYTES,
                       PQFPGA_ERROR_CONTEXT);
  const uint8_t arc = (uint8_t)(message->options >> PQFPGA_DIGEST_SHIFT);
  const uint8_t prefix[] = {arc != 0 ? PQFPGA_MLDSA_PREHASH_DOMAIN : PQFPGA_MLDSA_PURE_DOMAIN,
                            (uint8_t)context->count};
  const pqfpga_span parts[] = {{prefix, sizeof prefix},
                               {context->bytes, context->count},
                               {HASH_FUNCTIONS, arc != 0 ? sizeof HASH_FUNCTIONS : 0},
                               {&arc, arc != 0},
                               {message->text.bytes, message->text.count}};
  pqfpga_batch_put_job(batch, 0, 0, blob, PQFPGA_NO_BYTES, parts, sizeof parts / sizeof *parts);
}

void pqfpga_mldsa_put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                                pqfpga_span signature) {
  // A signature of another length goes as an empty one, which the IP calls malformed.
  const bool fits = signature.count == PQFPGA_MLDSA_SIGNATURE_BYTES(message->parameter_set);
  signature.count = fits ? signature.count : 0;
  pqfpga_mldsa_put_job(batch, message, signature);
}

static void put_verify_job(pqfpga_batch *batch, uint32_t level, uint32_t options,
                           const pqfpga_mldsa_verify_job *job) {
  const pqfpga_span signature = {job->signature, job->signature_bytes};
  pqfpga_message message;
  pqfpga_message_init(&message, level, pqfpga_mldsa_message_options(options), job->message,
                      job->message_bytes);
  message.context.bytes = job->context;
  message.context.count = job->context_bytes;
  pqfpga_mldsa_put_verifying(batch, &message, signature);
}

static void begin_verifying(pqfpga_batch *batch, pqfpga_device *device, uint32_t level,
                            uint32_t options, size_t count) {
  pqfpga_batch_init(batch, device, PQFPGA_MLDSA_IP_VERIFY, level, count, 0);
  pqfpga_batch_require(batch, pqfpga_mldsa_has_set(level), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_require(batch, options == 0 || options == PQFPGA_MLDSA_EXTERNAL_MU,
                       PQFPGA_ERROR_ARGUMENT);
}

// The rest of a verification whose batch is open.
static uint32_t verify_jobs(pqfpga_batch *batch, uint32_t level, uint32_t options,
                            pqfpga_mldsa_verify_job *jobs) {
  for (size_t i = 0; i < batch->call.count; i++) {
    put_verify_job(batch, level, options, &jobs[i]);
  }
  pqfpga_batch_run(batch);
  for (size_t i = 0; i < batch->call.count; i++) {
    jobs[i].status = pqfpga_batch_take_status(batch, i);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_mldsa_verify(pqfpga_device *device, uint32_t level, const uint8_t *public_key,
                             size_t public_key_bytes, uint32_t options,
                             pqfpga_mldsa_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  begin_verifying(&batch, device, level, options, count);
  pqfpga_batch_require(&batch, key.count == PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level),
                       PQFPGA_KEY_LENGTH);
  pqfpga_batch_open(&batch, &key);
  return verify_jobs(&batch, level, options, jobs);
}

uint32_t pqfpga_mldsa_verify_each(pqfpga_device *device, uint32_t level,
                                  const pqfpga_span *public_keys, uint32_t options,
                                  pqfpga_mldsa_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  begin_verifying(&batch, device, level, options, count);
  pqfpga_batch_open_with_own_keys(&batch, public_keys, PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level));
  return verify_jobs(&batch, level, options, jobs);
}
