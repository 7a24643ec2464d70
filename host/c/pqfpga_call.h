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

// What a hosted library offers for memory that takes any access, at any alignment.
typedef struct pqfpga_ordinary_memory {
  void *(*copy)(void *to, const void *from, size_t bytes);
  void (*zero)(void *start, size_t bytes); // even if nothing reads it again
  size_t buffer_alignment_words;           // a power of two
} pqfpga_ordinary_memory;

// Set up a device without touching the IP or the memory.
void pqfpga_bind(pqfpga_device *device, const pqfpga_platform *platform);

// Ask the idle IP what it is. With PQFPGA_OK the device has that identity.
uint32_t pqfpga_identify(pqfpga_device *device, uint32_t identity, uint32_t *answer);

// Whether the IP has no call to finish. This drops the done bit.
bool pqfpga_is_idle(const pqfpga_device *device);

// Whether an IP is the wanted one or stands in for it, and what it then needs added to a selector.
bool pqfpga_serves(uint32_t identity, uint32_t wanted);
uint32_t pqfpga_added_selector(uint32_t identity, uint32_t wanted);

// Check that the device serves as this IP, and is idle. With PQFPGA_OK its memory is empty.
uint32_t pqfpga_begin(pqfpga_device *device, uint32_t identity);

size_t pqfpga_memory_words(const pqfpga_device *device);

// Append to what the memory holds. The caller has seen that there is room.
// The memory is only touched in whole, aligned words: an uncached mapping on Arm faults otherwise.
static inline void pqfpga_put_word(pqfpga_device *device, uint64_t word) {
  device->platform->memory[device->used_words++] = word;
}

void pqfpga_put_zeros(pqfpga_device *device, size_t words);
// The parts follow each other with no gap, and zeros fill the last word.
void pqfpga_put_joined(pqfpga_device *device, const pqfpga_span parts[], size_t count);
// The same for one part, in fewer instructions.
void pqfpga_put_span(pqfpga_device *device, const pqfpga_span *span);

static inline uint64_t pqfpga_get_word(const pqfpga_device *device, size_t index) {
  return device->platform->memory[index];
}

void pqfpga_get_bytes(const pqfpga_device *device, size_t first_word, uint8_t *bytes, size_t count);

// The steps of pqfpga_run, for a caller that has other work meanwhile. The IP shows done once.
void pqfpga_hand_over_memory(const pqfpga_device *device);
void pqfpga_start(const pqfpga_device *device, const pqfpga_call *call);
bool pqfpga_is_done(const pqfpga_device *device);
uint32_t pqfpga_returned(const pqfpga_device *device);
void pqfpga_take_back_memory(const pqfpga_device *device);

// Hand the memory to the IP, run it, and take the memory back. Gives the IP's return value.
uint32_t pqfpga_run(pqfpga_device *device, const pqfpga_call *call);

// Zero what the memory holds, in the cache and behind it.
void pqfpga_clear_memory(pqfpga_device *device);

// Clear what the IP holds, with a blank call. If that cannot be done now, pqfpga_recover owes it.
uint32_t pqfpga_clear_ip(pqfpga_device *device);

#endif
