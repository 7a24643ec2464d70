// The functions of libpqfpga.h that take a message in pieces.
#include <stdlib.h>
#include <string.h>

#include "api/keyring.h"
#include "failure.h"

struct pqfpga_sign_stream {
  pqfpga_ctx *ctx;
  pqfpga_key *key;
  uint32_t options;
  pqfpga_hash *hash;
};

struct pqfpga_verify_stream {
  pqfpga_ctx *ctx;
  pqfpga_hash *hash;
  pqfpga_verify_item item;
  uint8_t copies[]; // the public key and the signature
};

// The hash goes to the call, which has one item.
static uint32_t hand_over(pqfpga_hash **hash, pqfpga_batch_call *call) {
  call->hashes = (pqfpga_hash **)malloc(sizeof *call->hashes);
  if (call->hashes == NULL) {
    return pqfpga_fail_to_allocate();
  }
  call->hashes[0] = *hash;
  *hash = NULL;
  return PQFPGA_OK;
}

void pqfpga_sign_abort(pqfpga_sign_stream *stream) {
  if (stream != NULL) {
    pqfpga_hash_free(stream->hash);
    pqfpga_key_free(stream->key);
    free(stream);
  }
}

uint32_t pqfpga_sign_init_with_key(pqfpga_ctx *ctx, pqfpga_sign_stream **stream,
                                   const uint8_t *context, size_t context_len,
                                   const pqfpga_key *key, uint32_t options) {
  if (stream == NULL) {
    return pqfpga_fail_on_null("the place for the stream");
  }
  *stream = NULL;
  uint32_t outcome = pqfpga_check_options(ctx, options, PQFPGA_SIGN);
  outcome = outcome == PQFPGA_OK ? pqfpga_check_key(ctx, key, options) : outcome;
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  pqfpga_sign_stream *made = malloc(sizeof *made);
  if (made == NULL) {
    return pqfpga_fail_to_allocate();
  }
  *made = (pqfpga_sign_stream){.ctx = ctx, .options = options};
  outcome = pqfpga_key_unchecked(
      ctx, &made->key, (pqfpga_span){key->signer.bytes, key->signer.byte_count}, key->public_key);
  if (outcome == PQFPGA_OK) {
    made->key->signer.has_fingerprint = key->signer.has_fingerprint;
    made->key->signer.fingerprint = key->signer.fingerprint;
    outcome = pqfpga_hash_to_sign(ctx, &made->hash, options, (pqfpga_span){context, context_len},
                                  made->key, NULL);
  }
  if (outcome != PQFPGA_OK) {
    pqfpga_sign_abort(made);
    return outcome;
  }
  *stream = made;
  return PQFPGA_OK;
}

uint32_t pqfpga_sign_init(pqfpga_ctx *ctx, pqfpga_sign_stream **stream, const uint8_t *context,
                          size_t context_len, const uint8_t *sk, size_t sk_len) {
  if (stream != NULL) {
    *stream = NULL;
  }
  pqfpga_key *key = NULL;
  uint32_t outcome = pqfpga_key_new(ctx, &key, sk, sk_len);
  if (outcome == PQFPGA_OK) {
    outcome = pqfpga_sign_init_with_key(ctx, stream, context, context_len, key, 0);
  }
  pqfpga_key_free(key);
  return outcome;
}

uint32_t pqfpga_sign_update(pqfpga_sign_stream *stream, const uint8_t *piece, size_t piece_len) {
  return stream != NULL ? pqfpga_hash_update(stream->hash, piece, piece_len)
                        : pqfpga_fail_on_null("the stream");
}

uint32_t pqfpga_sign_final(pqfpga_sign_stream *stream, uint8_t *sig, size_t *sig_len) {
  pqfpga_sign_item item = {.sig = sig, .sig_len = pqfpga_take_room(sig_len)};
  if (stream == NULL) {
    return pqfpga_fail_on_null("the stream");
  }
  pqfpga_batch_call call = {
      .options = stream->options, .count = 1, .signing = &item, .key = stream->key};
  uint32_t outcome = pqfpga_check_output(sig, sig_len, 0, 0, "the signature");
  outcome = outcome == PQFPGA_OK ? hand_over(&stream->hash, &call) : outcome;
  if (outcome == PQFPGA_OK) {
    pqfpga_begin_signing(stream->ctx, &call);
    outcome = pqfpga_finish_call(&call);
    *sig_len = item.sig_len;
  }
  pqfpga_sign_abort(stream);
  return outcome;
}

void pqfpga_verify_abort(pqfpga_verify_stream *stream) {
  if (stream != NULL) {
    pqfpga_hash_free(stream->hash);
    free(stream);
  }
}

uint32_t pqfpga_verify_init(pqfpga_ctx *ctx, pqfpga_verify_stream **stream, const uint8_t *sig,
                            size_t sig_len, const uint8_t *context, size_t context_len,
                            const uint8_t *pk, size_t pk_len) {
  if (stream == NULL) {
    return pqfpga_fail_on_null("the place for the stream");
  }
  *stream = NULL;
  if (ctx == NULL || (sig == NULL && sig_len != 0)) {
    return pqfpga_fail_on_null(ctx == NULL ? "the context" : "the signature");
  }
  uint32_t outcome = pqfpga_check_public_key(ctx, (pqfpga_span){pk, pk_len});
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  // One that no job could hold is as malformed as an empty one.
  const size_t kept = sig_len <= UINT16_MAX ? sig_len : 0;
  pqfpga_verify_stream *made = malloc(sizeof *made + pk_len + kept);
  if (made == NULL) {
    return pqfpga_fail_to_allocate();
  }
  const pqfpga_span key = {memcpy(made->copies, pk, pk_len), pk_len};
  const pqfpga_span signature = {made->copies + pk_len, kept};
  if (kept != 0) {
    memcpy(made->copies + pk_len, sig, kept);
  }
  made->ctx = ctx;
  made->item = (pqfpga_verify_item){
      .sig = signature.bytes, .sig_len = kept, .pk = key.bytes, .pk_len = pk_len};
  outcome = pqfpga_hash_to_verify(ctx, &made->hash, 0, (pqfpga_span){context, context_len}, key,
                                  signature);
  if (outcome != PQFPGA_OK) {
    free(made);
    return outcome;
  }
  *stream = made;
  return PQFPGA_OK;
}

uint32_t pqfpga_verify_update(pqfpga_verify_stream *stream, const uint8_t *piece,
                              size_t piece_len) {
  return stream != NULL ? pqfpga_hash_update(stream->hash, piece, piece_len)
                        : pqfpga_fail_on_null("the stream");
}

uint32_t pqfpga_verify_final(pqfpga_verify_stream *stream) {
  if (stream == NULL) {
    return pqfpga_fail_on_null("the stream");
  }
  pqfpga_batch_call call = {.count = 1, .verifying = &stream->item};
  uint32_t outcome = hand_over(&stream->hash, &call);
  if (outcome == PQFPGA_OK) {
    pqfpga_begin_verifying(stream->ctx, &call);
    outcome = pqfpga_finish_call(&call);
  }
  outcome = outcome == PQFPGA_OK ? pqfpga_verdict_of(stream->ctx, &stream->item, 1) : outcome;
  pqfpga_verify_abort(stream);
  return outcome;
}
