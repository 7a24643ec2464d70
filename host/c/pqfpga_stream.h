// A message that comes in pieces, in constant memory. A scheme's header has the functions that
// begin and end one: call an `init`, then pqfpga_stream_update for each piece, then its `final`.
#ifndef PQFPGA_STREAM_H
#define PQFPGA_STREAM_H

#include "pqfpga.h"
#include "pqfpga_shake.h"

#ifdef __cplusplus
extern "C" {
#endif

// The longest of any scheme: the point of Falcon-1024, Falcon's nonce, and the hpub of HAWK-1024.
#define PQFPGA_MAX_HASH_BYTES 2048
#define PQFPGA_MAX_NONCE_BYTES 40
#define PQFPGA_MAX_SUFFIX_BYTES 64

// The members are the driver's own. What an `init` was given must last until the `final`.
typedef struct {
  const struct pqfpga_framing *framing; // null unless the stream is open
  uint32_t status;                      // the first failure, which the `final` gives
  uint32_t parameter_set, options;
  pqfpga_span public_key, signature; // of a verification
  const void *key;                   // of a signing
  void *job;
  pqfpga_shake shake;
  uint8_t nonce[PQFPGA_MAX_NONCE_BYTES];
  size_t suffix_bytes; // of what is hashed after the last piece
  uint8_t suffix[PQFPGA_MAX_SUFFIX_BYTES];
  uint8_t hash[PQFPGA_MAX_HASH_BYTES];
} pqfpga_stream;

// The next piece, of any size. After a failure the stream neither signs nor verifies.
uint32_t pqfpga_stream_update(pqfpga_stream *stream, const uint8_t *bytes, size_t count);

#ifdef __cplusplus
}
#endif

#endif
