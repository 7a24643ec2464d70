/* PQClean's public functions. HAETAE's reference code has them too.
 *
 * Those of ML-DSA and HAETAE take a context, which is empty here.
 */
#include "peer.h"

#ifdef HAS_CONTEXT
#define CONTEXT_TYPES const uint8_t *, size_t,
#define CONTEXT NULL, 0,
#else
#define CONTEXT_TYPES
#define CONTEXT
#endif

int crypto_sign_keypair(uint8_t *, uint8_t *);
int crypto_sign_signature(uint8_t *, size_t *, const uint8_t *, size_t,
                          CONTEXT_TYPES const uint8_t *);
int crypto_sign_verify(const uint8_t *, size_t, const uint8_t *, size_t,
                       CONTEXT_TYPES const uint8_t *);

int PQCLEAN_randombytes(uint8_t *bytes, size_t size) {
  peer_random(bytes, size);
  return 0;
}

bool peer_keygen(uint8_t *public_key, uint8_t *secret_key) {
  return crypto_sign_keypair(public_key, secret_key) == 0;
}

/* Weak, since pqclean_expanded.c replaces it. */
__attribute__((weak)) size_t peer_sign(uint8_t *signature, const uint8_t *message, size_t size,
                                       const uint8_t *secret_key) {
  size_t length = 0;
  return crypto_sign_signature(signature, &length, message, size, CONTEXT secret_key) ? 0 : length;
}

bool peer_verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t size,
                 const uint8_t *public_key) {
  return crypto_sign_verify(signature, length, message, size, CONTEXT public_key) == 0;
}
