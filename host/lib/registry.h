// The IPs and the schemes that the library knows. registry.c is generated from the families.
#ifndef PQFPGA_REGISTRY_H
#define PQFPGA_REGISTRY_H

#include "pqfpga_family.h"

#define PQFPGA_MAX_IPS 32

typedef struct {
  const char *name;
  uint32_t identity;
} pqfpga_ip;

typedef enum { PQFPGA_KEYGEN, PQFPGA_EXPAND, PQFPGA_SIGN, PQFPGA_VERIFY, PQFPGA_ROLES } pqfpga_role;

typedef struct {
  const pqfpga_ip *ip; // null if the scheme lacks the operation
  uint32_t selector;
  size_t result_bytes;
  uint64_t max_cycles; // of one job: so far above a working IP's that only a fault reaches it
} pqfpga_operation;

typedef struct {
  const char *name;
  const char *caution; // null, or why it must protect nothing
  const pqfpga_family *family;
  uint32_t parameter_set;
  bool signs_encoded_keys; // or else the signer takes only expanded ones
  pqfpga_operation operations[PQFPGA_ROLES];
} pqfpga_scheme;

extern const pqfpga_ip PQFPGA_IPS[];
extern const size_t PQFPGA_IP_COUNT;
extern const pqfpga_scheme PQFPGA_SCHEMES[];
extern const size_t PQFPGA_SCHEME_COUNT;

static inline size_t pqfpga_ip_number(const pqfpga_ip *ip) { return (size_t)(ip - PQFPGA_IPS); }

// The name of an outcome and what it means, or null for both.
typedef struct {
  const char *name, *meaning;
} pqfpga_outcome_text;

pqfpga_outcome_text pqfpga_text_of(uint32_t outcome);

#endif
