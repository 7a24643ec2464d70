// The order of the leader's work.
#include <stdlib.h>
#include <string.h>

#include "engine/work.h"
#include "failure.h"

void pqfpga_work_init(pqfpga_work *work, pqfpga_fabric *fabric) {
  memset(work, 0, sizeof *work);
  work->fabric = fabric;
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    work->units[i].ip = &PQFPGA_IPS[i];
    work->units[i].attached = &fabric->ips[i];
    work->units[i].server = &work->units[i];
    TAILQ_INIT(&work->units[i].queue);
  }
  pqfpga_bind_slot(&work->probe, fabric);
  work->has_turn = fabric->kind->take_turn == NULL;
}

void pqfpga_work_destroy(pqfpga_work *work) {
  for (size_t i = 0; i < work->slot_count; i++) {
    free(work->slots[i]);
  }
  work->fabric->kind->close(work->fabric);
}

void pqfpga_work_admit(pqfpga_work *work, pqfpga_part *whole) {
  LIST_INSERT_HEAD(&work->open, whole->request, among_open);
  pqfpga_enqueue(work, whole);
}

static bool is_abandoned(const pqfpga_slot *slot) {
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &slot->parts, link) {
    if (part->request->interruption != PQFPGA_ABANDON) {
      return false;
    }
  }
  return true;
}

static bool has_unstarted_part(pqfpga_work *work, const pqfpga_request *request) {
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &pqfpga_unit_for(work, request->scheme, request->role)->queue, link) {
    if (part->request == request && !part->is_check) {
      return true;
    }
  }
  return false;
}

static void undo_slots_ahead(pqfpga_work *work) {
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    if (work->units[i].ahead != NULL) {
      pqfpga_undo_slot(work, work->units[i].ahead);
    }
  }
}

void pqfpga_work_interrupt(pqfpga_work *work) {
  undo_slots_ahead(work);
  pqfpga_request *request = NULL;
  LIST_FOREACH(request, &work->open, among_open) {
    const pqfpga_interruption how = request->interruption;
    if (how == PQFPGA_ABANDON || (how == PQFPGA_STOP && has_unstarted_part(work, request))) {
      pqfpga_fail_request(work, request, pqfpga_fail_plainly(PQFPGA_ERROR_CANCELLED));
    }
  }
  for (size_t i = 0; i < work->slot_count; i++) {
    if (work->slots[i]->state == PQFPGA_SLOT_RUNNING && is_abandoned(work->slots[i])) {
      pqfpga_fail_slot(work, work->slots[i], PQFPGA_ERROR_CANCELLED);
    }
  }
  pqfpga_sweep(work);
}

// Nothing can be run, or cleared. What is owed stays owed.
static void give_up(pqfpga_work *work, uint32_t outcome) {
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    pqfpga_fail_queue(work, &work->units[i], outcome);
  }
  pqfpga_sweep(work);
  work->fabric->is_suspect |= work->needs_recovery;
  work->needs_recovery = false;
}

static void end_turn(pqfpga_work *work) {
  pqfpga_fabric *fabric = work->fabric;
  work->has_turn = false;
  fabric->kind->end_turn(fabric, !fabric->is_suspect && !work->needs_recovery);
}

void pqfpga_work_pause(pqfpga_work *work) {
  if (work->has_turn && work->busy_slots == 0 && work->fabric->kind->end_turn != NULL) {
    end_turn(work);
  }
}

static void forget_checks(pqfpga_work *work) {
  work->has_all_areas = false;
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    work->units[i].was_idle = false;
  }
}

static bool has_attached_ip(const pqfpga_work *work) {
  for (size_t i = 0; i < PQFPGA_IP_COUNT; i++) {
    if (work->units[i].attached->count != 0) {
      return true;
    }
  }
  return false;
}

static bool take_turn(pqfpga_work *work) {
  const uint32_t outcome = work->fabric->kind->take_turn(work->fabric);
  if (outcome == PQFPGA_OK) {
    work->has_turn = true;
    // A recovery without the IPs would clear nothing. The fabric is suspect until they are back.
    work->needs_recovery = work->needs_recovery && has_attached_ip(work);
    forget_checks(work);
  } else if (outcome != PQFPGA_NOT_YET) {
    give_up(work, outcome);
  }
  return work->has_turn;
}

// An instance gets its next batch before the last one is read.
static bool finish_batches(pqfpga_work *work) {
  bool has_worked = false;
  for (size_t i = 0; i < work->slot_count; i++) {
    pqfpga_slot *slot = work->slots[i];
    if (slot->state == PQFPGA_SLOT_RUNNING && pqfpga_poll_slot(work, slot)) {
      pqfpga_start_ahead(work, slot->unit);
      has_worked = true;
    }
  }
  for (size_t i = 0; has_worked && i < work->slot_count; i++) {
    if (work->slots[i]->state == PQFPGA_SLOT_DONE) {
      pqfpga_read_results(work, work->slots[i]);
    }
  }
  pqfpga_sweep(work);
  return has_worked;
}

static bool recover(pqfpga_work *work) {
  undo_slots_ahead(work);
  pqfpga_sweep(work);
  if (work->running_slots != 0) {
    return false;
  }
  const uint32_t outcome = pqfpga_recover_fabric(work);
  forget_checks(work);
  if (outcome != PQFPGA_OK) {
    give_up(work, outcome);
  }
  work->needs_recovery = false;
  return true;
}

static pqfpga_unit *unit_to_attach(pqfpga_work *work) {
  for (size_t i = 0; work->queued_parts != 0 && i < PQFPGA_IP_COUNT; i++) {
    pqfpga_unit *unit = &work->units[i];
    const pqfpga_part *part = TAILQ_FIRST(&unit->queue);
    if (part != NULL && !pqfpga_can_run(work, unit, part)) {
      return unit;
    }
  }
  return NULL;
}

static bool attach(pqfpga_work *work, pqfpga_unit *unit) {
  pqfpga_fabric *fabric = work->fabric;
  const pqfpga_part *part = TAILQ_FIRST(&unit->queue);
  const pqfpga_ip *ip = pqfpga_part_operation(part)->ip;
  const pqfpga_ip *verifier = pqfpga_verifier_for(part);
  uint32_t outcome = fabric->kind->attach(fabric, ip, verifier);
  forget_checks(work);
  if (outcome == PQFPGA_OK && verifier != NULL) {
    pqfpga_find_server(work, verifier);
  }
  // After a failure too, so that the stand-in's other parts do not fail with this one.
  pqfpga_find_server(work, ip);
  unit = work->units[pqfpga_ip_number(ip)].server;
  if (outcome == PQFPGA_OK && !pqfpga_can_run(work, unit, part)) {
    outcome = pqfpga_fail(PQFPGA_ERROR_DEVICE, "the back end has no instance for %s", ip->name);
  }
  if (outcome != PQFPGA_OK) {
    pqfpga_fail_queue(work, unit, outcome);
  }
  return outcome == PQFPGA_OK;
}

// Fill the idle instances. Ending the turn, attaching an IP and recovering all need a fabric with
// no batch on it, so while one of them is due, only what finishes earlier work is started.
static bool start_batches(pqfpga_work *work) {
  pqfpga_fabric *fabric = work->fabric;
  pqfpga_unit *unattached = unit_to_attach(work);
  const bool must_yield =
      fabric->kind->must_yield != NULL && (work->must_pause || fabric->kind->must_yield(fabric));
  bool has_worked = false;
  if (!fabric->is_suspect) {
    has_worked = pqfpga_schedule(work, must_yield || unattached != NULL);
    pqfpga_sweep(work);
  }
  if (work->busy_slots != 0 || work->needs_recovery) {
    return has_worked;
  }
  if (must_yield) {
    end_turn(work);
    return true;
  }
  // Again, since the sweep may have emptied its queue.
  unattached = unattached != NULL ? unit_to_attach(work) : NULL;
  if (unattached != NULL && !attach(work, unattached)) {
    return true;
  }
  if (fabric->is_suspect) {
    work->needs_recovery = work->queued_parts != 0;
    return work->needs_recovery;
  }
  // At once, or the next unit might put this one out before it has run.
  return (unattached != NULL && pqfpga_schedule(work, false)) || has_worked;
}

bool pqfpga_work_step(pqfpga_work *work) {
  if (!work->has_turn && ((work->queued_parts == 0 && !work->needs_recovery) || !take_turn(work))) {
    return false;
  }
  bool has_worked = finish_batches(work);
  if (work->needs_recovery) {
    has_worked |= recover(work);
  } else if (work->queued_parts != 0) {
    has_worked |= start_batches(work);
  }
  pqfpga_sweep(work);
  return has_worked;
}
