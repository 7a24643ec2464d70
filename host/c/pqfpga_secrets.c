#include "pqfpga_secrets.h"

// 2^64 over the golden ratio. It is odd, so multiplying by it loses nothing.
#define MIXER UINT64_C(0x9E3779B97F4A7C15)

uint32_t pqfpga_status_if(uint32_t faults, uint32_t failure, uint32_t otherwise) {
  const uint32_t failed = pqfpga_mask_below(0, faults >> 1 | (faults & 1));
  return (failure & failed) | (otherwise & ~failed);
}

uint32_t pqfpga_difference(const uint8_t *a, const uint8_t *b, size_t count) {
  uint32_t difference = 0;
  for (size_t i = 0; i < count; i++) {
    difference |= (uint32_t)(a[i] ^ b[i]);
  }
  return difference;
}

uint32_t pqfpga_mask_blank(const uint8_t *bytes, size_t count) {
  uint32_t ones = 0;
  uint32_t zeros = 0;
  for (size_t i = 0; i < count; i++) {
    ones |= bytes[i];
    zeros |= bytes[i] ^ 0xFFu;
  }
  return pqfpga_mask_below(ones, 1) | pqfpga_mask_below(zeros, 1);
}

// One to one in either argument.
static uint64_t mixed(uint64_t state, uint64_t word) {
  const uint64_t product = (state ^ word) * MIXER;
  return (product ^ product >> 32) * MIXER;
}

uint64_t pqfpga_fingerprint(const uint8_t *bytes, size_t count) {
  uint64_t state = mixed(MIXER, count);
  size_t done = 0;
  for (; count - done >= 8; done += 8) {
    state = mixed(state, pqfpga_load_word(bytes + done));
  }
  for (; done < count; done++) {
    state = mixed(state, bytes[done]);
  }
  return state;
}

void pqfpga_wipe(void *start, size_t bytes) {
  volatile uint8_t *kept = start;
  for (size_t i = 0; i < bytes; i++) {
    kept[i] = 0;
  }
}

static void wipe_own_frame(void) {
  uint8_t frame[PQFPGA_WIPED_STACK_BYTES];
  pqfpga_wipe(frame, sizeof frame);
}

void pqfpga_wipe_stack(void) {
  // Never inlined, or the array would lie in the caller's frame and not below it.
  void (*const volatile call)(void) = wipe_own_frame;
  call();
}
