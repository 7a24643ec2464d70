// The callers' arguments. Each check gives PQFPGA_OK, or a failure that names the cause.
#include "api/keyring.h"
#include "failure.h"

// Of the first among them.
static const char *option_name(uint32_t options) {
  return (options & PQFPGA_FORMAT_MASK) != 0     ? "a format"
         : (options & PQFPGA_UNVERIFIED) != 0    ? "PQFPGA_UNVERIFIED"
         : (options & PQFPGA_DETERMINISTIC) != 0 ? "PQFPGA_DETERMINISTIC"
         : (options & PQFPGA_EXTERNAL_MU) != 0   ? "PQFPGA_EXTERNAL_MU"
         : (options & PQFPGA_DIGEST_MASK) != 0   ? "a digest"
                                                 : "unknown";
}

uint32_t pqfpga_check_options(const pqfpga_ctx *ctx, uint32_t options, pqfpga_role role) {
  if (ctx == NULL) {
    return pqfpga_fail_on_null("the context");
  }
  const uint32_t of_signing = PQFPGA_UNVERIFIED | PQFPGA_DETERMINISTIC;
  uint32_t known = ctx->scheme->family->framing->known_options | PQFPGA_UNVERIFIED;
  known &= role == PQFPGA_SIGN ? UINT32_MAX : ~of_signing;
  if ((options & ~known) != 0) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "%s has no option %#x (%s) for %s", ctx->scheme->name,
                       options & ~known, option_name(options & ~known),
                       role == PQFPGA_SIGN ? "signing" : "verifying");
  }
  return PQFPGA_OK;
}

uint32_t pqfpga_require_public_key(const pqfpga_key *key) {
  if (!key->lacks_public_key) {
    return PQFPGA_OK;
  }
  return pqfpga_fail(PQFPGA_ERROR_MISSING_IP,
                     "the overlay has no %s, which alone can find the public key of a %s secret "
                     "key, and every signature is verified under that before it is released: give "
                     "the secret key followed by its public key (--public-key), or sign unchecked "
                     "with verify=False (--no-verify, PQFPGA_UNVERIFIED)",
                     key->scheme->operations[PQFPGA_KEYGEN].ip->name, key->scheme->name);
}

uint32_t pqfpga_check_key(const pqfpga_ctx *ctx, const pqfpga_key *key, uint32_t options) {
  if (key == NULL) {
    return pqfpga_fail_on_null("the key");
  }
  if (key->scheme != ctx->scheme) {
    return pqfpga_fail(PQFPGA_ERROR_SCHEME, "the key is for %s, not %s", key->scheme->name,
                       ctx->scheme->name);
  }
  if (pqfpga_keys_check_handle(&key->signer) != PQFPGA_OK) {
    pqfpga_keyring_withdraw(key);
    return pqfpga_fail(PQFPGA_KEY_CHECKSUM, "the key is damaged: it has changed in memory");
  }
  return (options & PQFPGA_UNVERIFIED) != 0 ? PQFPGA_OK : pqfpga_require_public_key(key);
}

uint32_t pqfpga_check_public_key(const pqfpga_ctx *ctx, pqfpga_span key) {
  if (key.bytes == NULL) {
    return pqfpga_fail_on_null("the public key");
  }
  if (key.count != ctx->rules.public_key_bytes) {
    return pqfpga_fail_on_key_length("public", ctx->scheme->name, ctx->rules.public_key_bytes,
                                     key.count);
  }
  return PQFPGA_OK;
}

uint32_t pqfpga_check_message(const pqfpga_ctx *ctx, const pqfpga_message *message) {
  if (message->text.bytes == NULL && message->text.count != 0) {
    return pqfpga_fail_on_null("a message");
  }
  if (message->context.bytes == NULL && message->context.count != 0) {
    return pqfpga_fail_on_null("a message's context");
  }
  const char *name = ctx->scheme->name;
  const uint32_t outcome = ctx->scheme->family->framing->check(message);
  switch (outcome) {
  case PQFPGA_OK:
    return outcome;
  case PQFPGA_ERROR_CONTEXT:
    return pqfpga_fail(outcome, "%s cannot take a context of %zu bytes%s", name,
                       message->context.count,
                       message->context.count > UINT8_MAX ? "; none has more than 255" : " here");
  case PQFPGA_ERROR_LENGTH:
    return pqfpga_fail(outcome, "the options call for a digest, and %zu bytes is not its length",
                       message->text.count);
  default:
    return pqfpga_fail(outcome, "%s cannot take the options %#x", name, message->options);
  }
}

uint32_t pqfpga_check_nonce(const pqfpga_ctx *ctx, pqfpga_span nonce) {
  const size_t due = ctx->scheme->family->framing->nonce_bytes;
  if (nonce.count != due) {
    return pqfpga_fail(PQFPGA_ERROR_NONCE, "the nonce must have %zu bytes, not %zu", due,
                       nonce.count);
  }
  return nonce.bytes != NULL || due == 0 ? PQFPGA_OK : pqfpga_fail_on_null("the nonce");
}

uint32_t pqfpga_check_units(pqfpga_span seed, size_t unit_bytes) {
  if (seed.count == 0 || seed.count % unit_bytes != 0) {
    return pqfpga_fail(PQFPGA_ERROR_SEED,
                       "the seed must have one or more whole units of %zu bytes, not %zu bytes",
                       unit_bytes, seed.count);
  }
  return PQFPGA_OK;
}

size_t pqfpga_take_room(size_t *length) {
  if (length == NULL) {
    return 0;
  }
  const size_t room = *length;
  *length = 0;
  return room;
}

uint32_t pqfpga_check_output(const uint8_t *output, const size_t *length, size_t room, size_t due,
                             const char *what) {
  if (output == NULL || length == NULL) {
    return pqfpga_fail(PQFPGA_ERROR_ARGUMENT, "the %s for %s is null",
                       output == NULL ? "buffer" : "length", what);
  }
  if (room < due) {
    return pqfpga_fail(PQFPGA_ERROR_LENGTH, "%s needs room for %zu bytes, and has %zu", what, due,
                       room);
  }
  return PQFPGA_OK;
}
