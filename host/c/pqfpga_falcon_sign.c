// Falcon's operations with a secret key: its sizes and jobs, given to the code that schemes share.
#include "pqfpga_falcon_parts.h"
#include "pqfpga_keys.h"
#include "pqfpga_signing.h"

static void describe_keys(pqfpga_key_rules *rules, uint32_t logn) {
  rules->parameter_set = logn;
  rules->is_known_set = pqfpga_falcon_has_set(logn);
  rules->seed_bytes = PQFPGA_FALCON_SEED_BYTES;
  rules->public_key_bytes = PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn);
  rules->secret_key_bytes = PQFPGA_FALCON_SECRET_KEY_BYTES(logn);
  rules->expanded_key_bytes = PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn);
  rules->check_secret_key = pqfpga_falcon_check_secret_key;
  rules->check_public_key = pqfpga_falcon_check_public_key;
  rules->check_seed = NULL;
  rules->check_pair = NULL;
}

uint32_t pqfpga_falcon_keygen(pqfpga_device *device, uint32_t logn,
                              const uint8_t seed[PQFPGA_FALCON_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key) {
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_generate(&rules, device, PQFPGA_FALCON_IP_KEYGEN, logn, seed, public_key,
                              secret_key);
}

uint32_t pqfpga_falcon_expand_privkey(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *secret_key, size_t secret_key_bytes,
                                      uint8_t *expanded_key) {
  const pqfpga_span key = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_expand(&rules, device, PQFPGA_FALCON_IP_EXPAND_PRIVKEY, logn, key,
                            expanded_key);
}

uint32_t pqfpga_falcon_key_from_expanded(pqfpga_falcon_key *key, uint32_t logn,
                                         const uint8_t *expanded_key, size_t expanded_key_bytes,
                                         const uint8_t *encoded_key, size_t encoded_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span expanded = {expanded_key, expanded_key_bytes};
  const pqfpga_span encoded = {encoded_key, encoded_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_from_expanded(&rules, &key->secret, key->public_key, expanded, encoded);
}

static void put_signing(pqfpga_batch *batch, const pqfpga_message *message,
                        const pqfpga_randomness *randomness) {
  pqfpga_falcon_put_job(batch, message, randomness->seed, randomness->nonce);
}

static size_t max_signature_bytes(uint32_t logn, uint32_t options) {
  return (options & PQFPGA_FORMAT_MASK) == PQFPGA_FALCON_FORMAT_PADDED
             ? PQFPGA_FALCON_PADDED_SIGNATURE_BYTES(logn)
             : PQFPGA_FALCON_CT_SIGNATURE_BYTES(logn);
}

// By RTL cycles, a start costs as much as 13.4 or 7.9 keys in their jobs.
static size_t verifications_worth_a_start(uint32_t logn) { return logn == 9 ? 14 : 8; }

const pqfpga_family PQFPGA_FALCON_FAMILY = {
    .framing = &PQFPGA_FALCON_FRAMING,
    .describe_keys = describe_keys,
    .min_key_seed_bytes = 16, // a key is no harder to guess than its seed
    .max_key_seed_bytes = PQFPGA_FALCON_MAX_SEED_BYTES,
    .signing_seed_bytes = PQFPGA_FALCON_SEED_BYTES,
    .signing_width = 16,
    .default_format = PQFPGA_FALCON_FORMAT_PADDED,
    .max_signature_bytes = max_signature_bytes,
    .put_signing = put_signing,
    .verifications_worth_a_start = verifications_worth_a_start,
};

static void read_job(const void *any_job, pqfpga_message *message) {
  const pqfpga_falcon_sign_job *job = any_job;
  message->text.bytes = job->message;
  message->text.count = job->message_bytes;
}

static const pqfpga_signing_scheme FALCON = {&PQFPGA_FALCON_FAMILY, PQFPGA_FALCON_IP_SIGN,
                                             PQFPGA_FALCON_IP_VERIFY, read_job,
                                             offsetof(pqfpga_falcon_key, public_key)};

static const pqfpga_job_layout JOB = {
    PQFPGA_JOB_MEMBERS(pqfpga_falcon_sign_job),
    {{offsetof(pqfpga_falcon_sign_job, seed), PQFPGA_FALCON_SEED_BYTES, PQFPGA_ERROR_SEED, 0},
     {offsetof(pqfpga_falcon_sign_job, nonce), PQFPGA_FALCON_NONCE_BYTES, PQFPGA_ERROR_NONCE, 0}}};

static void describe_call(pqfpga_signing *call, uint32_t logn, size_t key_bytes, uint8_t format,
                          pqfpga_falcon_sign_job *jobs, size_t count) {
  call->scheme = &FALCON;
  call->refusal =
      pqfpga_falcon_check_length(logn, key_bytes, PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn));
  call->signer_selector = logn;
  call->verifier_selector = logn;
  call->parameter_set = logn;
  call->options = format;
  call->max_signature_bytes = PQFPGA_FALCON_CT_SIGNATURE_BYTES(logn);
  call->public_key_bytes = PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn);
  call->jobs.layout = &JOB;
  call->jobs.first = jobs;
  call->jobs.count = count;
}

uint32_t pqfpga_falcon_sign(pqfpga_device *signer, pqfpga_device *verifier,
                            const pqfpga_falcon_key *key, uint8_t format,
                            pqfpga_falcon_sign_job *jobs, size_t count) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, format, jobs, count);
  return pqfpga_signing_checked(&call, signer, verifier, secret);
}

uint32_t pqfpga_falcon_sign_init(pqfpga_stream *stream, const pqfpga_falcon_key *key,
                                 uint8_t format, pqfpga_falcon_sign_job *job) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, format, job, 1);
  return pqfpga_signing_open_stream(&call, stream, secret);
}

uint32_t pqfpga_falcon_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                  pqfpga_device *verifier) {
  const uint32_t status = pqfpga_signing_check_stream(stream, &PQFPGA_FALCON_FRAMING);
  if (status != PQFPGA_OK) {
    return status;
  }
  const pqfpga_falcon_key *key = stream->key;
  pqfpga_signing call;
  describe_call(&call, stream->parameter_set, key->secret.byte_count, (uint8_t)stream->options,
                stream->job, 1);
  return pqfpga_signing_close_stream(&call, stream, signer, verifier, &key->secret);
}

uint32_t pqfpga_falcon_sign_unchecked(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *expanded_key, size_t expanded_key_bytes,
                                      uint8_t format, pqfpga_falcon_sign_job *jobs, size_t count) {
  const pqfpga_span key = {expanded_key, expanded_key_bytes};
  pqfpga_signing call;
  describe_call(&call, logn, key.count, format, jobs, count);
  return pqfpga_signing_unchecked(&call, device, key);
}
