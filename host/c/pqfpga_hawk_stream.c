// HAWK's messages in pieces: the host makes hm, the hash of the message and then hpub, and the IPs
// take that for the message.
#include "pqfpga_hawk_parts.h"

static uint32_t check(const pqfpga_message *message) {
  return message->context.count == 0 ? PQFPGA_OK : PQFPGA_ERROR_CONTEXT;
}

static void begin_hash(pqfpga_shake *shake, const pqfpga_message *message, pqfpga_span key,
                       const uint8_t *nonce) {
  (void)message, (void)key, (void)nonce;
  pqfpga_shake256_init(shake);
}

size_t pqfpga_hawk_hpub_of(uint32_t logn, pqfpga_span key, uint8_t *hpub) {
  const size_t bytes = PQFPGA_HAWK_HPUB_BYTES(logn);
  if (key.count == PQFPGA_HAWK_SECRET_KEY_BYTES(logn)) {
    for (size_t i = 0; i < bytes; i++) {
      hpub[i] = key.bytes[key.count - bytes + i];
    }
    return bytes;
  }
  pqfpga_shake shake;
  pqfpga_shake256_init(&shake);
  pqfpga_shake_update(&shake, key.bytes, key.count);
  pqfpga_shake_final(&shake, hpub, bytes);
  return bytes;
}

static size_t end_hash(pqfpga_shake *shake, uint32_t logn, uint8_t *hm) {
  (void)logn;
  pqfpga_shake_final(shake, hm, PQFPGA_HAWK_HM_BYTES);
  return PQFPGA_HAWK_HM_BYTES;
}

const pqfpga_framing PQFPGA_HAWK_FRAMING = {
    .check = check,
    .put_verifying = pqfpga_hawk_put_verifying,
    .begin_hash = begin_hash,
    .hash_suffix = pqfpga_hawk_hpub_of,
    .end_hash = end_hash,
};

uint32_t pqfpga_hawk_verify_init(pqfpga_stream *stream, uint32_t logn, const uint8_t *public_key,
                                 size_t public_key_bytes, const uint8_t *signature,
                                 size_t signature_bytes) {
  const pqfpga_span key = {public_key, public_key_bytes};
  const pqfpga_span blob = {signature, signature_bytes};
  pqfpga_message message;
  pqfpga_message_init(&message, logn, 0, NULL, 0);
  const uint32_t refusal =
      pqfpga_hawk_check_length(logn, key.count, PQFPGA_HAWK_PUBLIC_KEY_BYTES(logn));
  return pqfpga_stream_open_to_verify(stream, &PQFPGA_HAWK_FRAMING, refusal, &message, key, blob);
}

uint32_t pqfpga_hawk_verify_final(pqfpga_stream *stream, pqfpga_device *device) {
  return pqfpga_stream_verify(stream, &PQFPGA_HAWK_FRAMING, device, PQFPGA_HAWK_IP_VERIFY,
                              stream != NULL ? stream->parameter_set : 0);
}
