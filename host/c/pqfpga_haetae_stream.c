// HAETAE's messages in pieces: the host makes mu, and the IPs take that for the message.
#include "pqfpga_haetae_parts.h"

static uint32_t check(const pqfpga_message *message) {
  return message->context.count <= PQFPGA_HAETAE_MAX_CONTEXT_BYTES ? PQFPGA_OK
                                                                   : PQFPGA_ERROR_CONTEXT;
}

// mu is the hash of the whole public key and M'.
static void begin_hash(pqfpga_shake *shake, const pqfpga_message *message, pqfpga_span public_key,
                       const uint8_t *nonce) {
  (void)nonce;
  const uint8_t length = (uint8_t)message->context.count;
  pqfpga_shake256_init(shake);
  pqfpga_shake_update(shake, public_key.bytes, public_key.count);
  pqfpga_shake_update(shake, &length, 1);
  pqfpga_shake_update(shake, message->context.bytes, message->context.count);
}

static size_t end_hash(pqfpga_shake *shake, uint32_t mode, uint8_t *mu) {
  (void)mode;
  pqfpga_shake_final(shake, mu, PQFPGA_HAETAE_MU_BYTES);
  return PQFPGA_HAETAE_MU_BYTES;
}

const pqfpga_framing PQFPGA_HAETAE_FRAMING = {
    .check = check,
    .put_verifying = pqfpga_haetae_put_verifying,
    .begin_hash = begin_hash,
    .end_hash = end_hash,
};

uint32_t pqfpga_haetae_verify_init(pqfpga_stream *stream, uint32_t mode, const uint8_t *public_key,
                                   size_t public_key_bytes, const uint8_t *context,
                                   size_t context_bytes, const uint8_t *signature,
                                   size_t signature_bytes) {
  const pqfpga_span key = {public_key, public_key_bytes};
  const pqfpga_span blob = {signature, signature_bytes};
  pqfpga_message message;
  pqfpga_message_init(&message, mode, 0, NULL, 0);
  message.context.bytes = context;
  message.context.count = context_bytes;
  const uint32_t refusal =
      pqfpga_haetae_check_length(mode, key.count, PQFPGA_HAETAE_PUBLIC_KEY_BYTES(mode));
  return pqfpga_stream_open_to_verify(stream, &PQFPGA_HAETAE_FRAMING, refusal, &message, key, blob);
}

uint32_t pqfpga_haetae_verify_final(pqfpga_stream *stream, pqfpga_device *device) {
  return pqfpga_stream_verify(stream, &PQFPGA_HAETAE_FRAMING, device, PQFPGA_HAETAE_IP_VERIFY,
                              stream != NULL ? stream->parameter_set : 0);
}
