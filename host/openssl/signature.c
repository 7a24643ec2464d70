// The functions of provider-signature(7): an operation's life, and the tables.
#include "signature.h"

#include <stdlib.h>
#include <string.h>

static void *new_operation(provider *owner, const mldsa_level *level) {
  operation *self = malloc(sizeof *self);
  if (self == NULL) {
    FAIL_TO_ALLOCATE(owner);
    return NULL;
  }
  *self = (operation){.owner = owner, .level = level, .framing.is_encoded = true};
  return self;
}

static void free_operation(void *ctx) {
  operation *self = ctx;
  if (self != NULL) {
    free(self->signature);
    explicit_bzero(self, sizeof *self);
    free(self);
  }
}

static void *duplicate(void *ctx) {
  const operation *self = ctx;
  operation *copy = malloc(sizeof *copy);
  if (copy == NULL) {
    FAIL_TO_ALLOCATE(self->owner);
    return NULL;
  }
  *copy = *self;
  copy->signature = NULL;
  if (!keep_signature(copy, (octets){self->signature, self->signature_bytes})) {
    free_operation(copy);
    return NULL;
  }
  return copy;
}

// A null key stands for the last one. The device is not opened yet, since OpenSSL reports a failure
// here as it does a forged signature.
static bool begin(operation *self, mldsa_key *key, bool signs, const OSSL_PARAM params[]) {
  key = key != NULL ? key : self->key;
  if (key == NULL || key->level != self->level) {
    return FAIL(self->owner, BAD_KEY, "%s needs a key of its own kind", self->level->name);
  }
  if (signs ? !key->has_secret : !key->has_public) {
    return FAIL(self->owner, BAD_KEY, "the key has no %s part", signs ? "secret" : "public");
  }
  self->key = key;
  self->has_pieces = self->has_ended = false;
  return keep_signature(self, (octets){NULL, 0}) && set_operation_params(self, params);
}

static int begin_signing(void *ctx, void *key, const OSSL_PARAM params[]) {
  return begin(ctx, key, true, params);
}

static int begin_verifying(void *ctx, void *key, const OSSL_PARAM params[]) {
  return begin(ctx, key, false, params);
}

// EVP_DigestSignInit may come again on one context. As in the default provider, `mu` then ends, and
// the other parameters stay.
static bool begin_digest(operation *self, const char *digest) {
  self->framing.is_mu = false;
  return digest == NULL || digest[0] == '\0' ||
         FAIL(self->owner, BAD_PARAMETER, "%s signs the message itself, and takes no digest",
              self->level->name);
}

static int begin_digest_signing(void *ctx, const char *digest, void *key,
                                const OSSL_PARAM params[]) {
  return begin_digest(ctx, digest) && begin_signing(ctx, key, params);
}

static int begin_digest_verifying(void *ctx, const char *digest, void *key,
                                  const OSSL_PARAM params[]) {
  return begin_digest(ctx, digest) && begin_verifying(ctx, key, params);
}

static int verify_pieces_with_parameter(void *ctx) {
  operation *self = ctx;
  if (self->signature == NULL) {
    FAIL(self->owner, BAD_CALL, "no signature was set, as by EVP_PKEY_CTX_set_signature");
    return NO_VERDICT;
  }
  return verify_pieces(self, self->signature, self->signature_bytes);
}

// A constructor is not told its algorithm, so each parameter set has a table of its own.
#define SIGNATURE_FUNCTIONS(number, index)                                                         \
  static void *new_operation_##number(void *provctx, const char *properties) {                     \
    (void)properties;                                                                              \
    return new_operation(provctx, &LEVELS[index]);                                                 \
  }                                                                                                \
  const OSSL_DISPATCH SIGNATURE_FUNCTIONS_##number[] = {                                           \
      ENTRY(SIGNATURE_NEWCTX, signature_newctx, new_operation_##number),                           \
      ENTRY(SIGNATURE_FREECTX, signature_freectx, free_operation),                                 \
      ENTRY(SIGNATURE_DUPCTX, signature_dupctx, duplicate),                                        \
      ENTRY(SIGNATURE_SIGN_MESSAGE_INIT, signature_sign_message_init, begin_signing),              \
      ENTRY(SIGNATURE_SIGN, signature_sign, sign_whole),                                           \
      ENTRY(SIGNATURE_SIGN_MESSAGE_UPDATE, signature_sign_message_update, add_piece),              \
      ENTRY(SIGNATURE_SIGN_MESSAGE_FINAL, signature_sign_message_final, sign_pieces),              \
      ENTRY(SIGNATURE_VERIFY_MESSAGE_INIT, signature_verify_message_init, begin_verifying),        \
      ENTRY(SIGNATURE_VERIFY, signature_verify, verify_whole),                                     \
      ENTRY(SIGNATURE_VERIFY_MESSAGE_UPDATE, signature_verify_message_update, add_piece),          \
      ENTRY(SIGNATURE_VERIFY_MESSAGE_FINAL, signature_verify_message_final,                        \
            verify_pieces_with_parameter),                                                         \
      ENTRY(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, begin_digest_signing),         \
      ENTRY(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign_whole),                             \
      ENTRY(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, add_piece),                \
      ENTRY(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_pieces),                \
      ENTRY(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, begin_digest_verifying),   \
      ENTRY(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify_whole),                       \
      ENTRY(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, add_piece),            \
      ENTRY(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, verify_pieces),          \
      ENTRY(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_operation_params),             \
      ENTRY(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params,                          \
            settable_operation_params),                                                            \
      ENTRY(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_operation_params),             \
      ENTRY(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params,                          \
            gettable_operation_params),                                                            \
      OSSL_DISPATCH_END,                                                                           \
  }

SIGNATURE_FUNCTIONS(44, 0);
SIGNATURE_FUNCTIONS(65, 1);
SIGNATURE_FUNCTIONS(87, 2);
