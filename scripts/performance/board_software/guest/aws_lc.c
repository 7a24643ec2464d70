/* AWS-LC's ML-DSA, which is mldsa-native, called beneath its EVP layer. 1 is success. */
#include "peer.h"

/* Its own build joins its files into one, so these two lean on headers that others include. */
#ifdef BORINGSSL_IMPLEMENTATION
#include "service_indicator/internal.h"

#ifdef __x86_64__
#include "cpucap/cpu_intel.c"
#else
#include "cpucap/cpu_aarch64.c"
#endif
#include "sha/sha3.c"
#endif

enum { SEED_BYTES = 32 };

int aws_keypair(uint8_t *, uint8_t *, uint8_t *seed);
int aws_sign(const uint8_t *, uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *,
             size_t);
int aws_verify(const uint8_t *, const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *,
               size_t);
void OPENSSL_cpuid_setup(void);

/* The whole library does this as it loads. Without it, NEON or AVX2 goes unused. */
__attribute__((constructor)) static void detect_processor(void) { OPENSSL_cpuid_setup(); }

int RAND_bytes(uint8_t *bytes, size_t size) {
  peer_random(bytes, size);
  return 1;
}

bool peer_keygen(uint8_t *public_key, uint8_t *secret_key) {
  uint8_t seed[SEED_BYTES];
  return aws_keypair(public_key, secret_key, seed) == 1;
}

size_t peer_sign(uint8_t *signature, const uint8_t *message, size_t size,
                 const uint8_t *secret_key) {
  size_t length = 0;
  return aws_sign(secret_key, signature, &length, message, size, NULL, 0) == 1 ? length : 0;
}

bool peer_verify(const uint8_t *signature, size_t length, const uint8_t *message, size_t size,
                 const uint8_t *public_key) {
  return aws_verify(public_key, signature, length, message, size, NULL, 0) == 1;
}
