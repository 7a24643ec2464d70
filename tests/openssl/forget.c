// forget generate|import: make a key from the seed on standard input, sign twice, and free all.
// It then prints a line, and waits for the input's end while its memory is searched.
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

#include "require.h"

static EVP_PKEY *make_key(int generates) {
  unsigned char seed[32];
  REQUIRE(read(STDIN_FILENO, seed, sizeof seed) == sizeof seed);
  OSSL_PARAM params[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, seed, sizeof seed),
                         OSSL_PARAM_END};
  EVP_PKEY *key = NULL;
  EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "ML-DSA-44", NULL);
  if (generates) {
    REQUIRE(EVP_PKEY_keygen_init(maker) == 1 && EVP_PKEY_CTX_set_params(maker, params) == 1);
    REQUIRE(EVP_PKEY_generate(maker, &key) == 1);
  } else {
    REQUIRE(EVP_PKEY_fromdata_init(maker) == 1);
    REQUIRE(EVP_PKEY_fromdata(maker, &key, EVP_PKEY_KEYPAIR, params) == 1);
  }
  EVP_PKEY_CTX_free(maker);
  OPENSSL_cleanse(seed, sizeof seed);
  return key;
}

static void sign(EVP_PKEY *key) {
  unsigned char signature[2420];
  size_t length = sizeof signature;
  EVP_MD_CTX *signer = EVP_MD_CTX_new();
  REQUIRE(EVP_DigestSignInit_ex(signer, NULL, NULL, NULL, NULL, key, NULL) == 1);
  REQUIRE(EVP_DigestSign(signer, signature, &length, (const unsigned char *)"a", 1) == 1);
  EVP_MD_CTX_free(signer);
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  EVP_PKEY *key = make_key(strcmp(argv[1], "generate") == 0);
  EVP_PKEY *copy = EVP_PKEY_dup(key);
  sign(key);
  sign(copy);
  EVP_PKEY_free(key);
  EVP_PKEY_free(copy);
  char end = '\n';
  REQUIRE(write(STDOUT_FILENO, &end, 1) == 1 && read(STDIN_FILENO, &end, 1) == 0);
  return 0;
}
