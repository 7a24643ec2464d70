// Five calls, each a region for Callgrind, in the order of the table in docs/internals/host.md.
#include <openssl/evp.h>

#include "meter.h"
#include "require.h"

static const unsigned char MESSAGE[130]; // about what TLS signs
static unsigned char signature[4627];
static EVP_PKEY *key, *unseen;
static EVP_PKEY_CTX *signer, *verifier;

static void sign(void) {
  size_t length = sizeof signature;
  REQUIRE(EVP_PKEY_sign(signer, signature, &length, MESSAGE, sizeof MESSAGE) == 1);
}

static void verify(void) {
  REQUIRE(EVP_PKEY_verify(verifier, signature, sizeof signature, MESSAGE, sizeof MESSAGE) == 1);
}

static void sign_afresh(void) {
  size_t length = sizeof signature;
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  REQUIRE(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1);
  REQUIRE(EVP_DigestSign(context, signature, &length, MESSAGE, sizeof MESSAGE) == 1);
  EVP_MD_CTX_free(context);
}

static void verify_under(EVP_PKEY *public_key) {
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  REQUIRE(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, public_key, NULL) == 1);
  REQUIRE(EVP_DigestVerify(context, signature, sizeof signature, MESSAGE, sizeof MESSAGE) == 1);
  EVP_MD_CTX_free(context);
}

static void verify_afresh(void) { verify_under(key); }
static void verify_a_stranger(void) { verify_under(unseen); }

// As a peer's certificate gives it.
static EVP_PKEY *public_copy(void) {
  unsigned char raw[2592];
  size_t length = sizeof raw;
  REQUIRE(EVP_PKEY_get_raw_public_key(key, raw, &length) == 1);
  return EVP_PKEY_new_raw_public_key_ex(NULL, "ML-DSA-87", "provider=default", raw, length);
}

int main(void) {
  // Like a key from a file, it is the default provider's, and OpenSSL gives ours a copy.
  key = EVP_PKEY_Q_keygen(NULL, "provider=default", "ML-DSA-87");
  unseen = public_copy();
  EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ML-DSA-87", NULL);
  signer = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
  verifier = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
  REQUIRE(EVP_PKEY_sign_message_init(signer, algorithm, NULL) == 1);
  REQUIRE(EVP_PKEY_verify_message_init(verifier, algorithm, NULL) == 1);
  void (*const calls[])(void) = {sign, verify, sign_afresh, verify_afresh, verify_a_stranger};
  const size_t count = sizeof calls / sizeof *calls;
  // A first call opens the device, checks the key and fills OpenSSL's caches.
  for (size_t i = 0; i < count; i++) {
    calls[i]();
  }
  unseen = public_copy();
  meter_prepare(1);
  for (size_t i = 0; i < count; i++) {
    meter_begin();
    calls[i]();
    meter_end();
  }
  return 0;
}
