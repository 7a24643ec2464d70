// Checks haetae_sign byte for byte against plain software: each mode, jobs that end in different
// passes, and each kind of bad key, job and call. The first three calls are the known signatures.
#include <vector>

#include "bench/batch_bench.hpp"
#include "haetae/interface.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

namespace {

using namespace batch;
using namespace ip;
using namespace plain_haetae;
using samples::known_keys;
using samples::noise;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return haetae_sign(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                     call.key_bytes);
}

uint32_t signature_bytes(uint32_t mode) {
  return static_cast<uint32_t>(parameters(mode).signature_bytes);
}

constexpr Bench BENCH(call_top, haetae::IDENTITY_SIGN, {1024, 4096, haetae::SECRET_KEY_BYTES_5 / 8},
                      signature_bytes);

Case signed_message(const char *name, const Signer &signer, const Bytes &message,
                    const Bytes &rnd) {
  return {name, record_of(rnd, message), STATUS_OK, signer.sign(mu_of(signer.pk, message), rnd)};
}

void check_known_signature(const Parameters &p) {
  const Bytes key = known_keys(p).sk;
  BENCH.run(p.mode, {signed_message("known", Signer(p, key), samples::known_message(p), Bytes(32))},
            key);
}

// More jobs than the small signer takes in a group. After the key, 96 bytes fill a block.
void check_mixed_batch() {
  const Bytes key = key_gen(MODE_2, noise(32, 1)).sk;
  const Signer signer(MODE_2, key);
  const Bytes rnd = noise(32, 2);
  const Bytes mu = noise(haetae::MU_BYTES, 3);
  const uint64_t hashed = flags(JOB_FLAG_HASHED);
  BENCH.run(
      2,
      {{"no rnd", record_of({}, mu), STATUS_JOB_HEADER},
       signed_message("empty M'", signer, {}, rnd),
       {"short mu", record_of(rnd, noise(haetae::MU_BYTES - 1, 3), hashed), STATUS_JOB_HEADER},
       {"external mu", record_of(rnd, mu, hashed), STATUS_OK, signer.sign(mu, rnd)},
       signed_message("a whole block", signer, noise(96, 4), rnd),
       {"unknown flag", record_of(rnd, mu, flags(2)), STATUS_JOB_HEADER},
       {"format", record_of(rnd, mu, format(1)), STATUS_JOB_HEADER},
       signed_message("many blocks", signer, noise(7 * 136 + 95, 5), rnd),
       signed_message("one byte", signer, {0}, rnd),
       {"cut short", cut_short(record_of(rnd, mu)), STATUS_JOB_TRUNCATED}},
      key);
}

// A fault of the key stands in every record, before a fault of the job.
void check_bad_keys() {
  const Words job = record_of(noise(32, 6), {0});
  BENCH.run(2,
            {{"first of s1", job, STATUS_KEY_COEFFICIENT},
             {"first of s1, bad job", cut_short(job), STATUS_KEY_COEFFICIENT}},
            samples::with_bad_first_s1(MODE_2, known_keys(MODE_2).sk));
  for (const Parameters &p : {MODE_3, MODE_5}) {
    BENCH.run(p.mode, {{"last of s2", job, STATUS_KEY_COEFFICIENT}},
              samples::with_bad_last_s2(p, known_keys(p).sk));
  }
}

} // namespace

int main() {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    check_known_signature(p);
  }
  check_mixed_batch();
  check_bad_keys();
  BENCH.refuse_calls(3, samples::bad_modes(), haetae::SECRET_KEY_BYTES_3,
                     {0, haetae::SECRET_KEY_BYTES_3 - 1, haetae::SECRET_KEY_BYTES_2,
                      haetae::PUBLIC_KEY_BYTES_3, haetae::SECRET_KEY_BYTES_3 + (1 << 16)});
  check_known_signature(MODE_2); // no earlier call has left anything behind
  BENCH.run_with_spare_words(2, {"spare words", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER},
                             known_keys(MODE_2).sk);
  return verdict("haetae_sign");
}
