// HAWK's operations with a secret key: its sizes and jobs, given to the code that schemes share.
#include "pqfpga_hawk_parts.h"
#include "pqfpga_keys.h"
#include "pqfpga_secrets.h"
#include "pqfpga_signing.h"

static void describe_keys(pqfpga_key_rules *rules, uint32_t logn) {
  rules->parameter_set = logn;
  rules->is_known_set = pqfpga_hawk_has_set(logn);
  rules->seed_bytes = PQFPGA_HAWK_KEYGEN_UNIT_BYTES(logn);
  rules->public_key_bytes = PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn);
  rules->secret_key_bytes = PQFPGA_HAWK_SECRET_KEY_BYTES(logn);
  rules->expanded_key_bytes = 0;
  rules->check_secret_key = pqfpga_hawk_check_secret_key;
  rules->check_public_key = NULL;
  rules->check_seed = pqfpga_hawk_check_seed;
  rules->check_pair = pqfpga_hawk_check_pair;
}

uint32_t pqfpga_hawk_keygen(pqfpga_device *device, uint32_t logn, const uint8_t *seed,
                            uint8_t *public_key, uint8_t *secret_key) {
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_generate(&rules, device, PQFPGA_HAWK_IP_KEYGEN, logn, seed, public_key,
                              secret_key);
}

uint32_t pqfpga_hawk_key_from_pair(pqfpga_hawk_key *key, uint32_t logn, const uint8_t *secret_key,
                                   size_t secret_key_bytes, const uint8_t *public_key,
                                   size_t public_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span secret = {secret_key, secret_key_bytes};
  const pqfpga_span given = {public_key, public_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_from_pair(&rules, &key->secret, key->public_key, secret, given);
}

uint32_t pqfpga_hawk_key_from_keygen(pqfpga_device *keygen, pqfpga_hawk_key *key, uint32_t logn,
                                     const uint8_t *secret_key, size_t secret_key_bytes) {
  if (key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span secret = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, logn);
  return pqfpga_keys_from_keygen(&rules, &key->secret, key->public_key, secret, keygen,
                                 PQFPGA_HAWK_IP_KEYGEN, logn);
}

static size_t signing_unit_bytes(uint32_t logn) { return PQFPGA_HAWK_SIGNING_UNIT_BYTES(logn); }

// The IP takes a unit in one piece.
static void put_unit(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span salt_seed,
                     pqfpga_span sampler_seed) {
  uint8_t unit[PQFPGA_HAWK_SIGNING_UNIT_BYTES(PQFPGA_HAWK_MAX_LOGN)];
  const pqfpga_span joined = {unit, salt_seed.count + sampler_seed.count};
  for (size_t i = 0; i < joined.count; i++) {
    unit[i] = i < salt_seed.count ? salt_seed.bytes[i] : sampler_seed.bytes[i - salt_seed.count];
  }
  pqfpga_hawk_put_job(batch, message, joined);
  pqfpga_wipe(unit, sizeof unit);
}

// libpqfpga gives whole units, and a job of this driver the two parts of one.
static void put_signing(pqfpga_batch *batch, const pqfpga_message *message,
                        const pqfpga_randomness *randomness) {
  if (randomness->nonce.count != 0) {
    put_unit(batch, message, randomness->seed, randomness->nonce);
    return;
  }
  // No attempt reaches a later unit or the seed's stream, so the cut changes no signature.
  const size_t most = PQFPGA_HAWK_MAX_ATTEMPTS * signing_unit_bytes(message->parameter_set);
  const size_t given = randomness->seed.count;
  const pqfpga_span seed = {randomness->seed.bytes, given < most ? given : most};
  pqfpga_hawk_put_job(batch, message, seed);
}

static size_t max_signature_bytes(uint32_t logn, uint32_t options) {
  (void)options;
  return PQFPGA_HAWK_SIGNATURE_BYTES(logn);
}

// Each key in a job has its q00 inverted. By RTL cycles, a start costs as much as 1.7, 1.9 or 2.2.
static size_t verifications_worth_a_start(uint32_t logn) { return logn == 10 ? 3 : 2; }

const pqfpga_family PQFPGA_HAWK_FAMILY = {
    .framing = &PQFPGA_HAWK_FRAMING,
    .describe_keys = describe_keys,
    .max_key_seed_bytes = PQFPGA_HAWK_MAX_KEYGEN_SEED_BYTES,
    .signing_unit_bytes = signing_unit_bytes,
    .max_signature_bytes = max_signature_bytes,
    .put_signing = put_signing,
    .verifications_worth_a_start = verifications_worth_a_start,
};

static void read_job(const void *any_job, pqfpga_message *message) {
  const pqfpga_hawk_sign_job *job = any_job;
  message->text.bytes = job->message;
  message->text.count = job->message_bytes;
}

static const pqfpga_signing_scheme HAWK = {&PQFPGA_HAWK_FAMILY, PQFPGA_HAWK_IP_SIGN,
                                           PQFPGA_HAWK_IP_VERIFY, read_job,
                                           offsetof(pqfpga_hawk_key, public_key)};

#define SEEDS_AT(logn)                                                                             \
  {{offsetof(pqfpga_hawk_sign_job, salt_seed), PQFPGA_HAWK_SALT_BYTES(logn), PQFPGA_ERROR_SEED,    \
    PQFPGA_HAWK_SALT_BYTES(PQFPGA_HAWK_MAX_LOGN) - PQFPGA_HAWK_SALT_BYTES(logn)},                  \
   {offsetof(pqfpga_hawk_sign_job, sampler_seed), PQFPGA_HAWK_SAMPLER_SEED_BYTES,                  \
    PQFPGA_ERROR_SEED, 0}}

static const pqfpga_job_layout JOBS[] = {{PQFPGA_JOB_MEMBERS(pqfpga_hawk_sign_job), SEEDS_AT(8)},
                                         {PQFPGA_JOB_MEMBERS(pqfpga_hawk_sign_job), SEEDS_AT(9)},
                                         {PQFPGA_JOB_MEMBERS(pqfpga_hawk_sign_job), SEEDS_AT(10)}};

static void describe_call(pqfpga_signing *call, uint32_t logn, size_t key_bytes,
                          pqfpga_hawk_sign_job *jobs, size_t count) {
  call->scheme = &HAWK;
  call->refusal = pqfpga_hawk_check_length(logn, key_bytes, PQFPGA_HAWK_SECRET_KEY_BYTES(logn));
  call->signer_selector = logn;
  call->verifier_selector = logn;
  call->parameter_set = logn;
  call->options = 0;
  call->max_signature_bytes = PQFPGA_HAWK_SIGNATURE_BYTES(logn);
  call->public_key_bytes = PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn);
  // A call that is refused still sets its jobs' statuses, which every layout has in one place.
  call->jobs.layout = &JOBS[pqfpga_hawk_has_set(logn) ? logn - PQFPGA_HAWK_MIN_LOGN : 0];
  call->jobs.first = jobs;
  call->jobs.count = count;
}

uint32_t pqfpga_hawk_sign(pqfpga_device *signer, pqfpga_device *verifier,
                          const pqfpga_hawk_key *key, pqfpga_hawk_sign_job *jobs, size_t count) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, jobs, count);
  return pqfpga_signing_checked(&call, signer, verifier, secret);
}

uint32_t pqfpga_hawk_sign_init(pqfpga_stream *stream, const pqfpga_hawk_key *key,
                               pqfpga_hawk_sign_job *job) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, job, 1);
  return pqfpga_signing_open_stream(&call, stream, secret);
}

uint32_t pqfpga_hawk_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                                pqfpga_device *verifier) {
  const uint32_t status = pqfpga_signing_check_stream(stream, &PQFPGA_HAWK_FRAMING);
  if (status != PQFPGA_OK) {
    return status;
  }
  const pqfpga_hawk_key *key = stream->key;
  pqfpga_signing call;
  describe_call(&call, stream->parameter_set, key->secret.byte_count, stream->job, 1);
  return pqfpga_signing_close_stream(&call, stream, signer, verifier, &key->secret);
}

uint32_t pqfpga_hawk_sign_unchecked(pqfpga_device *device, uint32_t logn, const uint8_t *key,
                                    size_t key_bytes, pqfpga_hawk_sign_job *jobs, size_t count) {
  const pqfpga_span secret = {key, key_bytes};
  pqfpga_signing call;
  describe_call(&call, logn, key_bytes, jobs, count);
  return pqfpga_signing_unchecked(&call, device, secret);
}
