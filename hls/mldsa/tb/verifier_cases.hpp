// What every ML-DSA verifier is checked on: valid, damaged and malformed signatures, and each kind
// of bad job and call.
//
// Under a key with t1 = 0, any z and hints can be completed to a signature. So a case can break one
// rule, and pass every other check.
#ifndef PQFPGA_MLDSA_TB_VERIFIER_CASES_HPP
#define PQFPGA_MLDSA_TB_VERIFIER_CASES_HPP

#include <algorithm>
#include <vector>

#include "bench/batch_bench.hpp"
#include "mldsa/interface.hpp"
#include "mldsa/tb/mldsa_samples.hpp"

namespace verifying {

using namespace batch;
using namespace fips204;
using namespace mldsa;
using samples::known_keys;
using samples::known_message;
using samples::noise;

inline uint32_t no_result(uint32_t /*level*/) { return 0; }

// Makes the cases of one key, and holds each to the plain verifier's verdict.
class Cases {
public:
  Cases(const Bench &bench, const Parameters &p, const PublicKey &key)
      : bench_(bench), p_(p), key_(encode(key)), verifier_(p, key), tr_(hash(key_, 64)) {}

  Case judged(const char *name, Status status, const Bytes &signature,
              const Bytes &message = {}) const {
    const Verdict plain = verifier_.verify(mu_of(tr_, message), signature);
    expect(status == (plain == Verdict::VALID     ? STATUS_VALID
                      : plain == Verdict::INVALID ? STATUS_INVALID
                                                  : STATUS_SIGNATURE_MALFORMED),
           name, "the case does not do what its name says");
    return {name, record_of(signature, message), status};
  }

  // Only for a key with t1 = 0, under which the challenge has no effect.
  Bytes forge(const Vector &z, const Vector &h, const Bytes &message = {}) const {
    return encode_signature(p_, verifier_.recommit(mu_of(tr_, message), {}, z, h), z, h);
  }

  Case with_its_key(const Case &one) const { return with_key(key_, one); }

  void run(const std::vector<Case> &cases) const { bench_.run(p_.level, cases, key_); }

private:
  Bench bench_;
  Parameters p_;
  Bytes key_;
  Verifier verifier_;
  Bytes tr_;
};

inline Cases under_weak_key(const Bench &bench, const Parameters &p) {
  return {bench, p, {noise(SEED_BYTES, 1), Vector(p.k)}};
}

inline Vector short_z(const Parameters &p) {
  return each(expand_mask(p, noise(64, 2), 0), [](int64_t y) { return y / 2; });
}

inline Bytes flipped(Bytes bytes, size_t at) {
  bytes.at(at) ^= 1;
  return bytes;
}

inline void check_known_signature(const Bench &bench, const Parameters &p) {
  const KeyPair keys = known_keys(p);
  const Cases cases(bench, p, keys.pk);
  cases.run({cases.judged("known", STATUS_VALID, samples::known_signature(p, keys.sk),
                          known_message(p))});
}

// After tr, 72 bytes of M' fill a block of SHAKE256.
inline void check_mixed_batch(const Bench &bench, const Parameters &p) {
  const KeyPair keys = known_keys(p);
  const Cases cases(bench, p, keys.pk);
  const Signer signer(p, keys.sk);
  const auto valid = [&](const char *name, const Bytes &message) {
    const Bytes signature = signer.sign(mu_of(keys.sk.tr, message), noise(SEED_BYTES, 3));
    return cases.judged(name, STATUS_VALID, signature, message);
  };
  const Bytes message = known_message(p);
  const Bytes mu = mu_of(keys.sk.tr, message);
  const Bytes signature = samples::known_signature(p, keys.sk);
  const Bytes shorter(signature.begin(), signature.end() - 1);
  const uint64_t hashed = flags(JOB_FLAG_HASHED);
  cases.run(
      {{"a byte less", record_of(shorter, message), STATUS_SIGNATURE_MALFORMED},
       valid("empty M'", {}),
       cases.judged("another message", STATUS_INVALID, signature, flipped(message, 34)),
       {"external mu", record_of(signature, mu, hashed), STATUS_VALID},
       {"another mu", record_of(signature, flipped(mu, 63), hashed), STATUS_INVALID},
       {"long mu", record_of(signature, join({mu, {0}}), hashed), STATUS_JOB_HEADER},
       valid("a whole block", noise(72, 4)),
       {"a byte more", record_of(join({signature, {0}}), message), STATUS_SIGNATURE_MALFORMED},
       {"format", record_of(signature, message, format(1)), STATUS_JOB_HEADER},
       valid("many blocks", noise(7 * 136 + 71, 5)),
       cases.judged("another z", STATUS_INVALID, flipped(signature, p.lambda / 4), message),
       {"cut short", cut_short(record_of(signature, message)), STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}});
}

// What differs between the levels: the bound on z, the length of the commitment hash, and omega.
inline void check_bounds(const Bench &bench, const Parameters &p) {
  const Cases cases = under_weak_key(bench, p);
  const Vector none(p.k);
  const int64_t bound = p.gamma1 - p.beta();
  const auto with_ends = [&](int64_t first, int64_t last) {
    Vector z = short_z(p);
    z.front().front() = first;
    z.back().back() = last;
    return cases.forge(z, none);
  };
  const Bytes longest = with_ends(1 - bound, bound - 1);

  // A count of omega + 1 would give the last row a hint, whose position is the first count.
  Vector full = none;
  std::fill_n(full[p.k - 2].end() - p.omega, p.omega, 1);
  Bytes overfull = cases.forge(short_z(p), full);
  overfull.back()++;

  cases.run({cases.judged("z = bound", STATUS_INVALID, with_ends(bound, 0)),
             cases.judged("z just inside", STATUS_VALID, longest),
             cases.judged("z = -bound", STATUS_INVALID, with_ends(0, -bound)),
             cases.judged("end of the hash", STATUS_INVALID, flipped(longest, p.lambda / 4 - 1)),
             cases.judged("omega + 1 hints", STATUS_SIGNATURE_MALFORMED, overfull),
             cases.judged("omega hints", STATUS_VALID, cases.forge(short_z(p), full))});
}

// Other encodings of the same hints would make signatures malleable.
inline void check_hint_encodings(const Bench &bench, const Parameters &p) {
  const Cases cases = under_weak_key(bench, p);
  Vector h(p.k);
  h[0][0] = h[0][255] = h[2][0] = h[2][1] = 1;
  const Bytes signature = cases.forge(short_z(p), h);
  // `ends` are the counts after each row. The last of them is repeated for the rest.
  const auto encoded = [&](const char *name, Status status, Bytes positions, Bytes ends) {
    positions.resize(p.omega);
    ends.resize(p.k, ends.back());
    const Bytes rest(signature.begin(), signature.end() - p.omega - p.k);
    return cases.judged(name, status, join({rest, positions, ends}));
  };
  Bytes last_padded = {0, 255, 0, 1};
  last_padded.resize(p.omega);
  last_padded.back() = 1;
  const Status malformed = STATUS_SIGNATURE_MALFORMED;
  cases.run({encoded("out of order", malformed, {255, 0, 0, 1}, {2, 2, 4}),
             encoded("repeated", malformed, {0, 255, 0, 1, 1}, {2, 2, 5}),
             encoded("repeated zero", malformed, {0, 0, 255, 0, 1}, {3, 3, 5}),
             encoded("falling count", malformed, {0, 255, 0, 1}, {2, 1, 4}),
             encoded("count of 255", malformed, {0, 255, 0, 1}, {2, 2, 4, 255}),
             encoded("first of the padding", malformed, {0, 255, 0, 1, 2}, {2, 2, 4}),
             encoded("last of the padding", malformed, last_padded, {2, 2, 4}),
             encoded("another hint", STATUS_INVALID, {0, 255, 0, 1, 2}, {2, 2, 5}),
             encoded("canonical", STATUS_VALID, {0, 255, 0, 1}, {2, 2, 4})});
}

// Every encoded key is well formed, so a damaged one only makes signatures invalid.
inline void check_another_key(const Bench &bench, const Parameters &p) {
  KeyPair keys = known_keys(p);
  const Bytes signature = samples::known_signature(p, keys.sk);
  const Bytes mu = mu_of(keys.sk.tr, known_message(p));
  // With external mu, tr does not show the change: only the arithmetic can.
  keys.pk.t1.back().back() ^= 512;
  bench.run(p.level,
            {{"another t1", record_of(signature, mu, flags(JOB_FLAG_HASHED)), STATUS_INVALID}},
            encode(keys.pk));
}

// Neighbours differ in rho, in t1 or in tr alone, so nothing of a key may outlast its job.
inline void check_own_keys(const Bench &bench, const Parameters &p) {
  const KeyPair keys = known_keys(p);
  const Cases known(bench, p, keys.pk);
  const Cases weak = under_weak_key(bench, p);
  const Bytes key = encode(keys.pk);
  const Bytes message = known_message(p);
  const Bytes signature = samples::known_signature(p, keys.sk);
  const Case valid = known.with_its_key(known.judged("known", STATUS_VALID, signature, message));
  const Words on_mu = record_of(signature, mu_of(keys.sk.tr, message), flags(JOB_FLAG_HASHED));
  const Bytes long_message = noise(7 * 136 + 71, 5);
  const Bytes forged = weak.forge(short_z(p), Vector(p.k), long_message);
  bench.run_with_own_keys(
      p.level,
      {valid,
       weak.with_its_key(weak.judged("another signer", STATUS_VALID, forged, long_message)),
       weak.with_its_key(weak.judged("under another key", STATUS_INVALID, signature, message)),
       with_key(key, {"external mu", on_mu, STATUS_VALID}),
       with_key(flipped(key, SEED_BYTES - 1), {"another rho", on_mu, STATUS_INVALID}),
       with_key(flipped(key, key.size() - 1), {"another t1", on_mu, STATUS_INVALID}),
       with_key(key, {"no signature", record_of({}, message), STATUS_SIGNATURE_MALFORMED}),
       with_key(key, {"format", record_of(signature, message, format(1)), STATUS_JOB_HEADER}),
       valid,
       {"cut short", cut_short(valid.record), STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}});
  bench.run_with_own_keys(p.level,
                          {{"no key", record_of(signature, message), STATUS_JOB_TRUNCATED}});
}

// The first three calls are the ones to time: one signature at each level.
inline void check_verifier(const Bench &bench) {
  samples::check_the_model();
  for (const Parameters &p : SETS) {
    check_known_signature(bench, p);
  }
  for (const Parameters &p : SETS) {
    check_bounds(bench, p);
    check_mixed_batch(bench, p);
    check_own_keys(bench, p);
  }
  check_hint_encodings(bench, SET_44);
  check_another_key(bench, SET_44);
  const std::vector<uint32_t> bad_levels = {0, 45, 83, 2 * SELECT_OWN_KEYS + 44};
  bench.refuse_calls_with_own_keys(65, bad_levels);
  // The last has the right length in its low bits.
  bench.refuse_calls(
      65, bad_levels, PUBLIC_KEY_BYTES_65,
      {0, PUBLIC_KEY_BYTES_65 - 1, PUBLIC_KEY_BYTES_87, PUBLIC_KEY_BYTES_65 + (1 << 17)});
  check_known_signature(bench, SET_44); // no earlier call has left anything behind
}

} // namespace verifying

#endif
