// Which items make the next batch. docs/internals/host.md gives the reasons for the sizes.
#include <stdlib.h>
#include <string.h>

#include "engine/work.h"
#include "failure.h"
#include "pqfpga_secrets.h"

enum {
  // Fewer waiting items are left in the queue while every instance is busy, so that more can join.
  SMALL_BATCH = 16,
  // A start costs a verifier up to 3 % of this many items.
  USUAL_BATCH = PQFPGA_MAX_SIGNING_JOBS,
  LARGE_BATCH = 128,
  // Three buffers are padded to pages, and two end in zeros for the bus adapter.
  BATCH_OVERHEAD_BYTES = 3 * 4096 + 2 * 8 * PQFPGA_BUS_BUFFER_WORDS
};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t most(size_t a, size_t b) { return a > b ? a : b; }

const pqfpga_ip *pqfpga_verifier_for(const pqfpga_part *part) {
  const bool needs_one = pqfpga_request_is_checked(part->request) && !part->is_check;
  return needs_one ? part->request->scheme->operations[PQFPGA_VERIFY].ip : NULL;
}

bool pqfpga_can_run(const pqfpga_work *work, const pqfpga_unit *unit, const pqfpga_part *part) {
  const pqfpga_ip *verifier = pqfpga_verifier_for(part);
  return unit->attached->count != 0 &&
         (verifier == NULL || work->units[pqfpga_ip_number(verifier)].server->attached->count != 0);
}

static size_t most_jobs(const pqfpga_work *work, const pqfpga_unit *unit, const pqfpga_part *part) {
  const size_t instances = unit->attached->count;
  const pqfpga_role role = pqfpga_part_role(part);
  const pqfpga_ip *verifier = pqfpga_verifier_for(part);
  if (verifier != NULL && work->units[pqfpga_ip_number(verifier)].server != unit) {
    // The last batches are verified with no signing beside them, so they must be a small share.
    const size_t quarter = unit->waiting / (4 * instances) / SMALL_BATCH * SMALL_BATCH;
    return most(SMALL_BATCH, least(quarter, USUAL_BATCH));
  }
  if (role == PQFPGA_VERIFY && unit->waiting + unit->in_slots > USUAL_BATCH * instances) {
    // The verifier is about as fast as the host. It gets a few at once, and each batch is then laid
    // out in the time of the one before.
    const size_t grown = least(SMALL_BATCH + 2 * unit->in_slots / instances, LARGE_BATCH);
    // The last is read and wiped with nothing beside it, so it is small too.
    const bool leaves_tail = unit->waiting <= grown && unit->waiting > USUAL_BATCH;
    return leaves_tail ? unit->waiting - SMALL_BATCH : grown;
  }
  return role == PQFPGA_SIGN || role == PQFPGA_VERIFY ? USUAL_BATCH : 1;
}

// What waits is divided among the instances that have not just been served. Those that are busy get
// theirs later, and that share is rounded up to what a start is worth.
static size_t share_of(const pqfpga_work *work, const pqfpga_unit *unit, const pqfpga_part *part,
                       size_t served) {
  size_t share = most(1, unit->waiting / (unit->attached->count - served));
  if (unit->running > served) {
    const size_t width = pqfpga_part_role(part) == PQFPGA_SIGN
                             ? most(1, part->request->scheme->family->signing_width)
                             : SMALL_BATCH;
    share = (share + width - 1) / width * width;
  }
  return least(share, least(most_jobs(work, unit, part), work->fabric->limits.max_jobs));
}

static bool same_public_bytes(pqfpga_span a, pqfpga_span b) {
  return a.count == b.count && (a.bytes == b.bytes || memcmp(a.bytes, b.bytes, a.count) == 0);
}

static bool can_join(const pqfpga_part *first, const pqfpga_part *other) {
  if (pqfpga_part_operation(first) != pqfpga_part_operation(other)) {
    return false;
  }
  const pqfpga_span a = pqfpga_part_key(first);
  const pqfpga_span b = pqfpga_part_key(other);
  if (pqfpga_part_role(first) == PQFPGA_VERIFY) {
    return same_public_bytes(a, b);
  }
  return a.count == b.count &&
         (a.bytes == b.bytes ||
          (same_public_bytes(first->request->public_key, other->request->public_key) &&
           pqfpga_difference(a.bytes, b.bytes, a.count) == 0));
}

// How many of the part's first items may join and fit, up to `wanted`: those of one key, or with
// `own_keys` those of rare ones. A batch's first always fits, since a long message has been hashed.
static size_t take_room(const pqfpga_part *part, size_t wanted, bool is_first, bool own_keys,
                        size_t *room) {
  const pqfpga_request *request = part->request;
  if (request->role == PQFPGA_KEYGEN || request->role == PQFPGA_EXPAND) {
    return 1;
  }
  const size_t end =
      own_keys ? pqfpga_rare_keys_end(part, wanted) : pqfpga_part_key_end(part, part->first);
  const size_t key_bytes = own_keys ? pqfpga_part_key(part).count : 0;
  size_t count = 0;
  for (; count < least(wanted, end - part->first); count++) {
    const size_t bytes = pqfpga_item_bytes(part, part->first + count) + key_bytes;
    if (bytes > *room && !(is_first && count == 0)) {
      break;
    }
    *room -= least(bytes, *room);
  }
  return count;
}

// What is left of a part goes behind those that wait, so that a long call starves nobody.
static void move_to_slot(pqfpga_work *work, pqfpga_slot *slot, pqfpga_part *part, size_t count) {
  pqfpga_part *rest = NULL;
  if (part->first + count != part->end) {
    rest = malloc(sizeof *rest);
    if (rest == NULL) {
      pqfpga_fail_request(work, part->request, pqfpga_fail_to_allocate());
      return;
    }
  }
  pqfpga_dequeue(work, slot->unit, part);
  if (rest != NULL) {
    *rest = *part;
    rest->first = part->end = part->first + count;
    rest->has_rare_key = false; // it may begin with another
    part->request->open_parts++;
    pqfpga_enqueue(work, rest);
  }
  TAILQ_INSERT_TAIL(&slot->parts, part, link);
  slot->count += count;
  slot->unit->in_slots += count;
}

static bool is_eligible(const pqfpga_work *work, const pqfpga_unit *unit, const pqfpga_part *part,
                        bool drains) {
  return (part->is_check || !drains) && part->request->outcome == PQFPGA_OK &&
         pqfpga_can_run(work, unit, part);
}

// A lone call under one key, which is the usual one, needs no look at the keys.
static bool may_mix_keys(const pqfpga_part *part) {
  return part->request->role == PQFPGA_VERIFY &&
         (part->request->key_ends != NULL || TAILQ_NEXT(part, link) != NULL);
}

static void gather(pqfpga_work *work, pqfpga_slot *slot, pqfpga_part *part, size_t wanted,
                   bool drains) {
  const bool own_keys = may_mix_keys(part) && pqfpga_mark_rare_keys(part);
  size_t room = PQFPGA_AREA_BYTES - BATCH_OVERHEAD_BYTES - pqfpga_part_key(part).count;
  for (size_t seen = 0; part != NULL && slot->count < wanted && seen < PQFPGA_MAX_SCANNED; seen++) {
    pqfpga_part *next = TAILQ_NEXT(part, link);
    const pqfpga_part *first = TAILQ_FIRST(&slot->parts);
    if (first == NULL || (is_eligible(work, slot->unit, part, drains) &&
                          (own_keys ? part->has_rare_key : can_join(first, part)))) {
      const size_t count = take_room(part, wanted - slot->count, first == NULL, own_keys, &room);
      if (count != 0) {
        move_to_slot(work, slot, part, count);
      }
      if (slot->count == 0) {
        return;
      }
    }
    part = next;
  }
  slot->has_own_keys = own_keys && pqfpga_has_several_keys(slot);
}

static pqfpga_part *first_eligible(const pqfpga_work *work, const pqfpga_unit *unit, bool drains) {
  pqfpga_part *part = TAILQ_FIRST(&unit->queue);
  while (part != NULL && !is_eligible(work, unit, part, drains)) {
    part = TAILQ_NEXT(part, link);
  }
  return part;
}

// Lay out the unit's next batch, as `unit->ahead`. False if there is none to be had now.
static bool prepare(pqfpga_work *work, pqfpga_unit *unit, size_t served, bool drains) {
  pqfpga_part *part = first_eligible(work, unit, drains);
  if (part == NULL || !pqfpga_make_ready(work, unit)) {
    return false;
  }
  if (part->first == part->end) {
    // It only asks whether the IPs are there.
    pqfpga_dequeue(work, unit, part);
    pqfpga_close_part(work, part);
    return false;
  }
  uint32_t outcome = PQFPGA_OK;
  pqfpga_slot *slot = pqfpga_take_slot(work, unit, &outcome);
  if (slot == NULL) {
    if (outcome != PQFPGA_NOT_YET) {
      pqfpga_fail_queue(work, unit, outcome);
    }
    return false;
  }
  gather(work, slot, part, share_of(work, unit, part, served), drains);
  outcome = slot->count != 0 ? pqfpga_lay_out(slot) : PQFPGA_ERROR_MEMORY;
  if (outcome != PQFPGA_OK) {
    TAILQ_FOREACH(part, &slot->parts, link) { pqfpga_fail_request(work, part->request, outcome); }
    pqfpga_undo_slot(work, slot);
    return false;
  }
  unit->ahead = slot;
  return true;
}

void pqfpga_start_ahead(pqfpga_work *work, pqfpga_unit *unit) {
  if (unit->ahead == NULL || unit->running == unit->attached->count || work->needs_recovery) {
    return;
  }
  size_t idle = 0;
  while (unit->is_running[idle]) {
    idle++;
  }
  pqfpga_start_slot(work, unit->ahead, idle);
  unit->ahead = NULL;
}

static bool serve_idle_instances(pqfpga_work *work, pqfpga_unit *unit, bool drains) {
  size_t served = 0;
  while (!work->needs_recovery && unit->running < unit->attached->count &&
         (unit->ahead != NULL || prepare(work, unit, served, drains))) {
    pqfpga_start_ahead(work, unit);
    served++;
  }
  return served != 0;
}

bool pqfpga_schedule(pqfpga_work *work, bool drains) {
  pqfpga_unit *const end = work->units + PQFPGA_IP_COUNT;
  bool has_worked = false;
  for (pqfpga_unit *unit = work->units; unit != end; unit++) {
    if (unit->ahead != NULL || !TAILQ_EMPTY(&unit->queue)) {
      has_worked |= serve_idle_instances(work, unit, drains);
    }
  }
  // Only then, since an idle instance loses time and a busy one does not.
  for (pqfpga_unit *unit = work->units; work->queued_parts != 0 && unit != end; unit++) {
    if (unit->ahead == NULL && unit->running != 0 && unit->waiting >= SMALL_BATCH &&
        !work->needs_recovery) {
      has_worked |= prepare(work, unit, 0, drains);
    }
  }
  return has_worked;
}
