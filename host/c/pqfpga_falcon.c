#include "pqfpga_falcon.h"
#include "pqfpga_batch.h"

static void init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity, uint32_t logn,
                 size_t count, size_t result_bytes) {
  pqfpga_batch_init(batch, device, identity, logn, count, result_bytes);
  pqfpga_batch_require(batch, logn == 9 || logn == 10, PQFPGA_BAD_PARAMETER_SET);
}

uint32_t pqfpga_falcon_keygen(pqfpga_device *device, uint32_t logn,
                              const uint8_t seed[PQFPGA_FALCON_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key) {
  const size_t public_bytes = PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn);
  const pqfpga_span blob = {seed, PQFPGA_FALCON_SEED_BYTES};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_FALCON_IP_KEYGEN, logn, 1,
       PQFPGA_KEY_PAIR_BYTES(public_bytes, PQFPGA_FALCON_SECRET_KEY_BYTES(logn)));
  return pqfpga_batch_keygen(&batch, blob, public_key, public_bytes, secret_key);
}

uint32_t pqfpga_falcon_expand_privkey(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *secret_key, size_t secret_key_bytes,
                                      uint8_t *expanded_key) {
  const pqfpga_span key = {secret_key, secret_key_bytes};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_FALCON_IP_EXPAND_PRIVKEY, logn, 1,
       PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn));
  pqfpga_batch_require(&batch, key.count == PQFPGA_FALCON_SECRET_KEY_BYTES(logn),
                       PQFPGA_KEY_LENGTH);
  return pqfpga_batch_expand_privkey(&batch, key, expanded_key);
}

static void put_sign_job(pqfpga_batch *batch, uint8_t format, const pqfpga_falcon_sign_job *job) {
  const pqfpga_span seed = {job->seed, sizeof job->seed};
  const pqfpga_span nonce = {job->nonce, sizeof job->nonce};
  const pqfpga_span message = {job->message, job->message_bytes};
  pqfpga_batch_require_seed(batch, seed.bytes, seed.count);
  pqfpga_batch_put_job(batch, format, 0, seed, nonce, &message, 1);
}

uint32_t pqfpga_falcon_sign(pqfpga_device *device, uint32_t logn, const uint8_t *expanded_key,
                            size_t expanded_key_bytes, uint8_t format, pqfpga_falcon_sign_job *jobs,
                            size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {expanded_key, expanded_key_bytes};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_FALCON_IP_SIGN, logn, count, PQFPGA_FALCON_CT_SIGNATURE_BYTES(logn));
  pqfpga_batch_require(&batch, key.count == PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn),
                       PQFPGA_KEY_LENGTH);
  pqfpga_batch_open(&batch, &key);
  for (size_t i = 0; i < count; i++) {
    put_sign_job(&batch, format, &jobs[i]);
  }
  for (size_t i = 0; i < count; i++) {
    pqfpga_batch_spend_seed(&batch, jobs[i].seed, sizeof jobs[i].seed);
  }
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status =
        pqfpga_batch_take_result(&batch, i, jobs[i].signature, &jobs[i].signature_bytes);
  }
  return pqfpga_batch_end(&batch);
}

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
  init(&batch, device, PQFPGA_FALCON_IP_VERIFY, logn, count, 0);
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
