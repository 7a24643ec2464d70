// What every IP that makes ML-DSA keys is checked on, byte for byte against plain software, and
// each kind of bad job and call. The first three calls are the ones to time: one key pair at each
// level.
#ifndef PQFPGA_MLDSA_TB_KEYGEN_CASES_HPP
#define PQFPGA_MLDSA_TB_KEYGEN_CASES_HPP

#include "bench/batch_bench.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/tb/mldsa_samples.hpp"

namespace generating {

using namespace batch;
using namespace fips204;
using namespace mldsa;
using samples::noise;

inline uint32_t key_pair_bytes(uint32_t level) {
  return samples::by_level(level, PUBLIC_KEY_BYTES_44 + SECRET_KEY_BYTES_44,
                           PUBLIC_KEY_BYTES_65 + SECRET_KEY_BYTES_65,
                           PUBLIC_KEY_BYTES_87 + SECRET_KEY_BYTES_87);
}

inline Case made(const char *name, const Parameters &p, const Bytes &seed) {
  const KeyPair keys = key_gen(p, seed);
  return {name, record_of(seed), STATUS_OK, join({encode(keys.pk), encode(p, keys.sk)})};
}

inline Case refused_job() { return {"refused", record_of({1}, {}, flags(2)), STATUS_JOB_HEADER}; }

// A refusal after a key also shows that the key does not stay in later records.
inline void check_batches(const Bench &bench) {
  const Bytes seed = noise(SEED_BYTES, 1);
  bench.run(44, {{"short seed", record_of(noise(SEED_BYTES - 1, 1)), STATUS_JOB_HEADER},
                 made("after a refusal", SET_44, seed),
                 made("after a key", SET_44, Bytes(SEED_BYTES, 0xff)),
                 {"message", record_of(seed, {1}), STATUS_JOB_HEADER},
                 {"flag", record_of(seed, {}, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
                 made("zero seed", SET_44, Bytes(SEED_BYTES)),
                 {"cut short", cut_short(record_of(seed)), STATUS_JOB_TRUNCATED},
                 {"missing", {}, STATUS_JOB_TRUNCATED}});
  bench.run(65, {made("first of two", SET_65, seed),
                 {"format", record_of(seed, {}, format(1)), STATUS_JOB_HEADER},
                 made("second of two", SET_65, noise(SEED_BYTES, 2))});
  bench.run(87, {made("first of two", SET_87, seed),
                 made("second of two", SET_87, noise(SEED_BYTES, 2)),
                 {"long seed", record_of(noise(SEED_BYTES + 1, 1)), STATUS_JOB_HEADER}});
}

inline void check_key_generator(const Bench &bench) {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    bench.run(p.level, {made("known seed", p, samples::known_seed(p))});
  }
  bench.refuse_calls(87, samples::bad_levels());
  check_batches(bench);
  bench.run(44, {made("after all that", SET_44, samples::known_seed(SET_44))});
}

} // namespace generating

#endif
