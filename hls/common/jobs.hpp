// The batch that every IP takes: the checks of a call, and cutting its words into jobs.
//
// A family describes each of its IPs by a class of `Rules`, which has:
//   IDENTITY                        what IDENTIFY returns, less the version
//   HAS_SECRETS                     whether the stream of its records ends with a flush
//   EXTRA_WORDS                     the words of a job beside its header, blob and message
//   refuses_set(set)                whether that is none of its parameter sets
//   record_words(set)               the words of a result, with its status word
//   check_header(set, job, flags)   STATUS_OK, or why the job is refused
//   public_key_bytes(set)           only for a verifier
#ifndef PQFPGA_COMMON_JOBS_HPP
#define PQFPGA_COMMON_JOBS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "common/interface.hpp"
#include "common/widths.hpp"

namespace ip {

enum JobKind { JOB_KEYGEN, JOB_EXPAND, JOB_SIGN, JOB_VERIFY };

// A record's header. The other fields mean nothing unless status is STATUS_OK.
struct Job {
  uint32_t message_bytes;
  uint16_t blob_bytes;
  uint8_t status;
  uint8_t format;
  bool is_hashed;
};

// The words of a checked count of results. The widths keep the product within one DSP.
inline uint32_t words_of_results(uint32_t count, uint32_t record_words) {
#pragma HLS inline
  return fits<bits_for(MAX_BATCH)>(count) * fits<16>(record_words);
}

// STATUS_OK if the batch is to run, and otherwise what the call returns.
template <typename Rules>
uint32_t check_call(uint32_t parameter_set, uint32_t count, uint32_t job_words,
                    uint32_t result_words) {
#pragma HLS inline
  if (parameter_set == IDENTIFY) {
    return Rules::IDENTITY + INTERFACE_VERSION;
  }
  if (Rules::refuses_set(parameter_set)) {
    return STATUS_BAD_PARAMETER_SET;
  }
  if (count == 0 || count > MAX_BATCH) {
    return STATUS_BAD_COUNT;
  }
  if (job_words < count || job_words > MAX_JOB_WORDS) {
    return STATUS_BAD_JOB_WORDS;
  }
  if (result_words < words_of_results(count, Rules::record_words(parameter_set))) {
    return STATUS_BAD_RESULT_WORDS;
  }
  return STATUS_OK;
}

// A verifier's first argument is its `selector`: a parameter set, with or without SELECT_OWN_KEYS.
constexpr uint32_t set_of(uint32_t selector) { return selector & ~SELECT_OWN_KEYS; }
constexpr bool has_own_keys(uint32_t selector) { return (selector & SELECT_OWN_KEYS) != 0; }

// check_call for a verifier, with the length of the batch's key.
template <typename Rules>
uint32_t check_verifier_call(uint32_t selector, uint32_t count, uint32_t job_words,
                             uint32_t result_words, uint32_t key_bytes) {
#pragma HLS inline
  if (selector == IDENTIFY + SELECT_OWN_KEYS) {
    return STATUS_BAD_PARAMETER_SET;
  }
  const uint32_t status = check_call<Rules>(set_of(selector), count, job_words, result_words);
  const bool key_fits =
      has_own_keys(selector) || key_bytes == Rules::public_key_bytes(set_of(selector));
  return status != STATUS_OK || key_fits ? status : uint32_t{STATUS_KEY_LENGTH};
}

// A checked count, in no more bits than it needs. Loops here count to such a bound in 16 bits and
// test with !=, which takes a third of the LUTs of <.
inline uint16_t batch_size(uint32_t count) {
#pragma HLS inline
  return fits<bits_for(MAX_BATCH)>(count);
}

// Takes the words of `jobs` record by record, and never more than there are.
template <typename Rules> class RecordCutter {
public:
  explicit RecordCutter(uint32_t job_words) : left_(fits<WORDS_BITS>(job_words)) {}

  // Begins a record. The caller takes its `key_words` itself, unless the record is truncated.
  Job read_header(uint32_t parameter_set, uint16_t key_words, WordStream &words) {
#pragma HLS inline
    uint32_t left = left_;
    const bool present = left != 0;
    uint64_t header = 0;
    if (present) {
      header = words.read();
      left = fits<WORDS_BITS>(left - 1);
    }
    const uint32_t flags = static_cast<uint8_t>(header >> JOB_FLAGS_SHIFT);
    Job job;
    job.message_bytes = static_cast<uint32_t>(header >> JOB_MESSAGE_SHIFT);
    job.blob_bytes = static_cast<uint16_t>(header >> JOB_BLOB_SHIFT);
    job.format = static_cast<uint8_t>(header >> JOB_FORMAT_SHIFT);
    job.is_hashed = (flags & JOB_FLAG_HASHED) != 0;

    // Below 2^30, so the sum cannot wrap.
    const uint32_t claimed = words_for(job.message_bytes) +
                             (words_for(job.blob_bytes) + (Rules::EXTRA_WORDS + key_words));
    const bool truncated = !present || claimed > left;
    job.status = truncated ? static_cast<uint8_t>(STATUS_JOB_TRUNCATED)
                           : Rules::check_header(parameter_set, job, flags);

    // A truncated record takes all that is left, so every later one is truncated too.
    const uint32_t length = fits<WORDS_BITS>(truncated ? left : claimed);
    left_ = fits<WORDS_BITS>(left - length);
    payload_words_ = fits<WORDS_BITS>(length - (truncated ? 0 : key_words));
    return job;
  }

  // Ends the record.
  void pass_payload(const Job &job, WordStream &words, WordStream &payload) const {
#pragma HLS inline
    const bool accepted = job.status == STATUS_OK;
  frame_payload:
    for (LongCountdown rest(payload_words_); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
      const uint64_t word = words.read();
      if (accepted) {
        payload.write(word);
      }
    }
  }

  // Of this record, after its key.
  uint32_t payload_words() const { return payload_words_; }
  uint32_t words_left() const { return left_; }

private:
  static constexpr uint32_t WORDS_BITS = bits_for(MAX_JOB_WORDS);
  uint32_t left_; // after this record
  uint32_t payload_words_ = 0;
};

// Cuts `job_words` words into exactly `count` jobs, and drains whatever is left over. A refused job
// has no payload, so no later process sees a length that was not checked.
//   in   words     `job_words`, one a cycle
//   out  jobs      `count` headers
//   out  payload   the rest of each job with STATUS_OK, a word a cycle; a flush
template <typename Rules>
void frame_jobs(uint32_t parameter_set, uint32_t count, uint32_t job_words, WordStream &words,
                hls::stream<Job> &jobs, WordStream &payload) {
  RecordCutter<Rules> cutter(job_words);
frame_records:
  for (Countdown records(batch_size(count)); records.any(); records.step()) {
#pragma HLS pipeline off
    const Job job = cutter.read_header(parameter_set, 0, words);
    jobs.write(job);
    cutter.pass_payload(job, words, payload);
  }
  skip_words(words, cutter.words_left());
  flush(payload);
}

template <typename Rules> constexpr uint16_t public_key_words(uint32_t parameter_set) {
  return static_cast<uint16_t>(words_for(Rules::public_key_bytes(parameter_set)));
}

// How many keys frame_verifications gives.
inline uint16_t key_count(uint32_t selector, uint32_t count) {
#pragma HLS inline
  return has_own_keys(selector) ? batch_size(count) : uint16_t{1};
}

// The first process of a verifier.
//   out  words   the batch's key, unless the jobs have their own; `job_words`: one a cycle
template <typename Rules>
void read_verifications(uint32_t parameter_set, bool own_keys, const uint64_t *key,
                        const uint64_t *jobs, uint32_t job_words, WordStream &words) {
#pragma HLS inline off
  read_words(key, own_keys ? 0 : public_key_words<Rules>(parameter_set), words);
  read_words(jobs, job_words, words);
}

// frame_jobs for a verifier. Later processes find a key in one place, wherever the caller put it:
// the first job has one on `keys`, and with `own_keys` so has every other. A refused job keeps its
// key, and a truncated one gets zeros.
//   in   words     those of read_verifications
//   out  keys      key_count public keys, each filled to a whole word, a word a cycle
//   out  jobs      `count` headers
//   out  payload   the signature and message of each job with STATUS_OK, a word a cycle; a flush
template <typename Rules>
void frame_verifications(uint32_t parameter_set, bool own_keys, uint32_t count, uint32_t job_words,
                         WordStream &words, WordStream &keys, hls::stream<Job> &jobs,
                         WordStream &payload) {
  const uint16_t key_words = public_key_words<Rules>(parameter_set);
  const uint16_t own_words = own_keys ? key_words : uint16_t{0};
batch_key:
  for (Countdown rest(own_keys ? 0 : key_words); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
    keys.write(words.read());
  }

  RecordCutter<Rules> cutter(job_words);
frame_records:
  for (Countdown records(batch_size(count)); records.any(); records.step()) {
#pragma HLS pipeline off
    const Job job = cutter.read_header(parameter_set, own_words, words);
    jobs.write(job);
    const bool has_key = job.status != STATUS_JOB_TRUNCATED;
  own_key:
    for (Countdown rest(own_words); rest.any(); rest.step()) {
#pragma HLS pipeline II = 1
      uint64_t word = 0;
      if (has_key) {
        word = words.read();
      }
      keys.write(word);
    }
    cutter.pass_payload(job, words, payload);
  }
  skip_words(words, cutter.words_left());
  flush(payload);
}

// The fault that a verifier's record reports, or STATUS_OK. The key's comes first, so that a job
// has one status wherever its key stands; but a truncated job has no key of its own to blame.
constexpr uint8_t verification_fault(bool own_keys, uint8_t key_status, uint8_t job_status) {
  return key_status == STATUS_OK || (own_keys && job_status == STATUS_JOB_TRUNCATED) ? job_status
                                                                                     : key_status;
}

// A refused job has no payload. It goes through the datapath on zeros, so that no later process has
// a second case, and its result is dropped at the end.
inline uint64_t read_payload(const Job &job, WordStream &payload) {
#pragma HLS inline
  uint64_t word = 0;
  if (job.status == STATUS_OK) {
    word = payload.read();
  }
  return word;
}

inline void copy_payload(const Job &job, WordStream &payload, uint16_t words, WordStream &out) {
#pragma HLS inline
copy_payload:
  for (uint16_t i = 0; i != words; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_flatten off
    out.write(read_payload(job, payload));
  }
}

// The bytes of a job's message on its payload. A refused job has none.
inline uint32_t message_bytes(const Job &job) {
#pragma HLS inline
  return job.status == STATUS_OK ? fits<bits_for(8 * MAX_JOB_WORDS)>(job.message_bytes) : 0;
}

} // namespace ip

#endif
