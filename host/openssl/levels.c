// The three parameter sets, under the names that OpenSSL and TLS know them by.
#include "keys.h"
#include "signature.h"

#define OID(arc) "2.16.840.1.101.3.4.3." #arc

// The algorithm identifier is in DER: a sequence of the object identifier, with no parameters.
#define LEVEL(number, arc, code_point, bits, category)                                             \
  {                                                                                                \
      .name = "ML-DSA-" #number,                                                                   \
      .oid = OID(arc),                                                                             \
      .tls_name = "mldsa" #number,                                                                 \
      .tls_code_point = (code_point),                                                              \
      .security_bits = (bits),                                                                     \
      .security_category = (category),                                                             \
      .public_bytes = PQFPGA_MLDSA_PUBLIC_KEY_BYTES(number),                                       \
      .secret_bytes = PQFPGA_MLDSA_SECRET_KEY_BYTES(number),                                       \
      .signature_bytes = PQFPGA_MLDSA_SIGNATURE_BYTES(number),                                     \
      .algorithm_id = {0x30, 11, 0x06, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, arc},                 \
  }

const mldsa_level LEVELS[LEVEL_COUNT] = {
    LEVEL(44, 17, 0x0904, 128, 2),
    LEVEL(65, 18, 0x0905, 192, 3),
    LEVEL(87, 19, 0x0906, 256, 5),
};

#define ALGORITHM(number, arc, functions)                                                          \
  {"ML-DSA-" #number ":MLDSA" #number ":" OID(arc) ":id-ml-dsa-" #number, "provider=pqfpga",       \
   functions##_##number, "ML-DSA-" #number " on pqfpga"}

const OSSL_ALGORITHM KEY_MANAGERS[] = {
    ALGORITHM(44, 17, KEY_FUNCTIONS),
    ALGORITHM(65, 18, KEY_FUNCTIONS),
    ALGORITHM(87, 19, KEY_FUNCTIONS),
    {NULL, NULL, NULL, NULL},
};

const OSSL_ALGORITHM SIGNATURES[] = {
    ALGORITHM(44, 17, SIGNATURE_FUNCTIONS),
    ALGORITHM(65, 18, SIGNATURE_FUNCTIONS),
    ALGORITHM(87, 19, SIGNATURE_FUNCTIONS),
    {NULL, NULL, NULL, NULL},
};
