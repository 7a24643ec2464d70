// The secret keys that a context has checked, which is too slow to repeat in every call.
//
// It knows a key by a digest, and keeps its public key. It holds nothing secret, but for a handle
// that somebody is using, which other users of that key then share.
#ifndef PQFPGA_KEYRING_H
#define PQFPGA_KEYRING_H

#include "api/context.h"

#define PQFPGA_REMEMBERED_KEYS 64

typedef struct pqfpga_keyring pqfpga_keyring;

struct pqfpga_key {
  const pqfpga_scheme *scheme;
  pqfpga_signing_key signer;
  pqfpga_span public_key;
  bool lacks_public_key; // its bytes are zeros, since the IP that finds it was not there
  // If it is shared. The count is under that ring's mutex.
  pqfpga_keyring *ring;
  size_t users;
  size_t bytes;
  uint8_t data[]; // both keys
};

typedef struct {
  uint8_t bytes[16];
} pqfpga_digest;

uint32_t pqfpga_keyring_new(pqfpga_keyring **made, const pqfpga_key_rules *rules);
// For its context. It lasts until its shared handles are freed too.
void pqfpga_keyring_leave(pqfpga_keyring *ring);

// Of a secret key in any form.
pqfpga_digest pqfpga_keyring_digest(const pqfpga_keyring *ring, pqfpga_span secret);

// If the key of that name has passed: write its public key, and the digest of its raw form.
bool pqfpga_keyring_recall(pqfpga_keyring *ring, pqfpga_digest name, uint8_t *public_key,
                           pqfpga_digest *raw);
void pqfpga_keyring_note(pqfpga_keyring *ring, pqfpga_digest name, const uint8_t *public_key,
                         pqfpga_digest raw);

// A share of the handle that is in use for that name, or null.
pqfpga_key *pqfpga_keyring_borrow(pqfpga_keyring *ring, pqfpga_digest name);
void pqfpga_keyring_offer(pqfpga_keyring *ring, pqfpga_digest name, pqfpga_key *key);
// Lend it no more, since it may be damaged.
void pqfpga_keyring_withdraw(const pqfpga_key *key);
// Whether the caller had the last share, and must wipe the handle.
bool pqfpga_keyring_give_back(pqfpga_key *key);

#endif
