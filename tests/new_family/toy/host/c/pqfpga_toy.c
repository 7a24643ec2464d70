// The toy's sizes, jobs and check of a key, given to the code that all schemes share.
#include "pqfpga_toy.h"
#include "pqfpga_keys.h"
#include "pqfpga_secrets.h"
#include "pqfpga_signing.h"

static bool has_set(uint32_t size) { return size == 72 || size == 104; }

static uint32_t check_sizes(uint32_t size, size_t key_bytes, size_t due) {
  if (!has_set(size)) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  return key_bytes == due ? PQFPGA_OK : PQFPGA_KEY_LENGTH;
}

// Not static, so that the contract tests can run it alone under Valgrind.
uint32_t pqfpga_toy_check_secret_key(uint32_t size, const uint8_t *secret_key,
                                     uint8_t *public_key) {
  uint32_t faults = 0;
  for (size_t i = 0; i < size; i++) {
    faults |= secret_key[i] ^ secret_key[size + i] ^ 0xFFu;
    if (public_key != NULL) {
      public_key[i] = (uint8_t)(secret_key[i] ^ PQFPGA_TOY_PUBLIC_MASK);
    }
  }
  return pqfpga_status_if(faults, PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}

static uint32_t check_seed(uint32_t size, pqfpga_span seed, const uint8_t *secret_key) {
  return pqfpga_status_if(pqfpga_difference(seed.bytes, secret_key, size),
                          PQFPGA_ERROR_KEY_MISMATCH, PQFPGA_OK);
}

// Member by member: a compiler would call memset or memcpy for an initialiser.
static void describe_keys(pqfpga_key_rules *rules, uint32_t size) {
  rules->parameter_set = size;
  rules->is_known_set = has_set(size);
  rules->seed_bytes = rules->public_key_bytes = PQFPGA_TOY_PUBLIC_KEY_BYTES(size);
  rules->secret_key_bytes = PQFPGA_TOY_SECRET_KEY_BYTES(size);
  rules->expanded_key_bytes = 0;
  rules->check_secret_key = pqfpga_toy_check_secret_key;
  rules->check_public_key = NULL;
  rules->check_seed = check_seed;
  rules->check_pair = NULL;
}

uint32_t pqfpga_toy_keygen(pqfpga_device *signer, uint32_t size, const uint8_t *seed,
                           uint8_t *public_key, uint8_t *secret_key) {
  pqfpga_key_rules rules;
  describe_keys(&rules, size);
  return pqfpga_keys_generate(&rules, signer, PQFPGA_TOY_IP_SIGNER, size + PQFPGA_TOY_SELECT_KEYGEN,
                              seed, public_key, secret_key);
}

uint32_t pqfpga_toy_key_from_secret(pqfpga_toy_key *key, uint32_t size, const uint8_t *secret_key,
                                    size_t secret_key_bytes) {
  const pqfpga_span secret = {secret_key, secret_key_bytes};
  pqfpga_key_rules rules;
  describe_keys(&rules, size);
  return key == NULL ? PQFPGA_ERROR_ARGUMENT
                     : pqfpga_keys_from_secret(&rules, &key->secret, key->public_key, secret);
}

static uint32_t check_message(const pqfpga_message *message) {
  return message->context.count <= UINT8_MAX ? PQFPGA_OK : PQFPGA_ERROR_CONTEXT;
}

// The digest is of the purpose's length in a word, the purpose, and the message. The purpose is the
// message's context, which only libpqfpga's callers can give.
static void begin_hash(pqfpga_shake *shake, const pqfpga_message *message, pqfpga_span public_key,
                       const uint8_t *nonce) {
  (void)public_key, (void)nonce;
  static const uint8_t high_bytes[7] = {0};
  const uint8_t length = (uint8_t)message->context.count;
  pqfpga_shake256_init(shake);
  pqfpga_shake_update(shake, &length, 1);
  pqfpga_shake_update(shake, high_bytes, sizeof high_bytes);
  pqfpga_shake_update(shake, message->context.bytes, message->context.count);
}

static size_t end_hash(pqfpga_shake *shake, uint32_t size, uint8_t *digest) {
  pqfpga_shake_final(shake, digest, size);
  return size;
}

// The toy's IPs hash nothing, so even a short message goes as its digest.
static void put_job(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span blob) {
  pqfpga_span text = {message->text.bytes, message->text.count};
  pqfpga_batch_require(batch, text.bytes != NULL || text.count == 0, PQFPGA_ERROR_ARGUMENT);
  uint8_t digest[PQFPGA_TOY_PUBLIC_KEY_BYTES(104)];
  if (pqfpga_batch_is_ok(batch) && !message->is_hashed) {
    pqfpga_shake shake;
    begin_hash(&shake, message, PQFPGA_NO_BYTES, NULL);
    pqfpga_shake_update(&shake, text.bytes, text.count);
    text.bytes = digest;
    text.count = end_hash(&shake, message->parameter_set, digest);
  }
  pqfpga_batch_put_job(batch, 0, PQFPGA_JOB_FLAG_HASHED, blob, PQFPGA_NO_BYTES, &text, 1);
}

static size_t max_signature_bytes(uint32_t size, uint32_t options) {
  (void)options;
  return PQFPGA_TOY_SIGNATURE_BYTES(size);
}

// A job's header could not hold every length, so a wrong one goes as zero.
static void put_verifying(pqfpga_batch *batch, const pqfpga_message *message,
                          pqfpga_span signature) {
  if (signature.count != max_signature_bytes(message->parameter_set, 0)) {
    signature.count = 0;
  }
  put_job(batch, message, signature);
}

// The salt is no part of the digest, so to the shared code it is a seed and not a nonce.
static void put_signing(pqfpga_batch *batch, const pqfpga_message *message,
                        const pqfpga_randomness *randomness) {
  put_job(batch, message, randomness->seed);
}

static const pqfpga_framing FRAMING = {
    .check = check_message,
    .put_verifying = put_verifying,
    .begin_hash = begin_hash,
    .end_hash = end_hash,
};

const pqfpga_family PQFPGA_TOY_FAMILY = {
    .framing = &FRAMING,
    .describe_keys = describe_keys,
    .signing_seed_bytes = PQFPGA_TOY_SALT_BYTES,
    .max_signature_bytes = max_signature_bytes,
    .put_signing = put_signing,
};

static void read_job(const void *any_job, pqfpga_message *message) {
  const pqfpga_toy_sign_job *job = any_job;
  message->text.bytes = job->message;
  message->text.count = job->message_bytes;
}

static void describe_call(pqfpga_signing *call, uint32_t size, size_t key_bytes,
                          pqfpga_toy_sign_job *jobs, size_t count) {
  static const pqfpga_signing_scheme scheme = {&PQFPGA_TOY_FAMILY, PQFPGA_TOY_IP_SIGNER,
                                               PQFPGA_TOY_IP_VERIFIER, read_job,
                                               offsetof(pqfpga_toy_key, public_key)};
  static const pqfpga_job_layout layout = {
      PQFPGA_JOB_MEMBERS(pqfpga_toy_sign_job),
      {{offsetof(pqfpga_toy_sign_job, salt), PQFPGA_TOY_SALT_BYTES, PQFPGA_ERROR_SEED, 0}}};
  call->scheme = &scheme;
  call->refusal = check_sizes(size, key_bytes, PQFPGA_TOY_SECRET_KEY_BYTES(size));
  call->signer_selector = call->verifier_selector = call->parameter_set = size;
  call->options = 0;
  call->max_signature_bytes = PQFPGA_TOY_SIGNATURE_BYTES(size);
  call->public_key_bytes = PQFPGA_TOY_PUBLIC_KEY_BYTES(size);
  call->jobs.layout = &layout;
  call->jobs.first = jobs;
  call->jobs.count = count;
}

uint32_t pqfpga_toy_sign(pqfpga_device *signer, pqfpga_device *verifier, const pqfpga_toy_key *key,
                         pqfpga_toy_sign_job *jobs, size_t count) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, jobs, count);
  return pqfpga_signing_checked(&call, signer, verifier, secret);
}

uint32_t pqfpga_toy_sign_init(pqfpga_stream *stream, const pqfpga_toy_key *key,
                              pqfpga_toy_sign_job *job) {
  const pqfpga_signing_key *secret = pqfpga_keys_secret_of(key);
  pqfpga_signing call;
  describe_call(&call, secret->parameter_set, secret->byte_count, job, 1);
  return pqfpga_signing_open_stream(&call, stream, secret);
}

uint32_t pqfpga_toy_sign_final(pqfpga_stream *stream, pqfpga_device *signer,
                               pqfpga_device *verifier) {
  const uint32_t status = pqfpga_signing_check_stream(stream, &FRAMING);
  if (status != PQFPGA_OK) {
    return status;
  }
  const pqfpga_toy_key *key = stream->key;
  pqfpga_signing call;
  describe_call(&call, stream->parameter_set, key->secret.byte_count, stream->job, 1);
  return pqfpga_signing_close_stream(&call, stream, signer, verifier, &key->secret);
}

uint32_t pqfpga_toy_sign_unchecked(pqfpga_device *signer, uint32_t size, const uint8_t *key,
                                   size_t key_bytes, pqfpga_toy_sign_job *jobs, size_t count) {
  const pqfpga_span secret = {key, key_bytes};
  pqfpga_signing call;
  describe_call(&call, size, key_bytes, jobs, count);
  return pqfpga_signing_unchecked(&call, signer, secret);
}

// The rest of a verification whose batch is open.
static uint32_t verify_jobs(pqfpga_batch *batch, uint32_t size, pqfpga_toy_verify_job *jobs) {
  const size_t count = batch->call.count;
  for (const pqfpga_toy_verify_job *job = jobs; job != jobs + count; job++) {
    const pqfpga_span signature = {job->signature, job->signature_bytes};
    pqfpga_message message;
    pqfpga_message_init(&message, size, 0, job->message, job->message_bytes);
    put_verifying(batch, &message, signature);
  }
  pqfpga_batch_run(batch);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = pqfpga_batch_take_status(batch, i);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_toy_verify(pqfpga_device *verifier, uint32_t size, const uint8_t *public_key,
                           size_t public_key_bytes, pqfpga_toy_verify_job *jobs, size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const pqfpga_span key = {public_key, public_key_bytes};
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, verifier, PQFPGA_TOY_IP_VERIFIER, size, count, 0);
  pqfpga_batch_require_ok(&batch, check_sizes(size, key.count, size));
  pqfpga_batch_open(&batch, &key);
  return verify_jobs(&batch, size, jobs);
}

uint32_t pqfpga_toy_verify_each(pqfpga_device *verifier, uint32_t size,
                                const pqfpga_span *public_keys, pqfpga_toy_verify_job *jobs,
                                size_t count) {
  if (jobs == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, verifier, PQFPGA_TOY_IP_VERIFIER, size, count, 0);
  pqfpga_batch_require(&batch, has_set(size), PQFPGA_BAD_PARAMETER_SET);
  pqfpga_batch_open_with_own_keys(&batch, public_keys, size);
  return verify_jobs(&batch, size, jobs);
}

uint32_t pqfpga_toy_verify_init(pqfpga_stream *stream, uint32_t size, const uint8_t *public_key,
                                size_t public_key_bytes, const uint8_t *signature,
                                size_t signature_bytes) {
  const pqfpga_span key = {public_key, public_key_bytes};
  const pqfpga_span blob = {signature, signature_bytes};
  pqfpga_message message;
  pqfpga_message_init(&message, size, 0, NULL, 0);
  const uint32_t refusal = check_sizes(size, key.count, size);
  return pqfpga_stream_open_to_verify(stream, &FRAMING, refusal, &message, key, blob);
}

uint32_t pqfpga_toy_verify_final(pqfpga_stream *stream, pqfpga_device *verifier) {
  return pqfpga_stream_verify(stream, &FRAMING, verifier, PQFPGA_TOY_IP_VERIFIER,
                              stream != NULL ? stream->parameter_set : 0);
}
