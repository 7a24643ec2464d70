// Signing and verifying, with the parameters of EVP_SIGNATURE-ML-DSA(7).
#ifndef PQFPGA_OPENSSL_SIGNATURE_H
#define PQFPGA_OPENSSL_SIGNATURE_H

#include "keys.h"
#include "pqfpga_shake.h"

// What stands before the message in the hash that is signed.
typedef struct {
  bool is_mu;      // nothing: the message is that hash
  bool is_encoded; // the domain and the context. Otherwise the caller has put them in the message
  uint8_t context_bytes;
  uint8_t context[UINT8_MAX];
} framing;

// OpenSSL's context of one operation. It is small, since TLS makes one for every signature.
typedef struct {
  provider *owner;
  const mldsa_level *level;
  mldsa_key *key; // OpenSSL keeps it for as long as the operation
  framing framing;
  bool is_deterministic, has_entropy;
  uint8_t entropy[PQFPGA_MLDSA_SEED_BYTES];
  // For a message in pieces.
  bool has_pieces, has_ended;
  pqfpga_shake hash;
  uint8_t *signature; // to verify: null, or from malloc
  size_t signature_bytes;
} operation;

// ---- signature_params.c

// Keep a copy in place of the last, or with null bytes keep none.
bool keep_signature(operation *self, octets signature);

OSSL_FUNC_signature_set_ctx_params_fn set_operation_params;
OSSL_FUNC_signature_settable_ctx_params_fn settable_operation_params;
OSSL_FUNC_signature_get_ctx_params_fn get_operation_params;
OSSL_FUNC_signature_gettable_ctx_params_fn gettable_operation_params;

// ---- messages.c. A verification gives 1 or 0 as its verdict, and NO_VERDICT after an error

enum { NO_VERDICT = -1 };

OSSL_FUNC_signature_sign_fn sign_whole;
OSSL_FUNC_signature_verify_fn verify_whole;
OSSL_FUNC_signature_sign_message_update_fn add_piece;
OSSL_FUNC_signature_sign_message_final_fn sign_pieces;
OSSL_FUNC_signature_digest_verify_final_fn verify_pieces;

// ---- signature.c

extern const OSSL_DISPATCH SIGNATURE_FUNCTIONS_44[], SIGNATURE_FUNCTIONS_65[],
    SIGNATURE_FUNCTIONS_87[];

#endif
