// Keys. The default provider decodes and encodes them, and OpenSSL carries them between the two.
#ifndef PQFPGA_OPENSSL_KEYS_H
#define PQFPGA_OPENSSL_KEYS_H

#include "params.h"

// ---- keys.c

// It is filled once, and threads may then share it. A seed implies a secret key, and that implies a
// public key.
typedef struct {
  provider *owner;
  const mldsa_level *level;
  pqfpga_key *_Atomic checked; // from its first signature on
  bool has_public, has_secret, has_seed;
  uint8_t seed[PQFPGA_MLDSA_SEED_BYTES];
  uint8_t public_key[PQFPGA_MLDSA_PUBLIC_KEY_BYTES(87)];
  uint8_t secret_key[PQFPGA_MLDSA_SECRET_KEY_BYTES(87)];
} mldsa_key;

// Of a key as OpenSSL passes it. Any may be absent.
typedef struct {
  octets seed, secret_key, public_key;
} key_parts;

enum { MAX_KEY_PARAMS = 4 }; // with the one that ends them

mldsa_key *new_key(provider *owner, const mldsa_level *level);
// Wipes it.
OSSL_FUNC_keymgmt_free_fn free_key;

key_parts parts_of(const mldsa_key *key, int selection);
void put_parts(mldsa_key *key, const key_parts *parts);
bool parts_from_params(const mldsa_key *key, const OSSL_PARAM params[], int selection,
                       key_parts *parts);
void params_from_parts(const key_parts *parts, OSSL_PARAM params[MAX_KEY_PARAMS]);

// Wipe the seed if the setting ml-dsa.retain_seed says so.
void settle_seed(mldsa_key *key);

// The library's handle of the secret key, which that checks once. Null after an error.
const pqfpga_key *checked_key(mldsa_key *key, pqfpga_ctx *device);

// ---- software.c: what the default provider does for us

bool watch_for_software(provider *self);
void stop_watching_for_software(provider *self);

// Fill an empty key with the pair that a seed or a secret key gives, if all the parts agree.
bool complete_in_software(mldsa_key *key, const key_parts *parts);
// `properties` may be null.
bool generate_in_software(mldsa_key *key, const uint8_t *seed, const char *properties);

// ---- generation.c

void *new_generator(provider *owner, const mldsa_level *level, int selection,
                    const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_gen_set_params_fn set_generator_params;
OSSL_FUNC_keymgmt_gen_settable_params_fn settable_generator_params;
OSSL_FUNC_keymgmt_gen_fn generate;
OSSL_FUNC_keymgmt_gen_cleanup_fn free_generator;

// ---- keymgmt.c

extern const OSSL_DISPATCH KEY_FUNCTIONS_44[], KEY_FUNCTIONS_65[], KEY_FUNCTIONS_87[];

#endif
