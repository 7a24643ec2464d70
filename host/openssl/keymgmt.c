// The functions of provider-keymgmt(7), with the parameters of EVP_PKEY-ML-DSA(7). None but
// generation opens the device.
#include <string.h>

#include "keys.h"
#include "pqfpga_secrets.h"

// OpenSSL 3.5 has no name for it.
#define SECURITY_CATEGORY "security-category"

#define KEY_PARAMS                                                                                 \
  OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, NULL, 0),                                   \
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),                                  \
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0)

static bool selects_a_key(int selection) { return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0; }

static int has(const void *keydata, int selection) {
  const mldsa_key *key = keydata;
  return key != NULL && ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) == 0 || key->has_public) &&
         ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) == 0 || key->has_secret);
}

static int match(const void *first_key, const void *second_key, int selection) {
  const mldsa_key *first = first_key;
  const mldsa_key *second = second_key;
  if (first == NULL || second == NULL || first->level != second->level) {
    return 0;
  }
  if (!selects_a_key(selection)) {
    return 1;
  }
  if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) != 0) {
    return first->has_public && second->has_public &&
           memcmp(first->public_key, second->public_key, first->level->public_bytes) == 0;
  }
  return first->has_secret && second->has_secret &&
         pqfpga_difference(first->secret_key, second->secret_key, first->level->secret_bytes) == 0;
}

// Any public key of the right length is sound.
static int validate(const void *keydata, int selection, int depth) {
  (void)depth;
  const mldsa_key *key = keydata;
  if (!has(key, selection)) {
    return 0;
  }
  if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) == 0) {
    return 1;
  }
  const key_parts parts = parts_of(key, OSSL_KEYMGMT_SELECT_KEYPAIR);
  mldsa_key *again = new_key(key->owner, key->level);
  const bool is_sound = again != NULL && complete_in_software(again, &parts);
  free_key(again);
  return is_sound;
}

static int import(void *keydata, int selection, const OSSL_PARAM params[]) {
  mldsa_key *key = keydata;
  if (key == NULL || !selects_a_key(selection)) {
    return 0;
  }
  if (key->has_public) {
    return FAIL(key->owner, BAD_CALL, "a key cannot be changed once it is filled");
  }
  key_parts parts;
  if (!parts_from_params(key, params, selection, &parts)) {
    return 0;
  }
  if (parts.seed.bytes == NULL && parts.secret_key.bytes == NULL) {
    put_parts(key, &parts);
    return key->has_public || FAIL(key->owner, BAD_KEY, "a key needs one of seed, priv and pub");
  }
  if (parts.secret_key.bytes != NULL &&
      is_switched_off(key->owner, OSSL_PKEY_PARAM_ML_DSA_PREFER_SEED)) {
    parts.seed.bytes = NULL;
  }
  if (!complete_in_software(key, &parts)) {
    return 0;
  }
  settle_seed(key);
  return 1;
}

static int export(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument) {
  const mldsa_key *key = keydata;
  if (key == NULL) {
    return 0;
  }
  const key_parts parts = parts_of(key, selection);
  if (parts.secret_key.bytes == NULL && parts.public_key.bytes == NULL) {
    return 0;
  }
  OSSL_PARAM params[MAX_KEY_PARAMS];
  params_from_parts(&parts, params);
  return callback(params, argument);
}

static const OSSL_PARAM *key_types(int selection) {
  static const OSSL_PARAM known[] = {KEY_PARAMS, OSSL_PARAM_END};
  return selects_a_key(selection) ? known : NULL;
}

static void *duplicate(const void *keydata, int selection) {
  const mldsa_key *key = keydata;
  mldsa_key *copy = new_key(key->owner, key->level);
  if (copy != NULL && selects_a_key(selection)) {
    const key_parts parts = parts_of(key, selection | OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
    put_parts(copy, &parts);
  }
  return copy;
}

static const OSSL_PARAM *gettable_params(void *provctx) {
  (void)provctx;
  static const OSSL_PARAM known[] = {
      OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
      OSSL_PARAM_int(SECURITY_CATEGORY, NULL),
      OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
      KEY_PARAMS,
      OSSL_PARAM_END,
  };
  return known;
}

static bool give_part(const provider *self, OSSL_PARAM params[], const char *name, octets part) {
  return part.bytes == NULL || give_octets(self, params, name, part.bytes, part.count);
}

static int get_params(void *keydata, OSSL_PARAM params[]) {
  const mldsa_key *key = keydata;
  const provider *self = key->owner;
  const mldsa_level *level = key->level;
  const key_parts parts = parts_of(key, OSSL_KEYMGMT_SELECT_KEYPAIR);
  return give_number(self, params, OSSL_PKEY_PARAM_BITS, 8 * level->public_bytes) &&
         give_number(self, params, OSSL_PKEY_PARAM_SECURITY_BITS, level->security_bits) &&
         give_number(self, params, OSSL_PKEY_PARAM_MAX_SIZE, level->signature_bytes) &&
         give_number(self, params, SECURITY_CATEGORY, level->security_category) &&
         // An empty name says that the message is signed as it is.
         give_text(self, params, OSSL_PKEY_PARAM_MANDATORY_DIGEST, "") &&
         give_part(self, params, OSSL_PKEY_PARAM_ML_DSA_SEED, parts.seed) &&
         give_part(self, params, OSSL_PKEY_PARAM_PRIV_KEY, parts.secret_key) &&
         give_part(self, params, OSSL_PKEY_PARAM_PUB_KEY, parts.public_key);
}

// A constructor is not told its algorithm, so each parameter set has a table of its own.
#define KEY_FUNCTIONS(number, index)                                                               \
  static void *new_key_##number(void *provctx) { return new_key(provctx, &LEVELS[index]); }        \
  static void *new_generator_##number(void *provctx, int selection, const OSSL_PARAM params[]) {   \
    return new_generator(provctx, &LEVELS[index], selection, params);                              \
  }                                                                                                \
  const OSSL_DISPATCH KEY_FUNCTIONS_##number[] = {                                                 \
      ENTRY(KEYMGMT_NEW, keymgmt_new, new_key_##number),                                           \
      ENTRY(KEYMGMT_FREE, keymgmt_free, free_key),                                                 \
      ENTRY(KEYMGMT_DUP, keymgmt_dup, duplicate),                                                  \
      ENTRY(KEYMGMT_HAS, keymgmt_has, has),                                                        \
      ENTRY(KEYMGMT_MATCH, keymgmt_match, match),                                                  \
      ENTRY(KEYMGMT_VALIDATE, keymgmt_validate, validate),                                         \
      ENTRY(KEYMGMT_IMPORT, keymgmt_import, import),                                               \
      ENTRY(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, key_types),                                \
      ENTRY(KEYMGMT_EXPORT, keymgmt_export, export),                                               \
      ENTRY(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, key_types),                                \
      ENTRY(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),                                   \
      ENTRY(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable_params),                    \
      ENTRY(KEYMGMT_GEN_INIT, keymgmt_gen_init, new_generator_##number),                           \
      ENTRY(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, set_generator_params),                 \
      ENTRY(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, settable_generator_params),  \
      ENTRY(KEYMGMT_GEN, keymgmt_gen, generate),                                                   \
      ENTRY(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, free_generator),                             \
      OSSL_DISPATCH_END,                                                                           \
  }

KEY_FUNCTIONS(44, 0);
KEY_FUNCTIONS(65, 1);
KEY_FUNCTIONS(87, 2);
