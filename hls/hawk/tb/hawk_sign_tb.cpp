// Checks hawk_sign byte for byte against plain software: each degree, jobs that end in different
// passes and windows, and each kind of bad key, job and call. The first three calls are the known
// signatures.
#include <vector>

#include "bench/batch_bench.hpp"
#include "hawk/interface.hpp"
#include "hawk/tb/known_signatures.hpp"
#include "hawk/tb/plain_hawk_signer.hpp"
#include "hawk/tops.hpp"

namespace {

using namespace batch;
using namespace ip;
using known_signatures::Known;
using plain_signer::Signer;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return hawk_sign(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                   call.key_bytes);
}

constexpr Bench BENCH(call_top, hawk::IDENTITY_SIGN, {2048, 4096, hawk::SECRET_KEY_BYTES_1024 / 8},
                      hawk::signature_bytes);

Bytes noise(size_t size, uint32_t number) {
  return plain::Shake256({static_cast<uint8_t>(number), static_cast<uint8_t>(number >> 8)})
      .read(size);
}

Case signed_message(const char *name, const Signer &signer, const Bytes &message,
                    const Bytes &seed) {
  return {name, record_of(seed, message), STATUS_OK,
          signer.sign(signer.hm(message), seed).signature};
}

void check_known_signature(const Known &known) {
  const Case one =
      signed_message(known.name, Signer(known.logn, known.key), known.message, known.seed);
  expect(is_signature_of(known, one.result), known.name, "the plain signer is wrong");
  BENCH.run(known.logn, {one}, known.key);
}

// The first seed of so many units whose signature takes so many attempts.
Case retried(const char *name, const Signer &signer, size_t units, uint32_t attempts) {
  for (uint32_t number = 0;; number++) {
    const Bytes seed = noise(units * hawk::SIGNING_UNIT_BYTES_256, number);
    if (signer.sign(signer.hm({1}), seed).attempts == attempts) {
      return signed_message(name, signer, {1}, seed);
    }
  }
}

// A seed of three units or more ends its window. With hpub, 120 bytes fill a block.
void check_mixed_batch(const Known &known) {
  const Signer signer(known.logn, known.key);
  const Bytes &seed = known.seed;
  const Bytes hm = noise(hawk::HM_BYTES, 1);
  const uint64_t hashed = flags(JOB_FLAG_HASHED);
  BENCH.run(
      known.logn,
      {{"no seed", record_of({}, hm), STATUS_JOB_HEADER},
       retried("two units from the stream", signer, 1, 3),
       signed_message("empty message", signer, {}, seed),
       {"short hm", record_of(seed, noise(hm.size() - 1, 1), hashed), STATUS_JOB_HEADER},
       retried("the second of two units", signer, 2, 2),
       {"external hm", record_of(seed, hm, hashed), STATUS_OK, signer.sign(hm, seed).signature},
       retried("the second of the most units", signer, hawk::MAX_ATTEMPTS, 2),
       {"a unit and a byte", record_of(noise(seed.size() + 1, 2), hm), STATUS_JOB_HEADER},
       {"too many units", record_of(noise(65 * seed.size(), 3), hm), STATUS_JOB_HEADER},
       signed_message("a whole block", signer, noise(120, 4), seed),
       {"unknown flag", record_of(seed, hm, flags(2)), STATUS_JOB_HEADER},
       {"format", record_of(seed, hm, format(1)), STATUS_JOB_HEADER},
       signed_message("many blocks", signer, noise(7 * 136 + 119, 5), seed),
       {"cut short", cut_short(record_of(seed, hm)), STATUS_JOB_TRUNCATED}},
      known.key);
}

// The known job is tried again, so the others wait for it.
void check_waiting_records(const Known &known) {
  const Signer signer(known.logn, known.key);
  BENCH.run(known.logn,
            {job_of(known),
             signed_message("waits", signer, {}, noise(known.seed.size(), 6)),
             {"waits, refused", record_of({}), STATUS_JOB_HEADER}},
            known.key);
}

// A refused job keeps its own status, since the fault shows only in an attempt.
void check_damaged_key(Known known) {
  known.key[hawk::kgseed_bytes(known.logn)] ^= 1;
  const Words job = record_of(known.seed, known.message);
  BENCH.run(known.logn,
            {{"a bit of F", job, STATUS_KEY_PARITY},
             {"a bit of F, bad job", cut_short(job), STATUS_JOB_TRUNCATED}},
            known.key);
}

} // namespace

int main() {
  const Known small = known_signatures::of_256();
  const Known middle = known_signatures::of_512();
  const Known large = known_signatures::of_1024();
  for (const Known &known : {small, middle, large}) {
    check_known_signature(known);
  }
  check_mixed_batch(small);
  check_waiting_records(large);
  check_damaged_key(middle);
  BENCH.refuse_calls(9, {0, 7, 11, 16 + 9, 256 + 9}, hawk::SECRET_KEY_BYTES_512,
                     {0, hawk::SECRET_KEY_BYTES_512 - 1, hawk::SECRET_KEY_BYTES_256,
                      hawk::PUBLIC_KEY_BYTES_512, hawk::SECRET_KEY_BYTES_512 + (1 << 16)});
  check_known_signature(small); // no earlier call has left anything behind
  BENCH.run_with_spare_words(8, {"spare words", record_of({1}), STATUS_JOB_HEADER}, small.key);
  return verdict("hawk_sign");
}
