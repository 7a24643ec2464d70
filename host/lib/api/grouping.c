// Brings the items of each key together. A key with many then gets starts of its own, and the rest
// share batches in which each job has its key.
#include <stdlib.h>
#include <string.h>

#include "api/context.h"
#include "failure.h"

static int compare_keys(const pqfpga_verify_item *a, const pqfpga_verify_item *b) {
  return a->pk == b->pk ? 0 : memcmp(a->pk, b->pk, a->pk_len);
}

static int compare_items(const void *first, const void *second, void *all) {
  const pqfpga_verify_item *items = all;
  const size_t a = *(const size_t *)first;
  const size_t b = *(const size_t *)second;
  const int order = compare_keys(&items[a], &items[b]);
  return order != 0 ? order : (a > b) - (a < b);
}

// From the items in `sorted`, by key. Rare keys fill the order from its end.
static void order_groups(pqfpga_request *request, const size_t *sorted) {
  const pqfpga_verify_item *items = request->verifying;
  const size_t enough = pqfpga_items_worth_a_start(request->scheme);
  size_t common_end = 0;
  size_t rare_first = request->count;
  for (size_t first = 0, end = 0; first < request->count; first = end) {
    do {
      end++;
    } while (end < request->count && compare_keys(&items[sorted[first]], &items[sorted[end]]) == 0);
    const size_t count = end - first;
    const size_t place = count >= enough ? common_end : rare_first - count;
    if (count >= enough) {
      common_end += count;
    } else {
      rare_first -= count;
    }
    for (size_t i = 0; i < count; i++) {
      request->order[place + i] = sorted[first + i];
      request->key_ends[place + i] = place + count;
    }
  }
}

uint32_t pqfpga_group_by_key(pqfpga_request *request, size_t count, size_t key_bytes) {
  pqfpga_verify_item *items = request->verifying;
  size_t same = 0;
  while (same < count && items[same].pk == items[0].pk && items[same].pk_len == key_bytes) {
    same++;
  }
  request->count = count;
  if (same == count) {
    return PQFPGA_OK;
  }
  size_t *order = calloc(count, 3 * sizeof *order);
  if (order == NULL) {
    return pqfpga_fail_to_allocate();
  }
  size_t *sorted = order + 2 * count;
  size_t kept = 0;
  for (size_t item = 0; item < count; item++) {
    if (items[item].pk_len == key_bytes) {
      sorted[kept++] = item;
    } else {
      items[item].outcome = PQFPGA_KEY_LENGTH;
    }
  }
  qsort_r(sorted, kept, sizeof *sorted, compare_items, items);
  request->order = order;
  request->key_ends = order + count;
  request->count = kept;
  order_groups(request, sorted);
  return PQFPGA_OK;
}
