// Calls an IP that has the batch interface of common/interface.hpp, and checks all that it writes.
#ifndef PQFPGA_BENCH_BATCH_BENCH_HPP
#define PQFPGA_BENCH_BATCH_BENCH_HPP

#include <stdint.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "bench/checks.hpp"
#include "bench/plain_shake.hpp"
#include "common/interface.hpp"

namespace batch {

using plain::Bytes;
using plain::Words;

struct Case {
  const char *name;
  Words record;
  ip::Status status;
  Bytes result = {}; // zeros follow it up to the status word
  // For a result with more than one right value. `result` then gives only the length.
  std::function<bool(const Bytes &)> accepts = nullptr;
};

constexpr uint64_t flags(uint64_t bits) { return bits << ip::JOB_FLAGS_SHIFT; }
constexpr uint64_t format(uint64_t number) { return number << ip::JOB_FORMAT_SHIFT; }

inline Words record_of(const Bytes &blob, const Bytes &message = {}, uint64_t more_header = 0) {
  Words record = {uint64_t{blob.size()} << ip::JOB_BLOB_SHIFT |
                  uint64_t{message.size()} << ip::JOB_MESSAGE_SHIFT | more_header};
  plain::append_padded(record, blob);
  plain::append_padded(record, message);
  return record;
}

// The same job for a call with SELECT_OWN_KEYS.
inline Case with_key(const Bytes &key, Case one) {
  Words key_words;
  plain::append_padded(key_words, key);
  one.record.insert(one.record.begin() + 1, key_words.begin(), key_words.end());
  return one;
}

inline Words cut_short(Words record) {
  record.pop_back();
  return record;
}

// The `depth` of each port. Vitis's co-simulation copies that many words, whatever the call uses.
struct Depths {
  uint32_t jobs;
  uint32_t results;
  uint32_t key;
};

struct Scalars {
  uint32_t set;
  uint32_t count;
  uint32_t job_words;
  uint32_t result_words;
  uint32_t key_bytes;
};

class Bench {
public:
  // Calls the top by name, as Vitis's co-simulation expects of a bench.
  using Top = uint32_t(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call);
  // The bytes of a result without its status word, for a parameter set.
  using ResultBytes = uint32_t(uint32_t);

  constexpr Bench(Top *top, uint32_t identity, Depths depths, ResultBytes *result_bytes)
      : top_(top), identity_(identity), depths_(depths), result_bytes_(result_bytes) {}

  // One call. Only an IP with secrets may be given `spare` words after its results.
  void run(uint32_t set, const std::vector<Case> &cases, const Bytes &key = {},
           uint32_t spare = 0) const {
    Words jobs;
    for (const Case &one : cases) {
      jobs.insert(jobs.end(), one.record.begin(), one.record.end());
    }
    const auto count = static_cast<uint32_t>(cases.size());
    const Scalars call = {set, count, static_cast<uint32_t>(jobs.size()),
                          count * record_words(set) + spare, static_cast<uint32_t>(key.size())};
    if (call.job_words > depths_.jobs || call.result_words > depths_.results ||
        call.key_bytes > 8 * depths_.key) {
      check(false, set, cases[0].name, "the batch exceeds the depth of a port");
      return;
    }
    Words results;
    check(start(call, jobs, key, results) == ip::STATUS_OK, set, cases[0].name,
          "the call was refused");

    auto record = results.cbegin();
    for (const Case &one : cases) {
      check_record(set, one, Words(record, record + record_words(set)));
      record += record_words(set);
    }
    const auto unused = record + std::min(spare, ip::BUS_BUFFER_WORDS);
    check(std::count(record, unused, 0) == unused - record, set, cases[0].name,
          "the spare words are not zeros");
    check(std::all_of(unused, results.cend(), is_untouched), set, cases[0].name,
          "a write past the last record");
  }

  // One call of a verifier, whose cases come from with_key. It gets no key, and a length of none.
  void run_with_own_keys(uint32_t set, const std::vector<Case> &cases) const {
    run(set + ip::SELECT_OWN_KEYS, cases);
  }

  // With too little room to flush the bus adapter, and with more than enough.
  void run_with_spare_words(uint32_t set, const Case &one, const Bytes &key = {}) const {
    for (const uint32_t spare : {3U, ip::BUS_BUFFER_WORDS + 1}) {
      run(set, {one}, key, spare);
    }
  }

  // A sound call of `set` in which one argument at a time is wrong, and IDENTIFY.
  void refuse_calls(uint32_t set, const std::vector<uint32_t> &bad_sets, uint32_t key_bytes = 0,
                    const std::vector<uint32_t> &bad_key_bytes = {}) const {
    const uint32_t room = 2 * record_words(set);
    const uint32_t too_many = ip::MAX_BATCH + 1;
    returns("identify", identity_ + ip::INTERFACE_VERSION, {ip::IDENTIFY, 2, 2, room, key_bytes});
    for (const uint32_t bad_set : bad_sets) {
      returns("parameter set", ip::STATUS_BAD_PARAMETER_SET, {bad_set, 2, 2, room, key_bytes});
    }
    returns("no jobs", ip::STATUS_BAD_COUNT, {set, 0, 2, room, key_bytes});
    returns("too many jobs", ip::STATUS_BAD_COUNT, {set, too_many, too_many, ~0U, key_bytes});
    returns("too few job words", ip::STATUS_BAD_JOB_WORDS, {set, 2, 1, room, key_bytes});
    returns("too many job words", ip::STATUS_BAD_JOB_WORDS,
            {set, 2, ip::MAX_JOB_WORDS + 1, room, key_bytes});
    returns("no room", ip::STATUS_BAD_RESULT_WORDS, {set, 2, 2, room - 1, key_bytes});
    for (const uint32_t bytes : bad_key_bytes) {
      returns("key length", ip::STATUS_KEY_LENGTH, {set, 2, 2, room, bytes});
    }
  }

  // The same for a verifier with SELECT_OWN_KEYS, which does not make IDENTIFY a parameter set.
  void refuse_calls_with_own_keys(uint32_t set, std::vector<uint32_t> bad_sets) const {
    bad_sets.push_back(ip::IDENTIFY);
    for (uint32_t &bad_set : bad_sets) {
      bad_set |= ip::SELECT_OWN_KEYS;
    }
    refuse_calls(set + ip::SELECT_OWN_KEYS, bad_sets);
  }

private:
  static uint64_t untouched() { return 0xa5a5a5a5a5a5a5a5; }
  static bool is_untouched(uint64_t word) { return word == untouched(); }

  static void check(bool holds, uint32_t set, const char *name, const char *what) {
    expect(holds, ("set " + std::to_string(set) + ", " + name).c_str(), what);
  }

  uint32_t record_words(uint32_t set) const { return (result_bytes_(set) + 7) / 8 + 1; }

  uint32_t start(const Scalars &call, Words jobs, const Bytes &key, Words &results) const {
    Words key_words;
    plain::append_padded(key_words, key);
    key_words.resize(depths_.key, untouched());
    jobs.resize(depths_.jobs, untouched());
    results.assign(depths_.results, untouched());
    return top_(jobs.data(), results.data(), key_words.data(), call);
  }

  static void check_record(uint32_t set, const Case &one, Words record) {
    const uint64_t length = one.result.size();
    check(record.back() == (length << ip::RESULT_LENGTH_SHIFT | one.status), set, one.name,
          "wrong status word");
    record.pop_back();
    const Bytes given = plain::bytes_of(record);
    Bytes filled = one.result;
    filled.resize(given.size());
    check(one.accepts ? one.accepts(given) : given == filled, set, one.name, "wrong result");
  }

  void returns(const char *name, uint32_t status, const Scalars &call) const {
    Words results;
    check(start(call, {}, {}, results) == status, call.set, name, "wrong status");
    check(std::all_of(results.begin(), results.end(), is_untouched), call.set, name,
          "a write by a call that did not run");
  }

  Top *top_;
  uint32_t identity_;
  Depths depths_;
  ResultBytes *result_bytes_;
};

// What main returns.
inline int verdict(const char *top) {
  std::printf("%s: %s\n", top, failures() == 0 ? "all checks pass" : "FAILED");
  return failures() == 0 ? 0 : 1;
}

} // namespace batch

#endif
