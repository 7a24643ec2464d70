#include "api/keyring.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"
#include "system.h"

typedef struct {
  pqfpga_digest name, raw;
  uint64_t used_at;
  pqfpga_key *in_use;
} entry;

struct pqfpga_keyring {
  pqfpga_guard guard;
  size_t users; // the context, and each handle that is shared
  uint64_t uses;
  size_t count;
  entry entries[PQFPGA_REMEMBERED_KEYS];
  size_t public_key_bytes;
  uint8_t *public_keys; // in the entries' order
  uint32_t hash_key[];
};

uint32_t pqfpga_keyring_new(pqfpga_keyring **made, const pqfpga_key_rules *rules) {
  const size_t key_bytes =
      rules->secret_key_bytes + (rules->check_pair != NULL ? rules->public_key_bytes : 0);
  const size_t longest = key_bytes > rules->seed_bytes ? key_bytes : rules->seed_bytes;
  const size_t words = 4 * (longest / 8);
  pqfpga_keyring *ring = calloc(1, sizeof *ring + words * sizeof *ring->hash_key);
  uint8_t *public_keys = malloc(PQFPGA_REMEMBERED_KEYS * rules->public_key_bytes);
  const uint32_t outcome =
      ring == NULL || public_keys == NULL
          ? pqfpga_fail_to_allocate()
          : pqfpga_system_random((uint8_t *)ring->hash_key, words * sizeof *ring->hash_key);
  if (ring == NULL || outcome != PQFPGA_OK) {
    free(ring);
    free(public_keys);
    return outcome;
  }
  ring->users = 1;
  ring->public_key_bytes = rules->public_key_bytes;
  ring->public_keys = public_keys;
  pqfpga_guard_init(&ring->guard, NULL);
  *made = ring;
  return PQFPGA_OK;
}

static void lock(pqfpga_keyring *ring) { pthread_mutex_lock(&ring->guard.mutex); }
static void unlock(pqfpga_keyring *ring) { pthread_mutex_unlock(&ring->guard.mutex); }

void pqfpga_keyring_leave(pqfpga_keyring *ring) {
  if (ring == NULL) {
    return;
  }
  lock(ring);
  const bool is_last = --ring->users == 0;
  unlock(ring);
  if (is_last) {
    pqfpga_guard_destroy(&ring->guard);
    explicit_bzero(ring->entries, sizeof ring->entries);
    free(ring->public_keys);
    free(ring);
  }
}

// NH, the universal hash of UMAC, which is made under two keys. Two strings of one length agree in
// both sums with a probability of 2^-64 over those keys, which never leave the ring.
// A pair's halves lie apart, so that a compiler can take several pairs at once.
static uint64_t sum_of_products(const uint32_t *key, const uint8_t *bytes, size_t pairs) {
  uint64_t sum = 0;
  for (size_t i = 0; i < pairs; i++) {
    uint32_t first = 0;
    uint32_t second = 0;
    memcpy(&first, bytes + 4 * i, sizeof first);
    memcpy(&second, bytes + 4 * (pairs + i), sizeof second);
    sum += (uint64_t)(first + key[i]) * (second + key[pairs + i]);
  }
  return sum;
}

// SHAKE alone would cost more than all the rest of a call. One block of it hides the sums.
pqfpga_digest pqfpga_keyring_digest(const pqfpga_keyring *ring, pqfpga_span secret) {
  const size_t pairs = secret.count / 8;
  uint64_t sums[] = {sum_of_products(ring->hash_key, secret.bytes, pairs),
                     sum_of_products(ring->hash_key + 2 * pairs, secret.bytes, pairs), secret.count,
                     0};
  memcpy(&sums[3], secret.bytes + 8 * pairs, secret.count % 8);
  pqfpga_digest digest;
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, (const uint8_t *)sums, sizeof sums);
  pqfpga_shake_final(&shake, digest.bytes, sizeof digest.bytes);
  explicit_bzero(sums, sizeof sums);
  return digest;
}

static entry *find(pqfpga_keyring *ring, pqfpga_digest name) {
  for (entry *one = ring->entries; one != ring->entries + ring->count; one++) {
    if (memcmp(&one->name, &name, sizeof name) == 0) {
      one->used_at = ++ring->uses;
      return one;
    }
  }
  return NULL;
}

static uint8_t *public_key_of(const pqfpga_keyring *ring, const entry *one) {
  return ring->public_keys + (size_t)(one - ring->entries) * ring->public_key_bytes;
}

bool pqfpga_keyring_recall(pqfpga_keyring *ring, pqfpga_digest name, uint8_t *public_key,
                           pqfpga_digest *raw) {
  lock(ring);
  const entry *one = find(ring, name);
  if (one != NULL) {
    memcpy(public_key, public_key_of(ring, one), ring->public_key_bytes);
    *raw = one->raw;
  }
  unlock(ring);
  return one != NULL;
}

static entry *make_room(pqfpga_keyring *ring) {
  entry *oldest = ring->entries;
  if (ring->count < PQFPGA_REMEMBERED_KEYS) {
    oldest += ring->count++;
  } else {
    for (entry *one = ring->entries; one != ring->entries + ring->count; one++) {
      oldest = one->used_at < oldest->used_at ? one : oldest;
    }
  }
  oldest->in_use = NULL;
  return oldest;
}

void pqfpga_keyring_note(pqfpga_keyring *ring, pqfpga_digest name, const uint8_t *public_key,
                         pqfpga_digest raw) {
  lock(ring);
  entry *one = find(ring, name);
  one = one != NULL ? one : make_room(ring);
  one->name = name;
  one->raw = raw;
  one->used_at = ++ring->uses;
  memcpy(public_key_of(ring, one), public_key, ring->public_key_bytes);
  unlock(ring);
}

pqfpga_key *pqfpga_keyring_borrow(pqfpga_keyring *ring, pqfpga_digest name) {
  lock(ring);
  const entry *one = find(ring, name);
  pqfpga_key *key = one != NULL ? one->in_use : NULL;
  if (key != NULL) {
    key->users++;
  }
  unlock(ring);
  return key;
}

void pqfpga_keyring_offer(pqfpga_keyring *ring, pqfpga_digest name, pqfpga_key *key) {
  lock(ring);
  entry *one = find(ring, name);
  if (one != NULL && one->in_use == NULL) {
    one->in_use = key;
    key->ring = ring;
    key->users = 1;
    ring->users++;
  }
  unlock(ring);
}

static void stop_sharing(pqfpga_keyring *ring, const pqfpga_key *key) {
  for (entry *one = ring->entries; one != ring->entries + ring->count; one++) {
    one->in_use = one->in_use == key ? NULL : one->in_use;
  }
}

void pqfpga_keyring_withdraw(const pqfpga_key *key) {
  if (key->ring != NULL) {
    lock(key->ring);
    stop_sharing(key->ring, key);
    unlock(key->ring);
  }
}

bool pqfpga_keyring_give_back(pqfpga_key *key) {
  pqfpga_keyring *ring = key->ring;
  if (ring == NULL) {
    return true;
  }
  lock(ring);
  const bool is_last = --key->users == 0;
  if (is_last) {
    stop_sharing(ring, key);
  }
  unlock(ring);
  if (is_last) {
    pqfpga_keyring_leave(ring);
  }
  return is_last;
}
