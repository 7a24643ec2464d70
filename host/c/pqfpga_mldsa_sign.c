// ML-DSA's operations with a secret key: its sizes and jobs, given to the code that schemes share.
#include "pqfpga_keys.h"
#include "pqfpga_mldsa_parts.h"
#include "pqfpga_signing.h"

static void describe_keys(pqfpga_key_rules *rules, uint32_t level) {
  rules->parameter_set = level;
  rules->is_known_set = pqfpga_mldsa_has_set(level);
  rules->seed_bytes = PQFPGA_MLDSA_SEED_BYTES;
  rules->public_key_bytes = PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level);
  rules->secret_key_bytes = PQFPGA_MLDSA_SECRET_KEY_BYTES(level);
  rules->expanded_key_bytes = PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level);
  rules->check_secret_key = pqfpga_mldsa_check_secret_key;
  rules->check_public_key = pqfpga_mldsa_check_public_key;
  rules->check_seed = pqfpga_mldsa_check_seed;
  rules->check_pair = NULL;
}

uint32_t pqfpga_mldsa_keygen(pqfpga_device *device, uint32_t level,
                             const uint8_t seed[PQFPGA_MLDSA_SEED_BYTES], uint8_t *public_key,
                             uint8_t *secret_key) {
  pqfpga_key_rules rules;
  describe_keys(&rules, level);
  return pqfpga_keys_generate(&rules, device, PQFPGA_MLDSA_IP_KEYGEN, level, seed, public_key,
                              secret_key);
}

uint32_t pqfpga_mldsa_expand_privkey(pqfpga_device *device, uint32_t level,
                                     const uint8_t *secret_key, size_t secret_key_bytes,
                                     uint8_t *expanded_key) {
  const pqfpga_span key = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, level);
  return pqfpga_keys_expand(&rules, device, PQFPGA_MLDSA_IP_EXPAND_PRIVKEY, level, key,
                            expanded_key);
}

uint32_t pqfpga_mldsa_key_from_secret(pqfpga_mldsa_key *key, uint32_t level,
                                      const uint8_t *secret_key, size_t secret_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span secret = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, level);
  return pqfpga_keys_from_secret(&rules, &key->secret, key->public_key, secret);
}

uint32_t pqfpga_mldsa_key_from_expanded(pqfpga_mldsa_key *key, uint32_t level,
                                        const uint8_t *expanded_key, size_t expanded_key_bytes,
                                        const uint8_t *encoded_key, size_t encoded_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span expanded = {expanded_key, expanded_key_bytes};
  const pqfpga_span encoded = {encoded_key, encoded_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, level);
  return pqfpga_keys_from_expanded(&rules, &key->secret, key->public_key, expanded, encoded);
}

static bool is_hedged(uint32_t message_options) {
  return (message_options & PQFPGA_DETERMINISTIC) == 0;
}

static void put_signing(pqfpga_batch *batch, const pqfpga_message *message,
                        const pqfpga_randomness *randomness) {
  static const uint8_t zeros[PQFPGA_MLDSA_SEED_BYTES] = {0};
  static const pqfpga_span no_rnd = {zeros, sizeof zeros};
  pqfpga_mldsa_put_job(batch, message,
                       *(is_hedged(message->options) ? &randomness->seed : &no_rnd));
}

static size_t max_signature_bytes(uint32_t level, uint32_t options) {
  (void)options;
  return PQFPGA_MLDSA_SIGNATURE_BYTES(level);
}

// Each key in a job has its A made again. By RTL cycles, a start costs as much as 5.2, 2.4 or 1.4.
static size_t verifications_worth_a_start(uint32_t level) {
  if (level == 44) {
    return 6;
  }
  return level == 65 ? 3 : 2;
}

const pqfpga_family PQFPGA_MLDSA_FAMILY = {
    .framing = &PQFPGA_MLDSA_FRAMING,
    .describe_keys = describe_keys,
    .signs_with_seeds = true,
    .signing_seed_bytes = PQFPGA_MLDSA_SEED_BYTES,
    .max_signature_bytes = max_signature_bytes,
    .put_signing = put_signing,
    .verifications_worth_a_start = verifications_worth_a_start,
};

static void read_job(const void *any_job, pqfpga_message *message) {
  const pqfpga_mldsa_sign_job *job = any_job;
  message->text.bytes = job->message;
  message->text.count = job->message_bytes;
  message->context.bytes = job->context;
  message->context.count = job->context_bytes;
}

static const pqfpga_signing_scheme MLDSA = {&PQFPGA_MLDSA_FAMILY, PQFPGA_MLDSA_IP_SIGN,
                                            PQFPGA_MLDSA_IP_VERIFY, read_job,
                                            offsetof(pqfpga_mldsa_key, public_key)};

static const pqfpga_job_layout HEDGED_JOB = {
    PQFPGA_JOB_MEMBERS(pqfpga_mldsa_sign_job),
    {{offsetof(pqfpga_mldsa_sign_job, rnd), PQFPGA_MLDSA_SEED_BYTES, PQFPGA_ERROR_SEED, 0}}};

static const pqfpga_job_layout DETERMINISTIC_JOB = {PQFPGA_JOB_MEMBERS(pqfpga_mldsa_sign_job),
                                                    {{0, 0, 0, 0}}};

static uint32_t check_arguments(uint32_t level, size_t key_bytes, uint32_t options) {
  const uint32_t known = PQFPGA_MLDSA_DETERMINISTIC | PQFPGA_MLDSA_EXTERNAL_MU;
  if (!pqfpga_mldsa_has_set(level)) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  if ((options & ~known) != 0) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const bool is_key = key_bytes == PQFPGA_MLDSA_SECRET_KEY_BYTES(level) ||
                      key_bytes == PQFPGA_MLDSA_EXPANDED_KEY_BYTES(level);
  return is_key ? PQFPGA_OK : PQFPGA_KEY_LENGTH;
}

static void describe_call(pqfpga_signing *call, uint32_t level, size_t key_bytes, uint32_t options,
                          pqfpga_mldsa_sign_job *jobs, size_t count) {
  call->scheme = &MLDSA;
  call->refusal = check_arguments(level, key_bytes, options);
  call->signer_selector = level;
  call->verifier_selector = level;
  call->parameter_set = level;
  call->options = pqfpga_mldsa_message_options(options);
  call->max_signature_bytes = PQFPGA_MLDSA_SIGNATURE_BYTES(level);
  call->public_key_bytes = PQFPGA_MLDSA_PUBLIC_KEY_BYTES(level);
  call->jobs.layout = is_hedged(call->options) ? &HEDGED_JOB : &DETERMINISTIC_JOB;
  call->jobs.first = jobs;
  call->jobs.count = count;
}

uint32_t pqfpga_mldsa_sign(pqfpga_device *signer, pqfpga_device *verifier,
                           const pqfpga_mldsa_key *key, uint32_t options,
                           pqfpga_mldsa_sign_job *jobs, size_t count) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, options, jobs, count);
  return pqfpga_signing_checked(&call, signer, verifier, secret);
}

uint32_t pqfpga_mldsa_sign_init(pqfpga_stream *stream, const pqfpga_mldsa_key *key,
                                uint32_t options, pqfpga_mldsa_sign_job *job) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, options, job, 1);
  return pqfpga_signing_open_stream(&call, stream, secret);
}

uint32_t pqfpga_mldsa_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                 pqfpga_device *verifier) {
  const uint32_t status = pqfpga_signing_check_stream(stream, &PQFPGA_MLDSA_FRAMING);
  if (status != PQFPGA_OK) {
    return status;
  }
  const pqfpga_mldsa_key *key = stream->key;
  const uint32_t options = is_hedged(stream->options) ? 0 : PQFPGA_MLDSA_DETERMINISTIC;
  pqfpga_signing call;
  describe_call(&call, stream->parameter_set, key->secret.byte_count, options, stream->job, 1);
  return pqfpga_signing_close_stream(&call, stream, signer, verifier, &key->secret);
}

uint32_t pqfpga_mldsa_sign_unchecked(pqfpga_device *device, uint32_t level, const uint8_t *key,
                                     size_t key_bytes, uint32_t options,
                                     pqfpga_mldsa_sign_job *jobs, size_t count) {
  const pqfpga_span signing_key = {key, key_bytes};
  pqfpga_signing call;
  describe_call(&call, level, key_bytes, options, jobs, count);
  return pqfpga_signing_unchecked(&call, device, signing_key);
}
