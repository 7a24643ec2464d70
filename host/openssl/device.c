// One context of libpqfpga for each parameter set, which all threads share.
#include "provider.h"

pqfpga_ctx *open_device(provider *self, const mldsa_level *level) {
  pqfpga_ctx *_Atomic *place = &self->devices[level - LEVELS];
  pqfpga_ctx *shared = *place;
  if (shared != NULL) {
    return shared;
  }
  if (!check_switches(self)) {
    return NULL;
  }
  self->skips_verifying = is_switched_off(self, VERIFY_AFTER_SIGNING);
  const pqfpga_options options = {setting(self, "backend"), setting(self, "overlay")};
  pqfpga_ctx *own = NULL;
  const uint32_t outcome = pqfpga_new(&own, level->name, &options);
  if (outcome != PQFPGA_OK) {
    // Nothing is remembered, so a server recovers once its overlay is loaded.
    FAIL_ON_OUTCOME(self, outcome);
    return NULL;
  }
  note_backend(pqfpga_backend(own));
  if (atomic_compare_exchange_strong(place, &shared, own)) {
    return own;
  }
  pqfpga_free(own);
  return shared;
}

void close_devices(provider *self) {
  for (size_t i = 0; i < LEVEL_COUNT; i++) {
    pqfpga_free(self->devices[i]);
  }
}
