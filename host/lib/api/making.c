// Making keys: generation and expansion.
#include <stdlib.h>
#include <string.h>

#include "api/keyring.h"
#include "failure.h"
#include "pqfpga_secrets.h"
#include "vectors.h"

uint32_t pqfpga_run_alone(pqfpga_ctx *ctx, pqfpga_role role, pqfpga_span blob, uint8_t *result) {
  if (ctx->scheme->operations[role].ip == NULL) {
    return pqfpga_fail(PQFPGA_ERROR_SCHEME, "%s has no expanded keys", ctx->scheme->name);
  }
  if (blob.count > UINT16_MAX) {
    return pqfpga_fail_plainly(PQFPGA_KEY_LENGTH);
  }
  pqfpga_request request = {
      .scheme = ctx->scheme, .hooks = &ctx->hooks, .role = role, .count = 1, .blob = blob};
  request.result = result;
  uint32_t outcome = pqfpga_engine_post(ctx->engine, &request);
  outcome = outcome == PQFPGA_OK ? pqfpga_engine_await(&request) : outcome;
  pqfpga_wipe_vectors();
  return outcome;
}

uint32_t pqfpga_run_keygen(pqfpga_ctx *ctx, pqfpga_span seed, uint8_t *public_key,
                           uint8_t *secret_key) {
  const pqfpga_key_rules *rules = &ctx->rules;
  const size_t bytes = ctx->scheme->operations[PQFPGA_KEYGEN].result_bytes;
  uint8_t *pair = malloc(bytes);
  if (pair == NULL) {
    return pqfpga_fail_to_allocate();
  }
  const uint32_t outcome = pqfpga_run_alone(ctx, PQFPGA_KEYGEN, seed, pair);
  if (outcome == PQFPGA_OK && public_key != NULL) {
    memcpy(public_key, pair, rules->public_key_bytes);
  }
  if (outcome == PQFPGA_OK) {
    memcpy(secret_key, pair + 8 * pqfpga_words_for(rules->public_key_bytes),
           rules->secret_key_bytes);
  }
  explicit_bzero(pair, bytes);
  free(pair);
  pqfpga_wipe_vectors();
  return outcome;
}

static uint32_t check_seed(const pqfpga_ctx *ctx, pqfpga_span seed) {
  const pqfpga_family *family = ctx->scheme->family;
  if (seed.bytes == NULL) {
    return pqfpga_fail_on_null("the seed");
  }
  if (family->signing_unit_bytes != NULL) {
    const uint32_t outcome = pqfpga_check_units(seed, ctx->rules.seed_bytes);
    if (outcome != PQFPGA_OK) {
      return outcome;
    }
    if (seed.count > family->max_key_seed_bytes) {
      return pqfpga_fail(PQFPGA_ERROR_SEED,
                         "the seed must have at most %zu units of %zu bytes, not %zu",
                         family->max_key_seed_bytes / ctx->rules.seed_bytes, ctx->rules.seed_bytes,
                         seed.count / ctx->rules.seed_bytes);
    }
  }
  if (family->max_key_seed_bytes == 0 && seed.count != ctx->rules.seed_bytes) {
    return pqfpga_fail(PQFPGA_ERROR_SEED, "the seed must have %zu bytes, not %zu",
                       ctx->rules.seed_bytes, seed.count);
  }
  if (family->max_key_seed_bytes != 0 &&
      (seed.count < family->min_key_seed_bytes || seed.count > family->max_key_seed_bytes)) {
    return pqfpga_fail(PQFPGA_ERROR_SEED, "the seed must have %zu to %zu bytes, not %zu",
                       family->min_key_seed_bytes, family->max_key_seed_bytes, seed.count);
  }
  if (pqfpga_mask_blank(seed.bytes, seed.count) != 0) {
    return pqfpga_fail(PQFPGA_ERROR_SEED,
                       "the seed is all zeros or all ones, so anyone could sign with its key");
  }
  return PQFPGA_OK;
}

static uint32_t withhold_pair(const pqfpga_ctx *ctx) {
  return pqfpga_fail(PQFPGA_ERROR_RESULT,
                     "%s gave a key pair that fails the host's check, and it was withheld: the "
                     "hardware, or its build, is faulty",
                     ctx->scheme->operations[PQFPGA_KEYGEN].ip->name);
}

static uint32_t make_checked_pair(pqfpga_ctx *ctx, pqfpga_span seed, uint8_t *public_key,
                                  uint8_t *secret_key) {
  const pqfpga_key_rules *rules = &ctx->rules;
  // The IP's pair and the host's public key, so that the caller sees nothing that is not sound.
  const size_t bytes = 2 * rules->public_key_bytes + rules->secret_key_bytes;
  uint8_t *made = malloc(bytes);
  if (made == NULL) {
    return pqfpga_fail_to_allocate();
  }
  uint8_t *derived = made + rules->public_key_bytes;
  uint8_t *secret = derived + rules->public_key_bytes;
  uint32_t outcome = pqfpga_run_keygen(ctx, seed, made, secret);
  const pqfpga_span key = {secret, rules->secret_key_bytes};
  if (outcome == PQFPGA_OK && rules->check_pair != NULL) {
    memcpy(derived, made, rules->public_key_bytes);
  }
  if (outcome == PQFPGA_OK && (pqfpga_keys_check_secret(rules, key, &seed, derived) != PQFPGA_OK ||
                               memcmp(made, derived, rules->public_key_bytes) != 0)) {
    outcome = withhold_pair(ctx);
  }
  if (outcome == PQFPGA_OK) {
    memcpy(public_key, made, rules->public_key_bytes);
    memcpy(secret_key, secret, rules->secret_key_bytes);
  }
  explicit_bzero(made, bytes);
  free(made);
  pqfpga_wipe_vectors();
  return outcome;
}

uint32_t pqfpga_make_pair(pqfpga_ctx *ctx, pqfpga_span seed, uint8_t *public_key,
                          uint8_t *secret_key) {
  uint32_t outcome = check_seed(ctx, seed);
  outcome = outcome == PQFPGA_OK ? make_checked_pair(ctx, seed, public_key, secret_key) : outcome;
  if (outcome == PQFPGA_OK && ctx->rules.check_pair != NULL) {
    // Or its first signature would make it again.
    const pqfpga_digest name =
        pqfpga_keyring_digest(ctx->keyring, (pqfpga_span){secret_key, ctx->rules.secret_key_bytes});
    pqfpga_keyring_note(ctx->keyring, name, public_key, name);
    pqfpga_wipe_vectors();
  }
  return outcome;
}

// Of a key that is not the one that was made from its seed.
static const char *fault_of(const pqfpga_key_rules *rules, const uint8_t *given,
                            const uint8_t *made, const uint8_t *public_key) {
  if (pqfpga_difference(given, made, rules->seed_bytes) != 0) {
    return "key generation rejects the seed that it starts with";
  }
  return rules->check_pair(rules->parameter_set, given, public_key) != PQFPGA_OK
             ? "the hash of its public key, at its end, is damaged"
             : "its polynomials are not those that its seed gives";
}

uint32_t pqfpga_make_again(pqfpga_ctx *ctx, const uint8_t *secret_key, uint8_t *public_key) {
  const pqfpga_key_rules *rules = &ctx->rules;
  uint8_t made[rules->secret_key_bytes];
  uint32_t outcome =
      pqfpga_run_keygen(ctx, (pqfpga_span){secret_key, rules->seed_bytes}, public_key, made);
  if (outcome == PQFPGA_OK &&
      rules->check_pair(rules->parameter_set, made, public_key) != PQFPGA_OK) {
    outcome = withhold_pair(ctx);
  }
  if (outcome == PQFPGA_OK && pqfpga_difference(secret_key, made, sizeof made) != 0) {
    outcome = pqfpga_fail(PQFPGA_ERROR_KEY_MISMATCH, "malformed %s secret key: %s",
                          ctx->scheme->name, fault_of(rules, secret_key, made, public_key));
  }
  explicit_bzero(made, sizeof made);
  return outcome;
}

// A null seed stands for a fresh one.
static uint32_t keygen(pqfpga_ctx *ctx, uint8_t *pk, size_t *pk_len, uint8_t *sk, size_t *sk_len,
                       const pqfpga_span *seed) {
  const size_t pk_room = pqfpga_take_room(pk_len);
  const size_t sk_room = pqfpga_take_room(sk_len);
  if (ctx == NULL) {
    return pqfpga_fail_on_null("the context");
  }
  const pqfpga_key_rules *rules = &ctx->rules;
  uint32_t outcome =
      pqfpga_check_output(pk, pk_len, pk_room, rules->public_key_bytes, "the public key");
  if (outcome == PQFPGA_OK) {
    outcome = pqfpga_check_output(sk, sk_len, sk_room, rules->secret_key_bytes, "the secret key");
  }
  uint8_t drawn[rules->seed_bytes];
  if (outcome == PQFPGA_OK && seed == NULL) {
    outcome = pqfpga_random(&ctx->hooks, drawn, sizeof drawn);
  }
  if (outcome == PQFPGA_OK) {
    outcome =
        pqfpga_make_pair(ctx, seed != NULL ? *seed : (pqfpga_span){drawn, sizeof drawn}, pk, sk);
  }
  explicit_bzero(drawn, sizeof drawn);
  if (outcome == PQFPGA_OK) {
    *pk_len = rules->public_key_bytes;
    *sk_len = rules->secret_key_bytes;
  }
  return outcome;
}

uint32_t pqfpga_keygen(pqfpga_ctx *ctx, uint8_t *pk, size_t *pk_len, uint8_t *sk, size_t *sk_len) {
  return keygen(ctx, pk, pk_len, sk, sk_len, NULL);
}

uint32_t pqfpga_keygen_from_seed(pqfpga_ctx *ctx, uint8_t *pk, size_t *pk_len, uint8_t *sk,
                                 size_t *sk_len, const uint8_t *seed, size_t seed_len) {
  return keygen(ctx, pk, pk_len, sk, sk_len, &(pqfpga_span){seed, seed_len});
}

uint32_t pqfpga_expand_privkey(pqfpga_ctx *ctx, uint8_t *expanded, size_t *expanded_len,
                               const uint8_t *sk, size_t sk_len) {
  const size_t room = pqfpga_take_room(expanded_len);
  if (ctx == NULL) {
    return pqfpga_fail_on_null("the context");
  }
  const pqfpga_key_rules *rules = &ctx->rules;
  uint32_t outcome = pqfpga_check_output(expanded, expanded_len, room, rules->expanded_key_bytes,
                                         "the expanded key");
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  const size_t bytes = rules->secret_key_bytes + rules->public_key_bytes;
  uint8_t *pair = malloc(bytes);
  if (pair == NULL) {
    return pqfpga_fail_to_allocate();
  }
  // The IP would seal a damaged key under a good checksum.
  outcome = pqfpga_pair_of(ctx, (pqfpga_span){sk, sk_len}, pair + rules->secret_key_bytes, pair);
  if (outcome == PQFPGA_OK) {
    outcome = pqfpga_run_alone(ctx, PQFPGA_EXPAND, (pqfpga_span){pair, rules->secret_key_bytes},
                               expanded);
  }
  explicit_bzero(pair, bytes);
  free(pair);
  *expanded_len = outcome == PQFPGA_OK ? rules->expanded_key_bytes : 0;
  return outcome;
}
