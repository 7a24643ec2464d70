// A context, and what a binding or a test needs of the library beyond libpqfpga.h. None of it is
// exported, or stable.
#ifndef PQFPGA_CONTEXT_H
#define PQFPGA_CONTEXT_H

#include "engine/engine.h"

// Longer messages are hashed on the host, so that any fits an area.
#define PQFPGA_MAX_INLINE_BYTES 16384

struct pqfpga_ctx {
  const pqfpga_scheme *scheme;
  pqfpga_key_rules rules;
  pqfpga_engine *engine;
  struct pqfpga_keyring *keyring;
  pqfpga_hooks hooks;
};

// With an engine of its own. It owns the fabric, even if it fails.
uint32_t pqfpga_new_on(pqfpga_ctx **ctx, const char *scheme, pqfpga_fabric *fabric);

// ---- making.c

// Run the keygen IP or the expander, and check nothing. The result has the operation's size.
uint32_t pqfpga_run_alone(pqfpga_ctx *ctx, pqfpga_role role, pqfpga_span blob, uint8_t *result);
// The public key may be null.
uint32_t pqfpga_run_keygen(pqfpga_ctx *ctx, pqfpga_span seed, uint8_t *public_key,
                           uint8_t *secret_key);
// Keygen between a check of the seed and one of the pair.
uint32_t pqfpga_make_pair(pqfpga_ctx *ctx, pqfpga_span seed, uint8_t *public_key,
                          uint8_t *secret_key);
// The public key of a secret one that starts with its seed, if keygen gives that very key again.
uint32_t pqfpga_make_again(pqfpga_ctx *ctx, const uint8_t *secret_key, uint8_t *public_key);

// ---- keys.c

// The raw pair of a secret key in any form, if that is sound.
uint32_t pqfpga_pair_of(pqfpga_ctx *ctx, pqfpga_span given, uint8_t *public_key,
                        uint8_t *secret_key);
// A handle of what the signer is to read, with no check of either part.
uint32_t pqfpga_key_unchecked(const pqfpga_ctx *ctx, pqfpga_key **key, pqfpga_span signer_key,
                              pqfpga_span public_key);

// ---- hashes.c

// Begin a message. A signature's `nonce` is drawn if that is null.
uint32_t pqfpga_hash_to_sign(pqfpga_ctx *ctx, pqfpga_hash **hash, uint32_t options,
                             pqfpga_span context, const pqfpga_key *key, const pqfpga_span *nonce);
uint32_t pqfpga_hash_to_verify(pqfpga_ctx *ctx, pqfpga_hash **hash, uint32_t options,
                               pqfpga_span context, pqfpga_span public_key, pqfpga_span signature);
uint32_t pqfpga_hash_update(pqfpga_hash *hash, const uint8_t *piece, size_t bytes);
void pqfpga_hash_free(pqfpga_hash *hash);

// ---- calls.c

// A call to sign or verify, in two steps, so that one thread can have several in one batch.
typedef struct {
  uint32_t options;
  size_t count;
  pqfpga_sign_item *signing;
  pqfpga_verify_item *verifying;
  const pqfpga_key *key;
  const pqfpga_randomness *known; // or null
  size_t first_number;            // for the text of a failure
  // The caller's word that the items have one key, context and room, no null pointer, no overlap,
  // and neither a hash nor a message beyond PQFPGA_MAX_INLINE_BYTES.
  bool is_uniform;
  // Null, or from malloc, with for each item null or what stands for its message. The call owns
  // all.
  pqfpga_hash **hashes;

  pqfpga_request request;
  uint32_t refusal; // or PQFPGA_OK once the request is with the engine
  char *cause;      // of that refusal, which later calls would write over
} pqfpga_batch_call;

// The members after `hashes` are zero. Whatever the outcome, the call must be finished, and stay
// where it is until then.
void pqfpga_begin_signing(pqfpga_ctx *ctx, pqfpga_batch_call *call);
void pqfpga_begin_verifying(pqfpga_ctx *ctx, pqfpga_batch_call *call);
// PQFPGA_OK if it has run, whatever its verdicts.
uint32_t pqfpga_finish_call(pqfpga_batch_call *call);

// Of items that have run, as pqfpga_verify_many gives it.
uint32_t pqfpga_verdict_of(const pqfpga_ctx *ctx, const pqfpga_verify_item *items, size_t count);

// ---- checks.c

uint32_t pqfpga_check_options(const pqfpga_ctx *ctx, uint32_t options, pqfpga_role role);
// That it is there, is this scheme's, has not changed in memory, and can sign with these options.
uint32_t pqfpga_check_key(const pqfpga_ctx *ctx, const pqfpga_key *key, uint32_t options);
// That the handle has one.
uint32_t pqfpga_require_public_key(const pqfpga_key *key);
uint32_t pqfpga_check_public_key(const pqfpga_ctx *ctx, pqfpga_span key);
uint32_t pqfpga_check_message(const pqfpga_ctx *ctx, const pqfpga_message *message);
uint32_t pqfpga_check_nonce(const pqfpga_ctx *ctx, pqfpga_span nonce);
uint32_t pqfpga_check_units(pqfpga_span seed, size_t unit_bytes);

// An output's room, which is taken from `*length`. That is zero from then on.
size_t pqfpga_take_room(size_t *length);
uint32_t pqfpga_check_output(const uint8_t *output, const size_t *length, size_t room, size_t due,
                             const char *what);

// ---- grouping.c

// Set the request's `count`, and its order if its items have several keys. An item whose key has a
// wrong length gets that outcome, and is left out.
uint32_t pqfpga_group_by_key(pqfpga_request *request, size_t count, size_t key_bytes);

#endif
