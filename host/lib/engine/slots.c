// A slot's life, from a free area through an instance's run and back.
#include <stdlib.h>
#include <string.h>

#include "counts.h"
#include "engine/work.h"
#include "failure.h"
#include "system.h"

// No burst may cross a page, so buffers that start on one are cut into the fewest.
enum { PAGE_WORDS = 4096 / 8 };

// A wait that blocks is for an identify call, which ends at once, or for a rare blank call.
enum { POLLS_BEFORE_SLEEP = 100 };

static const pqfpga_ordinary_memory ORDINARY = {memcpy, explicit_bzero, PAGE_WORDS};

static uint32_t read_register(void *any, uint32_t offset) {
  const pqfpga_slot *slot = any;
  return slot->fabric->kind->read(slot->instance, offset);
}

static void write_register(void *any, uint32_t offset, uint32_t value) {
  const pqfpga_slot *slot = any;
  slot->fabric->kind->write(slot->instance, offset, value);
}

// It gives up one poll late, so that a process that was stopped does not blame the IP.
static int wait_for_instance(void *any, uint32_t polls) {
  pqfpga_slot *slot = any;
  const pqfpga_fabric_kind *kind = slot->fabric->kind;
  if (polls != 0 && slot->fault != PQFPGA_OK) {
    return 0;
  }
  if (kind->advance != NULL) {
    kind->advance(slot->fabric);
  } else if (polls > POLLS_BEFORE_SLEEP) {
    pqfpga_sleep(100 * PQFPGA_MICROSECOND);
  }
  slot->fault = kind->check(slot->instance, slot->max_cycles);
  return 1;
}

static void flush(void *any, size_t bytes) {
  const pqfpga_slot *slot = any;
  slot->fabric->kind->flush(slot->fabric, slot->area, bytes);
}

// The results alone, since the IP has written nothing else.
static void invalidate(void *any, size_t bytes) {
  const pqfpga_slot *slot = any;
  slot->fabric->kind->invalidate(slot->fabric, slot->area, 8 * slot->batch.call.first_result,
                                 bytes);
}

static void use_area(pqfpga_slot *slot, const pqfpga_area *area) {
  slot->area = area;
  slot->platform.memory = (uint64_t *)area->bytes;
  slot->platform.memory_address = area->address;
  slot->platform.memory_bytes = PQFPGA_AREA_BYTES;
}

void pqfpga_bind_slot(pqfpga_slot *slot, pqfpga_fabric *fabric) {
  const bool is_cached = fabric->kind->flush != NULL;
  slot->platform = (pqfpga_platform){.context = slot,
                                     .read = read_register,
                                     .write = write_register,
                                     .wait = wait_for_instance,
                                     .flush = is_cached ? flush : NULL,
                                     .invalidate = is_cached ? invalidate : NULL};
  pqfpga_bind(&slot->device, &slot->platform);
  slot->device.ordinary = &ORDINARY;
  slot->fabric = fabric;
  slot->state = PQFPGA_SLOT_FREE;
}

static uint32_t provide_slot(pqfpga_work *work, size_t number) {
  pqfpga_fabric *fabric = work->fabric;
  if (number == work->slot_count) {
    work->slots[number] = malloc(sizeof(pqfpga_slot));
    if (work->slots[number] == NULL) {
      return pqfpga_fail_to_allocate();
    }
    pqfpga_bind_slot(work->slots[work->slot_count++], fabric);
  }
  return number < fabric->area_count ? PQFPGA_OK : fabric->kind->add_area(fabric);
}

pqfpga_slot *pqfpga_take_slot(pqfpga_work *work, pqfpga_unit *unit, uint32_t *outcome) {
  size_t number = 0;
  while (number < work->slot_count && work->slots[number]->state != PQFPGA_SLOT_FREE) {
    number++;
  }
  *outcome = PQFPGA_NOT_YET;
  if (number == PQFPGA_MAX_AREAS ||
      (number != 0 && number >= work->fabric->area_count && work->has_all_areas)) {
    return NULL;
  }
  const uint32_t provided = provide_slot(work, number);
  if (provided != PQFPGA_OK) {
    // One area is enough, though nothing then overlaps.
    work->has_all_areas = true;
    *outcome = number == 0 || provided == PQFPGA_ERROR_CANCELLED ? provided : PQFPGA_NOT_YET;
    return NULL;
  }
  pqfpga_slot *slot = work->slots[number];
  use_area(slot, &work->fabric->areas[number]);
  slot->state = PQFPGA_SLOT_AHEAD;
  slot->unit = unit;
  slot->device.identity = unit->ip->identity;
  slot->count = 0;
  slot->batch.call.first_result = 0;
  TAILQ_INIT(&slot->parts);
  work->busy_slots++;
  return slot;
}

void pqfpga_free_slot(pqfpga_work *work, pqfpga_slot *slot) {
  pqfpga_clear_memory(&slot->device);
  slot->unit->in_slots -= slot->count;
  slot->state = PQFPGA_SLOT_FREE;
  work->busy_slots--;
}

void pqfpga_undo_slot(pqfpga_work *work, pqfpga_slot *slot) {
  for (pqfpga_part *part = NULL; (part = TAILQ_FIRST(&slot->parts)) != NULL;) {
    TAILQ_REMOVE(&slot->parts, part, link);
    pqfpga_enqueue(work, part);
  }
  if (slot->unit->ahead == slot) {
    slot->unit->ahead = NULL;
  }
  pqfpga_free_slot(work, slot);
}

void pqfpga_start_slot(pqfpga_work *work, pqfpga_slot *slot, size_t instance_number) {
  pqfpga_unit *unit = slot->unit;
  slot->instance = unit->attached->instances[instance_number];
  slot->instance_number = instance_number;
  slot->state = PQFPGA_SLOT_RUNNING;
  pqfpga_start(&slot->device, &slot->batch.call);
  unit->is_running[instance_number] = true;
  unit->running++;
  unit->usage[instance_number].starts++;
  unit->usage[instance_number].jobs += slot->count;
  pqfpga_count_start(pqfpga_part_role(TAILQ_FIRST(&slot->parts)), slot->count);
  work->running_slots++;
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &slot->parts, link) {
    if (part->request->running_parts++ == 0) {
      part->request->first_start = UINT64_MAX;
    }
  }
}

// A request's runs that overlap count from the first start to the last done.
static void count_cycles(const pqfpga_slot *slot) {
  uint64_t start = 0;
  uint64_t done = 0;
  if (slot->fabric->kind->span != NULL) {
    slot->fabric->kind->span(slot->instance, &start, &done);
  }
  pqfpga_usage *usage = &slot->unit->usage[slot->instance_number];
  usage->first_start = usage->starts == 1 ? start : usage->first_start;
  usage->last_done = done;
  usage->busy += done - start;
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &slot->parts, link) {
    pqfpga_request *request = part->request;
    request->first_start = start < request->first_start ? start : request->first_start;
    request->last_done = done > request->last_done ? done : request->last_done;
    if (--request->running_parts == 0) {
      request->cycles += request->last_done - request->first_start;
    }
  }
}

static void leave_instance(pqfpga_work *work, pqfpga_slot *slot) {
  count_cycles(slot);
  slot->unit->is_running[slot->instance_number] = false;
  slot->unit->running--;
  work->running_slots--;
}

void pqfpga_fail_slot(pqfpga_work *work, pqfpga_slot *slot, uint32_t outcome) {
  leave_instance(work, slot);
  slot->state = PQFPGA_SLOT_FAILED;
  slot->unit->has_failed = true;
  pqfpga_owe_blank_calls(work, slot->unit);
  for (pqfpga_part *part = NULL; (part = TAILQ_FIRST(&slot->parts)) != NULL;) {
    TAILQ_REMOVE(&slot->parts, part, link);
    if (part->is_check) {
      pqfpga_owe_blank_calls(work, pqfpga_unit_for(work, part->request->scheme, PQFPGA_SIGN));
    }
    pqfpga_fail_request(work, part->request, outcome);
    pqfpga_close_part(work, part);
  }
}

bool pqfpga_poll_slot(pqfpga_work *work, pqfpga_slot *slot) {
  const char *name = slot->unit->ip->name;
  if (!pqfpga_is_done(&slot->device)) {
    const uint32_t fault = slot->fabric->kind->check(slot->instance, slot->max_cycles);
    if (fault == PQFPGA_OK) {
      return false;
    }
    // Once more, since the process may have been stopped between the register and the time.
    if (!pqfpga_is_done(&slot->device)) {
      pqfpga_fail_slot(work, slot, pqfpga_fail(fault, "%s failed: %s", name, pqfpga_last_error()));
      return true;
    }
  }
  const uint32_t returned = pqfpga_returned(&slot->device);
  if (returned != PQFPGA_OK) {
    pqfpga_fail_slot(
        work, slot, pqfpga_fail_on_status(PQFPGA_ERROR_RESULT, name, "refused the call", returned));
    return true;
  }
  leave_instance(work, slot);
  slot->state = PQFPGA_SLOT_DONE;
  return true;
}
