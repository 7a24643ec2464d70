// The order in which the low-latency signer reads an expanded key, and when it takes each part.
//
//   B01, B11   for the targets
//   the tree   its rows in quarters from right to left, as the walk goes; in each, leaves first
//   B00, B10   for the short vector
//   the verdict, and a flush
//
// Smaller pieces would let the walk start sooner, but each burst waits for the memory.
#ifndef PQFPGA_FALCON_SIGN_KEY_ORDER_HPP
#define PQFPGA_FALCON_SIGN_KEY_ORDER_HPP

#include <stdint.h>

#include "falcon/params.hpp"
#include "falcon/sign/slot_pairs.hpp"

namespace falcon {

constexpr uint32_t QUARTERS = 4;
// An item of the stream is two pairs, which the RAM takes in one cycle, through both ports.
constexpr uint32_t ITEM_WORDS = 8;
// It holds what the walk starts with, which is read while the targets are computed.
constexpr uint32_t PAIR_STREAM_DEPTH = 256;
constexpr uint32_t ROWS_BEFORE_WALK = 6; // of the first quarter
// The walk then pauses after each leg of so many leaves, to take what has arrived meanwhile.
constexpr uint32_t LEG_LEAVES = 32;
constexpr uint32_t LEG_ITEMS = 96;

constexpr uint32_t tree_rows(uint32_t logn) { return by_degree(logn, MIN_LOGN, MAX_LOGN) + 1; }

// The items that remain up to the verdict, when so many quarters of rows have been taken.
constexpr uint32_t items_after(uint32_t logn, uint32_t quarters) {
  return (QUARTERS * (tree_rows(logn) + 4) - quarters) * (degree(logn) / QUARTERS / ITEM_WORDS) + 1;
}

template <uint32_t QUARTERS_TAKEN> constexpr uint32_t due_after(uint32_t logn) {
  return by_degree(logn, items_after(MIN_LOGN, QUARTERS_TAKEN),
                   items_after(MAX_LOGN, QUARTERS_TAKEN));
}

// The most items that may be due when the targets are computed.
constexpr uint32_t due_at_targets(uint32_t logn) { return due_after<2 * QUARTERS>(logn); }

// The same when the walk has passed so many leaves. The verdict can wait until its end.
constexpr uint32_t due_in_walk(uint32_t logn, uint32_t passed) {
  const uint32_t at_start = due_after<2 * QUARTERS + ROWS_BEFORE_WALK>(logn);
  const uint32_t taken = passed / LEG_LEAVES * LEG_ITEMS;
  return taken < at_start ? at_start - taken : 1;
}

// Whether every node finds its part of the key in the RAM. It reads that once its right half is
// done, and a leaf as it starts.
constexpr bool key_keeps_ahead(uint32_t logn) {
  for (uint32_t row = 0; row < tree_rows(logn); row++) {
    const uint32_t size = 1U << row;
    for (uint32_t passed = 0; passed < degree(logn); passed += size) {
      const uint32_t quarter = (passed + size - 1) / (degree(logn) / QUARTERS);
      const uint32_t needed = 2 * QUARTERS + quarter * tree_rows(logn) + row + 1;
      if (due_in_walk(logn, passed + size / 2) > items_after(logn, needed)) {
        return false;
      }
    }
  }
  return true;
}

static_assert(key_keeps_ahead(MIN_LOGN) && key_keeps_ahead(MAX_LOGN), "the walk overtakes the key");

} // namespace falcon

#endif
