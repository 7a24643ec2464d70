// Checks haetae_verify on valid, damaged and malformed signatures, and on each kind of bad job and
// call. The first three calls are the ones to time: one signature in each mode.
//
// Under a key whose first column is zero, the first row of z acts only through p, and can undo what
// c does to that. So any other rows and hints can be completed to a signature.
#include <vector>

#include "bench/batch_bench.hpp"
#include "haetae/interface.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

namespace {

using namespace batch;
using namespace plain_haetae;
using namespace ip;
using samples::known_message;
using samples::noise;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return haetae_verify(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                       call.key_bytes);
}

uint32_t no_result(uint32_t /*mode*/) { return 0; }

constexpr Bench BENCH(call_top, haetae::IDENTITY_VERIFY,
                      {16384, 32, haetae::PUBLIC_KEY_BYTES_5 / 8}, no_result);
constexpr Status MALFORMED = STATUS_SIGNATURE_MALFORMED;

Bytes flipped(Bytes bytes, size_t at) {
  bytes.at(at) ^= 1;
  return bytes;
}

// Makes the cases of one key, and holds each to the plain verifier's verdict.
struct Cases {
  Parameters p;
  Bytes key;
  Verifier verifier;

  Cases(const Parameters &set, const Bytes &pk) : p(set), key(pk), verifier(set, pk) {}

  Case judged(const char *name, Status status, const Bytes &signature,
              const Bytes &message = {}) const {
    const Verdict plain = verifier.verify(mu_of(key, message), signature);
    expect(status == (plain == Verdict::VALID     ? STATUS_VALID
                      : plain == Verdict::INVALID ? STATUS_INVALID
                                                  : MALFORMED),
           name, "the case does not do what its name says");
    return {name, record_of(signature, message), status};
  }

  void run(const std::vector<Case> &cases) const { BENCH.run(p.mode, cases, key); }
};

struct Known : Cases {
  KeyPair keys;
  Bytes message;
  Bytes signature;

  Known(const Parameters &set, const KeyPair &pair)
      : Cases(set, pair.pk), keys(pair), message(known_message(set)),
        signature(samples::known_signature(set, pair)) {}

  Case valid() const { return judged("known", STATUS_VALID, signature, message); }
};

// Only mode 5 has such a key: in the others, a - 2t = 0 would need fields of 16 bits.
Cases under_weak_key() {
  Bytes key = noise(32, 1);
  key.resize(MODE_5.public_key_bytes());
  return {MODE_5, key};
}

// Adds 0 or 1 to each coefficient of z's first row, which must be even.
Signature completed(const Cases &weak, Signature signature, const Bytes &message = {}) {
  signature.c = {};
  const Recovery r = weak.verifier.recover(signature);
  signature.c = challenge(weak.p, r.buckets, r.parities, mu_of(weak.key, message));
  signature.z[0] = add({signature.z[0]}, {signature.c})[0];
  return signature;
}

Bytes encoded(const Parameters &p, const Signature &signature) {
  Bytes bytes;
  expect(encode(p, signature, bytes) == Outcome::ACCEPTED, "a forgery", "it has no encoding");
  bytes.resize(p.signature_bytes);
  return bytes;
}

// The parts of a real signature, with an even first row of z.
Signature ordinary_parts(const Known &known) {
  Signature parts;
  decode(known.p, known.signature, parts);
  parts.z[0] = each({parts.z[0]}, [](int64_t z) { return z - mod(z, 2); })[0];
  return parts;
}

// One message ends with a block of SHAKE256, and another a byte before.
void check_mixed_batch(const Known &known) {
  const Signer signer(known.p, known.keys.sk);
  const auto valid = [&](const char *name, const Bytes &message) {
    return known.judged(name, STATUS_VALID, signer.sign(mu_of(known.key, message), noise(32, 3)),
                        message);
  };
  const Bytes &signature = known.signature;
  const Bytes &message = known.message;
  const Bytes mu = mu_of(known.key, message);
  const uint64_t hashed = flags(JOB_FLAG_HASHED);
  const size_t rest_of_block = 136 - known.key.size() % 136;
  known.run(
      {{"a byte less", record_of(part(signature, 0, signature.size() - 1)), MALFORMED},
       valid("empty M'", {}),
       known.judged("another message", STATUS_INVALID, signature, flipped(message, 33)),
       {"external mu", record_of(signature, mu, hashed), STATUS_VALID},
       {"another mu", record_of(signature, flipped(mu, 31), hashed), STATUS_INVALID},
       {"long mu", record_of(signature, join({mu, {0}}), hashed), STATUS_JOB_HEADER},
       valid("a whole block", noise(rest_of_block, 4)),
       {"a byte more", record_of(join({signature, {0}}), message), MALFORMED},
       {"format", record_of(signature, message, format(1)), STATUS_JOB_HEADER},
       valid("many blocks", noise(7 * 136 + rest_of_block - 1, 5)),
       known.judged("another c", STATUS_INVALID, flipped(signature, 31), message),
       known.judged("another z", STATUS_INVALID, flipped(signature, 31 + 256 * known.p.l), message),
       known.valid(),
       {"cut short", cut_short(record_of(signature, message)), STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}});
}

// The two streams of a signature, to be changed and put back.
struct Streams {
  Bytes head;
  Bytes of[2];

  Streams(const Parameters &p, const Bytes &signature) : head(part(signature, 0, 32 + 256 * p.l)) {
    of[0] = part(signature, head.size() + 2, p.high_base + signature[head.size()]);
    of[1] =
        part(signature, head.size() + 2 + of[0].size(), p.hint_base + signature[head.size() + 1]);
  }

  Bytes joined(const Parameters &p) const {
    const size_t lengths = of[0].size() - p.high_base + 256 * (of[1].size() - p.hint_base);
    Bytes signature = join({head, two_bytes(lengths), of[0], of[1]});
    signature.resize(p.signature_bytes);
    return signature;
  }
};

// A valid signature between the others shows that no fault stays in a way.
void check_malformed(const Known &known) {
  const Parameters &p = known.p;
  const Streams sound(p, known.signature);
  const size_t lengths = sound.head.size();
  std::vector<Case> cases;
  const auto refuse = [&](const char *name, const Bytes &signature) {
    cases.push_back(known.judged(name, MALFORMED, signature, known.message));
  };
  for (const size_t stream : {0U, 1U}) {
    const auto with = [&](const Bytes &bytes) {
      Streams changed = sound;
      changed.of[stream] = bytes;
      return changed.joined(p);
    };
    const Bytes &bytes = sound.of[stream];
    Bytes top_bit = bytes;
    top_bit[3] |= 128;
    refuse("first state of 2^31 or more", with(top_bit));
    refuse("last state", with(flipped(bytes, bytes.size() - 1)));
    refuse("unread byte", with(join({bytes, {0}})));
    refuse("starved", with(part(bytes, 0, bytes.size() - 1)));
    refuse("zeros", with(Bytes(bytes.size())));
    refuse("ones", with(Bytes(bytes.size(), 255)));
    cases.push_back(known.valid());
  }
  refuse("first of the padding",
         flipped(known.signature, lengths + 2 + sound.of[0].size() + sound.of[1].size()));
  refuse("last of the padding", flipped(known.signature, p.signature_bytes - 1));
  Bytes longest = known.signature;
  longest[lengths] = longest[lengths + 1] = 255;
  refuse("longest lengths", longest);
  refuse("noise", noise(p.signature_bytes, 6));
  Case filled = known.valid();
  filled.record[(p.signature_bytes + 7) / 8] |= ~uint64_t{0} << 8 * (p.signature_bytes % 8);
  cases.push_back(filled);
  known.run(cases);
}

// Raises coefficients of z's first row, on which nothing else depends, until the squared norm is
// `wanted`. Steps of 2 keep the parities, so only one residue modulo 4 is within reach.
bool reach_norm(const Cases &weak, Signature &signature, int64_t wanted) {
  int64_t missing = wanted - weak.verifier.recover(signature).norm;
  for (int64_t &z : signature.z[0]) {
    const int64_t step = z < 0 ? -2 : 2;
    for (; std::abs(z) < 2300 && 2 * z * step + 4 <= missing; z += step) {
      missing -= 2 * z * step + 4;
    }
  }
  return missing == 0;
}

// The first message whose challenge lets the norm be exactly that.
Case with_norm(const Cases &weak, Signature parts, const char *name, Status status, int64_t norm) {
  parts.z[0] = {};
  for (size_t number = 0;; number++) {
    const Bytes message = two_bytes(number);
    Signature signature = completed(weak, parts, message);
    if (reach_norm(weak, signature, norm)) {
      return weak.judged(name, status, encoded(weak.p, signature), message);
    }
  }
}

void check_forgeries(const Known &known) {
  const Cases weak = under_weak_key();
  const Parameters &p = weak.p;
  const Signature ordinary = ordinary_parts(known);
  Signature extreme = ordinary;
  extreme.z = each(extreme.z, [](int64_t z) { return z / 8 * 6; });
  for (int64_t i = 0; i <= 2 * p.hint_reach; i++) {
    extreme.z[1][static_cast<size_t>(i)] = 256 * centred(i, 2 * p.high_reach + 1);
    extreme.h[3][static_cast<size_t>(i)] = i - p.hint_reach;
  }
  extreme.z[6][254] = -256 * p.high_reach - 128;
  extreme.z[6][255] = 256 * p.high_reach + 127;
  weak.run({weak.judged("every symbol", STATUS_VALID, encoded(p, completed(weak, extreme))),
            with_norm(weak, ordinary, "norm at the bound", STATUS_VALID, p.b2_squared),
            with_norm(weak, ordinary, "norm above the bound", STATUS_INVALID, p.b2_squared + 1)});
}

// Neighbours differ in rho or in t alone, so nothing of a key may outlast its job.
void check_own_keys(const Known &known) {
  const Bytes &key = known.key;
  const Bytes &message = known.message;
  const Known other(known.p, key_gen(known.p, noise(32, 7)));
  const Case valid = with_key(key, known.valid());
  const Words on_mu = record_of(known.signature, mu_of(key, message), flags(JOB_FLAG_HASHED));
  BENCH.run_with_own_keys(
      known.p.mode,
      {valid,
       with_key(other.key, other.valid()),
       with_key(other.key, other.judged("another key", STATUS_INVALID, known.signature, message)),
       with_key(key, {"external mu", on_mu, STATUS_VALID}),
       with_key(flipped(key, 31), {"another rho", on_mu, STATUS_INVALID}),
       with_key(flipped(key, key.size() - 1), {"another t", on_mu, STATUS_INVALID}),
       with_key(key, {"no signature", record_of({}, message), MALFORMED}),
       with_key(key, {"format", record_of(known.signature, message, format(1)), STATUS_JOB_HEADER}),
       valid,
       {"cut short", cut_short(valid.record), STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}});
}

} // namespace

int main() {
  samples::check_the_model();
  std::vector<Known> all;
  for (const Parameters &p : SETS) {
    all.emplace_back(p, samples::known_keys(p));
    all.back().run({all.back().valid()});
  }
  for (const Known &known : all) {
    check_mixed_batch(known);
    check_malformed(known);
    check_own_keys(known);
  }
  check_forgeries(all.back());
  BENCH.refuse_calls_with_own_keys(3, samples::bad_modes());
  // The last has the right length in its low bits.
  constexpr uint32_t KEY_BYTES = haetae::PUBLIC_KEY_BYTES_3;
  BENCH.refuse_calls(3, samples::bad_modes(), KEY_BYTES,
                     {0, KEY_BYTES - 1, haetae::PUBLIC_KEY_BYTES_5, KEY_BYTES + (1 << 17)});
  all[0].run({all[0].valid()}); // no earlier call has left anything behind
  return verdict("haetae_verify");
}
