#include "pqfpga_signing.h"
#include "pqfpga_fresh.h"
#include "pqfpga_keys.h"
#include "pqfpga_secrets.h"

// The status of a job that is signed and not yet verified, so that only release() makes it a
// success.
enum { PENDING = PQFPGA_ERROR_WITHHELD };

// What stands for the message of a call's one job, where that came in pieces.
typedef struct {
  pqfpga_message message;
  const uint8_t *nonce;
} streamed;

static const pqfpga_message *message_of(const pqfpga_signing *call, const streamed *whole,
                                        size_t index, pqfpga_message *room) {
  if (whole != NULL) {
    return &whole->message;
  }
  pqfpga_message_init(room, call->parameter_set, call->options, NULL, 0);
  call->scheme->read_job(pqfpga_job_member(&call->jobs, index, 0), room);
  return room;
}

static void read_member(const pqfpga_jobs *jobs, size_t index, size_t which, pqfpga_span *value) {
  value->bytes = pqfpga_job_member(jobs, index, jobs->layout->random[which].offset);
  value->count = jobs->layout->random[which].bytes;
}

// Sign, unless there is a refusal. A job that was signed gets `signed_status`.
static uint32_t sign(const pqfpga_signing *call, const streamed *whole, pqfpga_device *signer,
                     pqfpga_span key, uint32_t refusal, uint32_t signed_status) {
  const pqfpga_jobs *jobs = &call->jobs;
  pqfpga_batch batch;
  pqfpga_batch_init(&batch, signer, call->scheme->signer_identity, call->signer_selector,
                    jobs->count, call->max_signature_bytes);
  pqfpga_batch_require_ok(&batch, refusal);
  pqfpga_batch_open(&batch, &key);
  for (size_t i = 0; i < jobs->count; i++) {
    pqfpga_message room;
    pqfpga_randomness randomness;
    read_member(jobs, i, PQFPGA_SEED_MEMBER, &randomness.seed);
    read_member(jobs, i, PQFPGA_NONCE_MEMBER, &randomness.nonce);
    call->scheme->family->put_signing(&batch, message_of(call, whole, i, &room), &randomness);
  }
  pqfpga_fresh_spend(&batch, jobs);
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < jobs->count; i++) {
    const uint32_t status =
        pqfpga_batch_take_result(&batch, i, pqfpga_job_signature(jobs, i),
                                 call->max_signature_bytes, pqfpga_job_signature_bytes(jobs, i));
    *pqfpga_job_status(jobs, i) = status == PQFPGA_OK ? signed_status : status;
  }
  return pqfpga_batch_end(&batch);
}

uint32_t pqfpga_signing_unchecked(const pqfpga_signing *call, pqfpga_device *signer,
                                  pqfpga_span key) {
  if (call->jobs.first == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  return sign(call, NULL, signer, key, call->refusal, PQFPGA_OK);
}

static bool is_pending(const pqfpga_jobs *jobs, size_t index) {
  return *pqfpga_job_status(jobs, index) == PENDING;
}

static size_t count_with(const pqfpga_jobs *jobs, uint32_t status) {
  size_t count = 0;
  for (size_t i = 0; i < jobs->count; i++) {
    count += *pqfpga_job_status(jobs, i) == status;
  }
  return count;
}

// Put the pending jobs to the verifier, with the very bytes that the caller is to get. A rehearsal
// takes every job, with the longest signature.
static void lay_out_check(pqfpga_batch *batch, const pqfpga_signing *call, const streamed *whole,
                          pqfpga_device *verifier, const uint8_t *public_key, bool is_rehearsal) {
  const pqfpga_framing *framing = call->scheme->family->framing;
  const pqfpga_jobs *jobs = &call->jobs;
  const pqfpga_span key = {public_key, call->public_key_bytes};
  pqfpga_batch_init(batch, verifier, call->scheme->verifier_identity, call->verifier_selector,
                    is_rehearsal ? jobs->count : count_with(jobs, PENDING), 0);
  batch->is_rehearsal = is_rehearsal;
  pqfpga_batch_open(batch, &key);
  for (size_t i = 0; i < jobs->count; i++) {
    if (is_rehearsal || is_pending(jobs, i)) {
      pqfpga_span signature = {pqfpga_job_signature(jobs, i),
                               is_rehearsal ? call->max_signature_bytes
                                            : *pqfpga_job_signature_bytes(jobs, i)};
      if (whole != NULL && !is_rehearsal &&
          !pqfpga_signature_has_nonce(framing, signature, whole->nonce)) {
        signature.count = 0;
      }
      pqfpga_message room;
      framing->put_verifying(batch, message_of(call, whole, i, &room), signature);
    }
  }
}

// What would stop the check, found while no seed is spent and no signature exists.
static uint32_t refusal_of(const pqfpga_signing *call, const streamed *whole,
                           pqfpga_device *verifier, const pqfpga_signing_key *key,
                           const uint8_t *public_key) {
  const uint32_t key_status = pqfpga_keys_check_handle(key);
  if (key_status != PQFPGA_OK) {
    return key_status;
  }
  if (call->refusal != PQFPGA_OK) {
    return call->refusal;
  }
  if (verifier == NULL) {
    return PQFPGA_ERROR_NO_VERIFIER;
  }
  pqfpga_batch rehearsal;
  lay_out_check(&rehearsal, call, whole, verifier, public_key, true);
  return rehearsal.status;
}

// PQFPGA_VALID, PQFPGA_ERROR_WITHHELD, or why the check did not run.
static uint32_t verify(const pqfpga_signing *call, const streamed *whole, pqfpga_device *verifier,
                       const uint8_t *public_key) {
  pqfpga_batch batch;
  lay_out_check(&batch, call, whole, verifier, public_key, false);
  pqfpga_batch_run(&batch);
  for (size_t i = 0; i < batch.call.count; i++) {
    pqfpga_batch_take_status(&batch, i);
  }
  if (batch.status == PQFPGA_ERROR_TIMEOUT) {
    // Unlike a seed, a signature can be zeroed under a running IP: nobody reads the verdict. The
    // words stay in use, for pqfpga_recover to clear what the IP has yet to write.
    const size_t used_words = verifier->used_words;
    pqfpga_clear_memory(verifier);
    verifier->used_words = used_words;
  }
  const uint32_t verdict = pqfpga_batch_end(&batch);
  return pqfpga_batch_is_ok(&batch) && verdict != PQFPGA_VALID ? PQFPGA_ERROR_WITHHELD : verdict;
}

static void release(const pqfpga_jobs *jobs) {
  for (size_t i = 0; i < jobs->count; i++) {
    if (is_pending(jobs, i)) {
      *pqfpga_job_status(jobs, i) = PQFPGA_OK;
    }
  }
}

static void withhold(const pqfpga_signing *call, uint32_t reason) {
  const pqfpga_jobs *jobs = &call->jobs;
  for (size_t i = 0; i < jobs->count; i++) {
    if (is_pending(jobs, i)) {
      *pqfpga_job_status(jobs, i) = reason;
      *pqfpga_job_signature_bytes(jobs, i) = 0;
      pqfpga_wipe(pqfpga_job_signature(jobs, i), call->max_signature_bytes);
    }
  }
}

// Null for a key that was never made, which may be in no handle.
static const uint8_t *public_key_of(const pqfpga_signing *call, const pqfpga_signing_key *key) {
  return key->bytes != NULL ? (const uint8_t *)key + call->scheme->public_key_at : NULL;
}

static uint32_t sign_and_verify(const pqfpga_signing *call, const streamed *whole,
                                pqfpga_device *signer, pqfpga_device *verifier,
                                const pqfpga_signing_key *key) {
  if (call->jobs.first == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const uint8_t *public_key = public_key_of(call, key);
  const uint32_t refusal = refusal_of(call, whole, verifier, key, public_key);
  if (refusal != PQFPGA_OK) {
    return sign(call, whole, signer, PQFPGA_NO_BYTES, refusal, PENDING);
  }
  const pqfpga_span key_bytes = {key->bytes, key->byte_count};
  const uint32_t outcome = sign(call, whole, signer, key_bytes, PQFPGA_OK, PENDING);
  // The key has passed the driver's check, so the signer has found a fault in a signature.
  if (count_with(&call->jobs, PQFPGA_KEY_PARITY) != 0) {
    pqfpga_clear_ip(signer);
  }
  if (count_with(&call->jobs, PENDING) == 0) {
    return outcome;
  }
  const uint32_t verdict = verify(call, whole, verifier, public_key);
  if (verdict == PQFPGA_VALID) {
    release(&call->jobs);
    return outcome;
  }
  withhold(call, verdict);
  // A faulty signature can reveal the key, and both IPs keep parts of it. One that cannot be
  // cleared now is cleared by its next pqfpga_recover.
  pqfpga_clear_ip(verifier);
  pqfpga_clear_ip(signer);
  return verdict;
}

uint32_t pqfpga_signing_checked(const pqfpga_signing *call, pqfpga_device *signer,
                                pqfpga_device *verifier, const pqfpga_signing_key *key) {
  return sign_and_verify(call, NULL, signer, verifier, key);
}

uint32_t pqfpga_signing_open_stream(const pqfpga_signing *call, pqfpga_stream *stream,
                                    const pqfpga_signing_key *key) {
  const pqfpga_framing *framing = call->scheme->family->framing;
  if (call->jobs.first == NULL) {
    return pqfpga_stream_open(stream, framing, PQFPGA_ERROR_ARGUMENT, NULL, PQFPGA_NO_BYTES, NULL);
  }
  const uint32_t key_status = pqfpga_keys_check_handle(key);
  const uint32_t refusal = key_status != PQFPGA_OK ? key_status : call->refusal;
  const pqfpga_span secret_key = {key->bytes, key->byte_count};
  const pqfpga_span public_key = {public_key_of(call, key), call->public_key_bytes};
  const pqfpga_span *hashed_key = pqfpga_key_to_hash(framing, &secret_key, &public_key);
  pqfpga_message room;
  pqfpga_span nonce;
  read_member(&call->jobs, 0, PQFPGA_NONCE_MEMBER, &nonce);
  const uint32_t status = pqfpga_stream_open(
      stream, framing, refusal, message_of(call, NULL, 0, &room), *hashed_key, nonce.bytes);
  // The job may hold an earlier result, and a final may never reach it.
  *pqfpga_job_status(&call->jobs, 0) = status == PQFPGA_OK ? PENDING : status;
  *pqfpga_job_signature_bytes(&call->jobs, 0) = 0;
  if (status == PQFPGA_OK) {
    stream->key = key;
    stream->job = call->jobs.first;
  }
  return status;
}

uint32_t pqfpga_signing_check_stream(const pqfpga_stream *stream, const pqfpga_framing *framing) {
  if (stream == NULL || stream->framing != framing) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  if (stream->job != NULL) {
    return PQFPGA_OK;
  }
  return stream->status != PQFPGA_OK ? stream->status : PQFPGA_ERROR_ARGUMENT;
}

uint32_t pqfpga_signing_close_stream(const pqfpga_signing *call, pqfpga_stream *stream,
                                     pqfpga_device *signer, pqfpga_device *verifier,
                                     const pqfpga_signing_key *key) {
  const pqfpga_framing *framing = call->scheme->family->framing;
  streamed whole;
  uint32_t status = pqfpga_stream_close(stream, framing, &whole.message);
  whole.nonce = stream->nonce;
  pqfpga_span nonce;
  read_member(&call->jobs, 0, PQFPGA_NONCE_MEMBER, &nonce);
  // It is the job's nonce that is checked for reuse, so that must be the one that was hashed.
  if (status == PQFPGA_OK &&
      pqfpga_difference(nonce.bytes, whole.nonce, framing->nonce_bytes) != 0) {
    status = PQFPGA_ERROR_NONCE;
  }
  if (status != PQFPGA_OK) {
    return sign(call, &whole, signer, PQFPGA_NO_BYTES, status, PENDING);
  }
  return sign_and_verify(call, &whole, signer, verifier, key);
}
