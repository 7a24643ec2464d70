#include "pqfpga_family.h"
#include "pqfpga_secrets.h"

static bool is_there(pqfpga_span span) { return span.bytes != NULL || span.count == 0; }

static bool is_long_enough(const pqfpga_framing *framing, pqfpga_span signature) {
  return signature.bytes != NULL && signature.count >= framing->nonce_at + framing->nonce_bytes;
}

bool pqfpga_signature_has_nonce(const pqfpga_framing *framing, pqfpga_span signature,
                                const uint8_t *nonce) {
  return is_long_enough(framing, signature) &&
         pqfpga_difference(signature.bytes + framing->nonce_at, nonce, framing->nonce_bytes) == 0;
}

static uint32_t check_message(const pqfpga_framing *framing, const pqfpga_message *message) {
  // These say that the text is a hash already.
  const uint32_t whole = PQFPGA_EXTERNAL_MU | PQFPGA_DIGEST_MASK;
  if (!is_there(message->context) || (message->options & whole) != 0) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  return framing->check(message);
}

uint32_t pqfpga_stream_open(pqfpga_stream *stream, const pqfpga_framing *framing, uint32_t refusal,
                            const pqfpga_message *message, pqfpga_span key, const uint8_t *nonce) {
  if (stream == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_wipe(stream, offsetof(pqfpga_stream, hash));
  stream->framing = framing;
  stream->status = refusal == PQFPGA_OK ? check_message(framing, message) : refusal;
  if (stream->status != PQFPGA_OK) {
    return stream->status;
  }
  stream->parameter_set = message->parameter_set;
  stream->options = message->options;
  for (size_t i = 0; nonce != NULL && i < framing->nonce_bytes; i++) {
    stream->nonce[i] = nonce[i];
  }
  if (framing->hash_suffix != NULL) {
    stream->suffix_bytes = framing->hash_suffix(message->parameter_set, key, stream->suffix);
  }
  framing->begin_hash(&stream->shake, message, key, stream->nonce);
  return pqfpga_stream_update(stream, message->text.bytes, message->text.count);
}

uint32_t pqfpga_stream_open_to_verify(pqfpga_stream *stream, const pqfpga_framing *framing,
                                      uint32_t refusal, const pqfpga_message *message,
                                      pqfpga_span public_key, pqfpga_span signature) {
  if (refusal == PQFPGA_OK && !(is_there(public_key) && is_there(signature))) {
    refusal = PQFPGA_ERROR_ARGUMENT;
  }
  // A signature that is too short for a nonce is malformed, whatever the hash.
  const uint8_t *nonce =
      is_long_enough(framing, signature) ? signature.bytes + framing->nonce_at : NULL;
  const uint32_t status = pqfpga_stream_open(stream, framing, refusal, message, public_key, nonce);
  if (status == PQFPGA_OK) {
    stream->public_key.bytes = public_key.bytes;
    stream->public_key.count = public_key.count;
    stream->signature.bytes = signature.bytes;
    stream->signature.count = signature.count;
  }
  return status;
}

uint32_t pqfpga_stream_update(pqfpga_stream *stream, const uint8_t *bytes, size_t count) {
  if (stream == NULL || stream->framing == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  if (stream->status == PQFPGA_OK && bytes == NULL && count != 0) {
    stream->status = PQFPGA_ERROR_ARGUMENT;
  }
  if (stream->status == PQFPGA_OK) {
    pqfpga_shake_update(&stream->shake, bytes, count);
  }
  return stream->status;
}

uint32_t pqfpga_stream_close(pqfpga_stream *stream, const pqfpga_framing *framing,
                             pqfpga_message *hashed) {
  pqfpga_message_init(hashed, 0, 0, NULL, 0);
  if (stream == NULL || stream->framing != framing) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  stream->framing = NULL;
  if (stream->status != PQFPGA_OK) {
    pqfpga_wipe(&stream->shake, sizeof stream->shake);
    return stream->status;
  }
  pqfpga_shake_update(&stream->shake, stream->suffix, stream->suffix_bytes);
  const size_t bytes = framing->end_hash(&stream->shake, stream->parameter_set, stream->hash);
  pqfpga_message_init(hashed, stream->parameter_set, stream->options, stream->hash, bytes);
  hashed->is_hashed = true;
  return PQFPGA_OK;
}

uint32_t pqfpga_stream_verify(pqfpga_stream *stream, const pqfpga_framing *framing,
                              pqfpga_device *device, uint32_t identity, uint32_t selector) {
  pqfpga_message hashed;
  const uint32_t status = pqfpga_stream_close(stream, framing, &hashed);
  if (status != PQFPGA_OK || stream->public_key.bytes == NULL) {
    return status != PQFPGA_OK ? status : PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, device, identity, selector, 1, 0);
  pqfpga_batch_open(&batch, &stream->public_key);
  // The caller's signature may have changed since its nonce was hashed.
  const bool has_nonce = pqfpga_signature_has_nonce(framing, stream->signature, stream->nonce);
  const pqfpga_span signature = {stream->signature.bytes, has_nonce ? stream->signature.count : 0};
  framing->put_verifying(&batch, &hashed, signature);
  pqfpga_batch_run(&batch);
  pqfpga_batch_take_status(&batch, 0);
  return pqfpga_batch_end(&batch);
}
