// The life of a request's parts: queued, failed and closed.
#include <stdlib.h>
#include <string.h>

#include "engine/work.h"

void pqfpga_enqueue(pqfpga_work *work, pqfpga_part *part) {
  pqfpga_unit *unit = pqfpga_unit_for(work, part->request->scheme, pqfpga_part_role(part));
  TAILQ_INSERT_TAIL(&unit->queue, part, link);
  unit->waiting += part->end - part->first;
  work->queued_parts++;
  work->needs_sweep |= part->request->outcome != PQFPGA_OK;
}

void pqfpga_dequeue(pqfpga_work *work, pqfpga_unit *unit, pqfpga_part *part) {
  TAILQ_REMOVE(&unit->queue, part, link);
  unit->waiting -= part->end - part->first;
  work->queued_parts--;
}

static void move_strays(pqfpga_work *work, pqfpga_unit *unit) {
  for (pqfpga_part *part = TAILQ_FIRST(&unit->queue), *next = NULL; part != NULL; part = next) {
    next = TAILQ_NEXT(part, link);
    if (pqfpga_unit_for(work, part->request->scheme, pqfpga_part_role(part)) != unit) {
      pqfpga_dequeue(work, unit, part);
      pqfpga_enqueue(work, part);
    }
  }
}

void pqfpga_find_server(pqfpga_work *work, const pqfpga_ip *ip) {
  pqfpga_unit *wanted = &work->units[pqfpga_ip_number(ip)];
  pqfpga_unit *former = wanted->server;
  wanted->server = wanted;
  for (size_t i = 0; wanted->server->attached->count == 0 && i < PQFPGA_IP_COUNT; i++) {
    if (work->units[i].attached->count != 0 &&
        pqfpga_serves(PQFPGA_IPS[i].identity, ip->identity)) {
      wanted->server = &work->units[i];
    }
  }
  move_strays(work, former);
}

void pqfpga_close_part(pqfpga_work *work, pqfpga_part *part) {
  pqfpga_request *request = part->request;
  free(part);
  if (--request->open_parts == 0) {
    LIST_REMOVE(request, among_open);
    LIST_INSERT_HEAD(&work->ended, request, among_open);
  }
}

void pqfpga_fail_request(pqfpga_work *work, pqfpga_request *request, uint32_t outcome) {
  if (request->outcome == PQFPGA_OK) {
    request->outcome = outcome;
    request->cause = strdup(pqfpga_last_error());
    work->needs_sweep = true;
  }
}

void pqfpga_fail_queue(pqfpga_work *work, pqfpga_unit *unit, uint32_t outcome) {
  if (outcome == PQFPGA_ERROR_CANCELLED) {
    if (work->own != NULL) {
      pqfpga_fail_request(work, work->own, outcome);
    }
    return;
  }
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &unit->queue, link) {
    // One that signs unchecked has no need of a verifier.
    if (outcome != PQFPGA_ERROR_NO_VERIFIER || pqfpga_verifier_for(part) != NULL) {
      pqfpga_fail_request(work, part->request, outcome);
    }
  }
}

void pqfpga_owe_blank_calls(pqfpga_work *work, pqfpga_unit *unit) {
  // One that is no longer attached has been reset, or is suspect.
  if (unit->attached->count != 0) {
    unit->attached->owes_blank_calls = true;
    work->needs_recovery = true;
  }
}

void pqfpga_sweep(pqfpga_work *work) {
  if (!work->needs_sweep) {
    return;
  }
  work->needs_sweep = false;
  for (pqfpga_unit *unit = work->units; unit != work->units + PQFPGA_IP_COUNT; unit++) {
    for (pqfpga_part *part = TAILQ_FIRST(&unit->queue), *next = NULL; part != NULL; part = next) {
      next = TAILQ_NEXT(part, link);
      if (part->request->outcome == PQFPGA_OK) {
        continue;
      }
      if (part->is_check) {
        pqfpga_owe_blank_calls(work, pqfpga_unit_for(work, part->request->scheme, PQFPGA_SIGN));
      }
      pqfpga_dequeue(work, unit, part);
      pqfpga_close_part(work, part);
    }
  }
}
