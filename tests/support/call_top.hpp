// One way to call any IP. The build names it in PQ_TOP, and its header in PQ_TOPS.
#ifndef PQFPGA_TESTS_CALL_TOP_HPP
#define PQFPGA_TESTS_CALL_TOP_HPP

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "common/interface.hpp"
#include PQ_TOPS

using Words = std::vector<uint64_t>;

struct Call {
  uint32_t parameter_set = 0;
  uint32_t count = 0;
  uint32_t key_bytes = 0;
  Words jobs;
  Words results;
  Words key;
};

using KeylessTop = uint32_t(const uint64_t *, uint64_t *, uint32_t, uint32_t, uint32_t, uint32_t);
using KeyedTop = uint32_t(const uint64_t *, uint64_t *, uint32_t, uint32_t, uint32_t, uint32_t,
                          const uint64_t *, uint32_t);

inline uint32_t run(KeylessTop &top, Call &call) {
  return top(call.jobs.data(), call.results.data(), call.parameter_set, call.count,
             call.jobs.size(), call.results.size());
}

inline uint32_t run(KeyedTop &top, Call &call) {
  return top(call.jobs.data(), call.results.data(), call.parameter_set, call.count,
             call.jobs.size(), call.results.size(), call.key.data(), call.key_bytes);
}

// Cuts results down to the records that were written, less the last status word. Gives that status.
inline uint32_t take_last_status(Words &results) {
  uint64_t word = 0;
  while (word == 0 && !results.empty()) {
    word = results.back();
    results.pop_back();
  }
  return static_cast<uint32_t>(word);
}

inline Words read_words_from(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  Words words;
  uint64_t word = 0;
  while (file.read(reinterpret_cast<char *>(&word), sizeof word)) {
    words.push_back(word);
  }
  return words;
}

// A call of one job from: the selector, the result's words, the key's bytes, and the files that
// hold the words of the job and of the key.
constexpr int CALL_ARGUMENTS = 5;

inline Call read_call(char **arguments) {
  Call call;
  call.parameter_set = std::stoul(arguments[0]);
  call.count = 1;
  call.results.resize(std::stoul(arguments[1]));
  call.key_bytes = std::stoul(arguments[2]);
  call.jobs = read_words_from(arguments[3]);
  call.key = read_words_from(arguments[4]);
  return call;
}

#endif
