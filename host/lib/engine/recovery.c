// Making sure of the IPs: before their first use, and after a call that went wrong.
#include "engine/work.h"
#include "failure.h"
#include "system.h"

enum { MAX_IDENTIFY_CYCLES = 10000, VERSION_MASK = 0xFF };

static bool is_idle(pqfpga_slot *probe, const pqfpga_unit *unit) {
  bool all = true;
  for (size_t i = 0; i < unit->attached->count; i++) {
    probe->instance = unit->attached->instances[i];
    all &= pqfpga_is_idle(&probe->device);
  }
  return all;
}

static uint32_t identify(pqfpga_slot *probe, const pqfpga_unit *unit) {
  const pqfpga_ip *ip = unit->ip;
  for (size_t i = 0; !unit->attached->is_identified && i < unit->attached->count; i++) {
    probe->instance = unit->attached->instances[i];
    probe->max_cycles = MAX_IDENTIFY_CYCLES;
    uint32_t answer = 0;
    const uint32_t outcome = pqfpga_identify(&probe->device, ip->identity, &answer);
    if (outcome == PQFPGA_ERROR_TIMEOUT) {
      return pqfpga_fail(probe->fault, "%s failed: %s", ip->name, pqfpga_last_error());
    }
    if (outcome == PQFPGA_ERROR_VERSION) {
      return pqfpga_fail(
          outcome,
          "%s has interface version %u, and this driver speaks version %u; build the "
          "overlay from this release",
          ip->name, answer & VERSION_MASK, ip->identity & VERSION_MASK);
    }
    if (outcome != PQFPGA_OK) {
      return pqfpga_fail(outcome, "%s answers the identify call with %#010x, not %#010x", ip->name,
                         answer, ip->identity);
    }
  }
  unit->attached->is_identified = true;
  return PQFPGA_OK;
}

bool pqfpga_make_ready(pqfpga_work *work, pqfpga_unit *unit) {
  if (unit->attached->owes_blank_calls || unit->has_failed) {
    work->needs_recovery = true;
    return false;
  }
  if (unit->was_idle && unit->attached->is_identified) {
    return true;
  }
  // A program that takes no turns may have left it running.
  if (!is_idle(&work->probe, unit)) {
    unit->has_failed = true;
    pqfpga_owe_blank_calls(work, unit);
    return false;
  }
  const uint32_t outcome = identify(&work->probe, unit);
  if (outcome != PQFPGA_OK) {
    pqfpga_fail_queue(work, unit, outcome);
    return false;
  }
  unit->was_idle = true;
  return true;
}

static bool becomes_idle(pqfpga_work *work, const pqfpga_unit *unit, uint64_t deadline) {
  for (;;) {
    const bool is_late = pqfpga_now() > deadline;
    if (is_idle(&work->probe, unit)) {
      return true;
    }
    if (is_late) {
      return false;
    }
    if (work->fabric->kind->advance != NULL) {
      work->fabric->kind->advance(work->fabric);
    } else {
      pqfpga_sleep(PQFPGA_MILLISECOND);
    }
  }
}

// An area is wiped even under an IP that is stuck. Should that run on, with a seed of zeros, what
// it writes says no more than the key that lay there. And no area is used until it has stopped.
static void free_failed_slots(pqfpga_work *work) {
  for (size_t i = 0; i < work->slot_count; i++) {
    if (work->slots[i]->state == PQFPGA_SLOT_FAILED) {
      pqfpga_free_slot(work, work->slots[i]);
    }
  }
}

static uint32_t stop_failed_units(pqfpga_work *work) {
  pqfpga_fabric *fabric = work->fabric;
  const uint64_t deadline = pqfpga_now() + fabric->limits.grace;
  const pqfpga_unit *stuck = NULL;
  for (pqfpga_unit *unit = work->units; unit != work->units + PQFPGA_IP_COUNT; unit++) {
    if (unit->has_failed && fabric->is_disposable) {
      fabric->kind->reset(fabric, unit->ip);
    } else if (unit->has_failed && !becomes_idle(work, unit, deadline)) {
      stuck = unit;
    }
    unit->has_failed = false;
  }
  free_failed_slots(work);
  if (stuck == NULL) {
    return PQFPGA_OK;
  }
  fabric->is_suspect = true;
  return fabric->kind->reset(fabric, stuck->ip);
}

static uint64_t longest_blank_call(const pqfpga_ip *ip) {
  uint64_t longest = 0;
  for (size_t i = 0; i < PQFPGA_SCHEME_COUNT * PQFPGA_ROLES; i++) {
    const pqfpga_operation *operation =
        &PQFPGA_SCHEMES[i / PQFPGA_ROLES].operations[i % PQFPGA_ROLES];
    const uint64_t jobs = i % PQFPGA_ROLES == PQFPGA_VERIFY ? PQFPGA_BLANK_VERIFICATIONS : 1;
    if (operation->ip != NULL && pqfpga_serves(ip->identity, operation->ip->identity) &&
        jobs * operation->max_cycles > longest) {
      longest = jobs * operation->max_cycles;
    }
  }
  return longest;
}

static uint32_t make_blank_calls(pqfpga_work *work, pqfpga_unit *unit) {
  // Something else is in its place, which must not be given buffers. Its users are told.
  if (identify(&work->probe, unit) != PQFPGA_OK) {
    return PQFPGA_OK;
  }
  uint32_t outcome = PQFPGA_OK;
  pqfpga_slot *slot = pqfpga_take_slot(work, unit, &outcome);
  if (slot == NULL) {
    return outcome;
  }
  slot->max_cycles = longest_blank_call(unit->ip);
  outcome = PQFPGA_OK;
  for (size_t i = 0; outcome == PQFPGA_OK && i < unit->attached->count; i++) {
    slot->instance = unit->attached->instances[i];
    outcome = pqfpga_clear_ip(&slot->device);
  }
  if (outcome == PQFPGA_OK) {
    pqfpga_free_slot(work, slot);
    return outcome;
  }
  slot->state = PQFPGA_SLOT_FAILED;
  unit->has_failed = true;
  return pqfpga_fail(outcome, "%s cannot be cleared: %s", unit->ip->name, pqfpga_strerror(outcome));
}

static uint32_t recover_once(pqfpga_work *work) {
  pqfpga_fabric *fabric = work->fabric;
  const bool was_suspect = fabric->is_suspect;
  for (pqfpga_unit *unit = work->units; unit != work->units + PQFPGA_IP_COUNT; unit++) {
    if (was_suspect && unit->attached->count != 0) {
      unit->has_failed = unit->attached->owes_blank_calls = true;
    }
  }
  uint32_t outcome = stop_failed_units(work);
  if (outcome == PQFPGA_OK && was_suspect && fabric->kind->wipe_memory != NULL) {
    outcome = fabric->kind->wipe_memory(fabric);
  }
  for (size_t i = 0; outcome == PQFPGA_OK && i < PQFPGA_IP_COUNT; i++) {
    if (fabric->ips[i].owes_blank_calls) {
      outcome = make_blank_calls(work, &work->units[i]);
      fabric->ips[i].owes_blank_calls = outcome != PQFPGA_OK;
    }
  }
  return outcome;
}

static bool has_failed_slot(const pqfpga_work *work) { return work->busy_slots != 0; }

uint32_t pqfpga_recover_fabric(pqfpga_work *work) {
  uint32_t outcome = recover_once(work);
  // A blank call went wrong, so its IP is due a reset.
  if (outcome != PQFPGA_OK && has_failed_slot(work)) {
    outcome = recover_once(work);
  }
  free_failed_slots(work);
  work->fabric->is_suspect = outcome != PQFPGA_OK;
  return outcome;
}
