// The result records that every IP gives: their status word, and their way to memory.
#ifndef PQFPGA_COMMON_RESULTS_HPP
#define PQFPGA_COMMON_RESULTS_HPP

#include <stdint.h>

#include "common/bus.hpp"
#include "common/flush.hpp"
#include "common/interface.hpp"
#include "common/jobs.hpp"
#include "common/widths.hpp"

namespace ip {

// The last word of a record. Only a job that succeeded has a length.
constexpr uint64_t status_word(uint8_t status, uint32_t result_bytes) {
  return uint64_t{status} << RESULT_STATUS_SHIFT | uint64_t{status == STATUS_OK ? result_bytes : 0}
                                                       << RESULT_LENGTH_SHIFT;
}

// The last process of an IP, with one burst for the whole batch.
//   in   records   `count` records, a word a cycle; a flush if the IP has secrets
template <typename Rules>
void write_records(uint32_t parameter_set, uint32_t count, WordStream &records, uint64_t *results) {
#pragma HLS inline off
  write_words(records, batch_size(count) * Rules::record_words(parameter_set), results);
  if (Rules::HAS_SECRETS) {
    drop_flush(records);
  }
}

// How many zeros follow the last record, if there is `room` for so many words.
inline uint32_t spare_zeros(uint32_t room) {
#pragma HLS inline
  return fits<bits_for(BUS_BUFFER_WORDS)>(room < BUS_BUFFER_WORDS ? room : BUS_BUFFER_WORDS);
}

// Zeros after the last record push the secrets out of the bus adapter's write buffer.
template <typename Rules>
void flush_results(uint32_t parameter_set, uint32_t count, uint32_t result_words,
                   uint64_t *results) {
#pragma HLS inline
  const uint32_t used = words_of_results(count, Rules::record_words(parameter_set));
  const uint32_t zeros = spare_zeros(result_words - used);
  uint64_t *spare = results + used;
flush_burst:
  for (uint32_t i = 0; i < zeros; i++) {
#pragma HLS pipeline II = 1
    spare[i] = 0;
  }
}

} // namespace ip

#endif
