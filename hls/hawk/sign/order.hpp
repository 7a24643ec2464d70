// The jobs of a window end in any order, and their records go to memory in that of the jobs.
#ifndef PQFPGA_HAWK_SIGN_ORDER_HPP
#define PQFPGA_HAWK_SIGN_ORDER_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/widths.hpp"
#include "hawk/jobs.hpp"
#include "hawk/params.hpp"
#include "hawk/sign/pass.hpp"

namespace hawk {

// A window's jobs have numbers in a row, so those give each its own place.
constexpr uint32_t WAITING_BITS = 13;
constexpr uint32_t WAITING_ROOM = 1U << WAITING_BITS;

constexpr uint32_t waiting_place(uint32_t logn, uint32_t job) {
  return by_degree(logn, 128 * job, 128 * job, 256 * job) % WAITING_ROOM;
}

constexpr bool has_room_to_wait(uint32_t logn) {
  return signature_words(logn) < waiting_place(logn, 1) &&
         window_jobs(logn) * waiting_place(logn, 1) <= WAITING_ROOM;
}
static_assert(has_room_to_wait(8) && has_room_to_wait(9) && has_room_to_wait(10),
              "the records of a window must fit");

// A record whose turn it is goes straight through. Any other waits, and is zeroed as it leaves.
//   in   numbered   `count` numbers, each with its record, a word a cycle; a flush
//   out  records    the records in order; a flush
inline void order_records(uint32_t logn, uint16_t count, WordStream &numbered,
                          WordStream &records) {
#pragma HLS inline off
  static uint64_t waiting[WAITING_ROOM];
#pragma HLS bind_storage variable = waiting type = ram_s2p
  const uint32_t words = JobRules<JOB_SIGN>::record_words(logn);
  bool is_waiting[MAX_WINDOW_JOBS];
none_waits:
  for (uint8_t i = 0; i != MAX_WINDOW_JOBS; i++) {
#pragma HLS pipeline II = 1
    is_waiting[i] = false;
  }

  uint16_t turn = 0;
  uint8_t status = 0;
each_record:
  while (turn != count) {
#pragma HLS pipeline off
    const bool has_waited = is_waiting[turn % MAX_WINDOW_JOBS];
    const uint32_t job = has_waited ? turn : fits<12>(static_cast<uint32_t>(numbered.read()));
    const bool leaves = job == turn;
    const uint32_t place = waiting_place(logn, job);
    uint8_t i = 0;
  each_word:
    for (Countdown left(words); left.any(); left.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      // No place is used by two trips.
#pragma HLS dependence variable = waiting type = inter dependent = false
      uint64_t word = waiting[place | i];
      if (!has_waited) {
        word = numbered.read();
      }
      waiting[place | i] = leaves ? 0 : word;
      if (leaves) {
        records.write(word);
      }
      status = static_cast<uint8_t>(word >> RESULT_STATUS_SHIFT);
      i++;
    }
    is_waiting[job % MAX_WINDOW_JOBS] = !leaves;
    turn = fits<13>(turn + (leaves ? 1 : 0));
  }

  // A blank call also answers for the records that a reset has left waiting.
  if (count == 1 && status == STATUS_JOB_HEADER) {
    wipe_words<WAITING_ROOM>(waiting);
  }
  drop_flush(numbered);
  flush(records);
}

} // namespace hawk

#endif
