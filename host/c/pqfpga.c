#include "pqfpga_blank_calls.h"
#include "pqfpga_call.h"
#include "pqfpga_stand_ins.h"

// The block-level control register of an HLS IP. Reading it clears DONE.
enum { CONTROL = 0x00, START = 1, DONE = 2, IDLE = 4 };

enum { VERSION_MASK = 0xFF, LINE_MASK = PQFPGA_CACHE_LINE_BYTES - 1 };

static uint32_t read_register(const pqfpga_device *device, uint32_t offset) {
  return device->platform->read(device->platform->context, offset);
}

static void set_scalar(const pqfpga_device *device, uint32_t offset, uint32_t value) {
  device->platform->write(device->platform->context, offset, value);
}

static void set_pointer(const pqfpga_device *device, uint32_t offset, size_t first_word) {
  const uint64_t address = device->platform->memory_address + 8 * (uint64_t)first_word;
  set_scalar(device, offset, (uint32_t)address);
  set_scalar(device, offset + 4, (uint32_t)(address >> 32));
}

static uint8_t *ordinary_bytes(const pqfpga_device *device, size_t first_word) {
  return (uint8_t *)(device->platform->memory + first_word);
}

static void zero_words(const pqfpga_device *device, size_t first_word, size_t words) {
  if (device->ordinary != NULL) {
    device->ordinary->zero(ordinary_bytes(device, first_word), 8 * words);
    return;
  }
  for (size_t i = 0; i < words; i++) {
    device->platform->memory[first_word + i] = 0;
  }
}

void pqfpga_put_zeros(pqfpga_device *device, size_t words) {
  zero_words(device, device->used_words, words);
  device->used_words += words;
}

static void copy_joined(pqfpga_device *device, const pqfpga_span parts[], size_t count) {
  uint8_t *next = ordinary_bytes(device, device->used_words);
  size_t bytes = 0;
  for (size_t part = 0; part < count; part++) {
    bytes += parts[part].count;
  }
  device->used_words += bytes / 8;
  if (bytes % 8 != 0) {
    pqfpga_put_word(device, 0);
  }
  for (size_t part = 0; part < count; part++) {
    if (parts[part].count != 0) {
      device->ordinary->copy(next, parts[part].bytes, parts[part].count);
      next += parts[part].count;
    }
  }
}

void pqfpga_put_span(pqfpga_device *device, const pqfpga_span *span) {
  if (device->ordinary != NULL) {
    copy_joined(device, span, 1);
  } else {
    pqfpga_put_joined(device, span, 1);
  }
}

// Every shift is by a constant, since a 32-bit processor may call a library for any other.
void pqfpga_put_joined(pqfpga_device *device, const pqfpga_span parts[], size_t count) {
  if (device->ordinary != NULL) {
    copy_joined(device, parts, count);
    return;
  }
  uint64_t word = 0;
  size_t filled = 0;
  for (size_t part = 0; part < count; part++) {
    for (size_t i = 0; i < parts[part].count; i++) {
      word = word >> 8 | (uint64_t)parts[part].bytes[i] << 56;
      if (++filled % 8 == 0) {
        pqfpga_put_word(device, word);
      }
    }
  }
  while (filled % 8 != 0) {
    word >>= 8;
    if (++filled % 8 == 0) {
      pqfpga_put_word(device, word);
    }
  }
}

void pqfpga_get_bytes(const pqfpga_device *device, size_t first_word, uint8_t *bytes,
                      size_t count) {
  // A call that was refused has no bytes, and may have no device.
  if (count != 0 && device->ordinary != NULL) {
    device->ordinary->copy(bytes, ordinary_bytes(device, first_word), count);
    return;
  }
  uint64_t word = 0;
  for (size_t i = 0; i < count; i++) {
    word = i % 8 == 0 ? pqfpga_get_word(device, first_word + i / 8) : word >> 8;
    bytes[i] = (uint8_t)word;
  }
}

size_t pqfpga_memory_words(const pqfpga_device *device) {
  return device->platform->memory_bytes / 8;
}

static void maintain_cache(const pqfpga_device *device, void (*operation)(void *, size_t)) {
  if (operation != NULL && device->used_words != 0) {
    operation(device->platform->context, (8 * device->used_words + LINE_MASK) & ~(size_t)LINE_MASK);
  }
}

void pqfpga_clear_memory(pqfpga_device *device) {
  zero_words(device, 0, device->used_words);
  maintain_cache(device, device->platform->flush);
  device->used_words = 0;
}

// Results included: a dirty line there could be evicted over what the IP writes.
void pqfpga_hand_over_memory(const pqfpga_device *device) {
  maintain_cache(device, device->platform->flush);
}

// Only once the IP is done, because the processor may prefetch lines while it runs.
void pqfpga_take_back_memory(const pqfpga_device *device) {
  maintain_cache(device, device->platform->invalidate);
}

void pqfpga_start(const pqfpga_device *device, const pqfpga_call *call) {
  set_pointer(device, PQFPGA_REGISTER_JOBS, call->first_job);
  set_pointer(device, PQFPGA_REGISTER_RESULTS, call->first_result);
  set_scalar(device, PQFPGA_REGISTER_PARAMETER_SET, call->parameter_set);
  set_scalar(device, PQFPGA_REGISTER_COUNT, (uint32_t)call->count);
  set_scalar(device, PQFPGA_REGISTER_JOB_WORDS, (uint32_t)call->job_words);
  set_scalar(device, PQFPGA_REGISTER_RESULT_WORDS,
             (uint32_t)(device->used_words - call->first_result));
  // A verifier that ignores its key is still given no stale address.
  if (call->key_bytes != 0 || (call->parameter_set & PQFPGA_SELECT_OWN_KEYS) != 0) {
    set_pointer(device, PQFPGA_REGISTER_KEY, 0);
    set_scalar(device, PQFPGA_REGISTER_KEY_BYTES, (uint32_t)call->key_bytes);
  }
  set_scalar(device, CONTROL, START);
}

bool pqfpga_is_done(const pqfpga_device *device) {
  return (read_register(device, CONTROL) & DONE) != 0;
}

// IDLE rises a little after DONE.
bool pqfpga_is_idle(const pqfpga_device *device) {
  const uint32_t control = read_register(device, CONTROL);
  return (control & START) == 0 && (control & (DONE | IDLE)) != 0;
}

uint32_t pqfpga_returned(const pqfpga_device *device) {
  const uint32_t returned = read_register(device, PQFPGA_REGISTER_RETURN);
  // A call gives neither a verdict nor one of the driver's errors, and a faulty one must not be
  // passed on as such.
  const bool is_status = returned != 0 && returned != PQFPGA_VALID && returned != PQFPGA_INVALID &&
                         returned < PQFPGA_ERROR_ARGUMENT;
  return is_status ? returned : PQFPGA_ERROR_RESULT;
}

static bool wait_until_done(pqfpga_device *device) {
  const pqfpga_platform *platform = device->platform;
  for (uint32_t polls = 0; !pqfpga_is_done(device); polls++) {
    if (!platform->wait(platform->context, polls)) {
      // The IP wipes last, and a reset may end this call before that.
      device->has_residue = true;
      return false;
    }
  }
  return true;
}

uint32_t pqfpga_run(pqfpga_device *device, const pqfpga_call *call) {
  pqfpga_hand_over_memory(device);
  pqfpga_start(device, call);
  if (!wait_until_done(device)) {
    return PQFPGA_ERROR_TIMEOUT;
  }
  pqfpga_take_back_memory(device);
  return pqfpga_returned(device);
}

uint32_t pqfpga_identify(pqfpga_device *device, uint32_t identity, uint32_t *answer) {
  *answer = 0;
  set_scalar(device, PQFPGA_REGISTER_PARAMETER_SET, PQFPGA_IDENTIFY);
  set_scalar(device, CONTROL, START);
  if (!wait_until_done(device)) {
    return PQFPGA_ERROR_TIMEOUT;
  }
  *answer = read_register(device, PQFPGA_REGISTER_RETURN);
  if (*answer != identity) {
    return (*answer ^ identity) <= VERSION_MASK ? PQFPGA_ERROR_VERSION : PQFPGA_ERROR_WRONG_IP;
  }
  device->identity = identity;
  return PQFPGA_OK;
}

// Gives the words of memory that the call takes. The key and the jobs are the same zeros.
static size_t lay_out_blank_call(const pqfpga_blank_call *blank, pqfpga_call *call) {
  const size_t key_words = pqfpga_words_for(blank->key_bytes);
  call->parameter_set = blank->selector;
  call->count = blank->result_bytes == 0 ? PQFPGA_BLANK_VERIFICATIONS : 1;
  call->key_bytes = blank->key_bytes;
  call->first_job = 0;
  call->job_words = call->count + PQFPGA_BUS_BUFFER_WORDS;
  call->first_result = key_words > call->job_words ? key_words : call->job_words;
  return call->first_result + call->count * (pqfpga_words_for(blank->result_bytes) + 1) +
         PQFPGA_BUS_BUFFER_WORDS;
}

// Of each operation of the IP, for the largest parameter set that the memory holds. That covers the
// smaller ones, and a call of a larger one does not fit this memory either.
static uint32_t make_blank_call(pqfpga_device *device) {
  uint32_t outcome = PQFPGA_ERROR_WRONG_IP;
  const pqfpga_blank_call *made = NULL;
  for (size_t i = 0; i < sizeof PQFPGA_BLANK_CALLS / sizeof *PQFPGA_BLANK_CALLS; i++) {
    const pqfpga_blank_call *blank = &PQFPGA_BLANK_CALLS[i];
    if (blank->identity != device->identity ||
        (made != NULL && made->operation == blank->operation)) {
      continue;
    }
    pqfpga_call call;
    const size_t words = lay_out_blank_call(blank, &call);
    if (words > pqfpga_memory_words(device)) {
      outcome = made != NULL ? outcome : PQFPGA_ERROR_MEMORY;
      continue;
    }
    pqfpga_clear_memory(device);
    pqfpga_put_zeros(device, words);
    outcome = pqfpga_run(device, &call);
    if (outcome != PQFPGA_OK) {
      break;
    }
    made = blank;
  }
  if (outcome != PQFPGA_ERROR_TIMEOUT) {
    pqfpga_clear_memory(device);
  }
  device->has_residue = outcome != PQFPGA_OK;
  return outcome;
}

uint32_t pqfpga_recover(pqfpga_device *device) {
  if (device == NULL || device->platform == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  if (!pqfpga_is_idle(device)) {
    return PQFPGA_ERROR_BUSY;
  }
  pqfpga_clear_memory(device);
  // An IP that is not yet identified must not be given buffers.
  return device->has_residue && device->identity != 0 ? make_blank_call(device) : PQFPGA_OK;
}

uint32_t pqfpga_clear_ip(pqfpga_device *device) {
  device->has_residue = true;
  return pqfpga_recover(device);
}

// The last row if there is none.
static const pqfpga_stand_in *find_stand_in(uint32_t identity, uint32_t replaced) {
  const pqfpga_stand_in *row = PQFPGA_STAND_INS;
  while (row->identity != 0 && (row->identity != identity || row->replaced != replaced)) {
    row++;
  }
  return row;
}

bool pqfpga_serves(uint32_t identity, uint32_t wanted) {
  return identity == wanted || find_stand_in(identity, wanted)->identity != 0;
}

uint32_t pqfpga_added_selector(uint32_t identity, uint32_t wanted) {
  return identity == wanted ? 0 : find_stand_in(identity, wanted)->added_selector;
}

uint32_t pqfpga_begin(pqfpga_device *device, uint32_t identity) {
  if (device == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  if (!pqfpga_serves(device->identity, identity)) {
    return PQFPGA_ERROR_WRONG_IP;
  }
  return pqfpga_recover(device);
}

static uint32_t check_platform(const pqfpga_platform *platform) {
  if (platform == NULL || platform->read == NULL || platform->write == NULL ||
      platform->wait == NULL || platform->memory == NULL ||
      (platform->flush == NULL) != (platform->invalidate == NULL)) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  const uint64_t bits =
      (uintptr_t)platform->memory | platform->memory_address | platform->memory_bytes;
  return (bits & LINE_MASK) == 0 ? PQFPGA_OK : PQFPGA_ERROR_ALIGNMENT;
}

void pqfpga_bind(pqfpga_device *device, const pqfpga_platform *platform) {
  device->platform = platform;
  device->ordinary = NULL;
  device->identity = 0;
  device->used_words = 0;
  device->has_residue = false;
  device->oldest_value = 0;
  for (size_t i = 0; i < PQFPGA_REMEMBERED_VALUES; i++) {
    device->used_values[i] = 0;
  }
}

uint32_t pqfpga_open(pqfpga_device *device, const pqfpga_platform *platform, uint32_t identity) {
  if (device == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  pqfpga_bind(device, NULL);
  uint32_t outcome = check_platform(platform);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  device->platform = platform;
  // A program that was killed may have left secrets anywhere.
  device->used_words = pqfpga_memory_words(device);
  outcome = pqfpga_recover(device);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  uint32_t answer = 0;
  outcome = pqfpga_identify(device, identity, &answer);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  // A reset may have cut off an earlier program's call, before its wipes.
  outcome = make_blank_call(device);
  // After a timeout the blank call is still owed, and pqfpga_recover needs the identity for it.
  if (outcome != PQFPGA_OK && outcome != PQFPGA_ERROR_TIMEOUT) {
    device->identity = 0;
  }
  return outcome;
}
