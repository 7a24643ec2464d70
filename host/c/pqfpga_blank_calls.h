// The sizes of every IP's blank call (docs/ip.md), for pqfpga.c alone. They are here and not with
// each scheme because pqfpga_open is told nothing but the IP's identity.
#ifndef PQFPGA_BLANK_CALLS_H
#define PQFPGA_BLANK_CALLS_H

#include "pqfpga_call.h"

typedef struct {
  uint32_t identity;
  uint32_t parameter_set;
  uint32_t key_bytes;    // 0 for an IP that takes no key
  uint32_t result_bytes; // before each status word, so 0 for a verifier
} pqfpga_blank_call;

// The four IPs of a scheme at one parameter set. The signer gets the shortest key that it takes.
// clang-format off
#define PQFPGA_BLANK_CALLS_OF(SCHEME, set, SIGNING_KEY, SIGNATURE)                                 \
  {SCHEME##_IP_KEYGEN, set, 0,                                                                     \
   PQFPGA_KEY_PAIR_BYTES(SCHEME##_PUBLIC_KEY_BYTES(set), SCHEME##_SECRET_KEY_BYTES(set))},         \
  {SCHEME##_IP_EXPAND_PRIVKEY, set, 0, SCHEME##_EXPANDED_KEY_BYTES(set)},                          \
  {SCHEME##_IP_SIGN, set, SCHEME##_##SIGNING_KEY##_BYTES(set), SCHEME##_##SIGNATURE##_BYTES(set)}, \
  {SCHEME##_IP_VERIFY, set, SCHEME##_PUBLIC_KEY_BYTES(set), 0}
// clang-format on

// A scheme's largest parameter set comes first.
static const pqfpga_blank_call PQFPGA_BLANK_CALLS[] = {
    PQFPGA_BLANK_CALLS_OF(PQFPGA_FALCON, 10, EXPANDED_KEY, CT_SIGNATURE),
    PQFPGA_BLANK_CALLS_OF(PQFPGA_FALCON, 9, EXPANDED_KEY, CT_SIGNATURE),
    PQFPGA_BLANK_CALLS_OF(PQFPGA_MLDSA, 87, SECRET_KEY, SIGNATURE),
    PQFPGA_BLANK_CALLS_OF(PQFPGA_MLDSA, 65, SECRET_KEY, SIGNATURE),
    PQFPGA_BLANK_CALLS_OF(PQFPGA_MLDSA, 44, SECRET_KEY, SIGNATURE),
};

#endif
