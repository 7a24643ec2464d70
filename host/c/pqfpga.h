// One pqfpga IP, seen from freestanding C99 on a little-endian processor. The driver allocates
// nothing and calls no library. Each scheme's header has its operations; see docs/c-driver.md.
#ifndef PQFPGA_H
#define PQFPGA_H

#include <stddef.h>
#include <stdint.h>

#include "pqfpga_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

// Every function returns one of these or a status of the IP, such as PQFPGA_OK. None is zero.
enum {
  PQFPGA_ERROR_ARGUMENT = 256, // a null pointer, an unknown option, or one cache function alone
  PQFPGA_ERROR_ALIGNMENT,      // the memory is not made of whole cache lines
  PQFPGA_ERROR_MEMORY,         // the memory is too small for the call
  PQFPGA_ERROR_WRONG_IP,       // another kind of IP is there, or the device was never opened
  PQFPGA_ERROR_VERSION,        // the right kind of IP, with another version of the interface
  PQFPGA_ERROR_BUSY,           // the IP is still running an earlier call
  PQFPGA_ERROR_TIMEOUT,        // `wait` gave up; see pqfpga_recover
  PQFPGA_ERROR_RESULT,         // an answer that no working IP gives; suspect the cache functions
  PQFPGA_ERROR_SEED,           // the seed is all zeros: never filled in, or already used
  PQFPGA_ERROR_CONTEXT         // a message's context is too long, or cannot be given there
};

#define PQFPGA_CACHE_LINE_BYTES 64
// An IP's bus adapter keeps this much of what it last read.
#define PQFPGA_BUS_BUFFER_BYTES 2048

// For the schemes' own macros: the memory for one key and `count` jobs. Beside its `job_bytes`, a
// job needs less than 192 for its header, seed, nonce, status and padding, which leaves a cache
// line to round down by.
#define PQFPGA_MEMORY_BYTES(key_bytes, count, job_bytes)                                           \
  (((key_bytes) + PQFPGA_BUS_BUFFER_BYTES + (size_t)(count) * ((job_bytes) + 256)) /               \
   PQFPGA_CACHE_LINE_BYTES * PQFPGA_CACHE_LINE_BYTES)

// How to reach one IP. Each function gets `context`.
typedef struct {
  void *context;

  // The IP's 32-bit registers. A write must not overtake earlier stores to the memory, nor a read
  // be overtaken by later loads from it.
  uint32_t (*read)(void *context, uint32_t offset);
  void (*write)(void *context, uint32_t offset, uint32_t value);

  // Called while the IP is not done, with 0, 1, 2... in each run. It may sleep or wait for the
  // interrupt, and returns 0 to give up.
  int (*wait)(void *context, uint32_t polls);

  // Physically contiguous memory that only this IP and the driver use: where the processor sees
  // it, where the IP does, and its size. All three are multiples of PQFPGA_CACHE_LINE_BYTES.
  volatile uint64_t *memory;
  uint64_t memory_address;
  size_t memory_bytes;

  // Write back, or discard, the cache lines of the memory's first `bytes` bytes. Both are null if
  // the memory is uncached or coherent.
  void (*flush)(void *context, size_t bytes);
  void (*invalidate)(void *context, size_t bytes);
} pqfpga_platform;

// The members are the driver's own. A device is for one thread at a time.
typedef struct {
  const pqfpga_platform *platform;
  uint32_t identity;
  size_t used_words;
} pqfpga_device;

// Check that the IP is of this kind and version: `identity` is, say, PQFPGA_FALCON_IP_SIGN.
// This clears the memory. The platform must outlive the device. There is nothing to close.
uint32_t pqfpga_open(pqfpga_device *device, const pqfpga_platform *platform, uint32_t identity);

// A call that timed out leaves the memory as it is, secrets included, since the IP may still use
// it. This clears the memory once the IP has finished or was reset, and is PQFPGA_ERROR_BUSY until
// then. Every operation starts with it.
uint32_t pqfpga_recover(pqfpga_device *device);

#ifdef __cplusplus
}
#endif

#endif
