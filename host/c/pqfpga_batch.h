// A batch of jobs in a device's memory, for the drivers of the schemes. Not for applications.
//
// The memory holds the key, if there is one, then the jobs, then the results. A driver calls the
// functions in the order of this file. The first failure sticks, and the later steps do nothing.
#ifndef PQFPGA_BATCH_H
#define PQFPGA_BATCH_H

#include <stdbool.h>

#include "pqfpga.h"

typedef struct {
  const uint8_t *bytes;
  size_t count;
} pqfpga_span;

extern const pqfpga_span PQFPGA_NO_BYTES;

typedef struct {
  pqfpga_device *device;
  uint32_t identity;
  uint32_t parameter_set;
  size_t count;
  size_t result_bytes;
  size_t key_bytes;
  size_t first_job, first_result; // in words
  bool has_memory;
  uint32_t status;  // PQFPGA_OK, or why the whole batch failed
  uint32_t summary; // the first status of a job that is not a success
} pqfpga_batch;

// `result_bytes` stand before each status word. With none, the results are verdicts: success is
// PQFPGA_VALID, and the batch holds no secret.
void pqfpga_batch_init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity,
                       uint32_t parameter_set, size_t count, size_t result_bytes);

static inline bool pqfpga_batch_is_ok(const pqfpga_batch *batch) {
  return batch->status == PQFPGA_OK;
}

void pqfpga_batch_require(pqfpga_batch *batch, bool condition, uint32_t failure);

// Refuses a null seed, and one of zeros.
void pqfpga_batch_require_seed(pqfpga_batch *batch, const uint8_t *seed, size_t seed_bytes);

// Check the count and the device, take its memory, and put the key there. `key` is null for an IP
// that takes none.
void pqfpga_batch_open(pqfpga_batch *batch, const pqfpga_span *key);

// One record. The blob has fewer than 2^16 bytes, `extra` has a size that the IP knows, and the
// message is its `parts` joined.
void pqfpga_batch_put_job(pqfpga_batch *batch, uint8_t format, uint8_t flags, pqfpga_span blob,
                          pqfpga_span extra, const pqfpga_span message[], size_t parts);

// Zero the caller's seed if the batch is going to run. Call it once every job has been put.
void pqfpga_batch_spend_seed(const pqfpga_batch *batch, uint8_t *seed, size_t seed_bytes);

void pqfpga_batch_run(pqfpga_batch *batch);

// The status of a job, or that of the batch if it failed as a whole.
uint32_t pqfpga_batch_take_status(pqfpga_batch *batch, size_t index);

// The same, and with PQFPGA_OK its result of up to `result_bytes`. Otherwise the length is zero.
uint32_t pqfpga_batch_take_result(pqfpga_batch *batch, size_t index, uint8_t *result,
                                  size_t *length);

// Give the memory back, cleared unless the IP may still use it. Success if every job had success.
uint32_t pqfpga_batch_end(pqfpga_batch *batch);

// Two operations that are alike in every scheme. Each takes an initialised batch of one job, and
// ends it. A key pair's `result_bytes` are PQFPGA_KEY_PAIR_BYTES.
#define PQFPGA_KEY_PAIR_BYTES(public_bytes, secret_bytes)                                          \
  (((public_bytes) + 7) / 8 * 8 + (secret_bytes))
uint32_t pqfpga_batch_keygen(pqfpga_batch *batch, pqfpga_span seed, uint8_t *public_key,
                             size_t public_key_bytes, uint8_t *secret_key);
uint32_t pqfpga_batch_expand_privkey(pqfpga_batch *batch, pqfpga_span secret_key,
                                     uint8_t *expanded_key);

#endif
