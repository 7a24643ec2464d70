// A call's memory holds its key, if it has one, then its jobs, then its results.
#include "pqfpga_falcon.h"
#include "pqfpga_call.h"

typedef struct {
  uint32_t logn;
  size_t count;
  size_t key_bytes;
  uint64_t job_words;
  size_t record_words;
} batch;

static size_t words_for(size_t bytes) { return bytes / 8 + (bytes % 8 != 0); }

static int is_span(const uint8_t *bytes, size_t count) { return bytes != NULL || count == 0; }

static int is_zero(const uint8_t seed[PQFPGA_FALCON_SEED_BYTES]) {
  unsigned bits = 0;
  for (size_t i = 0; i < PQFPGA_FALCON_SEED_BYTES; i++) {
    bits |= seed[i];
  }
  return bits == 0;
}

static void erase(volatile uint8_t seed[PQFPGA_FALCON_SEED_BYTES]) {
  for (size_t i = 0; i < PQFPGA_FALCON_SEED_BYTES; i++) {
    seed[i] = 0;
  }
}

// What the IP would say, said before a wrong degree or count can size a copy.
static uint32_t check_shape(uint32_t logn, size_t count) {
  if (logn != 9 && logn != 10) {
    return PQFPGA_FALCON_BAD_PARAMETER_SET;
  }
  return count == 0 || count > PQFPGA_FALCON_MAX_BATCH ? PQFPGA_FALCON_BAD_COUNT : PQFPGA_OK;
}

// Saturates, so that a sum over a batch cannot wrap.
static uint32_t message_words(size_t bytes) {
  const size_t words = words_for(bytes);
  return words < PQFPGA_FALCON_MAX_JOB_WORDS ? (uint32_t)words : PQFPGA_FALCON_MAX_JOB_WORDS;
}

static size_t first_result(const batch *b) {
  return words_for(b->key_bytes) + (size_t)b->job_words;
}

static uint32_t begin(pqfpga_device *device, uint32_t identity, const batch *b) {
  if (b->job_words > PQFPGA_FALCON_MAX_JOB_WORDS) {
    return PQFPGA_FALCON_BAD_JOB_WORDS;
  }
  return pqfpga_begin(device, identity, first_result(b) + b->count * b->record_words);
}

static void put_header(pqfpga_device *device, size_t blob_bytes, size_t message_bytes,
                       uint8_t format) {
  pqfpga_put_word(device, (uint64_t)message_bytes << PQFPGA_FALCON_JOB_MESSAGE_SHIFT |
                              (uint64_t)blob_bytes << PQFPGA_FALCON_JOB_BLOB_SHIFT |
                              (uint64_t)format << PQFPGA_FALCON_JOB_FORMAT_SHIFT);
}

static uint32_t run(pqfpga_device *device, const batch *b) {
  const size_t result_words = b->count * b->record_words;
  // Zero is no status, so a result that never arrives cannot pass for an earlier one.
  for (size_t i = 0; i < result_words; i++) {
    pqfpga_put_word(device, 0);
  }
  pqfpga_set_pointer(device, PQFPGA_FALCON_REGISTER_JOBS, words_for(b->key_bytes));
  pqfpga_set_pointer(device, PQFPGA_FALCON_REGISTER_RESULTS, first_result(b));
  pqfpga_set_scalar(device, PQFPGA_FALCON_REGISTER_LOGN, b->logn);
  pqfpga_set_scalar(device, PQFPGA_FALCON_REGISTER_COUNT, (uint32_t)b->count);
  pqfpga_set_scalar(device, PQFPGA_FALCON_REGISTER_JOB_WORDS, (uint32_t)b->job_words);
  pqfpga_set_scalar(device, PQFPGA_FALCON_REGISTER_RESULT_WORDS, (uint32_t)result_words);
  if (b->key_bytes != 0) {
    pqfpga_set_pointer(device, PQFPGA_FALCON_REGISTER_KEY, 0);
    pqfpga_set_scalar(device, PQFPGA_FALCON_REGISTER_KEY_BYTES, (uint32_t)b->key_bytes);
  }
  const uint32_t returned = pqfpga_run(device);
  // The call never returns a verdict, and a faulty one must not be passed on as such.
  return returned == PQFPGA_FALCON_VALID ? PQFPGA_ERROR_RESULT : returned;
}

static uint64_t status_word(const pqfpga_device *device, const batch *b, size_t index) {
  return device->platform->memory[first_result(b) + (index + 1) * b->record_words - 1];
}

static uint32_t status_of(uint64_t word) {
  const uint32_t status = (uint32_t)(word >> PQFPGA_FALCON_RESULT_STATUS_SHIFT);
  return status != 0 && status < PQFPGA_ERROR_ARGUMENT ? status : PQFPGA_ERROR_RESULT;
}

// Run one job that has only a blob. On PQFPGA_OK the result is in the memory.
static uint32_t run_single(pqfpga_device *device, const batch *b, const uint8_t *blob,
                           size_t blob_bytes) {
  put_header(device, blob_bytes, 0, PQFPGA_FALCON_FORMAT_ANY);
  pqfpga_put_bytes(device, blob, blob_bytes);
  const uint32_t outcome = run(device, b);
  return outcome == PQFPGA_OK ? status_of(status_word(device, b, 0)) : outcome;
}

uint32_t pqfpga_falcon_keygen(pqfpga_device *device, uint32_t logn,
                              const uint8_t seed[PQFPGA_FALCON_SEED_BYTES], uint8_t *public_key,
                              uint8_t *secret_key) {
  if (seed == NULL || public_key == NULL || secret_key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  uint32_t outcome = check_shape(logn, 1);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  if (is_zero(seed)) {
    return PQFPGA_ERROR_SEED;
  }
  const size_t public_bytes = PQFPGA_FALCON_PUBLIC_KEY_BYTES(logn);
  const size_t secret_bytes = PQFPGA_FALCON_SECRET_KEY_BYTES(logn);
  const batch b = {logn, 1, 0, 1 + words_for(PQFPGA_FALCON_SEED_BYTES),
                   words_for(public_bytes) + words_for(secret_bytes) + 1};
  outcome = begin(device, PQFPGA_FALCON_IP_KEYGEN, &b);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  outcome = run_single(device, &b, seed, PQFPGA_FALCON_SEED_BYTES);
  if (outcome == PQFPGA_OK) {
    pqfpga_get_bytes(device, first_result(&b), public_key, public_bytes);
    pqfpga_get_bytes(device, first_result(&b) + words_for(public_bytes), secret_key, secret_bytes);
  }
  return pqfpga_end(device, outcome);
}

uint32_t pqfpga_falcon_expand_privkey(pqfpga_device *device, uint32_t logn,
                                      const uint8_t *secret_key, size_t secret_key_bytes,
                                      uint8_t *expanded_key) {
  if (secret_key == NULL || expanded_key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  uint32_t outcome = check_shape(logn, 1);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  if (secret_key_bytes != PQFPGA_FALCON_SECRET_KEY_BYTES(logn)) {
    return PQFPGA_FALCON_KEY_LENGTH;
  }
  const size_t expanded_bytes = PQFPGA_FALCON_EXPANDED_KEY_BYTES(logn);
  const batch b = {logn, 1, 0, 1 + words_for(secret_key_bytes), words_for(expanded_bytes) + 1};
  outcome = begin(device, PQFPGA_FALCON_IP_EXPAND_PRIVKEY, &b);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  outcome = run_single(device, &b, secret_key, secret_key_bytes);
  if (outcome == PQFPGA_OK) {
    pqfpga_get_bytes(device, first_result(&b), expanded_key, expanded_bytes);
  }
  return pqfpga_end(device, outcome);
}

// The checks that signing and verifying share.
static uint32_t check_keyed(const batch *b, const void *jobs, const uint8_t *key,
                            size_t right_key_bytes) {
  const uint32_t outcome = check_shape(b->logn, b->count);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  if (jobs == NULL || key == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  return b->key_bytes == right_key_bytes ? PQFPGA_OK : PQFPGA_FALCON_KEY_LENGTH;
}

static uint32_t begin_signing(pqfpga_device *device, batch *b, const uint8_t *key,
                              const pqfpga_falcon_sign_job *jobs) {
  const uint32_t outcome = check_keyed(b, jobs, key, PQFPGA_FALCON_EXPANDED_KEY_BYTES(b->logn));
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  for (const pqfpga_falcon_sign_job *job = jobs; job != jobs + b->count; job++) {
    if (!is_span(job->message, job->message_bytes)) {
      return PQFPGA_ERROR_ARGUMENT;
    }
    if (is_zero(job->seed)) {
      return PQFPGA_ERROR_SEED;
    }
    b->job_words += 1 + words_for(sizeof job->seed) + words_for(sizeof job->nonce) +
                    message_words(job->message_bytes);
  }
  return begin(device, PQFPGA_FALCON_IP_SIGN, b);
}

static void take_signature(const pqfpga_device *device, const batch *b, size_t index,
                           pqfpga_falcon_sign_job *job) {
  const uint64_t word = status_word(device, b, index);
  const uint32_t length = (uint32_t)(word >> PQFPGA_FALCON_RESULT_LENGTH_SHIFT);
  const int fits = length <= PQFPGA_FALCON_CT_SIGNATURE_BYTES(b->logn);
  job->status = fits ? status_of(word) : PQFPGA_ERROR_RESULT;
  if (job->status == PQFPGA_OK) {
    pqfpga_get_bytes(device, first_result(b) + index * b->record_words, job->signature, length);
    job->signature_bytes = length;
  }
}

uint32_t pqfpga_falcon_sign(pqfpga_device *device, uint32_t logn, const uint8_t *expanded_key,
                            size_t expanded_key_bytes, uint8_t format, pqfpga_falcon_sign_job *jobs,
                            size_t count) {
  batch b = {logn, count, expanded_key_bytes, 0,
             words_for(PQFPGA_FALCON_CT_SIGNATURE_BYTES(logn)) + 1};
  const uint32_t begun = begin_signing(device, &b, expanded_key, jobs);
  uint32_t ran = begun;
  if (begun == PQFPGA_OK) {
    pqfpga_put_bytes(device, expanded_key, expanded_key_bytes);
    for (pqfpga_falcon_sign_job *job = jobs; job != jobs + count; job++) {
      put_header(device, sizeof job->seed, job->message_bytes, format);
      pqfpga_put_bytes(device, job->seed, sizeof job->seed);
      pqfpga_put_bytes(device, job->nonce, sizeof job->nonce);
      pqfpga_put_bytes(device, job->message, job->message_bytes);
      erase(job->seed);
    }
    ran = run(device, &b);
  }
  uint32_t outcome = ran;
  for (size_t i = 0; jobs != NULL && i < count; i++) {
    jobs[i].status = ran;
    jobs[i].signature_bytes = 0;
    if (ran == PQFPGA_OK) {
      take_signature(device, &b, i, &jobs[i]);
    }
    outcome = outcome == PQFPGA_OK ? jobs[i].status : outcome;
  }
  return begun == PQFPGA_OK ? pqfpga_end(device, outcome) : outcome;
}

// A signature too long for any format goes as an empty one, which the IP calls malformed.
static size_t bytes_to_send(const pqfpga_falcon_verify_job *job) {
  return job->signature_bytes <= PQFPGA_FALCON_MAX_SIGNATURE_BYTES ? job->signature_bytes : 0;
}

static uint32_t begin_verifying(pqfpga_device *device, batch *b, const uint8_t *key,
                                const pqfpga_falcon_verify_job *jobs) {
  const uint32_t outcome = check_keyed(b, jobs, key, PQFPGA_FALCON_PUBLIC_KEY_BYTES(b->logn));
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  for (const pqfpga_falcon_verify_job *job = jobs; job != jobs + b->count; job++) {
    if (!is_span(job->message, job->message_bytes) ||
        !is_span(job->signature, job->signature_bytes)) {
      return PQFPGA_ERROR_ARGUMENT;
    }
    b->job_words += 1 + words_for(bytes_to_send(job)) + message_words(job->message_bytes);
  }
  return begin(device, PQFPGA_FALCON_IP_VERIFY, b);
}

uint32_t pqfpga_falcon_verify(pqfpga_device *device, uint32_t logn, const uint8_t *public_key,
                              size_t public_key_bytes, uint8_t format,
                              pqfpga_falcon_verify_job *jobs, size_t count) {
  batch b = {logn, count, public_key_bytes, 0, 1};
  const uint32_t begun = begin_verifying(device, &b, public_key, jobs);
  uint32_t ran = begun;
  if (begun == PQFPGA_OK) {
    pqfpga_put_bytes(device, public_key, public_key_bytes);
    for (const pqfpga_falcon_verify_job *job = jobs; job != jobs + count; job++) {
      put_header(device, bytes_to_send(job), job->message_bytes, format);
      pqfpga_put_bytes(device, job->signature, bytes_to_send(job));
      pqfpga_put_bytes(device, job->message, job->message_bytes);
    }
    ran = run(device, &b);
  }
  uint32_t outcome = ran == PQFPGA_OK ? PQFPGA_FALCON_VALID : ran;
  for (size_t i = 0; jobs != NULL && i < count; i++) {
    jobs[i].status = ran == PQFPGA_OK ? status_of(status_word(device, &b, i)) : ran;
    outcome = outcome == PQFPGA_FALCON_VALID ? jobs[i].status : outcome;
  }
  return begun == PQFPGA_OK ? pqfpga_end(device, outcome) : outcome;
}
