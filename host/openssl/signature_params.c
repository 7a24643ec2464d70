// The parameters of an operation.
#include <stdlib.h>
#include <string.h>

#include "signature.h"

const OSSL_PARAM *settable_operation_params(void *ctx, void *provctx) {
  (void)ctx;
  (void)provctx;
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0),
      OSSL_PARAM_END,
  };
  return known;
}

static bool set_framing(operation *self, const OSSL_PARAM params[]) {
  const provider *owner = self->owner;
  framing wanted = self->framing;
  octets context = {0};
  if (!take_octets(owner, params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING, &context) ||
      !take_flag(owner, params, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, &wanted.is_encoded) ||
      !take_flag(owner, params, OSSL_SIGNATURE_PARAM_MU, &wanted.is_mu)) {
    return false;
  }
  if (context.count > sizeof wanted.context) {
    return FAIL(owner, BAD_PARAMETER, "context-string may have at most %zu bytes, not %zu",
                sizeof wanted.context, context.count);
  }
  if (context.bytes != NULL) {
    memset(wanted.context, 0, sizeof wanted.context);
    memcpy(wanted.context, context.bytes, context.count);
    wanted.context_bytes = (uint8_t)context.count;
  }
  if (self->has_pieces && memcmp(&wanted, &self->framing, sizeof wanted) != 0) {
    return FAIL(owner, BAD_CALL,
                "context-string, message-encoding and mu must be set before the message's first "
                "piece");
  }
  self->framing = wanted;
  return true;
}

bool keep_signature(operation *self, octets signature) {
  free(self->signature);
  self->signature = NULL;
  if (signature.bytes == NULL) {
    return true;
  }
  self->signature = malloc(signature.count + 1); // an empty one is not null
  if (self->signature == NULL) {
    return FAIL_TO_ALLOCATE(self->owner);
  }
  memcpy(self->signature, signature.bytes, signature.count);
  self->signature_bytes = signature.count;
  return true;
}

int set_operation_params(void *ctx, const OSSL_PARAM params[]) {
  operation *self = ctx;
  const provider *owner = self->owner;
  octets entropy = {0};
  octets signature = {0};
  if (!set_framing(self, params) ||
      !take_flag(owner, params, OSSL_SIGNATURE_PARAM_DETERMINISTIC, &self->is_deterministic) ||
      !take_sized(owner, params, OSSL_SIGNATURE_PARAM_TEST_ENTROPY, sizeof self->entropy,
                  &entropy) ||
      !take_octets(owner, params, OSSL_SIGNATURE_PARAM_SIGNATURE, &signature)) {
    return 0;
  }
  if (entropy.bytes != NULL) {
    memcpy(self->entropy, entropy.bytes, entropy.count);
    self->has_entropy = true;
  }
  return signature.bytes == NULL || keep_signature(self, signature);
}

const OSSL_PARAM *gettable_operation_params(void *ctx, void *provctx) {
  (void)ctx;
  (void)provctx;
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0),
      OSSL_PARAM_END,
  };
  return known;
}

int get_operation_params(void *ctx, OSSL_PARAM params[]) {
  const operation *self = ctx;
  return give_octets(self->owner, params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID,
                     self->level->algorithm_id, ALGORITHM_ID_BYTES);
}
