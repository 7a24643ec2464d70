// Generated from the registry of families by scripts/make_interface.py; do not edit.
// clang-format off
//
// libpqfpga in the shape of PQClean's api.h: PQFPGA_MLDSA44_crypto_sign stands for
// PQCLEAN_MLDSA44_CLEAN_crypto_sign, and so on, with the same keys, signatures and signed messages.
//
// Each function gives 0, or else -1, and pqfpga_last_error() of libpqfpga.h then has the cause. So
// a verification that could not run looks like one that failed. After a failure a length is zero.
// `sig` needs room for CRYPTO_BYTES, and `sm` for that and the message. `m` and `sm` may overlap.
//
// A scheme's first call opens the device that PQFPGA_BACKEND and PQFPGA_OVERLAY name, by default
// the board, for the rest of the process. Any thread may call, and so may a child of fork(). Each
// signature has fresh randomness, and is released only if it verifies.
#ifndef PQFPGA_PQCLEAN_H
#define PQFPGA_PQCLEAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PQFPGA_FALCON512_CRYPTO_ALGNAME "Falcon-512"
#define PQFPGA_FALCON512_CRYPTO_PUBLICKEYBYTES 897
#define PQFPGA_FALCON512_CRYPTO_SECRETKEYBYTES 1281
#define PQFPGA_FALCON512_CRYPTO_BYTES 752
int PQFPGA_FALCON512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_FALCON512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCON512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_FALCON512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCON512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

#define PQFPGA_FALCONPADDED512_CRYPTO_ALGNAME "Falcon-padded-512"
#define PQFPGA_FALCONPADDED512_CRYPTO_PUBLICKEYBYTES 897
#define PQFPGA_FALCONPADDED512_CRYPTO_SECRETKEYBYTES 1281
#define PQFPGA_FALCONPADDED512_CRYPTO_BYTES 666
int PQFPGA_FALCONPADDED512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_FALCONPADDED512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCONPADDED512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_FALCONPADDED512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCONPADDED512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

#define PQFPGA_FALCON1024_CRYPTO_ALGNAME "Falcon-1024"
#define PQFPGA_FALCON1024_CRYPTO_PUBLICKEYBYTES 1793
#define PQFPGA_FALCON1024_CRYPTO_SECRETKEYBYTES 2305
#define PQFPGA_FALCON1024_CRYPTO_BYTES 1462
int PQFPGA_FALCON1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_FALCON1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCON1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_FALCON1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCON1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

#define PQFPGA_FALCONPADDED1024_CRYPTO_ALGNAME "Falcon-padded-1024"
#define PQFPGA_FALCONPADDED1024_CRYPTO_PUBLICKEYBYTES 1793
#define PQFPGA_FALCONPADDED1024_CRYPTO_SECRETKEYBYTES 2305
#define PQFPGA_FALCONPADDED1024_CRYPTO_BYTES 1280
int PQFPGA_FALCONPADDED1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_FALCONPADDED1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCONPADDED1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_FALCONPADDED1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_FALCONPADDED1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

#define PQFPGA_MLDSA44_CRYPTO_ALGNAME "ML-DSA-44"
#define PQFPGA_MLDSA44_CRYPTO_PUBLICKEYBYTES 1312
#define PQFPGA_MLDSA44_CRYPTO_SECRETKEYBYTES 2560
#define PQFPGA_MLDSA44_CRYPTO_BYTES 2420
int PQFPGA_MLDSA44_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_MLDSA44_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA44_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_MLDSA44_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA44_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_MLDSA44_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA44_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_MLDSA44_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA44_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

#define PQFPGA_MLDSA65_CRYPTO_ALGNAME "ML-DSA-65"
#define PQFPGA_MLDSA65_CRYPTO_PUBLICKEYBYTES 1952
#define PQFPGA_MLDSA65_CRYPTO_SECRETKEYBYTES 4032
#define PQFPGA_MLDSA65_CRYPTO_BYTES 3309
int PQFPGA_MLDSA65_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_MLDSA65_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA65_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_MLDSA65_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA65_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_MLDSA65_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA65_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_MLDSA65_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA65_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

#define PQFPGA_MLDSA87_CRYPTO_ALGNAME "ML-DSA-87"
#define PQFPGA_MLDSA87_CRYPTO_PUBLICKEYBYTES 2592
#define PQFPGA_MLDSA87_CRYPTO_SECRETKEYBYTES 4896
#define PQFPGA_MLDSA87_CRYPTO_BYTES 4627
int PQFPGA_MLDSA87_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_MLDSA87_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA87_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_MLDSA87_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_MLDSA87_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_MLDSA87_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA87_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_MLDSA87_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_MLDSA87_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

#define PQFPGA_HAETAE2_CRYPTO_ALGNAME "HAETAE-2"
#define PQFPGA_HAETAE2_CRYPTO_PUBLICKEYBYTES 992
#define PQFPGA_HAETAE2_CRYPTO_SECRETKEYBYTES 1408
#define PQFPGA_HAETAE2_CRYPTO_BYTES 1474
int PQFPGA_HAETAE2_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAETAE2_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE2_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAETAE2_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE2_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_HAETAE2_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE2_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_HAETAE2_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE2_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

#define PQFPGA_HAETAE3_CRYPTO_ALGNAME "HAETAE-3"
#define PQFPGA_HAETAE3_CRYPTO_PUBLICKEYBYTES 1472
#define PQFPGA_HAETAE3_CRYPTO_SECRETKEYBYTES 2112
#define PQFPGA_HAETAE3_CRYPTO_BYTES 2349
int PQFPGA_HAETAE3_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAETAE3_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE3_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAETAE3_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE3_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_HAETAE3_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE3_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_HAETAE3_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE3_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

#define PQFPGA_HAETAE5_CRYPTO_ALGNAME "HAETAE-5"
#define PQFPGA_HAETAE5_CRYPTO_PUBLICKEYBYTES 2080
#define PQFPGA_HAETAE5_CRYPTO_SECRETKEYBYTES 2752
#define PQFPGA_HAETAE5_CRYPTO_BYTES 2948
int PQFPGA_HAETAE5_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAETAE5_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE5_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAETAE5_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAETAE5_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);
int PQFPGA_HAETAE5_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE5_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
int PQFPGA_HAETAE5_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int PQFPGA_HAETAE5_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

// HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must
// protect nothing.
#define PQFPGA_HAWK256_CRYPTO_ALGNAME "Hawk-256"
#define PQFPGA_HAWK256_CRYPTO_PUBLICKEYBYTES 450
#define PQFPGA_HAWK256_CRYPTO_SECRETKEYBYTES 96
#define PQFPGA_HAWK256_CRYPTO_BYTES 249
int PQFPGA_HAWK256_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAWK256_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK256_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAWK256_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK256_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

// HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must
// protect nothing.
#define PQFPGA_HAWK512_CRYPTO_ALGNAME "Hawk-512"
#define PQFPGA_HAWK512_CRYPTO_PUBLICKEYBYTES 1024
#define PQFPGA_HAWK512_CRYPTO_SECRETKEYBYTES 184
#define PQFPGA_HAWK512_CRYPTO_BYTES 555
int PQFPGA_HAWK512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAWK512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAWK512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

// HAWK is reported broken, and withdrawn from NIST's process. It is here for research, and must
// protect nothing.
#define PQFPGA_HAWK1024_CRYPTO_ALGNAME "Hawk-1024"
#define PQFPGA_HAWK1024_CRYPTO_PUBLICKEYBYTES 2440
#define PQFPGA_HAWK1024_CRYPTO_SECRETKEYBYTES 360
#define PQFPGA_HAWK1024_CRYPTO_BYTES 1221
int PQFPGA_HAWK1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int PQFPGA_HAWK1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk);
int PQFPGA_HAWK1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk);
int PQFPGA_HAWK1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
