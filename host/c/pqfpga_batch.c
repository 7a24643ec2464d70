#include "pqfpga_batch.h"
#include "pqfpga_call.h"

const pqfpga_span PQFPGA_NO_BYTES = {NULL, 0};

static size_t words_for(size_t bytes) { return bytes / 8 + (bytes % 8 != 0); }

static bool gives_verdicts(const pqfpga_batch *batch) { return batch->result_bytes == 0; }

static uint32_t success(const pqfpga_batch *batch) {
  return gives_verdicts(batch) ? PQFPGA_VALID : PQFPGA_OK;
}

static size_t record_words(const pqfpga_batch *batch) { return words_for(batch->result_bytes) + 1; }

static size_t result_words(const pqfpga_batch *batch) { return batch->count * record_words(batch); }

static size_t record_start(const pqfpga_batch *batch, size_t index) {
  return batch->first_result + index * record_words(batch);
}

// Zeros after the jobs, which the IP drains, push the secrets out of its bus adapter.
static size_t trailing_words(const pqfpga_batch *batch) {
  return gives_verdicts(batch) ? 0 : PQFPGA_BUS_BUFFER_BYTES / 8;
}

void pqfpga_batch_init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity,
                       uint32_t parameter_set, size_t count, size_t result_bytes) {
  batch->device = device;
  batch->identity = identity;
  batch->parameter_set = parameter_set;
  batch->count = count;
  batch->result_bytes = result_bytes;
  batch->key_bytes = 0;
  batch->first_job = 0;
  batch->first_result = 0;
  batch->has_memory = false;
  batch->status = PQFPGA_OK;
  batch->summary = success(batch);
}

void pqfpga_batch_require(pqfpga_batch *batch, bool condition, uint32_t failure) {
  if (pqfpga_batch_is_ok(batch) && !condition) {
    batch->status = failure;
  }
}

void pqfpga_batch_require_seed(pqfpga_batch *batch, const uint8_t *seed, size_t seed_bytes) {
  pqfpga_batch_require(batch, seed != NULL, PQFPGA_ERROR_ARGUMENT);
  unsigned bits = 0;
  for (size_t i = 0; pqfpga_batch_is_ok(batch) && i < seed_bytes; i++) {
    bits |= seed[i];
  }
  pqfpga_batch_require(batch, bits != 0, PQFPGA_ERROR_SEED);
}

static void require_span(pqfpga_batch *batch, pqfpga_span span) {
  pqfpga_batch_require(batch, span.bytes != NULL || span.count == 0, PQFPGA_ERROR_ARGUMENT);
}

// For `words` more, and for all that pqfpga_batch_run adds.
static void require_room(pqfpga_batch *batch, uint64_t words) {
  if (pqfpga_batch_is_ok(batch)) {
    const uint64_t needed = words + trailing_words(batch) + result_words(batch);
    pqfpga_batch_require(batch, needed <= pqfpga_free_words(batch->device), PQFPGA_ERROR_MEMORY);
  }
}

// The parts follow each other with no gap, and zeros fill the last word. Every shift is by a
// constant, since a 32-bit processor may call a library for any other.
static void put_joined(pqfpga_device *device, const pqfpga_span parts[], size_t count) {
  uint64_t word = 0;
  size_t filled = 0;
  for (size_t part = 0; part < count; part++) {
    for (size_t i = 0; i < parts[part].count; i++) {
      word = word >> 8 | (uint64_t)parts[part].bytes[i] << 56;
      if (++filled % 8 == 0) {
        pqfpga_put_word(device, word);
      }
    }
  }
  while (filled % 8 != 0) {
    word >>= 8;
    if (++filled % 8 == 0) {
      pqfpga_put_word(device, word);
    }
  }
}

static void put_zeros(pqfpga_device *device, size_t words) {
  for (size_t i = 0; i < words; i++) {
    pqfpga_put_word(device, 0);
  }
}

static void get_bytes(const pqfpga_device *device, size_t first_word, uint8_t *bytes,
                      size_t count) {
  uint64_t word = 0;
  for (size_t i = 0; i < count; i++) {
    word = i % 8 == 0 ? pqfpga_get_word(device, first_word + i / 8) : word >> 8;
    bytes[i] = (uint8_t)word;
  }
}

void pqfpga_batch_open(pqfpga_batch *batch, const pqfpga_span *key) {
  pqfpga_batch_require(batch, batch->count != 0 && batch->count <= PQFPGA_MAX_BATCH,
                       PQFPGA_BAD_COUNT);
  if (key != NULL) {
    require_span(batch, *key);
    batch->key_bytes = key->count;
  }
  if (pqfpga_batch_is_ok(batch)) {
    batch->status = pqfpga_begin(batch->device, batch->identity);
  }
  batch->has_memory = pqfpga_batch_is_ok(batch);
  batch->first_job = words_for(batch->key_bytes);
  require_room(batch, batch->first_job);
  if (pqfpga_batch_is_ok(batch) && key != NULL) {
    put_joined(batch->device, key, 1);
  }
}

void pqfpga_batch_put_job(pqfpga_batch *batch, uint8_t format, uint8_t flags, pqfpga_span blob,
                          pqfpga_span extra, const pqfpga_span message[], size_t parts) {
  require_span(batch, blob);
  size_t message_bytes = 0;
  for (size_t part = 0; part < parts; part++) {
    require_span(batch, message[part]);
    // Checked part by part, so that the sum cannot wrap.
    pqfpga_batch_require(batch, message[part].count <= 8 * PQFPGA_MAX_JOB_WORDS - message_bytes,
                         PQFPGA_BAD_JOB_WORDS);
    message_bytes += message[part].count;
  }
  if (!pqfpga_batch_is_ok(batch)) {
    return;
  }
  const size_t earlier = batch->device->used_words - batch->first_job;
  const size_t words =
      1 + words_for(blob.count) + words_for(extra.count) + words_for(message_bytes);
  pqfpga_batch_require(batch, earlier + words + trailing_words(batch) <= PQFPGA_MAX_JOB_WORDS,
                       PQFPGA_BAD_JOB_WORDS);
  require_room(batch, words);
  if (!pqfpga_batch_is_ok(batch)) {
    return;
  }
  pqfpga_put_word(batch->device, (uint64_t)message_bytes << PQFPGA_JOB_MESSAGE_SHIFT |
                                     (uint64_t)blob.count << PQFPGA_JOB_BLOB_SHIFT |
                                     (uint64_t)format << PQFPGA_JOB_FORMAT_SHIFT |
                                     (uint64_t)flags << PQFPGA_JOB_FLAGS_SHIFT);
  put_joined(batch->device, &blob, 1);
  put_joined(batch->device, &extra, 1);
  put_joined(batch->device, message, parts);
}

void pqfpga_batch_spend_seed(const pqfpga_batch *batch, uint8_t *seed, size_t seed_bytes) {
  volatile uint8_t *kept = seed; // or the compiler may drop stores that nothing reads
  for (size_t i = 0; pqfpga_batch_is_ok(batch) && i < seed_bytes; i++) {
    kept[i] = 0;
  }
}

void pqfpga_batch_run(pqfpga_batch *batch) {
  if (!pqfpga_batch_is_ok(batch)) {
    return;
  }
  pqfpga_device *device = batch->device;
  put_zeros(device, trailing_words(batch));
  batch->first_result = device->used_words;
  // Zero is no status, so a result that never arrives cannot pass for an earlier one.
  put_zeros(device, result_words(batch));

  pqfpga_set_pointer(device, PQFPGA_REGISTER_JOBS, batch->first_job);
  pqfpga_set_pointer(device, PQFPGA_REGISTER_RESULTS, batch->first_result);
  pqfpga_set_scalar(device, PQFPGA_REGISTER_PARAMETER_SET, batch->parameter_set);
  pqfpga_set_scalar(device, PQFPGA_REGISTER_COUNT, (uint32_t)batch->count);
  pqfpga_set_scalar(device, PQFPGA_REGISTER_JOB_WORDS,
                    (uint32_t)(batch->first_result - batch->first_job));
  pqfpga_set_scalar(device, PQFPGA_REGISTER_RESULT_WORDS, (uint32_t)result_words(batch));
  if (batch->key_bytes != 0) {
    pqfpga_set_pointer(device, PQFPGA_REGISTER_KEY, 0);
    pqfpga_set_scalar(device, PQFPGA_REGISTER_KEY_BYTES, (uint32_t)batch->key_bytes);
  }
  const uint32_t returned = pqfpga_run(device);
  // The call never returns a verdict, and a faulty one must not be passed on as such.
  batch->status = returned == PQFPGA_VALID ? PQFPGA_ERROR_RESULT : returned;
}

static uint64_t status_word(const pqfpga_batch *batch, size_t index) {
  return pqfpga_get_word(batch->device, record_start(batch, index + 1) - 1);
}

static uint32_t length_in(uint64_t word) { return (uint32_t)(word >> PQFPGA_RESULT_LENGTH_SHIFT); }

// Reads the status word once, so that the length that was checked is the one that is used.
static uint32_t take_status(pqfpga_batch *batch, size_t index, size_t *length) {
  *length = 0;
  if (!pqfpga_batch_is_ok(batch)) {
    return batch->status;
  }
  const uint64_t word = status_word(batch, index);
  uint32_t status = (uint32_t)(word >> PQFPGA_RESULT_STATUS_SHIFT);
  if (status == 0 || status >= PQFPGA_ERROR_ARGUMENT || length_in(word) > batch->result_bytes) {
    status = PQFPGA_ERROR_RESULT;
  }
  if (status == PQFPGA_OK) {
    *length = length_in(word);
  }
  if (batch->summary == success(batch)) {
    batch->summary = status;
  }
  return status;
}

uint32_t pqfpga_batch_take_status(pqfpga_batch *batch, size_t index) {
  size_t length = 0;
  return take_status(batch, index, &length);
}

uint32_t pqfpga_batch_take_result(pqfpga_batch *batch, size_t index, uint8_t *result,
                                  size_t *length) {
  const uint32_t status = take_status(batch, index, length);
  get_bytes(batch->device, record_start(batch, index), result, *length);
  return status;
}

uint32_t pqfpga_batch_end(pqfpga_batch *batch) {
  // Zeroing a seed under a running signer would give a signature with known randomness.
  if (batch->has_memory && batch->status != PQFPGA_ERROR_TIMEOUT) {
    pqfpga_clear_memory(batch->device);
  }
  return pqfpga_batch_is_ok(batch) ? batch->summary : batch->status;
}

// Run one job that has only a blob. If it succeeds, its result is in the memory.
static bool run_alone(pqfpga_batch *batch, pqfpga_span blob) {
  pqfpga_batch_open(batch, NULL);
  pqfpga_batch_put_job(batch, 0, 0, blob, PQFPGA_NO_BYTES, NULL, 0);
  pqfpga_batch_run(batch);
  return pqfpga_batch_take_status(batch, 0) == PQFPGA_OK;
}

uint32_t pqfpga_batch_keygen(pqfpga_batch *batch, pqfpga_span seed, uint8_t *public_key,
                             size_t public_key_bytes, uint8_t *secret_key) {
  pqfpga_batch_require(batch, public_key != NULL && secret_key != NULL, PQFPGA_ERROR_ARGUMENT);
  pqfpga_batch_require_seed(batch, seed.bytes, seed.count);
  if (run_alone(batch, seed)) {
    const size_t public_words = words_for(public_key_bytes);
    get_bytes(batch->device, batch->first_result, public_key, public_key_bytes);
    get_bytes(batch->device, batch->first_result + public_words, secret_key,
              batch->result_bytes - 8 * public_words);
  }
  return pqfpga_batch_end(batch);
}

uint32_t pqfpga_batch_expand_privkey(pqfpga_batch *batch, pqfpga_span secret_key,
                                     uint8_t *expanded_key) {
  pqfpga_batch_require(batch, expanded_key != NULL, PQFPGA_ERROR_ARGUMENT);
  if (run_alone(batch, secret_key)) {
    get_bytes(batch->device, batch->first_result, expanded_key, batch->result_bytes);
  }
  return pqfpga_batch_end(batch);
}
