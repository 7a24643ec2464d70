// How a family of schemes describes itself to the code that all share, in the freestanding driver
// and in libpqfpga. Not for applications.
#ifndef PQFPGA_FAMILY_H
#define PQFPGA_FAMILY_H

#include "pqfpga_batch.h"
#include "pqfpga_keys.h"
#include "pqfpga_options.h"
#include "pqfpga_stream.h"

typedef struct {
  uint32_t parameter_set;
  uint32_t options; // of pqfpga_options.h
  pqfpga_span context;
  pqfpga_span text;
  bool is_hashed; // the text is what `end_hash` gave, and covers the context
} pqfpga_message;

// Member by member: a compiler would call memset for an initialiser.
static inline void pqfpga_message_init(pqfpga_message *message, uint32_t parameter_set,
                                       uint32_t options, const uint8_t *text, size_t text_bytes) {
  message->parameter_set = parameter_set;
  message->options = options;
  message->context.bytes = NULL;
  message->context.count = 0;
  message->text.bytes = text;
  message->text.count = text_bytes;
  message->is_hashed = false;
}

// What verifying needs, so that a boot loader links nothing that handles a secret key.
typedef struct pqfpga_framing {
  // The options that the family takes. PQFPGA_UNVERIFIED is never its concern.
  uint32_t known_options;
  // PQFPGA_OK, or what is wrong with the options, the context or the text's length.
  uint32_t (*check)(const pqfpga_message *message);
  // A signature of a length that none has must go as one that the IP calls malformed.
  void (*put_verifying)(pqfpga_batch *batch, const pqfpga_message *message, pqfpga_span signature);

  // Where a signature holds the nonce that its message is hashed with. It may have no bytes.
  size_t nonce_at, nonce_bytes;
  // Start the sponge, and absorb all that comes before the text.
  void (*begin_hash)(pqfpga_shake *shake, const pqfpga_message *message, pqfpga_span public_key,
                     const uint8_t *nonce);
  // Null, or write what is hashed after the text and give its length. A signer may not know its
  // public key then, so here and in `begin_hash` its key is the secret one.
  size_t (*hash_suffix)(uint32_t parameter_set, pqfpga_span key, uint8_t *suffix);
  // Write what a job with PQFPGA_JOB_FLAG_HASHED carries, wipe the sponge, and give the length.
  size_t (*end_hash)(pqfpga_shake *shake, uint32_t parameter_set, uint8_t *hash);
} pqfpga_framing;

// Of a signer's two keys, the one that opens its stream.
static inline const pqfpga_span *pqfpga_key_to_hash(const pqfpga_framing *framing,
                                                    const pqfpga_span *secret_key,
                                                    const pqfpga_span *public_key) {
  return framing->hash_suffix != NULL ? secret_key : public_key;
}

// The randomness of one signature. A deterministic one has none.
typedef struct {
  pqfpga_span seed, nonce;
} pqfpga_randomness;

// libpqfpga finds it as PQFPGA_NAME_FAMILY.
typedef struct {
  const pqfpga_framing *framing;
  void (*describe_keys)(pqfpga_key_rules *rules, uint32_t parameter_set);
  // The lengths that a key's seed may have, if they are not just the rules' `seed_bytes`.
  size_t min_key_seed_bytes, max_key_seed_bytes;
  // Whether a key's seed is also a form of the secret key.
  bool signs_with_seeds;

  size_t signing_seed_bytes;
  // In place of that, for a family whose every try takes a unit of randomness. Any seed is then
  // one or more whole units: of this length to sign, and of the rules' `seed_bytes` for a key.
  size_t (*signing_unit_bytes)(uint32_t parameter_set);
  size_t signing_width;    // jobs that a signer may work on at once, so that fewer take as long
  uint32_t default_format; // of libpqfpga's signatures
  size_t (*max_signature_bytes)(uint32_t parameter_set, uint32_t options);
  void (*put_signing)(pqfpga_batch *batch, const pqfpga_message *message,
                      const pqfpga_randomness *randomness);

  // From how many verifications under one key a start of their own is faster than a copy of the key
  // in each job. If it is null, libpqfpga takes 8.
  size_t (*verifications_worth_a_start)(uint32_t parameter_set);
} pqfpga_family;

// What a fresh signature draws, beside its nonce.
static inline size_t pqfpga_fresh_seed_bytes(const pqfpga_family *family, uint32_t parameter_set) {
  return family->signing_unit_bytes != NULL ? family->signing_unit_bytes(parameter_set)
                                            : family->signing_seed_bytes;
}

// Open a stream, with the message's text as its first piece. If `refusal` or the message is not in
// order, the stream keeps that failure. A null nonce stands for zeros.
uint32_t pqfpga_stream_open(pqfpga_stream *stream, const pqfpga_framing *framing, uint32_t refusal,
                            const pqfpga_message *message, pqfpga_span key, const uint8_t *nonce);

// The same for a verification, with the nonce of its signature.
uint32_t pqfpga_stream_open_to_verify(pqfpga_stream *stream, const pqfpga_framing *framing,
                                      uint32_t refusal, const pqfpga_message *message,
                                      pqfpga_span public_key, pqfpga_span signature);

// With PQFPGA_OK, `hashed` stands for the whole message, and points into the stream. It works
// once, since two signatures of one hash and nonce can reveal the key.
uint32_t pqfpga_stream_close(pqfpga_stream *stream, const pqfpga_framing *framing,
                             pqfpga_message *hashed);

// Close a verification's stream, and give its verdict. `selector` chooses the parameter set.
uint32_t pqfpga_stream_verify(pqfpga_stream *stream, const pqfpga_framing *framing,
                              pqfpga_device *device, uint32_t identity, uint32_t selector);

// Given a hash in place of the message, a verifier never reads the nonce, so the host must.
bool pqfpga_signature_has_nonce(const pqfpga_framing *framing, pqfpga_span signature,
                                const uint8_t *nonce);

#endif
