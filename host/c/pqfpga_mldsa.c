#include "pqfpga_mldsa.h"
#include "pqfpga_batch.h"

// The first byte of M' (FIPS 204, algorithm 2). HashML-DSA has a 1 there.
enum { PURE_DOMAIN = 0 };

static void init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity, uint32_t level,
                 size_t count, size_t result_bytes) {
  pqfpga_batch_init(batch, device, identity, level, count, result_bytes);
  pqfpga_batch_require(batch, level == 44 || level == 65 || level == 87, PQFPGA_BAD_PARAMETER_SET);
}

uint32_t pqfpga_mldsa_keygen(pqfpga_device *device, uint32_t level,
                             const uint8_t seed[PQFPGA_MLDSA_SEED_BYTES], uint8_t *public_key,
                             uint8_t *secret_key) {
  const size_t public_bytes = PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level);
  const pqfpga_span blob = {seed, PQFPGA_MLDSA_SEED_BYTES};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_MLDSA_IP_KEYGEN, level, 1,
       PQFPGA_KEY_PAIR_BYTES(public_bytes, PQFPGA_MLDSA_SECRET_KEY_BYTES(level)));
  return pqfpga_batch_keygen(&batch, blob, public_key, public_bytes, secret_key);
}

uint32_t pqfpga_mldsa_expand_privkey(pqfpga_device *device, uint32_t level,
                                     const uint8_t *secret_key, size_t secret_key_bytes,
                                     uint8_t *expanded_key) {
  const pqfpga_span key = {secret_key, secret_key_bytes};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_MLDSA_IP_EXPAND_PRIVKEY, level, 1,
       PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level));
  pqfpga_batch_require(&batch, key.count == PQFPGA_MLDSA_SECRET_KEY_BYTES(level),
                       PQFPGA_KEY_LENGTH);
  return pqfpga_batch_expand_privkey(&batch, key, expanded_key);
}

// The IP takes M', which is the message behind its domain byte and context, or else mu.
static void put_job(pqfpga_batch *batch, uint32_t options, pqfpga_span blob, pqfpga_span context,
                    pqfpga_span message) {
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

static bool is_hedged(uint32_t options) { return (options & PQFPGA_MLDSA_DETERMINISTIC) == 0; }

static void put_sign_job(pqfpga_batch *batch, uint32_t options, const pqfpga_mldsa_sign_job *job) {
  static const uint8_t zeros[sizeof job->rnd] = {0};
  const pqfpga_span rnd = {is_hedged(options) ? job->rnd : zeros, sizeof job->rnd};
  const pqfpga_span context = {job->context, job->context_bytes};
  const pqfpga_span message = {job->message, job->message_bytes};
  if (is_hedged(options)) {
    pqfpga_batch_require_seed(batch, rnd.bytes, rnd.count);
  }
  put_job(batch, options, rnd, context, message);
}

uint32_t pqfpga_mldsa_sign(pqfpga_device *device, uint32_t level, const uint8_t *key,
                           size_t key_bytes, uint32_t options, pqfpga_mldsa_sign_job *jobs,
                           size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const uint32_t known = PQFPGA_MLDSA_DETERMINISTIC | PQFPGA_MLDSA_EXTERNAL_MU;
  const pqfpga_span signing_key = {key, key_bytes};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_MLDSA_IP_SIGN, level, count, PQFPGA_MLDSA_SIGNATURE_BYTES(level));
  pqfpga_batch_require(&batch, (options & ~known) == 0, PQFPGA_ERROR_ARGUMENT);
  pqfpga_batch_require(&batch,
                       key_bytes == PQFPGA_MLDSA_SECRET_KEY_BYTES(level) ||
                           key_bytes == PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level),
                       PQFPGA_KEY_LENGTH);
  pqfpga_batch_open(&batch, &signing_key);
  for (size_t i = 0; i < count; i++) {
    put_sign_job(&batch, options, &jobs[i]);
  }
  for (size_t i = 0; is_hedged(options) && i < count; i++) {
    pqfpga_batch_spend_seed(&batch, jobs[i].rnd, sizeof jobs[i].rnd);
  }
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status =
        pqfpga_batch_take_result(&batch, i, jobs[i].signature, &jobs[i].signature_bytes);
  }
  return pqfpga_batch_end(&batch);
}

static void put_verify_job(pqfpga_batch *batch, uint32_t level, uint32_t options,
                           const pqfpga_mldsa_verify_job *job) {
  // A signature of another length goes as an empty one, which the IP calls malformed.
  const bool fits = job->signature_bytes == PQFPGA_MLDSA_SIGNATURE_BYTES(level);
  const pqfpga_span signature = {job->signature, fits ? job->signature_bytes : 0};
  const pqfpga_span context = {job->context, job->context_bytes};
  const pqfpga_span message = {job->message, job->message_bytes};
  put_job(batch, options, signature, context, message);
}

uint32_t pqfpga_mldsa_verify(pqfpga_device *device, uint32_t level, const uint8_t *public_key,
                             size_t public_key_bytes, uint32_t options,
                             pqfpga_mldsa_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  init(&batch, device, PQFPGA_MLDSA_IP_VERIFY, level, count, 0);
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
