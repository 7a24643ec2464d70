// Key generation: on the device, or in software if the overlay has no IP for it.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "keys.h"

typedef struct {
  provider *owner;
  const mldsa_level *level;
  bool wants_pair; // or else only the domain parameters, of which ML-DSA has none
  char *properties;
  bool has_seed; // from the caller. Otherwise one is drawn for each key
  uint8_t seed[PQFPGA_MLDSA_SEED_BYTES];
} generator;

void *new_generator(provider *owner, const mldsa_level *level, int selection,
                    const OSSL_PARAM params[]) {
  generator *self = malloc(sizeof *self);
  if (self == NULL) {
    FAIL_TO_ALLOCATE(owner);
    return NULL;
  }
  *self = (generator){
      .owner = owner, .level = level, .wants_pair = (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0};
  if (!set_generator_params(self, params)) {
    free_generator(self);
    return NULL;
  }
  return self;
}

void free_generator(void *genctx) {
  generator *self = genctx;
  if (self != NULL) {
    free(self->properties);
    explicit_bzero(self, sizeof *self);
    free(self);
  }
}

const OSSL_PARAM *settable_generator_params(void *genctx, void *provctx) {
  (void)genctx;
  (void)provctx;
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, NULL, 0),
      OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
      OSSL_PARAM_END,
  };
  return known;
}

int set_generator_params(void *genctx, const OSSL_PARAM params[]) {
  generator *self = genctx;
  octets seed = {0};
  octets properties = {0};
  if (!take_sized(self->owner, params, OSSL_PKEY_PARAM_ML_DSA_SEED, sizeof self->seed, &seed) ||
      !take_text(self->owner, params, OSSL_PKEY_PARAM_PROPERTIES, &properties)) {
    return 0;
  }
  if (seed.bytes != NULL) {
    memcpy(self->seed, seed.bytes, seed.count);
    self->has_seed = true;
  }
  if (properties.bytes != NULL) {
    free(self->properties);
    self->properties = strndup((const char *)properties.bytes, properties.count);
    return self->properties != NULL || FAIL_TO_ALLOCATE(self->owner);
  }
  return 1;
}

static bool make_pair(generator *self, mldsa_key *key) {
  pqfpga_ctx *device = open_device(self->owner, self->level);
  if (device == NULL) {
    return false;
  }
  // pqfpga_keygen would keep its seed to itself, and a key file holds that.
  if (!self->has_seed && getentropy(self->seed, sizeof self->seed) != 0) {
    return FAIL(self->owner, BAD_DEVICE, "%s", pqfpga_strerror(PQFPGA_ERROR_RANDOM));
  }
  size_t public_bytes = sizeof key->public_key;
  size_t secret_bytes = sizeof key->secret_key;
  const uint32_t outcome =
      pqfpga_keygen_from_seed(device, key->public_key, &public_bytes, key->secret_key,
                              &secret_bytes, self->seed, sizeof self->seed);
  if (outcome == PQFPGA_ERROR_MISSING_IP) {
    return generate_in_software(key, self->seed, self->properties);
  }
  if (outcome != PQFPGA_OK) {
    return FAIL_ON_OUTCOME(self->owner, outcome);
  }
  memcpy(key->seed, self->seed, sizeof key->seed);
  key->has_public = key->has_secret = key->has_seed = true;
  return true;
}

void *generate(void *genctx, OSSL_CALLBACK *progress, void *argument) {
  (void)progress;
  (void)argument;
  generator *self = genctx;
  mldsa_key *key = new_key(self->owner, self->level);
  if (key == NULL || !self->wants_pair) {
    return key;
  }
  const bool is_made = make_pair(self, key);
  if (!self->has_seed) {
    explicit_bzero(self->seed, sizeof self->seed);
  }
  if (!is_made) {
    free_key(key);
    return NULL;
  }
  settle_seed(key);
  return key;
}
