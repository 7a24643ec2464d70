// What tap.cpp sends to fst_writer.cpp. The signals of a cycle are one row of 64-bit words, in
// which each signal starts a word, with its lowest bits first.
#ifndef PQFLOW_SIM_WAVE_CHANGES_HPP
#define PQFLOW_SIM_WAVE_CHANGES_HPP

#include <cstdint>

namespace pqflow {

// A word that differs from the cycle before. The first cycle has them all.
struct Change {
  uint64_t index;
  uint64_t value;
};

// The index of the entry that follows a cycle's changes.
constexpr uint64_t END_OF_CYCLE = UINT64_MAX;

} // namespace pqflow

#endif
