/* Signs from an expanded key, as the accelerator does, by the inner functions of PQClean's
 * Falcon. Its public function expands the key anew for each signature.
 */
#include "peer.h"

#ifndef LOGN
#define LOGN 9
#define FG_BITS 6
#define SIGNATURE_BYTES 666
#endif

/* The NEON code fixes the degree as it is compiled, and the other implementations are told it. */
#ifdef TAKES_LOGN
#define DEGREE_TYPE , unsigned logn
#define DEGREE , LOGN
#else
#define DEGREE_TYPE
#define DEGREE
#endif

enum { N = 1 << LOGN, BIG_F_BITS = 8, NONCE_BYTES = 40, SEED_BYTES = 48, HEADER = 0x30 + LOGN };

/* Room for a whole Keccak state, though today's context is one pointer. */
struct shake {
  uint64_t words[32];
};

void shake256_inc_init(struct shake *);
void shake256_inc_absorb(struct shake *, const uint8_t *, size_t);
void shake256_inc_finalize(struct shake *);
void shake256_inc_ctx_release(struct shake *);
size_t trim_i8_decode(int8_t *DEGREE_TYPE, unsigned bits, const void *, size_t);
int complete_private(int8_t *, const int8_t *, const int8_t *, const int8_t *DEGREE_TYPE,
                     void *scratch);
void expand_privkey(double *, const int8_t *, const int8_t *, const int8_t *,
                    const int8_t *DEGREE_TYPE, void *scratch);
void hash_to_point_vartime(struct shake *, uint16_t *, unsigned logn);
void sign_tree(int16_t *, struct shake *, const double *, const uint16_t *DEGREE_TYPE,
               void *scratch);
size_t comp_encode(void *, size_t, const int16_t *DEGREE_TYPE);

static double expanded[(LOGN + 5) * N], scratch[16 * N];

// NOLINTBEGIN(misc-unused-parameters,clang-diagnostic-unused-parameter)

bool peer_prepare(const uint8_t *public_key, const uint8_t *secret_key) {
  int8_t f[N], g[N], big_f[N], big_g[N];
  const uint8_t *next = secret_key + 1;
  next += trim_i8_decode(f DEGREE, FG_BITS, next, N);
  next += trim_i8_decode(g DEGREE, FG_BITS, next, N);
  if (!trim_i8_decode(big_f DEGREE, BIG_F_BITS, next, N))
    return false;
  if (!complete_private(big_g, f, g, big_f DEGREE, scratch))
    return false;
  expand_privkey(expanded, f, g, big_f, big_g DEGREE, scratch);
  return true;
}

size_t peer_sign(uint8_t *signature, const uint8_t *message, size_t size,
                 const uint8_t *secret_key) {
  uint8_t seed[SEED_BYTES], *nonce = signature + 1, *body = nonce + NONCE_BYTES;
  uint16_t point[N];
  int16_t s2[N];
  struct shake shake;

  signature[0] = HEADER;
  peer_random(nonce, NONCE_BYTES);
  shake256_inc_init(&shake);
  shake256_inc_absorb(&shake, nonce, NONCE_BYTES);
  shake256_inc_absorb(&shake, message, size);
  shake256_inc_finalize(&shake);
  hash_to_point_vartime(&shake, point, LOGN);
  shake256_inc_ctx_release(&shake);

  peer_random(seed, sizeof seed);
  shake256_inc_init(&shake);
  shake256_inc_absorb(&shake, seed, sizeof seed);
  shake256_inc_finalize(&shake);
  size_t length = 0;
  while (length == 0) { /* rarely, a signature is too long for the padded format */
    sign_tree(s2, &shake, expanded, point DEGREE, scratch);
    length = comp_encode(body, SIGNATURE_BYTES - 1 - NONCE_BYTES, s2 DEGREE);
  }
  shake256_inc_ctx_release(&shake);
  for (uint8_t *rest = body + length; rest < signature + SIGNATURE_BYTES; rest++)
    *rest = 0;
  return SIGNATURE_BYTES;
}

// NOLINTEND(misc-unused-parameters,clang-diagnostic-unused-parameter)
