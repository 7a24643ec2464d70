// Signing a batch, and verifying it before it is released, for every scheme. Not for applications.
#ifndef PQFPGA_SIGNING_H
#define PQFPGA_SIGNING_H

#include "pqfpga_jobs.h"

// A scheme's IPs, and how a job is put to each. `options` are the scheme's own.
typedef struct {
  uint32_t signer_identity, verifier_identity;
  void (*put_signing)(pqfpga_batch *batch, uint32_t options, const void *job);
  void (*put_verifying)(pqfpga_batch *batch, uint32_t options, const void *job,
                        pqfpga_span signature);
} pqfpga_signing_scheme;

// One call to sign.
typedef struct {
  const pqfpga_signing_scheme *scheme;
  uint32_t refusal; // PQFPGA_OK, or what the scheme found wrong with the arguments
  // The words that choose the parameter set. They differ if an IP serves several operations.
  uint32_t signer_selector, verifier_selector;
  uint32_t options;
  size_t max_signature_bytes, public_key_bytes;
  pqfpga_jobs jobs;
} pqfpga_signing;

// Both set the status and the length of every job.
uint32_t pqfpga_signing_checked(const pqfpga_signing *call, pqfpga_device *signer,
                                pqfpga_device *verifier, const pqfpga_signing_key *key,
                                const uint8_t *public_key);
uint32_t pqfpga_signing_unchecked(const pqfpga_signing *call, pqfpga_device *signer,
                                  pqfpga_span key);

#endif
