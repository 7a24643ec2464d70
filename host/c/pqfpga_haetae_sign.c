// HAETAE's operations with a secret key: its sizes and jobs, given to the code that schemes share.
#include "pqfpga_haetae_parts.h"
#include "pqfpga_keys.h"
#include "pqfpga_signing.h"

static void describe_keys(pqfpga_key_rules *rules, uint32_t mode) {
  rules->parameter_set = mode;
  rules->is_known_set = pqfpga_haetae_has_set(mode);
  rules->seed_bytes = PQFPGA_HAETAE_SEED_BYTES;
  rules->public_key_bytes = PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode);
  rules->secret_key_bytes = PQFPGA_HAETAE_SECRET_KEY_BYTES(mode);
  rules->expanded_key_bytes = 0;
  rules->check_secret_key = pqfpga_haetae_check_secret_key;
  rules->check_public_key = NULL;
  rules->check_seed = pqfpga_haetae_check_seed;
  rules->check_pair = NULL;
}

uint32_t pqfpga_haetae_keygen(pqfpga_device *device, uint32_t mode,
                              const uint8_t seed[PQFPGA_HAETAE_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key) {
  pqfpga_key_rules rules;
  describe_keys(&rules, mode);
  return pqfpga_keys_generate(&rules, device, PQFPGA_HAETAE_IP_KEYGEN, mode, seed, public_key,
                              secret_key);
}

uint32_t pqfpga_haetae_key_from_secret(pqfpga_haetae_key *key, uint32_t mode,
                                       const uint8_t *secret_key, size_t secret_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span secret = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, mode);
  return pqfpga_keys_from_secret(&rules, &key->secret, key->public_key, secret);
}

// rnd is not hashed with the message, so to the shared code it is a seed and not a nonce.
static void put_signing(pqfpga_batch *batch, const pqfpga_message *message,
                        const pqfpga_randomness *randomness) {
  pqfpga_haetae_put_job(batch, message, randomness->seed);
}

static size_t max_signature_bytes(uint32_t mode, uint32_t options) {
  (void)options;
  return PQFPGA_HAETAE_SIGNATURE_BYTES(mode);
}

// Each key in a job has its A made again. By RTL cycles, a start costs as much as 5.5, 3.6 or 2.5.
static size_t verifications_worth_a_start(uint32_t mode) {
  if (mode == 2) {
    return 6;
  }
  return mode == 3 ? 4 : 3;
}

const pqfpga_family PQFPGA_HAETAE_FAMILY = {
    .framing = &PQFPGA_HAETAE_FRAMING,
    .describe_keys = describe_keys,
    .signing_seed_bytes = PQFPGA_HAETAE_SEED_BYTES,
    .max_signature_bytes = max_signature_bytes,
    .put_signing = put_signing,
    .verifications_worth_a_start = verifications_worth_a_start,
};

static void read_job(const void *any_job, pqfpga_message *message) {
  const pqfpga_haetae_sign_job *job = any_job;
  message->text.bytes = job->message;
  message->text.count = job->message_bytes;
  message->context.bytes = job->context;
  message->context.count = job->context_bytes;
}

static const pqfpga_signing_scheme HAETAE = {&PQFPGA_HAETAE_FAMILY, PQFPGA_HAETAE_IP_SIGN,
                                             PQFPGA_HAETAE_IP_VERIFY, read_job,
                                             offsetof(pqfpga_haetae_key, public_key)};

static const pqfpga_job_layout JOB = {
    PQFPGA_JOB_MEMBERS(pqfpga_haetae_sign_job),
    {{offsetof(pqfpga_haetae_sign_job, rnd), PQFPGA_HAETAE_SEED_BYTES, PQFPGA_ERROR_SEED, 0}}};

static void describe_call(pqfpga_signing *call, uint32_t mode, size_t key_bytes,
                          pqfpga_haetae_sign_job *jobs, size_t count) {
  call->scheme = &HAETAE;
  call->refusal = pqfpga_haetae_check_length(mode, key_bytes, PQFPGA_HAETAE_SECRET_KEY_BYTES(mode));
  call->signer_selector = mode;
  call->verifier_selector = mode;
  call->parameter_set = mode;
  call->options = 0;
  call->max_signature_bytes = PQFPGA_HAETAE_SIGNATURE_BYTES(mode);
  call->public_key_bytes = PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode);
  call->jobs.layout = &JOB;
  call->jobs.first = jobs;
  call->jobs.count = count;
}

uint32_t pqfpga_haetae_sign(pqfpga_device *signer, pqfpga_device *verifier,
                            const pqfpga_haetae_key *key, pqfpga_haetae_sign_job *jobs,
                            size_t count) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, jobs, count);
  return pqfpga_signing_checked(&call, signer, verifier, secret);
}

uint32_t pqfpga_haetae_sign_init(pqfpga_stream *stream, const pqfpga_haetae_key *key,
                                 pqfpga_haetae_sign_job *job) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, job, 1);
  return pqfpga_signing_open_stream(&call, stream, secret);
}

uint32_t pqfpga_haetae_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                  pqfpga_device *verifier) {
  const uint32_t status = pqfpga_signing_check_stream(stream, &PQFPGA_HAETAE_FRAMING);
  if (status != PQFPGA_OK) {
    return status;
  }
  const pqfpga_haetae_key *key = stream->key;
  pqfpga_signing call;
  describe_call(&call, stream->parameter_set, key->secret.byte_count, stream->job, 1);
  return pqfpga_signing_close_stream(&call, stream, signer, verifier, &key->secret);
}

uint32_t pqfpga_haetae_sign_unchecked(pqfpga_device *device, uint32_t mode, const uint8_t *key,
                                      size_t key_bytes, pqfpga_haetae_sign_job *jobs,
                                      size_t count) {
  const pqfpga_span secret = {key, key_bytes};
  pqfpga_signing call;
  describe_call(&call, mode, key_bytes, jobs, count);
  return pqfpga_signing_unchecked(&call, device, secret);
}
