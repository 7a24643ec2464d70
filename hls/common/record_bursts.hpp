// How an IP whose jobs take long writes its results.
#ifndef PQFPGA_COMMON_RECORD_BURSTS_HPP
#define PQFPGA_COMMON_RECORD_BURSTS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/jobs.hpp"

namespace ip {

// A burst for each record of `words` words, so that none stays open through the next job.
//   in   records   `count`, at most a word a cycle; a flush
inline void write_each_record(uint32_t count, uint32_t words, WordStream &records,
                              uint64_t *results) {
#pragma HLS inline
  uint32_t first = 0;
record_loop:
  for (uint16_t index = 0; index != batch_size(count); index++) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 1 max = 1
    uint64_t *record = results + first;
  write_loop:
    for (uint32_t i = 0; i < words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
#pragma HLS loop_tripcount min = 70 max = 515
      record[i] = records.read();
    }
    first += words;
  }
  drop_flush(records);
}

} // namespace ip

#endif
