// From a message to a call of libpqfpga.
//
// A whole message goes to the library as it is. One in pieces, or one that the caller has encoded,
// is hashed to mu here: the library's streams cannot be duplicated, and want the signature first.
#include <string.h>

#include "signature.h"

enum { TR_BYTES = 64, PURE_DOMAIN = 0 };

// As the library is to take it.
typedef struct {
  octets text, context;
  uint32_t options;
  uint8_t mu[PQFPGA_MLDSA_MU_BYTES];
} message;

// mu is the hash of tr and M' (FIPS 204, algorithms 2 and 7).
static void begin_hash(operation *self) {
  uint8_t tr[TR_BYTES];
  pqfpga_shake256_init(&self->hash);
  pqfpga_shake_update(&self->hash, self->key->public_key, self->level->public_bytes);
  pqfpga_shake_final(&self->hash, tr, sizeof tr);
  pqfpga_shake256_init(&self->hash);
  pqfpga_shake_update(&self->hash, tr, sizeof tr);
  if (self->framing.is_encoded) {
    const uint8_t prefix[] = {PURE_DOMAIN, self->framing.context_bytes};
    pqfpga_shake_update(&self->hash, prefix, sizeof prefix);
    pqfpga_shake_update(&self->hash, self->framing.context, self->framing.context_bytes);
  }
}

int add_piece(void *ctx, const unsigned char *in, size_t inlen) {
  operation *self = ctx;
  if (self->key == NULL || self->has_ended) {
    return FAIL(self->owner, BAD_CALL, "the operation has not begun, or its message has ended");
  }
  if (self->framing.is_mu) {
    return FAIL(self->owner, BAD_CALL, "mu is given whole, and not in pieces");
  }
  if (in == NULL && inlen != 0) {
    return FAIL(self->owner, BAD_PARAMETER, "the message is null");
  }
  if (!self->has_pieces) {
    begin_hash(self);
    self->has_pieces = true;
  }
  pqfpga_shake_update(&self->hash, in, inlen);
  return 1;
}

// The pieces stay, so that a call that fails can be made again, and not on an empty message.
static bool from_pieces(operation *self, message *made) {
  if (!add_piece(self, NULL, 0)) {
    return false;
  }
  pqfpga_shake hash = self->hash;
  *made = (message){.text = {made->mu, sizeof made->mu}, .options = PQFPGA_EXTERNAL_MU};
  pqfpga_shake_final(&hash, made->mu, sizeof made->mu);
  return true;
}

static bool from_whole(operation *self, octets text, message *made) {
  const framing *given = &self->framing;
  if (self->key == NULL || self->has_pieces) {
    FAIL(self->owner, BAD_CALL, "a whole message needs an operation that has just begun");
    return false;
  }
  if (given->is_mu) {
    *made = (message){.text = text, .options = PQFPGA_EXTERNAL_MU};
    return true;
  }
  if (given->is_encoded) {
    *made = (message){.text = text, .context = {given->context, given->context_bytes}};
    return true;
  }
  const bool is_hashed = add_piece(self, text.bytes, text.count) && from_pieces(self, made);
  self->has_pieces = false;
  return is_hashed;
}

static bool sign(operation *self, const message *given, uint8_t *signature, size_t *length,
                 size_t room) {
  if (room < self->level->signature_bytes) {
    return FAIL(self->owner, BAD_PARAMETER, "the signature needs room for %zu bytes, and has %zu",
                self->level->signature_bytes, room);
  }
  pqfpga_ctx *device = open_device(self->owner, self->level);
  const pqfpga_key *key = device != NULL ? checked_key(self->key, device) : NULL;
  if (key == NULL) {
    return false;
  }
  // The caller's buffer may be the message's, and gets nothing that has not been checked.
  uint8_t made[PQFPGA_MLDSA_SIGNATURE_BYTES(87)];
  pqfpga_sign_item item = {
      given->text.bytes, given->text.count, given->context.bytes, given->context.count, made,
      sizeof made};
  const uint32_t options = given->options | (self->owner->skips_verifying ? PQFPGA_UNVERIFIED : 0);
  const uint32_t outcome =
      self->has_entropy
          ? pqfpga_sign_known_answer(device, &item, key, options, self->entropy,
                                     sizeof self->entropy, NULL, 0)
          : pqfpga_sign_many(device, &item, 1, key,
                             options | (self->is_deterministic ? PQFPGA_DETERMINISTIC : 0));
  if (outcome != PQFPGA_OK) {
    return FAIL_ON_OUTCOME(self->owner, outcome);
  }
  memcpy(signature, made, item.sig_len);
  *length = item.sig_len;
  return true;
}

static int verify(const operation *self, const message *given, octets signature) {
  pqfpga_ctx *device = open_device(self->owner, self->level);
  if (device == NULL) {
    return NO_VERDICT;
  }
  pqfpga_verify_item item = {.msg = given->text.bytes,
                             .msg_len = given->text.count,
                             .context = given->context.bytes,
                             .context_len = given->context.count,
                             .sig = signature.bytes,
                             .sig_len = signature.count,
                             .pk = self->key->public_key,
                             .pk_len = self->level->public_bytes};
  const uint32_t outcome = pqfpga_verify_many(device, &item, 1, given->options);
  if (outcome == PQFPGA_VALID) {
    return 1;
  }
  if (outcome == PQFPGA_INVALID || outcome == PQFPGA_SIGNATURE_MALFORMED) {
    return 0;
  }
  FAIL_ON_OUTCOME(self->owner, outcome);
  return NO_VERDICT;
}

// A null signature asks for its length.
static int give_length(const operation *self, size_t *length) {
  *length = self->level->signature_bytes;
  return 1;
}

int sign_whole(void *ctx, unsigned char *sig, size_t *siglen, size_t sigsize,
               const unsigned char *tbs, size_t tbslen) {
  message given;
  return sig == NULL ? give_length(ctx, siglen)
                     : from_whole(ctx, (octets){tbs, tbslen}, &given) &&
                           sign(ctx, &given, sig, siglen, sigsize);
}

int sign_pieces(void *ctx, unsigned char *sig, size_t *siglen, size_t sigsize) {
  operation *self = ctx;
  if (sig == NULL) {
    return give_length(self, siglen);
  }
  message given;
  const bool is_signed = from_pieces(self, &given) && sign(self, &given, sig, siglen, sigsize);
  self->has_ended |= is_signed;
  return is_signed;
}

int verify_whole(void *ctx, const unsigned char *sig, size_t siglen, const unsigned char *tbs,
                 size_t tbslen) {
  operation *self = ctx;
  const octets text = {tbs, tbslen};
  // Nothing is a signature of such a mu. No input may give NO_VERDICT, which is true in an `if`.
  if (self->framing.is_mu && !check_size(self->owner, "mu", PQFPGA_MLDSA_MU_BYTES, text)) {
    return 0;
  }
  message given;
  return from_whole(self, text, &given) ? verify(self, &given, (octets){sig, siglen}) : NO_VERDICT;
}

int verify_pieces(void *ctx, const unsigned char *sig, size_t siglen) {
  operation *self = ctx;
  message given;
  const int verdict =
      from_pieces(self, &given) ? verify(self, &given, (octets){sig, siglen}) : NO_VERDICT;
  self->has_ended |= verdict != NO_VERDICT;
  return verdict;
}
