// Counts the library's checks of secret keys. Link it with --wrap=pqfpga_keys_check_secret.
#include <stdio.h>

#include "api/keyring.h"
#include "devices/simulated.h"

const size_t probe_remembered_keys = PQFPGA_REMEMBERED_KEYS;
size_t probe_checks;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
uint32_t __real_pqfpga_keys_check_secret(const pqfpga_key_rules *rules, pqfpga_span key,
                                         const pqfpga_span *seed, uint8_t *public_key);

uint32_t __wrap_pqfpga_keys_check_secret(const pqfpga_key_rules *rules, pqfpga_span key,
                                         const pqfpga_span *seed, uint8_t *public_key) {
  probe_checks++;
  return __real_pqfpga_keys_check_secret(rules, key, seed, public_key);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static uint32_t find(void *folder, const pqfpga_ip *ip, pqfpga_simulator *found) {
  snprintf(found->path, sizeof found->path, "%s/%s", (const char *)folder, ip->name);
  found->count = 1;
  return PQFPGA_OK;
}

static void keep(void *folder) { (void)folder; }

// The folder has the C model of each IP under its name. Its path must outlast the context.
uint32_t probe_new(pqfpga_ctx **ctx, const char *scheme, char *folder) {
  pqfpga_finder finder = {.find = find, .release = keep};
  finder.user = folder;
  pqfpga_fabric *fabric = NULL;
  const uint32_t outcome = pqfpga_open_csim(&fabric, &finder);
  return outcome == PQFPGA_OK ? pqfpga_new_on(ctx, scheme, fabric) : outcome;
}
