// Checks mldsa_keygen byte for byte against plain software, and that it refuses each kind of bad
// job and call. The first three calls are the ones to time: one key pair at each level.
#include "bench/batch_bench.hpp"
#include "mldsa/tb/mldsa_samples.hpp"
#include "mldsa/tops.hpp"

namespace {

using namespace batch;
using namespace fips204;
using namespace mldsa;
using samples::noise;

uint32_t key_pair_bytes(uint32_t level) {
  return samples::by_level(level, PUBLIC_KEY_BYTES_44 + SECRET_KEY_BYTES_44,
                           PUBLIC_KEY_BYTES_65 + SECRET_KEY_BYTES_65,
                           PUBLIC_KEY_BYTES_87 + SECRET_KEY_BYTES_87);
}

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t * /*key*/, Scalars call) {
  return mldsa_keygen(jobs, results, call.set, call.count, call.job_words, call.result_words);
}

constexpr Bench BENCH(call_top, IDENTITY_KEYGEN, {64, 4096, 0}, key_pair_bytes);

Case made(const char *name, const Parameters &p, const Bytes &seed) {
  const KeyPair keys = key_gen(p, seed);
  return {name, record_of(seed), STATUS_OK, join({encode(keys.pk), encode(p, keys.sk)})};
}

// A refusal after a key also shows that the key does not stay in later records.
void check_batches() {
  const Bytes seed = noise(SEED_BYTES, 1);
  BENCH.run(44, {{"short seed", record_of(noise(SEED_BYTES - 1, 1)), STATUS_JOB_HEADER},
                 made("after a refusal", SET_44, seed),
                 made("after a key", SET_44, Bytes(SEED_BYTES, 0xff)),
                 {"message", record_of(seed, {1}), STATUS_JOB_HEADER},
                 {"flag", record_of(seed, {}, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
                 made("zero seed", SET_44, Bytes(SEED_BYTES)),
                 {"cut short", cut_short(record_of(seed)), STATUS_JOB_TRUNCATED},
                 {"missing", {}, STATUS_JOB_TRUNCATED}});
  BENCH.run(65, {made("first of two", SET_65, seed),
                 {"format", record_of(seed, {}, format(1)), STATUS_JOB_HEADER},
                 made("second of two", SET_65, noise(SEED_BYTES, 2))});
  BENCH.run(87, {made("first of two", SET_87, seed),
                 made("second of two", SET_87, noise(SEED_BYTES, 2)),
                 {"long seed", record_of(noise(SEED_BYTES + 1, 1)), STATUS_JOB_HEADER}});
}

// With too little room to flush the bus adapter, and with just enough. The status word, the public
// key and tr are part of the flush.
void check_spare_words() {
  constexpr uint32_t ENOUGH = BUS_BUFFER_WORDS - 1 - (PUBLIC_KEY_BYTES_44 + MU_BYTES) / 8;
  const Case refused = {"spare words", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER};
  BENCH.run(44, {refused}, {}, 3);
  BENCH.run(44, {refused, made("before spare words", SET_44, noise(SEED_BYTES, 3))}, {}, ENOUGH);
}

} // namespace

int main() {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    BENCH.run(p.level, {made("known seed", p, samples::known_seed(p))});
  }
  BENCH.refuse_calls(87, samples::bad_levels());
  check_batches();
  BENCH.run(44, {made("after all that", SET_44, samples::known_seed(SET_44))});
  check_spare_words();
  return verdict("mldsa_keygen");
}
