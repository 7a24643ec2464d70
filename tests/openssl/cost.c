// Four calls, each a region for Callgrind, in the order of the table in docs/openssl.md.
#include <openssl/evp.h>

#include "meter.h"
#include "require.h"

static const unsigned char MESSAGE[130]; // about what TLS signs
static unsigned char signature[4627];
static EVP_PKEY *key;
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

static void verify_afresh(void) {
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  REQUIRE(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1);
  REQUIRE(EVP_DigestVerify(context, signature, sizeof signature, MESSAGE, sizeof MESSAGE) == 1);
  EVP_MD_CTX_free(context);
}

int main(void) {
  key = EVP_PKEY_Q_keygen(NULL, NULL, "ML-DSA-87");
  EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ML-DSA-87", NULL);
  signer = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
  verifier = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
  REQUIRE(EVP_PKEY_sign_message_init(signer, algorithm, NULL) == 1);
  REQUIRE(EVP_PKEY_verify_message_init(verifier, algorithm, NULL) == 1);
  void (*const calls[])(void) = {sign, verify, sign_afresh, verify_afresh};
  const size_t count = sizeof calls / sizeof *calls;
  // A first call opens the device, checks the key and fills OpenSSL's caches.
  for (size_t i = 0; i < count; i++) {
    calls[i]();
  }
  meter_prepare(1);
  for (size_t i = 0; i < count; i++) {
    meter_begin();
    calls[i]();
    meter_end();
  }
  return 0;
}
