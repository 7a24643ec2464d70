// Which verifications share a batch in which each job has its own key.
//
// Such a job costs the verifier more than one under the batch's key, and less than a start. So it
// is for a *rare* key: one that too few waiting items have, in all calls, to be worth a start.
#include <stdlib.h>
#include <string.h>

#include "engine/work.h"

// The parts are of one scheme, so their keys have one length.
static int compare_first_keys(const pqfpga_part *a, const pqfpga_part *b) {
  const pqfpga_span first = pqfpga_part_key(a);
  const pqfpga_span second = pqfpga_part_key(b);
  return first.bytes == second.bytes ? 0 : memcmp(first.bytes, second.bytes, first.count);
}

static int compare_listed(const void *a, const void *b) {
  return compare_first_keys(*(pqfpga_part *const *)a, *(pqfpga_part *const *)b);
}

static size_t items_of_first_key(const pqfpga_part *part) {
  return pqfpga_part_key_end(part, part->first) - part->first;
}

// The check of a new signature stays out: its signer took one key at a time anyway.
static bool is_candidate(const pqfpga_part *first, const pqfpga_part *part) {
  return part->request->role == PQFPGA_VERIFY && part->request->scheme == first->request->scheme &&
         part->first != part->end;
}

// This ends early where calls share a key, and so spares them the sorting.
static bool is_first_key_rare(const pqfpga_part *first, size_t enough) {
  size_t items = 0;
  const pqfpga_part *part = first;
  for (size_t seen = 0; part != NULL && seen < PQFPGA_MAX_SCANNED && items < enough; seen++) {
    if (is_candidate(first, part) && compare_first_keys(first, part) == 0) {
      items += items_of_first_key(part);
    }
    part = TAILQ_NEXT(part, link);
  }
  return items < enough;
}

// Each run of equal keys in `sorted` is rare or not as a whole.
static void mark_runs(pqfpga_part *const sorted[], size_t count, size_t enough) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    size_t items = 0;
    do {
      items += items_of_first_key(sorted[end++]);
    } while (end < count && compare_first_keys(sorted[first], sorted[end]) == 0);
    for (size_t i = first; i < end; i++) {
      sorted[i]->has_rare_key = items < enough;
    }
  }
}

bool pqfpga_mark_rare_keys(pqfpga_part *first) {
  const size_t enough = pqfpga_items_worth_a_start(first->request->scheme);
  if (!is_first_key_rare(first, enough)) {
    return false;
  }
  pqfpga_part *candidates[PQFPGA_MAX_SCANNED];
  size_t count = 0;
  pqfpga_part *part = first;
  for (size_t seen = 0; part != NULL && seen < PQFPGA_MAX_SCANNED; seen++) {
    part->has_rare_key = false;
    if (is_candidate(first, part)) {
      candidates[count++] = part;
    }
    part = TAILQ_NEXT(part, link);
  }
  qsort((void *)candidates, count, sizeof *candidates, compare_listed);
  mark_runs(candidates, count, enough);
  return first->has_rare_key;
}

size_t pqfpga_rare_keys_end(const pqfpga_part *part, size_t wanted) {
  const size_t enough = pqfpga_items_worth_a_start(part->request->scheme);
  size_t place = part->first;
  while (place != part->end && place - part->first < wanted &&
         pqfpga_part_key_end(part, place) - place < enough) {
    place = pqfpga_part_key_end(part, place);
  }
  return place;
}

bool pqfpga_has_several_keys(const pqfpga_slot *slot) {
  const pqfpga_part *part = NULL;
  TAILQ_FOREACH(part, &slot->parts, link) {
    if (pqfpga_part_key_end(part, part->first) != part->end ||
        compare_first_keys(TAILQ_FIRST(&slot->parts), part) != 0) {
      return true;
    }
  }
  return false;
}
