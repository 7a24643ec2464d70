// A batch of jobs in a device's memory, for the drivers of the schemes. Not for applications.
//
// The memory holds the batch's key, if there is one, then the jobs, then the results. A driver
// calls the functions in the order of this file. The first failure sticks, and the later steps do
// nothing.
#ifndef PQFPGA_BATCH_H
#define PQFPGA_BATCH_H

#include "pqfpga_call.h"

extern const pqfpga_span PQFPGA_NO_BYTES;

typedef struct {
  pqfpga_device *device;
  uint32_t identity;
  pqfpga_call call;
  size_t result_bytes;
  bool has_memory;
  size_t job_room; // the most words that the jobs may take, once it is open
  // Null unless each job has its own key: the first job's, and that of the next one to be put.
  const pqfpga_span *own_keys, *next_key;
  size_t own_key_bytes; // the length that each must have
  // A driver may set these before it opens the batch.
  bool is_ahead;           // the memory is empty, and the IP may be busy or not yet chosen
  bool is_rehearsal;       // make every check up to the run, and write nothing
  bool has_secret_results; // zeros must follow them through the bus adapter
  uint32_t status;         // PQFPGA_OK, or why the whole batch failed
  uint32_t summary;        // the first status of a job that is not a success
} pqfpga_batch;

// `result_bytes` stand before each status word. With none, the results are verdicts: success is
// PQFPGA_VALID, and the batch holds no secret.
void pqfpga_batch_init(pqfpga_batch *batch, pqfpga_device *device, uint32_t identity,
                       uint32_t parameter_set, size_t count, size_t result_bytes);

static inline bool pqfpga_batch_is_ok(const pqfpga_batch *batch) {
  return batch->status == PQFPGA_OK;
}

void pqfpga_batch_require(pqfpga_batch *batch, bool condition, uint32_t failure);

static inline void pqfpga_batch_require_ok(pqfpga_batch *batch, uint32_t status) {
  pqfpga_batch_require(batch, status == PQFPGA_OK, status);
}

// Check the count and the device, take its memory, and put the key there. `key` is null for an IP
// that takes none.
void pqfpga_batch_open(pqfpga_batch *batch, const pqfpga_span *key);

// In place of that, for a verifier whose jobs each have their own key. A job whose key does not
// have `key_bytes` gets PQFPGA_KEY_LENGTH from pqfpga_batch_run. A caller that runs the batch by
// itself checks the lengths, and may set `next_key` for each job.
void pqfpga_batch_open_with_own_keys(pqfpga_batch *batch, const pqfpga_span keys[],
                                     size_t key_bytes);

// One record. The blob has fewer than 2^16 bytes, `extra` has a size that the IP knows, and the
// message is its `parts` joined.
void pqfpga_batch_put_job(pqfpga_batch *batch, uint8_t format, uint8_t flags, pqfpga_span blob,
                          pqfpga_span extra, const pqfpga_span message[], size_t parts);

// Make the batch's call whole, for a caller that starts and finishes it by itself.
void pqfpga_batch_seal(pqfpga_batch *batch);

// Seal the batch, and wait for the IP to run it.
void pqfpga_batch_run(pqfpga_batch *batch);

// The status of a job, or that of the batch if it failed as a whole.
uint32_t pqfpga_batch_take_status(pqfpga_batch *batch, size_t index);

// The same, and with PQFPGA_OK its result of up to `room` bytes. Otherwise the length is zero.
uint32_t pqfpga_batch_take_result(pqfpga_batch *batch, size_t index, uint8_t *result, size_t room,
                                  size_t *length);

// Bytes of the first job's result, from its word `first_word` on. The job has had success.
void pqfpga_batch_get_bytes(const pqfpga_batch *batch, size_t first_word, uint8_t *bytes,
                            size_t count);

// Give the memory back, cleared unless the IP may still use it. Success if every job had success.
uint32_t pqfpga_batch_end(pqfpga_batch *batch);

#endif
