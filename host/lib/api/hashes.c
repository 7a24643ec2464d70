// Messages that the host hashes, on the freestanding driver's streams.
#include <stdlib.h>
#include <string.h>

#include "api/keyring.h"
#include "failure.h"
#include "system.h"

static uint32_t allocate(const pqfpga_ctx *ctx, pqfpga_hash **hash, pqfpga_message *message,
                         uint32_t options, pqfpga_span context) {
  *message = (pqfpga_message){.parameter_set = ctx->scheme->parameter_set,
                              .options = options & ~(uint32_t)PQFPGA_UNVERIFIED,
                              .context = context};
  if ((options & (PQFPGA_EXTERNAL_MU | PQFPGA_DIGEST_MASK)) != 0) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "a digest is given whole, and not in pieces");
  }
  const uint32_t outcome = pqfpga_check_message(ctx, message);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  *hash = malloc(sizeof **hash);
  if (*hash == NULL) {
    return pqfpga_fail_to_allocate();
  }
  (*hash)->fork_depth = pqfpga_fork_depth();
  return PQFPGA_OK;
}

uint32_t pqfpga_hash_to_sign(pqfpga_ctx *ctx, pqfpga_hash **hash, uint32_t options,
                             pqfpga_span context, const pqfpga_key *key, const pqfpga_span *nonce) {
  const pqfpga_framing *framing = ctx->scheme->family->framing;
  uint8_t drawn[PQFPGA_MAX_NONCE_BYTES];
  uint32_t outcome = nonce != NULL ? pqfpga_check_nonce(ctx, *nonce)
                                   : pqfpga_random(&ctx->hooks, drawn, framing->nonce_bytes);
  pqfpga_message message;
  outcome = outcome == PQFPGA_OK ? allocate(ctx, hash, &message, options, context) : outcome;
  if (outcome == PQFPGA_OK) {
    const pqfpga_span secret_key = {key->signer.bytes, key->signer.byte_count};
    pqfpga_stream_open(&(*hash)->stream, framing, PQFPGA_OK, &message,
                       *pqfpga_key_to_hash(framing, &secret_key, &key->public_key),
                       nonce != NULL ? nonce->bytes : drawn);
  }
  return outcome;
}

uint32_t pqfpga_hash_to_verify(pqfpga_ctx *ctx, pqfpga_hash **hash, uint32_t options,
                               pqfpga_span context, pqfpga_span public_key, pqfpga_span signature) {
  pqfpga_message message;
  const uint32_t outcome = allocate(ctx, hash, &message, options, context);
  if (outcome == PQFPGA_OK) {
    pqfpga_stream_open_to_verify(&(*hash)->stream, ctx->scheme->family->framing, PQFPGA_OK,
                                 &message, public_key, signature);
  }
  return outcome;
}

uint32_t pqfpga_hash_update(pqfpga_hash *hash, const uint8_t *piece, size_t bytes) {
  if (pqfpga_stream_update(&hash->stream, piece, bytes) == PQFPGA_OK) {
    return PQFPGA_OK;
  }
  return piece == NULL && bytes != 0
             ? pqfpga_fail_on_null("a piece of the message")
             : pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "an earlier piece of the message was refused");
}

void pqfpga_hash_free(pqfpga_hash *hash) {
  if (hash != NULL) {
    explicit_bzero(hash, sizeof *hash);
    free(hash);
  }
}
