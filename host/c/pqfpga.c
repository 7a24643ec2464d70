#include "pqfpga_call.h"

// The block-level control register of an HLS IP. Reading it clears DONE.
enum { CONTROL = 0x00, START = 1, DONE = 2, IDLE = 4 };

enum { VERSION_MASK = 0xFF, LINE_MASK = PQFPGA_CACHE_LINE_BYTES - 1 };

static uint32_t read_register(const pqfpga_device *device, uint32_t offset) {
  return device->platform->read(device->platform->context, offset);
}

void pqfpga_set_scalar(const pqfpga_device *device, uint32_t offset, uint32_t value) {
  device->platform->write(device->platform->context, offset, value);
}

void pqfpga_set_pointer(const pqfpga_device *device, uint32_t offset, size_t first_word) {
  const uint64_t address = device->platform->memory_address + 8 * (uint64_t)first_word;
  pqfpga_set_scalar(device, offset, (uint32_t)address);
  pqfpga_set_scalar(device, offset + 4, (uint32_t)(address >> 32));
}

// The memory is only touched in whole, aligned words: an uncached mapping on Arm faults otherwise.
void pqfpga_put_word(pqfpga_device *device, uint64_t word) {
  device->platform->memory[device->used_words++] = word;
}

uint64_t pqfpga_get_word(const pqfpga_device *device, size_t index) {
  return device->platform->memory[index];
}

size_t pqfpga_free_words(const pqfpga_device *device) {
  return device->platform->memory_bytes / 8 - device->used_words;
}

static void maintain_cache(const pqfpga_device *device, void (*operation)(void *, size_t)) {
  if (operation != NULL && device->used_words != 0) {
    operation(device->platform->context, (8 * device->used_words + LINE_MASK) & ~(size_t)LINE_MASK);
  }
}

void pqfpga_clear_memory(pqfpga_device *device) {
  for (size_t i = 0; i < device->used_words; i++) {
    device->platform->memory[i] = 0;
  }
  maintain_cache(device, device->platform->flush);
  device->used_words = 0;
}

uint32_t pqfpga_recover(pqfpga_device *device) {
  if (device == NULL || device->platform == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  // This read also drops the done bit of a call that timed out. IDLE rises a little after it.
  const uint32_t control = read_register(device, CONTROL);
  if ((control & START) != 0 || (control & (DONE | IDLE)) == 0) {
    return PQFPGA_ERROR_BUSY;
  }
  pqfpga_clear_memory(device);
  return PQFPGA_OK;
}

uint32_t pqfpga_begin(pqfpga_device *device, uint32_t identity) {
  if (device == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  if (device->identity != identity) {
    return PQFPGA_ERROR_WRONG_IP;
  }
  return pqfpga_recover(device);
}

uint32_t pqfpga_run(const pqfpga_device *device) {
  const pqfpga_platform *platform = device->platform;
  // Results included: a dirty line there could be evicted over what the IP writes.
  maintain_cache(device, platform->flush);
  pqfpga_set_scalar(device, CONTROL, START);
  for (uint32_t polls = 0; (read_register(device, CONTROL) & DONE) == 0; polls++) {
    if (!platform->wait(platform->context, polls)) {
      return PQFPGA_ERROR_TIMEOUT;
    }
  }
  // Only now, because the processor may prefetch lines while the IP runs.
  maintain_cache(device, platform->invalidate);
  const uint32_t returned = read_register(device, PQFPGA_REGISTER_RETURN);
  return returned != 0 ? returned : PQFPGA_ERROR_RESULT;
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

uint32_t pqfpga_open(pqfpga_device *device, const pqfpga_platform *platform, uint32_t identity) {
  if (device == NULL) {
    return PQFPGA_ERROR_ARGUMENT;
  }
  device->platform = NULL;
  device->identity = 0;
  uint32_t outcome = check_platform(platform);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  device->platform = platform;
  // A program that was killed may have left secrets anywhere.
  device->used_words = platform->memory_bytes / 8;
  outcome = pqfpga_recover(device);
  if (outcome != PQFPGA_OK) {
    return outcome;
  }
  pqfpga_set_scalar(device, PQFPGA_REGISTER_PARAMETER_SET, PQFPGA_IDENTIFY);
  const uint32_t found = pqfpga_run(device);
  if (found == PQFPGA_ERROR_TIMEOUT) {
    return found;
  }
  if (found != identity) {
    return (found ^ identity) <= VERSION_MASK ? PQFPGA_ERROR_VERSION : PQFPGA_ERROR_WRONG_IP;
  }
  device->identity = identity;
  return PQFPGA_OK;
}
