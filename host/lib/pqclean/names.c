// Generated from the registry of families by scripts/make_interface.py; do not edit.
// clang-format off
#include "pqclean/calls.h"
#include "pqfpga_pqclean.h"

extern const pqfpga_envelope PQFPGA_FALCON_ENVELOPE;

extern const pqfpga_envelope PQFPGA_HAWK_ENVELOPE;

static _Atomic(pqfpga_ctx *) falcon512_context;
static const pqfpga_variant FALCON512 = {
    "falcon-512", &falcon512_context, 897, 1281, 752, 2, &PQFPGA_FALCON_ENVELOPE};
int PQFPGA_FALCON512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&FALCON512, pk, sk);
}
int PQFPGA_FALCON512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&FALCON512, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCON512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&FALCON512, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_FALCON512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&FALCON512, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCON512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&FALCON512, m, mlen, sm, smlen, NULL, 0, pk);
}
static const pqfpga_variant FALCONPADDED512 = {
    "falcon-512", &falcon512_context, 897, 1281, 666, 1, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_FALCONPADDED512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&FALCONPADDED512, pk, sk);
}
int PQFPGA_FALCONPADDED512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&FALCONPADDED512, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCONPADDED512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&FALCONPADDED512, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_FALCONPADDED512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&FALCONPADDED512, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCONPADDED512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&FALCONPADDED512, m, mlen, sm, smlen, NULL, 0, pk);
}

static _Atomic(pqfpga_ctx *) falcon1024_context;
static const pqfpga_variant FALCON1024 = {
    "falcon-1024", &falcon1024_context, 1793, 2305, 1462, 2, &PQFPGA_FALCON_ENVELOPE};
int PQFPGA_FALCON1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&FALCON1024, pk, sk);
}
int PQFPGA_FALCON1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&FALCON1024, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCON1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&FALCON1024, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_FALCON1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&FALCON1024, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCON1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&FALCON1024, m, mlen, sm, smlen, NULL, 0, pk);
}
static const pqfpga_variant FALCONPADDED1024 = {
    "falcon-1024", &falcon1024_context, 1793, 2305, 1280, 1, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_FALCONPADDED1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&FALCONPADDED1024, pk, sk);
}
int PQFPGA_FALCONPADDED1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&FALCONPADDED1024, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCONPADDED1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&FALCONPADDED1024, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_FALCONPADDED1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&FALCONPADDED1024, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_FALCONPADDED1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&FALCONPADDED1024, m, mlen, sm, smlen, NULL, 0, pk);
}

static _Atomic(pqfpga_ctx *) mldsa44_context;
static const pqfpga_variant MLDSA44 = {
    "ml-dsa-44", &mldsa44_context, 1312, 2560, 2420, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_MLDSA44_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&MLDSA44, pk, sk);
}
int PQFPGA_MLDSA44_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA44, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA44_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA44, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_MLDSA44_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA44, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA44_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA44, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_MLDSA44_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA44, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA44_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA44, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_MLDSA44_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA44, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA44_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA44, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) mldsa65_context;
static const pqfpga_variant MLDSA65 = {
    "ml-dsa-65", &mldsa65_context, 1952, 4032, 3309, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_MLDSA65_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&MLDSA65, pk, sk);
}
int PQFPGA_MLDSA65_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA65, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA65_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA65, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_MLDSA65_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA65, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA65_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA65, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_MLDSA65_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA65, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA65_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA65, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_MLDSA65_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA65, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA65_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA65, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) mldsa87_context;
static const pqfpga_variant MLDSA87 = {
    "ml-dsa-87", &mldsa87_context, 2592, 4896, 4627, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_MLDSA87_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&MLDSA87, pk, sk);
}
int PQFPGA_MLDSA87_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA87, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA87_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA87, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_MLDSA87_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA87, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_MLDSA87_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA87, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_MLDSA87_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&MLDSA87, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA87_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&MLDSA87, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_MLDSA87_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&MLDSA87, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_MLDSA87_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&MLDSA87, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) haetae2_context;
static const pqfpga_variant HAETAE2 = {
    "haetae-2", &haetae2_context, 992, 1408, 1474, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_HAETAE2_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAETAE2, pk, sk);
}
int PQFPGA_HAETAE2_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE2, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE2_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE2, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAETAE2_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE2, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE2_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE2, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_HAETAE2_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE2, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE2_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE2, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_HAETAE2_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE2, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE2_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE2, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) haetae3_context;
static const pqfpga_variant HAETAE3 = {
    "haetae-3", &haetae3_context, 1472, 2112, 2349, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_HAETAE3_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAETAE3, pk, sk);
}
int PQFPGA_HAETAE3_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE3, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE3_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE3, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAETAE3_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE3, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE3_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE3, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_HAETAE3_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE3, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE3_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE3, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_HAETAE3_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE3, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE3_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE3, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) haetae5_context;
static const pqfpga_variant HAETAE5 = {
    "haetae-5", &haetae5_context, 2080, 2752, 2948, 0, &PQFPGA_PLAIN_ENVELOPE};
int PQFPGA_HAETAE5_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAETAE5, pk, sk);
}
int PQFPGA_HAETAE5_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE5, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE5_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE5, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAETAE5_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE5, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAETAE5_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE5, m, mlen, sm, smlen, NULL, 0, pk);
}
int PQFPGA_HAETAE5_crypto_sign_signature_ctx(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_signature(&HAETAE5, sig, siglen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE5_crypto_sign_verify_ctx(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_verify(&HAETAE5, sig, siglen, m, mlen, ctx, ctxlen, pk);
}
int PQFPGA_HAETAE5_crypto_sign_ctx(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  return pqfpga_variant_sign(&HAETAE5, sm, smlen, m, mlen, ctx, ctxlen, sk);
}
int PQFPGA_HAETAE5_crypto_sign_open_ctx(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return pqfpga_variant_open(&HAETAE5, m, mlen, sm, smlen, ctx, ctxlen, pk);
}

static _Atomic(pqfpga_ctx *) hawk256_context;
static const pqfpga_variant HAWK256 = {
    "hawk-256", &hawk256_context, 450, 96, 249, 0, &PQFPGA_HAWK_ENVELOPE};
int PQFPGA_HAWK256_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAWK256, pk, sk);
}
int PQFPGA_HAWK256_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAWK256, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK256_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAWK256, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAWK256_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAWK256, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK256_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAWK256, m, mlen, sm, smlen, NULL, 0, pk);
}

static _Atomic(pqfpga_ctx *) hawk512_context;
static const pqfpga_variant HAWK512 = {
    "hawk-512", &hawk512_context, 1024, 184, 555, 0, &PQFPGA_HAWK_ENVELOPE};
int PQFPGA_HAWK512_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAWK512, pk, sk);
}
int PQFPGA_HAWK512_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAWK512, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK512_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAWK512, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAWK512_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAWK512, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK512_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAWK512, m, mlen, sm, smlen, NULL, 0, pk);
}

static _Atomic(pqfpga_ctx *) hawk1024_context;
static const pqfpga_variant HAWK1024 = {
    "hawk-1024", &hawk1024_context, 2440, 360, 1221, 0, &PQFPGA_HAWK_ENVELOPE};
int PQFPGA_HAWK1024_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
  return pqfpga_variant_keypair(&HAWK1024, pk, sk);
}
int PQFPGA_HAWK1024_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_signature(&HAWK1024, sig, siglen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK1024_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
    const uint8_t *pk) {
  return pqfpga_variant_verify(&HAWK1024, sig, siglen, m, mlen, NULL, 0, pk);
}
int PQFPGA_HAWK1024_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
    const uint8_t *sk) {
  return pqfpga_variant_sign(&HAWK1024, sm, smlen, m, mlen, NULL, 0, sk);
}
int PQFPGA_HAWK1024_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
    const uint8_t *pk) {
  return pqfpga_variant_open(&HAWK1024, m, mlen, sm, smlen, NULL, 0, pk);
}
