// Checks hawk_verify on valid, damaged and malformed signatures and keys, and on each kind of bad
// job and call. The first three calls are the ones to time: one signature of each degree.
#include <vector>

#include "bench/batch_bench.hpp"
#include "hawk/params.hpp"
#include "hawk/tb/known_signatures.hpp"
#include "hawk/tb/known_verifications.hpp"
#include "hawk/tops.hpp"

namespace {

using namespace batch;
using namespace ip;
using namespace known_verifications;
using known_signatures::from_hex;

uint32_t call_top(const uint64_t *jobs, uint64_t *results, const uint64_t *key, Scalars call) {
  return hawk_verify(jobs, results, call.set, call.count, call.job_words, call.result_words, key,
                     call.key_bytes);
}

uint32_t no_result(uint32_t /*logn*/) { return 0; }

constexpr Bench BENCH(call_top, hawk::IDENTITY_VERIFY,
                      {8192, 32, hawk::public_words(hawk::MAX_LOGN)}, no_result);
constexpr Status MALFORMED = STATUS_SIGNATURE_MALFORMED;

Bytes flipped(Bytes bytes, size_t place, uint8_t bits = 1) {
  bytes.at(place) ^= bits;
  return bytes;
}

struct Known {
  uint32_t logn;
  Bytes key;
  Bytes message;
  Bytes signature;

  explicit Known(const Verification &known)
      : logn(known.logn), key(from_hex(known.key)), message(from_hex(known.message)),
        signature(from_hex(known.signature)) {}

  Case job(const char *name = "valid", Status status = STATUS_VALID) const {
    return {name, record_of(signature, message), status};
  }

  Case signed_by(const char *name, Status status, const Bytes &other) const {
    return {name, record_of(other, message), status};
  }

  Case on_hm(const char *name, Status status) const {
    Bytes hashed = message;
    const Bytes hpub = plain::Shake256(key).read(hawk::hpub_bytes(logn));
    hashed.insert(hashed.end(), hpub.begin(), hpub.end());
    const Bytes hm = plain::Shake256(hashed).read(hawk::HM_BYTES);
    return {name, record_of(signature, hm, flags(JOB_FLAG_HASHED)), status};
  }
};

void check_mixed_batch(const Known &known) {
  const Bytes &signature = known.signature;
  const size_t size = signature.size();
  const size_t first_field = hawk::salt_bytes(known.logn) + hawk::degree(known.logn) / 8;
  Case filled = known.job("ones after the signature's last byte");
  filled.record[(size + 7) / 8] |= ~uint64_t{0} << 8 * (size % 8);
  BENCH.run(
      known.logn,
      {known.on_hm("given hm", STATUS_VALID),
       {"another message", record_of(signature, Bytes(300, 7)), STATUS_INVALID},
       known.signed_by("another salt", STATUS_INVALID, flipped(signature, 0)),
       known.signed_by("another s1", STATUS_INVALID, flipped(signature, first_field)),
       known.signed_by("padding", MALFORMED, flipped(signature, size - 1, 0x80)),
       known.signed_by("zeros", MALFORMED, Bytes(size)),
       known.signed_by("ones", MALFORMED, Bytes(size, 255)),
       known.signed_by("too short", MALFORMED, Bytes(signature.begin(), signature.end() - 1)),
       {"format", record_of(signature, known.message, format(1)), STATUS_JOB_HEADER},
       {"short hm", record_of(signature, known.message, flags(JOB_FLAG_HASHED)), STATUS_JOB_HEADER},
       filled,
       {"cut short", cut_short(known.job().record), STATUS_JOB_TRUNCATED},
       {"missing", {}, STATUS_JOB_TRUNCATED}},
      known.key);
}

// Neighbours differ in their keys alone, so nothing of a key may outlast its job.
void check_own_keys(const Known &known) {
  const Bytes &key = known.key;
  const Case valid = with_key(key, known.job());
  // The lowest bit of q00[1]. A greater change could make q00 negative at a root.
  const Bytes nearly = flipped(key, hawk::degree(known.logn) / 16, 1 << hawk::low_q00(known.logn));
  BENCH.run_with_own_keys(
      known.logn,
      {valid,
       with_key(nearly, known.on_hm("another q00", STATUS_INVALID)),
       with_key(key, known.on_hm("given hm", STATUS_VALID)),
       with_key(flipped(key, key.size() - 1, 0x80), known.job("key padding", STATUS_KEY_ENCODING)),
       with_key(flipped(key, 0), known.job("negative q00[0]", STATUS_KEY_COEFFICIENT)),
       with_key(key, known.signed_by("no signature", MALFORMED, {})),
       valid,
       {"cut short", cut_short(valid.record), STATUS_JOB_TRUNCATED}});
}

Case rare(const Verification &verification, const char *name, Status status) {
  const Known known(verification);
  return with_key(known.key, known.job(name, status));
}

void check_rare_cases() {
  BENCH.run_with_own_keys(8, {rare(INSIDE_A_ROUNDING, "last z that rounds down", STATUS_VALID),
                              rare(OUTSIDE_A_ROUNDING, "first z that rounds up", STATUS_INVALID),
                              rare(SINGULAR, "singular modulo p1", STATUS_KEY_SINGULAR),
                              rare(AT_THE_BOUND, "norm at the bound", STATUS_VALID),
                              rare(ABOVE_THE_BOUND, "norm above the bound", STATUS_INVALID),
                              rare(LARGE_CONSTANT, "large q00[0]", STATUS_KEY_COEFFICIENT)});
  // The batch's key comes before any fault of a job.
  const Known singular(SINGULAR);
  BENCH.run(8,
            {singular.job("singular key", STATUS_KEY_SINGULAR),
             {"missing, under a singular key", {}, STATUS_KEY_SINGULAR}},
            singular.key);
}

} // namespace

int main() {
  const std::vector<Known> all = {Known(RECORD_256), Known(RECORD_512), Known(RECORD_1024)};
  for (const Known &known : all) {
    BENCH.run(known.logn, {known.job()}, known.key);
  }
  for (const Known &known : all) {
    check_mixed_batch(known);
    check_own_keys(known);
  }
  check_rare_cases();
  const std::vector<uint32_t> bad_degrees = {0, 7, 11, 9 + (1 << 16)};
  BENCH.refuse_calls_with_own_keys(9, bad_degrees);
  // The last has the right length in its low bits.
  constexpr uint32_t KEY_BYTES = hawk::PUBLIC_KEY_BYTES_512;
  BENCH.refuse_calls(9, bad_degrees, KEY_BYTES,
                     {0, KEY_BYTES - 1, hawk::PUBLIC_KEY_BYTES_1024, KEY_BYTES + (1 << 17)});
  BENCH.run(8, {all[0].job()}, all[0].key); // no earlier call has left anything behind
  return verdict("hawk_verify");
}
