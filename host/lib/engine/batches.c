// Between a slot's items and the records in its area.
#include <string.h>

#include "engine/work.h"
#include "failure.h"
#include "system.h"

// A job's header, a fresh seed and nonce, what its family puts before its text, and the padding.
enum { JOB_OVERHEAD_BYTES = 512 };
// Absorbing a message takes a few cycles a word. The rest is room for slow memory.
enum { MAX_CYCLES_PER_WORD = 100 };

uint32_t pqfpga_random(const pqfpga_hooks *hooks, uint8_t *bytes, size_t count) {
  return hooks->random != NULL ? hooks->random(hooks->user, bytes, count)
                               : pqfpga_system_random(bytes, count);
}

pqfpga_span pqfpga_part_key(const pqfpga_part *part) {
  const pqfpga_request *request = part->request;
  if (request->role == PQFPGA_VERIFY) {
    const pqfpga_verify_item *item = &request->verifying[pqfpga_part_item(part, part->first)];
    return (pqfpga_span){item->pk, item->pk_len};
  }
  return part->is_check ? request->public_key : request->signer_key;
}

static pqfpga_span signature_of(const pqfpga_request *request, size_t item) {
  if (request->role == PQFPGA_SIGN) {
    return (pqfpga_span){request->signing[item].sig, request->signing[item].sig_len};
  }
  return (pqfpga_span){request->verifying[item].sig, request->verifying[item].sig_len};
}

// No family puts a blob that a job's header could not describe.
static size_t blob_bytes(pqfpga_span blob) {
  return blob.count < UINT16_MAX ? blob.count : UINT16_MAX;
}

size_t pqfpga_item_bytes(const pqfpga_part *part, size_t place) {
  const size_t item = pqfpga_part_item(part, place);
  const pqfpga_message message = pqfpga_request_message(part->request, item);
  size_t bytes = pqfpga_part_operation(part)->result_bytes;
  if (pqfpga_part_role(part) == PQFPGA_VERIFY) {
    bytes = blob_bytes(signature_of(part->request, item));
  } else if (part->request->known != NULL) {
    bytes += blob_bytes(part->request->known->seed);
  }
  return bytes + message.text.count + message.context.count + JOB_OVERHEAD_BYTES;
}

static void put_verifications(pqfpga_batch *batch, const pqfpga_part *part) {
  const pqfpga_request *request = part->request;
  const pqfpga_framing *framing = request->scheme->family->framing;
  for (size_t place = part->first; place < part->end; place++) {
    const size_t item = pqfpga_part_item(part, place);
    const pqfpga_message message = pqfpga_request_message(request, item);
    framing->put_verifying(batch, &message, signature_of(request, item));
  }
}

static void put_verifications_with_keys(pqfpga_batch *batch, const pqfpga_part *part) {
  pqfpga_part one = *part;
  for (; one.first < part->end; one.first++) {
    one.end = one.first + 1;
    const pqfpga_span key = pqfpga_part_key(&one);
    batch->next_key = &key;
    put_verifications(batch, &one);
  }
  batch->next_key = NULL;
}

// `job` is the number of the part's first in the batch.
static uint32_t put_signings(pqfpga_slot *slot, const pqfpga_part *part, size_t job) {
  const pqfpga_request *request = part->request;
  const pqfpga_family *family = request->scheme->family;
  const size_t nonce_bytes = family->framing->nonce_bytes;
  const size_t seed_bytes = pqfpga_fresh_seed_bytes(family, request->scheme->parameter_set);
  const size_t each = seed_bytes + nonce_bytes;
  const size_t bytes = each * (part->end - part->first);
  uint8_t drawn[PQFPGA_MAX_SIGNING_JOBS * PQFPGA_MAX_RANDOM_BYTES];
  if (each > PQFPGA_MAX_RANDOM_BYTES) {
    return pqfpga_fail(PQFPGA_ERROR_SCHEME, "%s needs too many random bytes",
                       request->scheme->name);
  }
  uint32_t outcome = PQFPGA_OK;
  if (request->known == NULL && (request->options & PQFPGA_DETERMINISTIC) == 0) {
    outcome = pqfpga_random(request->hooks, drawn, bytes);
  } else {
    memset(drawn, 0, bytes);
  }
  const uint8_t *next = drawn;
  for (size_t item = part->first; outcome == PQFPGA_OK && item < part->end; item++, next += each) {
    const pqfpga_randomness fresh = {{next, seed_bytes}, {next + seed_bytes, nonce_bytes}};
    pqfpga_randomness randomness = request->known != NULL ? *request->known : fresh;
    const pqfpga_hash *hash = pqfpga_request_hash(request, item);
    if (hash != NULL) {
      randomness.nonce.bytes = hash->stream.nonce;
    }
    if (nonce_bytes != 0) {
      memcpy(slot->nonces[job++], randomness.nonce.bytes, nonce_bytes);
    }
    const pqfpga_message message = pqfpga_request_message(request, item);
    family->put_signing(&slot->batch, &message, &randomness);
  }
  explicit_bzero(drawn, bytes);
  return outcome;
}

uint32_t pqfpga_lay_out(pqfpga_slot *slot) {
  const pqfpga_part *part = TAILQ_FIRST(&slot->parts);
  const pqfpga_operation *operation = pqfpga_part_operation(part);
  const pqfpga_role role = pqfpga_part_role(part);
  const pqfpga_span key = pqfpga_part_key(part);
  const bool makes_key = role == PQFPGA_KEYGEN || role == PQFPGA_EXPAND;
  pqfpga_batch *batch = &slot->batch;
  pqfpga_batch_init(batch, &slot->device, operation->ip->identity, operation->selector, slot->count,
                    operation->result_bytes);
  batch->is_ahead = true;
  batch->has_secret_results = makes_key;
  if (slot->has_own_keys) {
    pqfpga_batch_open_with_own_keys(batch, &key, key.count);
  } else {
    pqfpga_batch_open(batch, makes_key ? NULL : &key);
  }
  for (size_t job = 0; part != NULL;
       job += part->end - part->first, part = TAILQ_NEXT(part, link)) {
    if (makes_key) {
      pqfpga_batch_put_job(batch, 0, 0, part->request->blob, PQFPGA_NO_BYTES, NULL, 0);
    } else if (slot->has_own_keys) {
      put_verifications_with_keys(batch, part);
    } else if (role == PQFPGA_VERIFY) {
      put_verifications(batch, part);
    } else {
      const uint32_t outcome = put_signings(slot, part, job);
      if (outcome != PQFPGA_OK) {
        return outcome;
      }
    }
  }
  pqfpga_batch_seal(batch);
  if (!pqfpga_batch_is_ok(batch)) {
    return pqfpga_fail_plainly(batch->status);
  }
  pqfpga_hand_over_memory(&slot->device);
  const uint64_t bound =
      slot->count * operation->max_cycles + batch->call.job_words * MAX_CYCLES_PER_WORD;
  const uint64_t limit = slot->fabric->limits.max_cycles;
  slot->max_cycles = bound < limit ? bound : limit;
  return PQFPGA_OK;
}

static bool is_fault_of_key(uint32_t status) {
  return status >= PQFPGA_KEY_LENGTH && status < PQFPGA_JOB_TRUNCATED &&
         pqfpga_text_of(status).name != NULL;
}

// A status that says the job was done, where it was not, must not become the call's.
static uint32_t fail_job(const pqfpga_slot *slot, uint32_t status) {
  const bool is_failure = status > PQFPGA_INVALID && pqfpga_text_of(status).name != NULL;
  return pqfpga_fail_on_status(is_failure ? status : PQFPGA_ERROR_RESULT, slot->unit->ip->name,
                               "failed a job", status);
}

static uint32_t read_verdicts(pqfpga_slot *slot, const pqfpga_part *part, size_t job) {
  for (size_t place = part->first; place < part->end; place++) {
    const uint32_t status = pqfpga_batch_take_status(&slot->batch, job++);
    if (status != PQFPGA_VALID && status != PQFPGA_INVALID &&
        status != PQFPGA_SIGNATURE_MALFORMED && !is_fault_of_key(status)) {
      return fail_job(slot, status);
    }
    part->request->verifying[pqfpga_part_item(part, place)].outcome = status;
  }
  return PQFPGA_OK;
}

static uint32_t withhold(size_t item) {
  return pqfpga_fail(
      PQFPGA_ERROR_WITHHELD,
      "the signature of message %zu does not verify and was withheld, since it could "
      "reveal the key: the hardware is faulty, or the expanded key is not its secret key's",
      item);
}

static uint32_t read_checks(pqfpga_slot *slot, const pqfpga_part *part, size_t job) {
  for (size_t item = part->first; item < part->end; item++) {
    if (pqfpga_batch_take_status(&slot->batch, job++) != PQFPGA_VALID) {
      return withhold(part->request->first_number + item);
    }
  }
  return PQFPGA_OK;
}

// The signatures go to the caller's buffers now, so that the bytes that are checked are the ones
// that it gets. The call wipes them if it fails.
static uint32_t read_signatures(pqfpga_slot *slot, const pqfpga_part *part, size_t job) {
  const pqfpga_request *request = part->request;
  const pqfpga_framing *framing = request->scheme->family->framing;
  for (size_t item = part->first; item < part->end; item++, job++) {
    pqfpga_sign_item *given = &request->signing[item];
    uint32_t status = pqfpga_batch_take_result(&slot->batch, job, given->sig,
                                               request->signature_room, &given->sig_len);
    if (status == PQFPGA_OK && given->sig_len <= framing->nonce_at + framing->nonce_bytes) {
      status = PQFPGA_ERROR_RESULT;
    }
    if (status != PQFPGA_OK) {
      return fail_job(slot, status);
    }
    if (pqfpga_request_is_checked(request) &&
        !pqfpga_signature_has_nonce(framing, signature_of(request, item), slot->nonces[job])) {
      return withhold(request->first_number + item);
    }
  }
  return PQFPGA_OK;
}

static uint32_t read_key(pqfpga_slot *slot, const pqfpga_part *part) {
  const uint32_t status = pqfpga_batch_take_status(&slot->batch, 0);
  if (status != PQFPGA_OK) {
    return fail_job(slot, status);
  }
  pqfpga_batch_get_bytes(&slot->batch, 0, part->request->result, slot->batch.result_bytes);
  return PQFPGA_OK;
}

static uint32_t read_part(pqfpga_slot *slot, const pqfpga_part *part, size_t job) {
  switch (part->request->role) {
  case PQFPGA_VERIFY:
    return read_verdicts(slot, part, job);
  case PQFPGA_SIGN:
    return part->is_check ? read_checks(slot, part, job) : read_signatures(slot, part, job);
  default:
    return read_key(slot, part);
  }
}

void pqfpga_read_results(pqfpga_work *work, pqfpga_slot *slot) {
  pqfpga_take_back_memory(&slot->device);
  size_t job = 0;
  for (pqfpga_part *part = NULL; (part = TAILQ_FIRST(&slot->parts)) != NULL;) {
    TAILQ_REMOVE(&slot->parts, part, link);
    pqfpga_request *request = part->request;
    const uint32_t outcome = read_part(slot, part, job);
    job += part->end - part->first;
    if (outcome != PQFPGA_OK) {
      pqfpga_fail_request(work, request, outcome);
    }
    if (pqfpga_request_is_checked(request) && outcome == PQFPGA_OK && !part->is_check) {
      part->is_check = true;
      pqfpga_enqueue(work, part);
      continue;
    }
    // With a key that it refuses, the signer makes nothing. But a parity shows only in a signature.
    const bool made_nothing = is_fault_of_key(outcome) && outcome != PQFPGA_KEY_PARITY;
    if (pqfpga_request_is_checked(request) && outcome != PQFPGA_OK && !made_nothing) {
      pqfpga_owe_blank_calls(work, slot->unit);
      pqfpga_owe_blank_calls(work, pqfpga_unit_for(work, request->scheme, PQFPGA_SIGN));
    }
    pqfpga_close_part(work, part);
  }
  pqfpga_free_slot(work, slot);
}
