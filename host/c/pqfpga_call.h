// A device's registers and memory, as the driver's other files use them. Not for applications.
#ifndef PQFPGA_CALL_H
#define PQFPGA_CALL_H

#include "pqfpga.h"

static inline size_t pqfpga_words_for(size_t bytes) { return bytes / 8 + (bytes % 8 != 0); }

// The result of keygen: the public key in whole words, then the secret key.
#define PQFPGA_KEY_PAIR_BYTES(public_bytes, secret_bytes)                                          \
  (((public_bytes) + 7) / 8 * 8 + (secret_bytes))

// One start of an IP. Its memory holds the key, if there is one, from word 0, and ends with the
// results.
typedef struct {
  uint32_t parameter_set;
  size_t count;
  size_t key_bytes;
  size_t first_job, job_words;
  size_t first_result;
} pqfpga_call;

// Check that the device is this IP, and idle. With PQFPGA_OK its memory is empty.
uint32_t pqfpga_begin(pqfpga_device *device, uint32_t identity);

size_t pqfpga_memory_words(const pqfpga_device *device);

// Append to what the memory holds. The caller has seen that there is room.
void pqfpga_put_word(pqfpga_device *device, uint64_t word);
void pqfpga_put_zeros(pqfpga_device *device, size_t words);
uint64_t pqfpga_get_word(const pqfpga_device *device, size_t index);

// Hand the memory to the IP, run it, and take the memory back. Gives the IP's return value.
uint32_t pqfpga_run(pqfpga_device *device, const pqfpga_call *call);

// Zero what the memory holds, in the cache and behind it.
void pqfpga_clear_memory(pqfpga_device *device);

// Clear what the IP holds, with a blank call. If that cannot be done now, pqfpga_recover owes it.
uint32_t pqfpga_clear_ip(pqfpga_device *device);

#endif
