#include "pqfpga_batch.h"

const pqfpga_span PQFPGA_NO_BYTES = {NULL, 0};

static bool gives_verdicts(const pqfpga_batch *batch) { return batch->result_bytes == 0; }

static uint32_t success(const pqfpga_batch *batch) {
  return gives_verdicts(batch) ? PQFPGA_VALID : PQFPGA_OK;
}

static size_t record_words(const pqfpga_batch *batch) {
  return pqfpga_words_for(batch->result_bytes) + 1;
}

static size_t result_words(const pqfpga_batch *batch) {
  const size_t spare = batch->has_secret_results ? PQFPGA_BUS_BUFFER_WORDS : 0;
  return batch->call.count * record_words(batch) + spare;
}

static size_t record_start(const pqfpga_batch *batch, size_t index) {
  return batch->call.first_result + index * record_words(batch);
}

// Zeros after the jobs, which the IP drains, push the secrets out of its bus adapter.
static size_t trailing_words(const pqfpga_batch *batch) {
  return gives_verdicts(batch) ? 0 : PQFPGA_BUS_BUFFER_WORDS;
}

static size_t alignment_mask(const pqfpga_batch *batch) {
  const pqfpga_ordinary_memory *ordinary = batch->device->ordinary;
  return ordinary != NULL ? ordinary->buffer_alignment_words - 1 : 0;
}

// Where a buffer may start, at or after this word.
static size_t aligned(const pqfpga_batch *batch, size_t word) {
  return (word + alignment_mask(batch)) & ~alignment_mask(batch);
}

void pqfpga_batch_init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity,
                       uint32_t parameter_set, size_t count, size_t result_bytes) {
  batch->device = device;
  batch->identity = identity;
  batch->call.parameter_set = parameter_set;
  batch->call.count = count;
  batch->call.key_bytes = 0;
  batch->call.first_job = 0;
  batch->call.job_words = 0;
  batch->call.first_result = 0;
  batch->result_bytes = result_bytes;
  batch->has_memory = false;
  batch->job_room = 0;
  batch->own_keys = batch->next_key = NULL;
  batch->is_ahead = false;
  batch->is_rehearsal = false;
  batch->has_secret_results = false;
  batch->status = PQFPGA_OK;
  batch->summary = success(batch);
}

void pqfpga_batch_require(pqfpga_batch *batch, bool condition, uint32_t failure) {
  if (pqfpga_batch_is_ok(batch) && !condition) {
    batch->status = failure;
  }
}

static void require_span(pqfpga_batch *batch, pqfpga_span span) {
  pqfpga_batch_require(batch, span.bytes != NULL || span.count == 0, PQFPGA_ERROR_ARGUMENT);
}

// What is left beside the key and all that pqfpga_batch_seal adds.
static void find_job_room(pqfpga_batch *batch) {
  const size_t words = pqfpga_memory_words(batch->device);
  const size_t end = batch->call.first_job + trailing_words(batch);
  const uint64_t needed = (uint64_t)aligned(batch, end) + result_words(batch);
  pqfpga_batch_require(batch, needed <= words, PQFPGA_ERROR_MEMORY);
  batch->job_room = ((words - result_words(batch)) & ~alignment_mask(batch)) - end;
}

void pqfpga_batch_open(pqfpga_batch *batch, const pqfpga_span *key) {
  pqfpga_batch_require(batch, batch->call.count != 0 && batch->call.count <= PQFPGA_MAX_BATCH,
                       PQFPGA_BAD_COUNT);
  if (key != NULL) {
    require_span(batch, *key);
    batch->call.key_bytes = key->count;
  }
  if (pqfpga_batch_is_ok(batch) && !batch->is_ahead) {
    batch->status = pqfpga_begin(batch->device, batch->identity);
  }
  batch->has_memory = pqfpga_batch_is_ok(batch);
  if (batch->has_memory) {
    batch->call.parameter_set += pqfpga_added_selector(batch->device->identity, batch->identity);
    batch->call.first_job = aligned(batch, pqfpga_words_for(batch->call.key_bytes));
    find_job_room(batch);
  }
  if (pqfpga_batch_is_ok(batch) && !batch->is_rehearsal && key != NULL) {
    pqfpga_put_span(batch->device, key);
    batch->device->used_words = batch->call.first_job;
  }
}

void pqfpga_batch_open_with_own_keys(pqfpga_batch *batch, const pqfpga_span keys[],
                                     size_t key_bytes) {
  pqfpga_batch_require(batch, keys != NULL, PQFPGA_ERROR_ARGUMENT);
  batch->call.parameter_set += PQFPGA_SELECT_OWN_KEYS;
  batch->own_keys = batch->next_key = keys;
  batch->own_key_bytes = key_bytes;
  pqfpga_batch_open(batch, NULL);
  // All at once, so that a job under the batch's key pays for no sum.
  if (pqfpga_batch_is_ok(batch)) {
    batch->call.job_words = batch->call.count * pqfpga_words_for(key_bytes);
  }
}

// Zeros stand in for a key of a wrong length. Anyone could sign under those, so that job also gets
// flags which every verifier refuses.
static void put_header_and_key(pqfpga_batch *batch, uint64_t header) {
  const pqfpga_span *key = batch->next_key++;
  require_span(batch, *key);
  if (key->bytes != NULL && key->count == batch->own_key_bytes) {
    pqfpga_put_word(batch->device, header);
    pqfpga_put_span(batch->device, key);
  } else {
    pqfpga_put_word(batch->device, header | (uint64_t)UINT8_MAX << PQFPGA_JOB_FLAGS_SHIFT);
    pqfpga_put_zeros(batch->device, pqfpga_words_for(batch->own_key_bytes));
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
  batch->call.job_words += 1 + pqfpga_words_for(blob.count) + pqfpga_words_for(extra.count) +
                           pqfpga_words_for(message_bytes);
  pqfpga_batch_require(batch, batch->call.job_words + trailing_words(batch) <= PQFPGA_MAX_JOB_WORDS,
                       PQFPGA_BAD_JOB_WORDS);
  pqfpga_batch_require(batch, batch->call.job_words <= batch->job_room, PQFPGA_ERROR_MEMORY);
  if (!pqfpga_batch_is_ok(batch) || batch->is_rehearsal) {
    return;
  }
  const uint64_t header = (uint64_t)message_bytes << PQFPGA_JOB_MESSAGE_SHIFT |
                          (uint64_t)blob.count << PQFPGA_JOB_BLOB_SHIFT |
                          (uint64_t)format << PQFPGA_JOB_FORMAT_SHIFT |
                          (uint64_t)flags << PQFPGA_JOB_FLAGS_SHIFT;
  if (batch->next_key == NULL) {
    pqfpga_put_word(batch->device, header);
  } else {
    put_header_and_key(batch, header);
  }
  pqfpga_put_span(batch->device, &blob);
  if (extra.count != 0) {
    pqfpga_put_span(batch->device, &extra);
  }
  if (parts == 1) {
    pqfpga_put_span(batch->device, message);
  } else {
    pqfpga_put_joined(batch->device, message, parts);
  }
}

void pqfpga_batch_seal(pqfpga_batch *batch) {
  if (!pqfpga_batch_is_ok(batch)) {
    return;
  }
  pqfpga_put_zeros(batch->device, trailing_words(batch));
  batch->call.job_words += trailing_words(batch);
  batch->call.first_result = aligned(batch, batch->device->used_words);
  batch->device->used_words = batch->call.first_result;
  // Zero is no status, so a result that never arrives cannot pass for an earlier one.
  for (size_t index = 0; index < batch->call.count; index++) {
    batch->device->used_words += record_words(batch) - 1;
    pqfpga_put_word(batch->device, 0);
  }
  batch->device->used_words = batch->call.first_result + result_words(batch);
}

// The IP cannot know that it was given zeros for such a key.
static void note_wrong_key_lengths(const pqfpga_batch *batch) {
  for (size_t index = 0; index < batch->call.count; index++) {
    if (batch->own_keys[index].count != batch->own_key_bytes) {
      batch->device->platform->memory[record_start(batch, index + 1) - 1] =
          (uint64_t)PQFPGA_KEY_LENGTH << PQFPGA_RESULT_STATUS_SHIFT;
    }
  }
}

void pqfpga_batch_run(pqfpga_batch *batch) {
  pqfpga_batch_seal(batch);
  if (pqfpga_batch_is_ok(batch)) {
    batch->status = pqfpga_run(batch->device, &batch->call);
  }
  if (pqfpga_batch_is_ok(batch) && batch->own_keys != NULL) {
    note_wrong_key_lengths(batch);
  }
}

static uint64_t status_word(const pqfpga_batch *batch, size_t index) {
  return pqfpga_get_word(batch->device, record_start(batch, index + 1) - 1);
}

static uint32_t length_in(uint64_t word) { return (uint32_t)(word >> PQFPGA_RESULT_LENGTH_SHIFT); }

// Reads the status word once, so that the length that was checked is the one that is used.
static uint32_t take_status(pqfpga_batch *batch, size_t index, size_t room, size_t *length) {
  *length = 0;
  if (!pqfpga_batch_is_ok(batch)) {
    return batch->status;
  }
  const uint64_t word = status_word(batch, index);
  uint32_t status = (uint32_t)(word >> PQFPGA_RESULT_STATUS_SHIFT);
  const bool fits = length_in(word) <= batch->result_bytes && length_in(word) <= room;
  if (status == 0 || status >= PQFPGA_ERROR_ARGUMENT || !fits) {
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
  return take_status(batch, index, batch->result_bytes, &length);
}

uint32_t pqfpga_batch_take_result(pqfpga_batch *batch, size_t index, uint8_t *result, size_t room,
                                  size_t *length) {
  const uint32_t status = take_status(batch, index, room, length);
  pqfpga_get_bytes(batch->device, record_start(batch, index), result, *length);
  return status;
}

void pqfpga_batch_get_bytes(const pqfpga_batch *batch, size_t first_word, uint8_t *bytes,
                            size_t count) {
  pqfpga_get_bytes(batch->device, record_start(batch, 0) + first_word, bytes, count);
}

uint32_t pqfpga_batch_end(pqfpga_batch *batch) {
  // Zeroing a seed under a running signer would give a signature with known randomness.
  if (batch->has_memory && batch->status != PQFPGA_ERROR_TIMEOUT) {
    pqfpga_clear_memory(batch->device);
  }
  return pqfpga_batch_is_ok(batch) ? batch->summary : batch->status;
}
