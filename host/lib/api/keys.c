// From a secret key as the caller has it to a handle that is ready to sign.
#include <stdlib.h>
#include <string.h>

#include "api/keyring.h"
#include "failure.h"
#include "pqfpga_secrets.h"
#include "vectors.h"

static uint32_t refuse_key(const pqfpga_ctx *ctx, const char *kind, uint32_t status) {
  const pqfpga_outcome_text text = pqfpga_text_of(status);
  return pqfpga_fail(status, "malformed %s %s key: %s (status %s)", ctx->scheme->name, kind,
                     text.meaning, text.name);
}

// A joined key is a raw one followed by its public key, where only key generation could find that.
typedef enum { RAW, SEED, JOINED } key_form;

static key_form form_of(const pqfpga_ctx *ctx, pqfpga_span given) {
  const pqfpga_key_rules *rules = &ctx->rules;
  if (ctx->scheme->family->signs_with_seeds && given.count == rules->seed_bytes) {
    return SEED;
  }
  const size_t pair_bytes = rules->secret_key_bytes + rules->public_key_bytes;
  return rules->check_pair != NULL && given.count == pair_bytes ? JOINED : RAW;
}

static uint32_t check_form(const pqfpga_ctx *ctx, pqfpga_span given) {
  if (given.bytes == NULL) {
    return pqfpga_fail_on_null("the secret key");
  }
  if (given.count != ctx->rules.secret_key_bytes && form_of(ctx, given) == RAW) {
    return pqfpga_fail_on_key_length("secret", ctx->scheme->name, ctx->rules.secret_key_bytes,
                                     given.count);
  }
  return PQFPGA_OK;
}

// The keygen IP makes the raw key each time, since none is kept. Its digest shows it to be the one
// that was checked.
static uint32_t pair_of_seed(pqfpga_ctx *ctx, pqfpga_digest name, uint8_t *public_key,
                             uint8_t *secret_key) {
  const pqfpga_span raw = {secret_key, ctx->rules.secret_key_bytes};
  uint8_t copy[ctx->rules.seed_bytes];
  const pqfpga_span seed = {memcpy(copy, secret_key, sizeof copy), sizeof copy};
  pqfpga_digest known;
  uint32_t outcome = PQFPGA_OK;
  bool has_passed = pqfpga_keyring_recall(ctx->keyring, name, public_key, &known);
  if (has_passed) {
    outcome = pqfpga_run_keygen(ctx, seed, NULL, secret_key);
    const pqfpga_digest found = pqfpga_keyring_digest(ctx->keyring, raw);
    has_passed = memcmp(&found, &known, sizeof known) == 0;
  }
  if (outcome == PQFPGA_OK && !has_passed) {
    outcome = pqfpga_make_pair(ctx, seed, public_key, secret_key);
    if (outcome == PQFPGA_OK) {
      pqfpga_keyring_note(ctx->keyring, name, public_key, pqfpga_keyring_digest(ctx->keyring, raw));
    }
  }
  explicit_bzero(copy, sizeof copy);
  if (outcome == PQFPGA_ERROR_MISSING_IP) {
    return pqfpga_fail(outcome,
                       "%s. The secret key is a seed, which needs that IP; `pqfpga convert "
                       "--to expanded` gives one that does not",
                       pqfpga_last_error());
  }
  return outcome;
}

// Write the public key, or check that of a joined key.
static uint32_t check_pair(pqfpga_ctx *ctx, key_form form, uint8_t *public_key,
                           const uint8_t *secret_key) {
  const pqfpga_span key = {secret_key, ctx->rules.secret_key_bytes};
  const bool needs_keygen = form == RAW && ctx->rules.check_pair != NULL;
  const uint32_t status =
      pqfpga_keys_check_secret(&ctx->rules, key, NULL, needs_keygen ? NULL : public_key);
  if (status == PQFPGA_ERROR_KEY_MISMATCH && form == JOINED) {
    return pqfpga_fail(status,
                       "malformed %s secret key: the public key that follows it is not its own, "
                       "or one of them is damaged",
                       ctx->scheme->name);
  }
  if (status != PQFPGA_OK) {
    return refuse_key(ctx, "secret", status);
  }
  return needs_keygen ? pqfpga_make_again(ctx, secret_key, public_key) : PQFPGA_OK;
}

// `secret_key` starts with the given key, whose digest is `name`.
static uint32_t complete_pair(pqfpga_ctx *ctx, key_form form, pqfpga_digest name,
                              uint8_t *public_key, uint8_t *secret_key) {
  if (form == SEED) {
    return pair_of_seed(ctx, name, public_key, secret_key);
  }
  pqfpga_digest raw;
  if (pqfpga_keyring_recall(ctx->keyring, name, public_key, &raw)) {
    return PQFPGA_OK;
  }
  const uint32_t outcome = check_pair(ctx, form, public_key, secret_key);
  if (outcome == PQFPGA_OK) {
    pqfpga_keyring_note(ctx->keyring, name, public_key, name);
  }
  return outcome;
}

// The digest is of the copy, so that what is checked and used cannot change meanwhile.
static pqfpga_digest copy_and_name(const pqfpga_ctx *ctx, pqfpga_span given, uint8_t *secret_key) {
  given.bytes = memcpy(secret_key, given.bytes, given.count);
  return pqfpga_keyring_digest(ctx->keyring, given);
}

uint32_t pqfpga_pair_of(pqfpga_ctx *ctx, pqfpga_span given, uint8_t *public_key,
                        uint8_t *secret_key) {
  uint32_t outcome = check_form(ctx, given);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  const key_form form = form_of(ctx, given);
  if (form == JOINED) {
    const size_t secret_bytes = ctx->rules.secret_key_bytes;
    memcpy(secret_key, given.bytes, secret_bytes);
    memcpy(public_key, given.bytes + secret_bytes, ctx->rules.public_key_bytes);
    outcome = check_pair(ctx, form, public_key, secret_key);
  } else {
    outcome =
        complete_pair(ctx, form, copy_and_name(ctx, given, secret_key), public_key, secret_key);
  }
  pqfpga_wipe_vectors();
  return outcome;
}

// Its data are the signer's key, the public key and `spare_bytes`.
static pqfpga_key *allocate(const pqfpga_ctx *ctx, size_t signer_bytes, size_t spare_bytes) {
  const size_t bytes = signer_bytes + ctx->rules.public_key_bytes + spare_bytes;
  pqfpga_key *key = malloc(sizeof *key + bytes);
  if (key != NULL) {
    *key = (pqfpga_key){
        .scheme = ctx->scheme,
        .signer = {key->data, signer_bytes, ctx->scheme->parameter_set, false, 0},
        .public_key = {key->data + signer_bytes, ctx->rules.public_key_bytes},
        .bytes = bytes,
    };
  }
  return key;
}

static uint8_t *public_part(pqfpga_key *key) { return key->data + key->signer.byte_count; }

void pqfpga_key_free(pqfpga_key *key) {
  if (key != NULL && pqfpga_keyring_give_back(key)) {
    explicit_bzero(key, sizeof *key + key->bytes);
    free(key);
  }
}

// Every way to a handle ends here.
static uint32_t give(pqfpga_key **place, pqfpga_key *key, uint32_t outcome) {
  if (outcome == PQFPGA_OK) {
    *place = key;
  } else {
    pqfpga_key_free(key);
  }
  pqfpga_wipe_vectors();
  return outcome;
}

static uint32_t begin(const pqfpga_ctx *ctx, pqfpga_key **key) {
  if (key == NULL) {
    return pqfpga_fail_on_null("the place for the key");
  }
  *key = NULL;
  return ctx != NULL ? PQFPGA_OK : pqfpga_fail_on_null("the context");
}

uint32_t pqfpga_key_new(pqfpga_ctx *ctx, pqfpga_key **key, const uint8_t *sk, size_t sk_len) {
  const pqfpga_span given = {sk, sk_len};
  uint32_t outcome = begin(ctx, key);
  outcome = outcome == PQFPGA_OK ? check_form(ctx, given) : outcome;
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  const pqfpga_key_rules *rules = &ctx->rules;
  const bool expands = !ctx->scheme->signs_encoded_keys;
  pqfpga_key *made = expands ? allocate(ctx, rules->expanded_key_bytes, rules->secret_key_bytes)
                             : allocate(ctx, rules->secret_key_bytes, 0);
  if (made == NULL) {
    return pqfpga_fail_to_allocate();
  }
  uint8_t *secret_key = expands ? public_part(made) + rules->public_key_bytes : made->data;
  // A joined key fills the handle's public part too.
  const pqfpga_digest name = copy_and_name(ctx, given, secret_key);
  *key = pqfpga_keyring_borrow(ctx->keyring, name);
  if (*key != NULL) {
    explicit_bzero(secret_key, given.count);
    free(made);
    return give(key, *key, PQFPGA_OK);
  }
  outcome = complete_pair(ctx, form_of(ctx, given), name, public_part(made), secret_key);
  if (outcome == PQFPGA_ERROR_MISSING_IP && rules->check_pair != NULL) {
    // It has passed the host's check, and may sign if the caller asks for no verification.
    memset(public_part(made), 0, rules->public_key_bytes);
    made->lacks_public_key = true;
    outcome = PQFPGA_OK;
  }
  if (outcome == PQFPGA_OK && expands) {
    outcome = pqfpga_run_alone(ctx, PQFPGA_EXPAND,
                               (pqfpga_span){secret_key, rules->secret_key_bytes}, made->data);
  } else if (outcome == PQFPGA_OK) {
    // The signer checks an expanded key's checksum, and a raw key has none.
    made->signer.has_fingerprint = true;
    made->signer.fingerprint = pqfpga_fingerprint(secret_key, rules->secret_key_bytes);
  }
  if (outcome == PQFPGA_OK && !made->lacks_public_key) {
    pqfpga_keyring_offer(ctx->keyring, name, made);
  }
  return give(key, made, outcome);
}

uint32_t pqfpga_key_unchecked(const pqfpga_ctx *ctx, pqfpga_key **key, pqfpga_span signer_key,
                              pqfpga_span public_key) {
  const pqfpga_key_rules *rules = &ctx->rules;
  if (signer_key.count == 0 || public_key.count != rules->public_key_bytes ||
      (signer_key.count != rules->secret_key_bytes &&
       signer_key.count != rules->expanded_key_bytes)) {
    return refuse_key(ctx, "secret", PQFPGA_KEY_LENGTH);
  }
  *key = allocate(ctx, signer_key.count, 0);
  if (*key == NULL) {
    return pqfpga_fail_to_allocate();
  }
  memcpy((*key)->data, signer_key.bytes, signer_key.count);
  memcpy(public_part(*key), public_key.bytes, public_key.count);
  return give(key, *key, PQFPGA_OK);
}

uint32_t pqfpga_key_from_expanded(pqfpga_ctx *ctx, pqfpga_key **key, const uint8_t *expanded,
                                  size_t expanded_len, const uint8_t *encoded, size_t encoded_len) {
  const uint32_t outcome = begin(ctx, key);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  const pqfpga_key_rules *rules = &ctx->rules;
  if (rules->expanded_key_bytes == 0) {
    return pqfpga_fail(PQFPGA_ERROR_SCHEME, "%s has no expanded keys", ctx->scheme->name);
  }
  if (expanded == NULL || encoded == NULL) {
    return pqfpga_fail_on_null(expanded == NULL ? "the expanded key" : "the encoded key");
  }
  if (expanded_len != rules->expanded_key_bytes) {
    return pqfpga_fail(PQFPGA_KEY_LENGTH,
                       "wrong length: an expanded key of %s has %zu bytes, not %zu",
                       ctx->scheme->name, rules->expanded_key_bytes, expanded_len);
  }
  pqfpga_key *made = allocate(ctx, expanded_len, 0);
  if (made == NULL) {
    return pqfpga_fail_to_allocate();
  }
  const pqfpga_span copy = {memcpy(made->data, expanded, expanded_len), expanded_len};
  const uint32_t status = pqfpga_keys_from_expanded(rules, &made->signer, public_part(made), copy,
                                                    (pqfpga_span){encoded, encoded_len});
  return give(key, made, status == PQFPGA_OK ? status : refuse_key(ctx, "encoded", status));
}

uint32_t pqfpga_key_get_public(const pqfpga_key *key, uint8_t *pk, size_t *pk_len) {
  const size_t room = pqfpga_take_room(pk_len);
  if (key == NULL) {
    return pqfpga_fail_on_null("the key");
  }
  uint32_t outcome = pqfpga_check_output(pk, pk_len, room, key->public_key.count, "the public key");
  outcome = outcome == PQFPGA_OK ? pqfpga_require_public_key(key) : outcome;
  if (outcome == PQFPGA_OK) {
    memcpy(pk, key->public_key.bytes, key->public_key.count);
    *pk_len = key->public_key.count;
  }
  return outcome;
}
