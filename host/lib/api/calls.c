// Signing and verifying: from a caller's items to a request for the engine, and back.
#include <stdlib.h>
#include <string.h>

#include "api/keyring.h"
#include "failure.h"
#include "system.h"
#include "vectors.h"

// The longest that any signer takes, but for seeds in units.
enum { MAX_KNOWN_SEED_BYTES = 128 };

static uint32_t hash_long_message(pqfpga_ctx *ctx, pqfpga_batch_call *call, size_t item,
                                  const pqfpga_message *message) {
  if (call->hashes == NULL) {
    call->hashes = (pqfpga_hash **)calloc(call->count, sizeof *call->hashes);
    call->request.hashes = call->hashes;
    if (call->hashes == NULL) {
      return pqfpga_fail_to_allocate();
    }
  }
  pqfpga_hash **hash = &call->hashes[item];
  uint32_t outcome = PQFPGA_OK;
  if (call->request.role == PQFPGA_SIGN) {
    outcome = pqfpga_hash_to_sign(ctx, hash, call->options, message->context, call->key,
                                  call->known != NULL ? &call->known->nonce : NULL);
  } else {
    const pqfpga_verify_item *given = &call->verifying[item];
    outcome = pqfpga_hash_to_verify(ctx, hash, call->options, message->context,
                                    (pqfpga_span){given->pk, given->pk_len},
                                    (pqfpga_span){given->sig, given->sig_len});
  }
  return outcome == PQFPGA_OK ? pqfpga_hash_update(*hash, message->text.bytes, message->text.count)
                              : outcome;
}

// In the caller's thread, so that a long message holds up nobody else.
static uint32_t prepare_message(pqfpga_ctx *ctx, pqfpga_batch_call *call, size_t item) {
  if (pqfpga_request_hash(&call->request, item) == NULL) {
    const pqfpga_message message = pqfpga_request_message(&call->request, item);
    uint32_t outcome = pqfpga_check_message(ctx, &message);
    if (outcome != PQFPGA_OK || message.text.count <= PQFPGA_MAX_INLINE_BYTES) {
      return outcome;
    }
    outcome = hash_long_message(ctx, call, item, &message);
    if (outcome != PQFPGA_OK) {
      return outcome;
    }
  }
  pqfpga_hash *hash = call->hashes[item];
  const pqfpga_framing *framing = ctx->scheme->family->framing;
  if (call->request.role == PQFPGA_SIGN && framing->nonce_bytes != 0 &&
      hash->fork_depth != pqfpga_fork_depth()) {
    return pqfpga_fail(PQFPGA_ERROR_NONCE,
                       "the message was begun before a fork, and its nonce stays the parent's, "
                       "since two signatures with it could reveal the key; begin it again");
  }
  if (pqfpga_stream_close(&hash->stream, framing, &hash->message) != PQFPGA_OK) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "an earlier piece of the message was refused");
  }
  return PQFPGA_OK;
}

static uint32_t name_item(const pqfpga_batch_call *call, size_t item, uint32_t outcome) {
  if (call->count == 1 && call->first_number == 0) {
    return outcome;
  }
  return pqfpga_fail(outcome, "item %zu: %s", call->first_number + item, pqfpga_last_error());
}

static uint32_t begin(pqfpga_ctx *ctx, pqfpga_batch_call *call, pqfpga_role role,
                      const void *items) {
  pqfpga_request *request = &call->request;
  request->role = role;
  const uint32_t outcome = pqfpga_check_options(ctx, call->options, role);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  request->scheme = ctx->scheme;
  request->hooks = &ctx->hooks;
  request->options = call->options;
  request->count = call->count;
  request->hashes = call->hashes;
  request->signing = call->signing;
  request->verifying = call->verifying;
  request->first_number = call->first_number;
  return items != NULL || call->count == 0 ? PQFPGA_OK : pqfpga_fail_on_null("the array of items");
}

static uint32_t check_known(const pqfpga_ctx *ctx, const pqfpga_batch_call *call) {
  const pqfpga_family *family = ctx->scheme->family;
  const pqfpga_span seed = call->known->seed;
  if (seed.bytes == NULL && seed.count != 0) {
    return pqfpga_fail_on_null("the seed");
  }
  if ((call->options & PQFPGA_DETERMINISTIC) != 0) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "a deterministic signature takes no seed");
  }
  if (family->signing_unit_bytes != NULL) {
    const uint32_t outcome =
        pqfpga_check_units(seed, family->signing_unit_bytes(ctx->scheme->parameter_set));
    return outcome == PQFPGA_OK ? pqfpga_check_nonce(ctx, call->known->nonce) : outcome;
  }
  // Only a family whose keys have seeds of any length signs with such seeds too.
  if (family->max_key_seed_bytes == 0 && seed.count != family->signing_seed_bytes) {
    return pqfpga_fail(PQFPGA_ERROR_SEED, "the seed must have %zu bytes, not %zu",
                       family->signing_seed_bytes, seed.count);
  }
  if (seed.count > MAX_KNOWN_SEED_BYTES) {
    return pqfpga_fail(PQFPGA_ERROR_SEED, "the seed may have at most %d bytes, not %zu",
                       MAX_KNOWN_SEED_BYTES, seed.count);
  }
  return pqfpga_check_nonce(ctx, call->known->nonce);
}

static bool overlaps(const uint8_t *output, size_t room, const uint8_t *input, size_t bytes) {
  const uintptr_t ahead = (uintptr_t)input - (uintptr_t)output;
  return bytes != 0 && (ahead < room || -ahead < bytes);
}

// The message is read again for the check, after the signature has been written.
static uint32_t check_apart(const pqfpga_sign_item *item, size_t room) {
  if (overlaps(item->sig, room, item->msg, item->msg_len) ||
      overlaps(item->sig, room, item->context, item->context_len)) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT,
                       "the room for the signature overlaps its message or context");
  }
  return PQFPGA_OK;
}

// Every check comes before the first start, so each keeps the IPs waiting. Only a digest must have
// a certain length.
static size_t items_to_check(const pqfpga_batch_call *call) {
  const bool has_digests = (call->options & (PQFPGA_EXTERNAL_MU | PQFPGA_DIGEST_MASK)) != 0;
  return call->is_uniform && !has_digests && call->count != 0 ? 1 : call->count;
}

static uint32_t post_signing(pqfpga_ctx *ctx, pqfpga_batch_call *call) {
  uint32_t outcome = begin(ctx, call, PQFPGA_SIGN, call->signing);
  outcome = outcome == PQFPGA_OK ? pqfpga_check_key(ctx, call->key, call->options) : outcome;
  outcome = outcome == PQFPGA_OK && call->known != NULL ? check_known(ctx, call) : outcome;
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  const pqfpga_family *family = ctx->scheme->family;
  pqfpga_request *request = &call->request;
  request->options |= (call->options & PQFPGA_FORMAT_MASK) == 0 ? family->default_format : 0;
  request->signer_key = (pqfpga_span){call->key->signer.bytes, call->key->signer.byte_count};
  request->public_key = call->key->public_key;
  request->signature_room =
      family->max_signature_bytes(ctx->scheme->parameter_set, request->options);
  request->known = call->known;
  for (size_t item = 0, end = items_to_check(call); item < end; item++) {
    const pqfpga_sign_item *given = &call->signing[item];
    outcome = pqfpga_check_output(given->sig, &given->sig_len, given->sig_len,
                                  request->signature_room, "the signature");
    outcome = outcome == PQFPGA_OK ? prepare_message(ctx, call, item) : outcome;
    outcome = outcome == PQFPGA_OK ? check_apart(given, request->signature_room) : outcome;
    if (outcome != PQFPGA_OK) {
      return name_item(call, item, outcome);
    }
  }
  return pqfpga_engine_post(ctx->engine, request);
}

static uint32_t post_verifying(pqfpga_ctx *ctx, pqfpga_batch_call *call) {
  uint32_t outcome = begin(ctx, call, PQFPGA_VERIFY, call->verifying);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  for (size_t item = 0, end = items_to_check(call); item < end; item++) {
    const pqfpga_verify_item *given = &call->verifying[item];
    if (given->pk == NULL || (given->sig == NULL && given->sig_len != 0)) {
      outcome = pqfpga_fail_on_null(given->pk == NULL ? "the public key" : "the signature");
    } else if (given->pk_len == ctx->rules.public_key_bytes) {
      outcome = prepare_message(ctx, call, item);
    }
    if (outcome != PQFPGA_OK) {
      return name_item(call, item, outcome);
    }
  }
  const size_t key_bytes = ctx->rules.public_key_bytes;
  if (!call->is_uniform || call->count == 0 || call->verifying[0].pk_len != key_bytes) {
    outcome = pqfpga_group_by_key(&call->request, call->count, key_bytes);
  }
  if (outcome != PQFPGA_OK || call->request.count == 0) {
    return outcome;
  }
  return pqfpga_engine_post(ctx->engine, &call->request);
}

static void note_refusal(pqfpga_batch_call *call, uint32_t refusal) {
  call->refusal = refusal;
  call->cause = refusal != PQFPGA_OK ? strdup(pqfpga_last_error()) : NULL;
}

void pqfpga_begin_signing(pqfpga_ctx *ctx, pqfpga_batch_call *call) {
  note_refusal(call, post_signing(ctx, call));
}

void pqfpga_begin_verifying(pqfpga_ctx *ctx, pqfpga_batch_call *call) {
  note_refusal(call, post_verifying(ctx, call));
}

static void take_back_results(const pqfpga_batch_call *call, uint32_t outcome) {
  for (size_t item = 0; call->verifying != NULL && item < call->count; item++) {
    call->verifying[item].outcome = outcome;
  }
  for (size_t item = 0; call->signing != NULL && item < call->count; item++) {
    if (call->refusal == PQFPGA_OK) {
      explicit_bzero(call->signing[item].sig, call->request.signature_room);
    }
    call->signing[item].sig_len = 0;
  }
  // The next user of that secret key gets a fresh handle.
  if (call->key != NULL && call->refusal == PQFPGA_OK) {
    pqfpga_keyring_withdraw(call->key);
  }
}

uint32_t pqfpga_finish_call(pqfpga_batch_call *call) {
  const bool is_posted = call->request.engine != NULL;
  const uint32_t outcome = is_posted ? pqfpga_engine_await(&call->request) : call->refusal;
  if (call->cause != NULL) {
    pqfpga_fail(outcome, "%s", call->cause);
    free(call->cause);
  }
  if (outcome != PQFPGA_OK) {
    take_back_results(call, outcome);
  }
  for (size_t item = 0; call->hashes != NULL && item < call->count; item++) {
    pqfpga_hash_free(call->hashes[item]);
  }
  free((void *)call->hashes);
  free(call->request.order);
  pqfpga_wipe_vectors(); // after a verification too, since the leader lays out everyone's batches
  return outcome;
}

uint32_t pqfpga_verdict_of(const pqfpga_ctx *ctx, const pqfpga_verify_item *items, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const pqfpga_verify_item *item = &items[i];
    if (item->pk_len != ctx->rules.public_key_bytes) {
      return pqfpga_check_public_key(ctx, (pqfpga_span){item->pk, item->pk_len});
    }
    if (item->outcome != PQFPGA_VALID) {
      return pqfpga_fail_plainly(item->outcome);
    }
  }
  return count != 0 ? PQFPGA_VALID
                    : pqfpga_fail(PQFPGA_BAD_COUNT, "the batch has no items, and so no verdict");
}
