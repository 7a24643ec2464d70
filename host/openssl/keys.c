// A key's life, and its parts.
#include "keys.h"

#include <stdlib.h>
#include <string.h>

mldsa_key *new_key(provider *owner, const mldsa_level *level) {
  mldsa_key *key = calloc(1, sizeof *key);
  if (key == NULL) {
    FAIL_TO_ALLOCATE(owner);
    return NULL;
  }
  key->owner = owner;
  key->level = level;
  return key;
}

void free_key(void *keydata) {
  mldsa_key *key = keydata;
  if (key != NULL) {
    pqfpga_key_free(key->checked);
    explicit_bzero(key, sizeof *key);
    free(key);
  }
}

key_parts parts_of(const mldsa_key *key, int selection) {
  const bool wants_secret = (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0;
  const bool wants_public = (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0;
  return (key_parts){
      {wants_secret && key->has_seed ? key->seed : NULL, sizeof key->seed},
      {wants_secret && key->has_secret ? key->secret_key : NULL, key->level->secret_bytes},
      {wants_public && key->has_public ? key->public_key : NULL, key->level->public_bytes},
  };
}

static bool put(uint8_t *place, octets part) {
  if (part.bytes != NULL) {
    memcpy(place, part.bytes, part.count);
  }
  return part.bytes != NULL;
}

void put_parts(mldsa_key *key, const key_parts *parts) {
  key->has_seed = put(key->seed, parts->seed);
  key->has_secret = put(key->secret_key, parts->secret_key);
  key->has_public = put(key->public_key, parts->public_key);
}

// An empty part is an absent one, as in OpenSSL 4.
static bool take_part(const provider *self, const OSSL_PARAM params[], const char *name,
                      size_t count, octets *part) {
  if (!take_octets(self, params, name, part)) {
    return false;
  }
  if (part->count == 0) {
    part->bytes = NULL;
    return true;
  }
  return check_size(self, name, count, *part);
}

bool parts_from_params(const mldsa_key *key, const OSSL_PARAM params[], int selection,
                       key_parts *parts) {
  const provider *self = key->owner;
  const mldsa_level *level = key->level;
  *parts = (key_parts){0};
  if (!take_part(self, params, OSSL_PKEY_PARAM_PUB_KEY, level->public_bytes, &parts->public_key)) {
    return false;
  }
  return (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) == 0 ||
         (take_part(self, params, OSSL_PKEY_PARAM_ML_DSA_SEED, sizeof key->seed, &parts->seed) &&
          take_part(self, params, OSSL_PKEY_PARAM_PRIV_KEY, level->secret_bytes,
                    &parts->secret_key));
}

static OSSL_PARAM *append(OSSL_PARAM *next, const char *name, octets part) {
  if (part.bytes != NULL) {
    *next++ = (OSSL_PARAM)OSSL_PARAM_octet_string(name, (void *)part.bytes, part.count);
  }
  return next;
}

void params_from_parts(const key_parts *parts, OSSL_PARAM params[MAX_KEY_PARAMS]) {
  OSSL_PARAM *next = append(params, OSSL_PKEY_PARAM_ML_DSA_SEED, parts->seed);
  next = append(next, OSSL_PKEY_PARAM_PRIV_KEY, parts->secret_key);
  next = append(next, OSSL_PKEY_PARAM_PUB_KEY, parts->public_key);
  *next = (OSSL_PARAM)OSSL_PARAM_END;
}

void settle_seed(mldsa_key *key) {
  if (is_switched_off(key->owner, OSSL_PKEY_PARAM_ML_DSA_RETAIN_SEED)) {
    explicit_bzero(key->seed, sizeof key->seed);
    key->has_seed = false;
  }
}

const pqfpga_key *checked_key(mldsa_key *key, pqfpga_ctx *device) {
  pqfpga_key *shared = key->checked;
  if (shared != NULL) {
    return shared;
  }
  pqfpga_key *own = NULL;
  const uint32_t outcome = pqfpga_key_new(device, &own, key->secret_key, key->level->secret_bytes);
  if (outcome != PQFPGA_OK) {
    FAIL_ON_OUTCOME(key->owner, outcome);
    return NULL;
  }
  if (atomic_compare_exchange_strong(&key->checked, &shared, own)) {
    return own;
  }
  pqfpga_key_free(own);
  return shared;
}
