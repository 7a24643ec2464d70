#include "devices/simulated.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"

static uint64_t *pointer_at(const uint32_t *registers, uint32_t offset) {
  const uint64_t address = registers[offset / 4] | (uint64_t)registers[offset / 4 + 1] << 32;
  return (uint64_t *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): as an IP gets it
}

pqfpga_arguments pqfpga_take_arguments(uint32_t registers[PQFPGA_REGISTER_WORDS]) {
  const pqfpga_arguments arguments = {
      .jobs = pointer_at(registers, PQFPGA_REGISTER_JOBS),
      .results = pointer_at(registers, PQFPGA_REGISTER_RESULTS),
      .key = pointer_at(registers, PQFPGA_REGISTER_KEY),
      .selector = registers[PQFPGA_REGISTER_PARAMETER_SET / 4],
      .count = registers[PQFPGA_REGISTER_COUNT / 4],
      .job_words = registers[PQFPGA_REGISTER_JOB_WORDS / 4],
      .result_words = registers[PQFPGA_REGISTER_RESULT_WORDS / 4],
      .key_bytes = registers[PQFPGA_REGISTER_KEY_BYTES / 4],
  };
  memset(registers, 0, PQFPGA_REGISTER_WORDS * sizeof *registers);
  return arguments;
}

static const pqfpga_simulated_kind *kind_of(const pqfpga_fabric *fabric) {
  return (const pqfpga_simulated_kind *)fabric->kind;
}

uint32_t pqfpga_simulated_detach(pqfpga_fabric *fabric, const pqfpga_ip *ip) {
  pqfpga_attached *attached = &fabric->ips[pqfpga_ip_number(ip)];
  for (size_t i = 0; i < attached->count; i++) {
    kind_of(fabric)->close_instance(fabric, attached->instances[i]);
  }
  *attached = (pqfpga_attached){0};
  return PQFPGA_OK;
}

static uint32_t attach_one(pqfpga_fabric *fabric, const pqfpga_ip *ip) {
  pqfpga_attached *attached = &fabric->ips[pqfpga_ip_number(ip)];
  if (attached->count != 0) {
    return PQFPGA_OK;
  }
  const uint32_t outcome = kind_of(fabric)->add_instances(fabric, ip, attached);
  if (outcome != PQFPGA_OK) {
    pqfpga_simulated_detach(fabric, ip);
  }
  return outcome;
}

static uint32_t attach_or_stand_in(pqfpga_fabric *fabric, const pqfpga_ip *ip) {
  uint32_t outcome = attach_one(fabric, ip);
  bool has_tried_others = false;
  for (size_t i = 0; outcome == PQFPGA_ERROR_MISSING_IP && i < PQFPGA_IP_COUNT; i++) {
    if (&PQFPGA_IPS[i] != ip && pqfpga_serves(PQFPGA_IPS[i].identity, ip->identity)) {
      outcome = attach_one(fabric, &PQFPGA_IPS[i]);
      has_tried_others = true;
    }
  }
  // Once more, so that the failure names the IP that was wanted.
  return outcome == PQFPGA_ERROR_MISSING_IP && has_tried_others ? attach_one(fabric, ip) : outcome;
}

uint32_t pqfpga_simulated_attach(pqfpga_fabric *fabric, const pqfpga_ip *ip,
                                 const pqfpga_ip *verifier) {
  uint32_t outcome = attach_or_stand_in(fabric, ip);
  if (outcome == PQFPGA_OK && verifier != NULL) {
    outcome = attach_or_stand_in(fabric, verifier);
    return outcome == PQFPGA_ERROR_MISSING_IP ? PQFPGA_ERROR_NO_VERIFIER : outcome;
  }
  return outcome;
}

uint32_t pqfpga_simulated_add_area(pqfpga_fabric *fabric) {
  uint8_t *bytes = pqfpga_map_area();
  if (bytes == NULL) {
    return pqfpga_fail_to_allocate();
  }
  fabric->areas[fabric->area_count++] = (pqfpga_area){bytes, (uintptr_t)bytes, NULL};
  return PQFPGA_OK;
}

// An instance that another thread was in can be neither used nor closed.
void pqfpga_simulated_after_fork(pqfpga_fabric *fabric, bool was_idle) {
  if (!was_idle) {
    memset(fabric->ips, 0, sizeof fabric->ips);
    kind_of(fabric)->forget(fabric);
  }
}

void pqfpga_simulated_close(pqfpga_fabric *fabric) {
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    pqfpga_simulated_detach(fabric, &PQFPGA_IPS[i]);
  }
  while (fabric->area_count != 0) {
    pqfpga_unmap_area(fabric->areas[--fabric->area_count].bytes);
  }
  kind_of(fabric)->release(fabric);
  free(fabric);
}
