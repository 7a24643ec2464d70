// libpqfpga: post-quantum signatures on the pqfpga accelerator, or on a simulation of it.
//
//   cc app.c $(pkg-config --cflags --libs pqfpga)
//
// No outcome is zero. Compare it with PQFPGA_OK, or a verdict with PQFPGA_VALID, and never test its
// truth. Keys and signatures are raw, in their standard encodings. A `*_len` that is a pointer
// gives the room and takes the length, which is zero after a failure. An input of no bytes may be
// null.
//
// Threads may share a context and a key, and their calls then join batches. A child of fork() may
// go on using both. No function is for a signal handler. docs/library.md has the rest.
#ifndef LIBPQFPGA_H
#define LIBPQFPGA_H

#include <stddef.h>
#include <stdint.h>

#include "pqfpga_options.h"
#include "pqfpga_outcomes.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// What an outcome means. Never null.
const char *pqfpga_strerror(uint32_t outcome);

// The cause of the failure that this thread was last given, in more detail. Its next call ends it.
const char *pqfpga_last_error(void);

// ---- Contexts: one scheme on one device

typedef struct pqfpga_ctx pqfpga_ctx;

// A null member is taken from PQFPGA_BACKEND or PQFPGA_OVERLAY in the environment.
typedef struct {
  // "board", "csim" or "rtl". Unless a simulator is named, it is the board.
  const char *backend;
  // What to simulate: a name, or a .toml file. A board has what its device tree says.
  const char *overlay;
} pqfpga_options;

// `scheme` is a name such as "ml-dsa-65", in any letter case. `options` may be null.
uint32_t pqfpga_new(pqfpga_ctx **ctx, const char *scheme, const pqfpga_options *options);

// No call or stream of the context may be under way. It may be null.
void pqfpga_free(pqfpga_ctx *ctx);

// The name of each scheme, from 0 on, and then null.
const char *pqfpga_scheme_name(size_t index);

// Why the scheme of that name must protect nothing, as with HAWK, or else null. A program that
// chooses among the names must pass over such a one.
const char *pqfpga_scheme_caution(const char *scheme);

// "board", "csim" or "rtl".
const char *pqfpga_backend(const pqfpga_ctx *ctx);

// In bytes.
typedef struct {
  size_t public_key, secret_key;
  size_t signature;     // the room for one of the default format
  size_t max_signature; // and for one of any format
  size_t seed;          // of a key
  size_t expanded_key;  // 0 if the scheme has none
} pqfpga_sizes;

uint32_t pqfpga_get_sizes(const pqfpga_ctx *ctx, pqfpga_sizes *sizes);

// The clock cycles of all this thread's calls so far. Only "rtl" counts them.
uint64_t pqfpga_thread_cycles(void);

// What the IPs have been given by this process. A child of fork() begins at zero.
typedef struct {
  uint64_t starts;                          // one for each batch
  uint64_t keys, signatures, verifications; // jobs. The check of a new signature is a verification
} pqfpga_counts;

pqfpga_counts pqfpga_process_counts(void);

// ---- One at a time

// A pair from the operating system's randomness, which the host has checked.
uint32_t pqfpga_keygen(pqfpga_ctx *ctx, uint8_t *pk, size_t *pk_len, uint8_t *sk, size_t *sk_len);

// The seed decides the pair, so it must be as secret and as hard to guess as a key.
uint32_t pqfpga_keygen_from_seed(pqfpga_ctx *ctx, uint8_t *pk, size_t *pk_len, uint8_t *sk,
                                 size_t *sk_len, const uint8_t *seed, size_t seed_len);

// Sign with fresh randomness, and release the signature only if it verifies. A key is checked when
// the context first sees it, which for HAWK takes a key generation unless its public key follows it
// in `sk`. An ML-DSA key may be its seed. Falcon and HAWK take no context. The signature must not
// overlap the message or the context.
uint32_t pqfpga_sign(pqfpga_ctx *ctx, uint8_t *sig, size_t *sig_len, const uint8_t *msg,
                     size_t msg_len, const uint8_t *context, size_t context_len, const uint8_t *sk,
                     size_t sk_len);

// PQFPGA_VALID; PQFPGA_INVALID or PQFPGA_SIGNATURE_MALFORMED; or why there is no verdict.
uint32_t pqfpga_verify(pqfpga_ctx *ctx, const uint8_t *sig, size_t sig_len, const uint8_t *msg,
                       size_t msg_len, const uint8_t *context, size_t context_len,
                       const uint8_t *pk, size_t pk_len);

// ---- Keys that are ready to sign

// A checked copy of a secret key, expanded if the signer needs that. It serves any context of its
// scheme, and may outlive the one that made it. Where the overlay has no key generator, a HAWK key
// without its public key gives one that signs only with PQFPGA_UNVERIFIED.
typedef struct pqfpga_key pqfpga_key;

uint32_t pqfpga_key_new(pqfpga_ctx *ctx, pqfpga_key **key, const uint8_t *sk, size_t sk_len);

// Do the part of signing that depends on the key alone. The result is as secret as the key.
uint32_t pqfpga_expand_privkey(pqfpga_ctx *ctx, uint8_t *expanded, size_t *expanded_len,
                               const uint8_t *sk, size_t sk_len);

// `encoded` is the expanded key's public key, or its secret key; the length tells which.
uint32_t pqfpga_key_from_expanded(pqfpga_ctx *ctx, pqfpga_key **key, const uint8_t *expanded,
                                  size_t expanded_len, const uint8_t *encoded, size_t encoded_len);

uint32_t pqfpga_key_get_public(const pqfpga_key *key, uint8_t *pk, size_t *pk_len);

// Wipe it. No call or stream may be using it. It may be null.
void pqfpga_key_free(pqfpga_key *key);

// ---- Batches, of any size. `options` are those of pqfpga_options.h, or 0

typedef struct {
  const uint8_t *msg;
  size_t msg_len;
  const uint8_t *context;
  size_t context_len;
  uint8_t *sig;   // apart from every message
  size_t sig_len; // gives the room and takes the length
} pqfpga_sign_item;

// With PQFPGA_OK every item is signed. Otherwise none is.
uint32_t pqfpga_sign_many(pqfpga_ctx *ctx, pqfpga_sign_item *items, size_t count,
                          const pqfpga_key *key, uint32_t options);

typedef struct {
  const uint8_t *msg;
  size_t msg_len;
  const uint8_t *context;
  size_t context_len;
  const uint8_t *sig;
  size_t sig_len;
  const uint8_t *pk;
  size_t pk_len;
  uint32_t outcome; // set by the library, as by pqfpga_verify. A bad key fails its own items alone
} pqfpga_verify_item;

// PQFPGA_VALID if there are items and all are valid, and otherwise the first other outcome.
uint32_t pqfpga_verify_many(pqfpga_ctx *ctx, pqfpga_verify_item *items, size_t count,
                            uint32_t options);

// For tests only, since reuse can reveal the key. Only Falcon has a nonce.
uint32_t pqfpga_sign_known_answer(pqfpga_ctx *ctx, pqfpga_sign_item *item, const pqfpga_key *key,
                                  uint32_t options, const uint8_t *seed, size_t seed_len,
                                  const uint8_t *nonce, size_t nonce_len);

// ---- A message of any size, in pieces and in constant memory
//
// A stream is for one thread at a time, and copies what its `init` is given. Its `final` frees it
// whatever the outcome, and so does `abort`, which takes null too. After an `update` has failed,
// the `final` fails. So does that of a Falcon signature in a child of fork(), if the parent began
// it: both would sign with one nonce.

typedef struct pqfpga_sign_stream pqfpga_sign_stream;

uint32_t pqfpga_sign_init(pqfpga_ctx *ctx, pqfpga_sign_stream **stream, const uint8_t *context,
                          size_t context_len, const uint8_t *sk, size_t sk_len);
uint32_t pqfpga_sign_init_with_key(pqfpga_ctx *ctx, pqfpga_sign_stream **stream,
                                   const uint8_t *context, size_t context_len,
                                   const pqfpga_key *key, uint32_t options);
uint32_t pqfpga_sign_update(pqfpga_sign_stream *stream, const uint8_t *piece, size_t piece_len);
uint32_t pqfpga_sign_final(pqfpga_sign_stream *stream, uint8_t *sig, size_t *sig_len);
void pqfpga_sign_abort(pqfpga_sign_stream *stream);

typedef struct pqfpga_verify_stream pqfpga_verify_stream;

uint32_t pqfpga_verify_init(pqfpga_ctx *ctx, pqfpga_verify_stream **stream, const uint8_t *sig,
                            size_t sig_len, const uint8_t *context, size_t context_len,
                            const uint8_t *pk, size_t pk_len);
uint32_t pqfpga_verify_update(pqfpga_verify_stream *stream, const uint8_t *piece, size_t piece_len);
uint32_t pqfpga_verify_final(pqfpga_verify_stream *stream);
void pqfpga_verify_abort(pqfpga_verify_stream *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
