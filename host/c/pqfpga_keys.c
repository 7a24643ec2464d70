#include "pqfpga_keys.h"
#include "pqfpga_fresh.h"
#include "pqfpga_secrets.h"

static uint32_t check_length(const pqfpga_key_rules *rules, pqfpga_span key, size_t bytes) {
  if (!rules->is_known_set) {
    return PQFPGA_BAD_PARAMETER_SET;
  }
  if (key.count != bytes) {
    return PQFPGA_KEY_LENGTH;
  }
  return key.bytes != NULL ? PQFPGA_OK : PQFPGA_ERROR_ARGUMENT;
}

uint32_t pqfpga_keys_check_secret(const pqfpga_key_rules *rules, pqfpga_span key,
                                  const pqfpga_span *seed, uint8_t *public_key) {
  uint32_t status = check_length(rules, key, rules->secret_key_bytes);
  if (status == PQFPGA_OK) {
    status = rules->check_secret_key(rules->parameter_set, key.bytes, public_key);
  }
  if (status == PQFPGA_OK && seed != NULL && rules->check_seed != NULL) {
    status = rules->check_seed(rules->parameter_set, *seed, key.bytes);
  }
  if (status == PQFPGA_OK && public_key != NULL && rules->check_pair != NULL) {
    status = rules->check_pair(rules->parameter_set, key.bytes, public_key);
  }
  pqfpga_wipe_stack();
  return status;
}

static void init_alone(pqfpga_batch *batch, const pqfpga_key_rules *rules, pqfpga_device *device,
                       uint32_t identity, uint32_t selector, size_t result_bytes) {
  pqfpga_batch_init(batch, device, identity, selector, 1, result_bytes);
  batch->has_secret_results = true;
  pqfpga_batch_require(batch, rules->is_known_set, PQFPGA_BAD_PARAMETER_SET);
}

// Run one job that has only a blob. If it succeeds, its result is in the memory.
static bool run_alone(pqfpga_batch *batch, pqfpga_span blob) {
  pqfpga_batch_open(batch, NULL);
  pqfpga_batch_put_job(batch, 0, 0, blob, PQFPGA_NO_BYTES, NULL, 0);
  pqfpga_batch_run(batch);
  return pqfpga_batch_take_status(batch, 0) == PQFPGA_OK;
}

// A word at a time, to keep a second key off the stack.
static bool result_has(const pqfpga_batch *batch, size_t first_word, const uint8_t *bytes,
                       size_t count) {
  uint32_t difference = 0;
  for (size_t done = 0; done < count; done += 8) {
    uint8_t word[8];
    pqfpga_batch_get_bytes(batch, first_word + done / 8, word, sizeof word);
    difference |= pqfpga_difference(word, bytes + done, count - done < 8 ? count - done : 8);
  }
  return difference == 0;
}

uint32_t pqfpga_keys_generate(const pqfpga_key_rules *rules, pqfpga_device *device,
                              uint32_t identity, uint32_t selector, const uint8_t *seed,
                              uint8_t *public_key, uint8_t *secret_key) {
  const pqfpga_span blob = {seed, rules->seed_bytes};
  const pqfpga_span made = {secret_key, rules->secret_key_bytes};
  pqfpga_batch batch;
  init_alone(&batch, rules, device, identity, selector,
             PQFPGA_KEY_PAIR_BYTES(rules->public_key_bytes, made.count));
  pqfpga_batch_require(&batch, seed != NULL && public_key != NULL && secret_key != NULL,
                       PQFPGA_ERROR_ARGUMENT);
  pqfpga_fresh_require_filled(&batch, blob, PQFPGA_ERROR_SEED);
  if (run_alone(&batch, blob)) {
    pqfpga_batch_get_bytes(&batch, pqfpga_words_for(rules->public_key_bytes), secret_key,
                           made.count);
    if (rules->check_pair != NULL) {
      pqfpga_batch_get_bytes(&batch, 0, public_key, rules->public_key_bytes);
    }
    if (pqfpga_keys_check_secret(rules, made, &blob, public_key) != PQFPGA_OK ||
        !result_has(&batch, 0, public_key, rules->public_key_bytes)) {
      pqfpga_wipe(public_key, rules->public_key_bytes);
      pqfpga_wipe(secret_key, made.count);
      batch.status = PQFPGA_ERROR_RESULT;
    }
  }
  return pqfpga_batch_end(&batch);
}

uint32_t pqfpga_keys_expand(const pqfpga_key_rules *rules, pqfpga_device *device, uint32_t identity,
                            uint32_t selector, pqfpga_span secret_key, uint8_t *expanded_key) {
  pqfpga_batch batch;
  init_alone(&batch, rules, device, identity, selector, rules->expanded_key_bytes);
  pqfpga_batch_require(&batch, expanded_key != NULL, PQFPGA_ERROR_ARGUMENT);
  // The IP would seal a damaged key under a good checksum.
  pqfpga_batch_require_ok(&batch, pqfpga_keys_check_secret(rules, secret_key, NULL, NULL));
  if (run_alone(&batch, secret_key)) {
    pqfpga_batch_get_bytes(&batch, 0, expanded_key, rules->expanded_key_bytes);
  }
  return pqfpga_batch_end(&batch);
}

static uint32_t finish_handle(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                              uint8_t *public_key, pqfpga_span key, uint32_t status) {
  pqfpga_wipe(handle, sizeof *handle);
  handle->bytes = NULL;
  if (status == PQFPGA_OK) {
    handle->bytes = key.bytes;
    handle->byte_count = key.count;
    handle->parameter_set = rules->parameter_set;
  } else if (rules->is_known_set) {
    // What a damaged key gives for a public key says something of the sound one.
    pqfpga_wipe(public_key, rules->public_key_bytes);
  }
  return status;
}

// Its caller then wipes the stack, where this may have saved a register that a check had left.
static uint32_t finish_encoded_handle(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                      uint8_t *public_key, pqfpga_span secret_key,
                                      uint32_t status) {
  if (finish_handle(rules, handle, public_key, secret_key, status) == PQFPGA_OK) {
    handle->has_fingerprint = true;
    handle->fingerprint = pqfpga_fingerprint(secret_key.bytes, secret_key.count);
  }
  return status;
}

uint32_t pqfpga_keys_from_secret(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                 uint8_t *public_key, pqfpga_span secret_key) {
  uint32_t status = pqfpga_keys_check_secret(rules, secret_key, NULL, public_key);
  status = finish_encoded_handle(rules, handle, public_key, secret_key, status);
  pqfpga_wipe_stack();
  return status;
}

static uint32_t copy_public_key(const pqfpga_key_rules *rules, pqfpga_span given,
                                uint8_t *public_key) {
  const uint32_t status = check_length(rules, given, rules->public_key_bytes);
  for (size_t i = 0; status == PQFPGA_OK && i < given.count; i++) {
    public_key[i] = given.bytes[i];
  }
  return status;
}

uint32_t pqfpga_keys_from_pair(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                               uint8_t *public_key, pqfpga_span secret_key,
                               pqfpga_span given_public_key) {
  uint32_t status = copy_public_key(rules, given_public_key, public_key);
  if (status == PQFPGA_OK) {
    status = pqfpga_keys_check_secret(rules, secret_key, NULL, public_key);
  }
  status = finish_encoded_handle(rules, handle, public_key, secret_key, status);
  pqfpga_wipe_stack();
  return status;
}

uint32_t pqfpga_keys_from_keygen(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                 uint8_t *public_key, pqfpga_span secret_key, pqfpga_device *device,
                                 uint32_t identity, uint32_t selector) {
  const pqfpga_span seed = {secret_key.bytes, rules->seed_bytes};
  const size_t public_words = pqfpga_words_for(rules->public_key_bytes);
  pqfpga_batch batch;
  init_alone(&batch, rules, device, identity, selector,
             PQFPGA_KEY_PAIR_BYTES(rules->public_key_bytes, rules->secret_key_bytes));
  pqfpga_batch_require_ok(&batch, pqfpga_keys_check_secret(rules, secret_key, NULL, NULL));
  if (run_alone(&batch, seed)) {
    // With a seed that it rejects, the IP goes on to another key, which starts with another seed.
    pqfpga_batch_require(&batch,
                         result_has(&batch, public_words, secret_key.bytes, secret_key.count),
                         PQFPGA_ERROR_KEY_MISMATCH);
    pqfpga_batch_get_bytes(&batch, 0, public_key, rules->public_key_bytes);
    pqfpga_batch_require(
        &batch, rules->check_pair(rules->parameter_set, secret_key.bytes, public_key) == PQFPGA_OK,
        PQFPGA_ERROR_RESULT);
  }
  const uint32_t status =
      finish_encoded_handle(rules, handle, public_key, secret_key, pqfpga_batch_end(&batch));
  pqfpga_wipe_stack();
  return status;
}

static uint32_t take_public_key(const pqfpga_key_rules *rules, pqfpga_span encoded_key,
                                uint8_t *public_key) {
  if (encoded_key.count == rules->secret_key_bytes) {
    return pqfpga_keys_check_secret(rules, encoded_key, NULL, public_key);
  }
  return copy_public_key(rules, encoded_key, public_key);
}

uint32_t pqfpga_keys_from_expanded(const pqfpga_key_rules *rules, pqfpga_signing_key *handle,
                                   uint8_t *public_key, pqfpga_span expanded_key,
                                   pqfpga_span encoded_key) {
  uint32_t status = check_length(rules, expanded_key, rules->expanded_key_bytes);
  if (status == PQFPGA_OK) {
    status = take_public_key(rules, encoded_key, public_key);
  }
  if (status == PQFPGA_OK) {
    status = rules->check_public_key(rules->parameter_set, public_key, expanded_key.bytes);
  }
  return finish_handle(rules, handle, public_key, expanded_key, status);
}

const pqfpga_signing_key *pqfpga_keys_secret_of(const void *handle) {
  static const pqfpga_signing_key NEVER_MADE = {NULL, 0, 0, false, 0};
  return handle != NULL ? handle : &NEVER_MADE;
}

uint32_t pqfpga_keys_check_handle(const pqfpga_signing_key *handle) {
  if (handle->bytes == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const bool has_changed =
      handle->has_fingerprint &&
      pqfpga_fingerprint(handle->bytes, handle->byte_count) != handle->fingerprint;
  return has_changed ? PQFPGA_KEY_CHECKSUM : PQFPGA_OK;
}
