// Checks falcon_sign byte for byte against plain software: each format, both kinds of retry,
// groups, damaged keys, and each kind of bad job and call.
#include <algorithm>
#include <limits>
#include <random>
#include <vector>

#include "bench/batch_bench.hpp"
#include "bench/checks.hpp"
#include "bench/plain_shake.hpp"
#include "falcon/sign/ways.hpp"
#include "falcon/tb/plain_signer.hpp"
#include "falcon/tb/secret_keys.hpp"
#include "falcon/tops.hpp"

namespace {

using namespace falcon;
using batch::Case;
using plain::Bytes;
using plain::Polynomial;
using plain::Words;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key,
                  batch::Scalars call) {
  return falcon_sign(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                     call.key_bytes);
}

constexpr batch::Bench BENCH(call_top, IDENTITY_SIGN, {1024, 2048, 15362}, ct_signature_bytes);
constexpr size_t ATTEMPTS = 16;

struct Request {
  Format format;
  Bytes seed;
  Bytes nonce;
  Bytes message;
  Polynomial point; // if not empty, it is sent in place of the message
};

struct Outcome {
  Status status;
  Bytes signature;
  int long_vectors;    // attempts that failed the norm check
  int long_signatures; // attempts that did not fit the padded size
};

Bytes noise(size_t size, uint32_t seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<uint8_t>(random()); });
  return bytes;
}

Request request(Format format, uint32_t seed, size_t seed_bytes = 48, size_t message_bytes = 33) {
  return {format,
          noise(seed_bytes, seed),
          noise(NONCE_BYTES, seed + 1000),
          noise(message_bytes, seed + 2000),
          {}};
}

Polynomial point_of(const Request &job, uint32_t logn) {
  if (!job.point.empty()) {
    return job.point;
  }
  const auto point = plain::hash_to_point(job.nonce, job.message, logn);
  return {point.begin(), point.end()};
}

Words record_of(const Request &job) {
  Bytes last = job.point.empty() ? job.message : Bytes{};
  for (const Real coefficient : job.point) {
    const auto value = static_cast<uint32_t>(coefficient);
    last.insert(last.end(), {static_cast<uint8_t>(value), static_cast<uint8_t>(value >> 8)});
  }
  const uint64_t flags = job.point.empty() ? 0 : JOB_FLAG_HASHED;
  Words record = {static_cast<uint64_t>(last.size()) << JOB_MESSAGE_SHIFT |
                  static_cast<uint64_t>(job.seed.size()) << JOB_BLOB_SHIFT |
                  static_cast<uint64_t>(job.format) << JOB_FORMAT_SHIFT | flags << JOB_FLAGS_SHIFT};
  for (const Bytes &part : {job.seed, job.nonce, last}) {
    plain::append_padded(record, part);
  }
  return record;
}

Outcome sign_plainly(const Words &key, uint32_t logn, const Request &job) {
  Words seeds;
  plain::append_padded(seeds, plain::Shake256(job.seed).read(56 * ATTEMPTS));
  const Polynomial point = point_of(job, logn);
  Outcome outcome = {STATUS_SIGN_EXHAUSTED, {}, 0, 0};
  for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
    const auto s = plain::Signer(key, logn, &seeds[7 * attempt]).short_vector(point);
    if (plain::squared_length(s.first) + plain::squared_length(s.second) > norm_bound(logn)) {
      outcome.long_vectors++;
      continue;
    }
    Bytes signature = plain::encode_signature(job.nonce, s.second, logn, job.format == FORMAT_CT);
    if (job.format == FORMAT_PADDED) {
      if (signature.empty() || signature.size() > padded_signature_bytes(logn)) {
        outcome.long_signatures++;
        continue;
      }
      signature.resize(padded_signature_bytes(logn));
    }
    outcome.status = signature.empty() ? STATUS_SIGN_UNENCODABLE : STATUS_OK;
    outcome.signature = signature;
    break;
  }
  return outcome;
}

Case signed_case(const char *name, const Words &key, uint32_t logn, const Request &job,
                 Status status = STATUS_OK) {
  const Outcome outcome = sign_plainly(key, logn, job);
  expect(outcome.status == status, name, "the case does not do what its name says");
  return {name, record_of(job), outcome.status, outcome.signature};
}

// The job with the first seed for which the plain signer's outcome is the wanted one.
template <typename Wanted>
Case searched_case(const char *name, const Words &key, uint32_t logn, Request job, Wanted wanted) {
  for (uint32_t seed = 0; seed < 200; seed++) {
    job.seed = noise(48, seed);
    const Outcome outcome = sign_plainly(key, logn, job);
    if (wanted(outcome)) {
      return {name, record_of(job), outcome.status, outcome.signature};
    }
  }
  expect(false, name, "no seed gives this case");
  return {name, {0}, STATUS_JOB_HEADER};
}

// With a sound checksum, so that an altered key reaches the datapath.
void run_batch(const Words &key, uint32_t logn, const std::vector<Case> &cases) {
  BENCH.run(logn, cases, plain::bytes_of(plain::resealed(key)));
}

void check_mixed_batch(const Words &key) {
  Request given = request(FORMAT_PADDED, 5);
  given.point = point_of(given, 9);
  Request out_of_range = given;
  out_of_range.point.back() = Q;
  const Words truncated = batch::cut_short(record_of(request(FORMAT_CT, 6)));
  run_batch(
      key, 9,
      {signed_case("compressed, nothing to hash", key, 9, request(FORMAT_COMPRESSED, 3, 0, 0)),
       {"no format", record_of(request(FORMAT_ANY, 4)), STATUS_JOB_HEADER},
       {"long seed", record_of(request(FORMAT_CT, 4, MAX_SEED_BYTES + 1)), STATUS_JOB_HEADER},
       signed_case("CT, longest seed", key, 9, request(FORMAT_CT, 4, MAX_SEED_BYTES, 300)),
       {"point out of range", record_of(out_of_range), STATUS_JOB_POINT},
       signed_case("given point", key, 9, given),
       {"truncated", truncated, STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}});
}

// The low-latency signer reads its key between the first job and the second.
void check_first_jobs(const Words &key) {
  const Case longer = signed_case("long first job", key, 9, request(FORMAT_PADDED, 13, 48, 3000));
  run_batch(key, 9, {longer, signed_case("after it", key, 9, request(FORMAT_CT, 14))});
  run_batch(key, 9,
            {{"truncated first job", batch::cut_short(longer.record), STATUS_JOB_TRUNCATED}});
}

// The word at which row `part` of a Falcon-512 key starts: the basis, the tree's levels, the
// leaves.
constexpr size_t start_512(size_t part) { return 1 + 512 * part; }
constexpr size_t PART_B00 = 0;
constexpr size_t PART_B01 = 1;
constexpr size_t PART_ROOT = 4;
constexpr size_t PART_SIZE_2 = 12;
constexpr size_t PART_LEAVES = 13;

// Larger deviations, and a basis whose second column gains what the first loses, make s2 a fifth
// longer and leave s1 as it is. Then each of the two checks fails about half of the time.
Words key_that_retries(Words key) {
  for (size_t i = start_512(PART_B00); i < start_512(PART_ROOT); i++) {
    const bool second_column = (i - 1) / 512 % 2 == 1;
    key[i] = real_to_bits(real_from_bits(key[i]) * (second_column ? 1.1 : 1 / 1.1));
  }
  for (size_t i = start_512(PART_LEAVES); i < key.size() - 1; i++) {
    key[i] = real_to_bits(std::max(real_from_bits(key[i]) / 1.1, 0.55));
  }
  return key;
}

void check_retries(const Words &key) {
  const auto once_each = [](const Outcome &outcome) {
    return outcome.long_vectors == 1 && outcome.long_signatures == 1;
  };
  const auto beyond_padded = [](const Outcome &outcome) {
    return outcome.long_vectors == 0 && outcome.signature.size() > PADDED_SIGNATURE_BYTES_512;
  };
  run_batch(key, 9,
            {searched_case("both retries", key, 9, request(FORMAT_PADDED, 7), once_each),
             searched_case("long", key, 9, request(FORMAT_COMPRESSED, 8), beyond_padded)});
}

// A whole group and a part of the next. Each has a refused job among others that need from one to
// three attempts, so that jobs change ways between attempts.
void check_groups(const Words &key) {
  std::vector<Case> cases;
  for (uint32_t index = 0; index < WAYS + 3; index++) {
    const int retries = static_cast<int>(index % 3);
    const auto wanted = [retries](const Outcome &outcome) {
      return outcome.long_vectors + outcome.long_signatures == retries;
    };
    const Request job = request(index % 2 == 0 ? FORMAT_PADDED : FORMAT_CT, 20 + index);
    cases.push_back(searched_case("in a group", key, 9, job, wanted));
  }
  for (const uint32_t index : {WAYS / 2, WAYS}) {
    cases[index] = {"refused in a group", record_of(request(FORMAT_ANY, 4)), STATUS_JOB_HEADER};
  }
  run_batch(key, 9, cases);
}

// With c = 0 and B01 = 1 the only entry of the basis, s1 = 0 and s2 = -z0. One large L then makes
// two of its coefficients multiples of about 1000, and leaves the others small.
void check_large_coefficients() {
  Words key(expanded_key_bytes(9) / 8);
  key[0] = EXPANDED_TAG | 9;
  for (size_t i = 0; i < 512; i++) {
    key[start_512(PART_B01) + i] = real_to_bits(i % 2 == 0 ? 1 : 0);
    key[start_512(PART_LEAVES) + i] = real_to_bits(0.7);
  }
  key[start_512(PART_SIZE_2)] = real_to_bits(1000);

  Request job = request(FORMAT_COMPRESSED, 9);
  job.point.resize(512);
  // Small coefficients take 617 bytes. Two near 2000 add 30 bits.
  const auto longest_runs = [](const Outcome &outcome) { return outcome.signature.size() == 621; };
  const auto unencodable = [](const Outcome &outcome) {
    return outcome.status == STATUS_SIGN_UNENCODABLE && outcome.long_vectors == 0;
  };
  const auto retried = [](const Outcome &outcome) { return outcome.long_signatures == 1; };
  Request padded = job;
  padded.format = FORMAT_PADDED;
  run_batch(key, 9,
            {searched_case("longest runs", key, 9, job, longest_runs),
             searched_case("unencodable", key, 9, job, unencodable),
             searched_case("unencodable, padded", key, 9, padded, retried)});
}

void check_damaged_keys(const Words &genuine) {
  const Words record = record_of(request(FORMAT_PADDED, 10));
  const auto refuses = [&](const char *name, size_t word, uint64_t bits, Status status) {
    Words key = genuine;
    key[word] = bits;
    run_batch(key, 9, {{name, record, status}, {name, record, status}});
  };
  const uint64_t not_a_number = real_to_bits(std::numeric_limits<Real>::quiet_NaN());
  refuses("other degree's tag", 0, EXPANDED_TAG | 10, STATUS_KEY_HEADER);
  refuses("zero leaf", genuine.size() - 4, 0, STATUS_SIGN_EXHAUSTED);
  refuses("NaN in the tree", start_512(PART_ROOT), not_a_number, STATUS_SIGN_EXHAUSTED);

  Words key = {genuine[0]};
  plain::append_padded(key, noise(8 * (genuine.size() - 1), 11));
  run_batch(key, 9, {{"random key", record, STATUS_SIGN_EXHAUSTED}});

  // The sampler never sees B00, so every attempt runs to its end. A NaN's low bits are zero: only a
  // check of the whole rounded value refuses it.
  key = genuine;
  key[start_512(PART_B00)] = not_a_number;
  Request zero = request(FORMAT_PADDED, 12);
  zero.point.resize(512);
  run_batch(key, 9, {{"NaN in the basis", record_of(zero), STATUS_SIGN_EXHAUSTED}});
}

// In the first and the last word of the body, and in each half of the checksum.
void check_flipped_bits(const Words &genuine) {
  const Words record = record_of(request(FORMAT_PADDED, 10));
  const Bytes sound = plain::bytes_of(genuine);
  for (const size_t byte : {size_t{8}, sound.size() - 9, sound.size() - 8, sound.size() - 1}) {
    Bytes key = sound;
    key[byte] ^= 1;
    BENCH.run(9,
              {{"flipped bit", record, STATUS_KEY_CHECKSUM},
               {"flipped bit, bad job", {0}, STATUS_KEY_CHECKSUM}},
              key);
  }
}

} // namespace

int main() {
  const Words key_512 = plain::expand_key(plain::secret_key(9), 9);
  const Words key_1024 = plain::expand_key(plain::secret_key(10), 10);

  // The first two calls are the usual single signatures, for whoever reads the cycle counts.
  const Case first = signed_case("Falcon-512", key_512, 9, request(FORMAT_PADDED, 1));
  run_batch(key_512, 9, {first});
  run_batch(key_1024, 10, {signed_case("Falcon-1024", key_1024, 10, request(FORMAT_PADDED, 2))});
  check_mixed_batch(key_512);
  check_first_jobs(key_512);
  check_retries(key_that_retries(key_512));
  check_groups(key_that_retries(key_512));
  check_large_coefficients();
  check_damaged_keys(key_512);
  check_flipped_bits(key_512);
  BENCH.refuse_calls(9, {8, 11}, expanded_key_bytes(9),
                     {expanded_key_bytes(9) - 8, expanded_key_bytes(10)});
  run_batch(key_512, 9, {first}); // no earlier call has left anything behind
  BENCH.run_with_spare_words(9,
                             {"spare words", record_of(request(FORMAT_ANY, 4)), STATUS_JOB_HEADER},
                             plain::bytes_of(key_512));
  return batch::verdict("falcon_sign");
}
