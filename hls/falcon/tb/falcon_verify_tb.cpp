// Checks `falcon_verify` on valid, damaged and malformed jobs at both degrees.
//
// No secret key is needed. Under the key h = 23 anyone can sign, by dividing the point by 23, and
// s2 has about the size of a real signature. Under a random key, a given point is made to fit s1
// and s2.
//
// The first four calls are the ones to time: one signature of a 33-byte message at degree 512 and
// 1024, then a batch of 64 at each.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "falcon/tb/plain_verifier.hpp"
#include "falcon/tops.hpp"

namespace {

using namespace falcon;
using plain::Bytes;
using plain::Integers;
using plain::Words;

constexpr size_t JOBS_DEPTH = 16384;
constexpr size_t RESULTS_DEPTH = 128;
constexpr size_t KEY_DEPTH = 225;
constexpr uint64_t UNTOUCHED = 0xa5a5a5a5a5a5a5a5;
constexpr int64_t WEAK_KEY = 23;

class BitWriter {
public:
  explicit BitWriter(Bytes start) : bytes_(std::move(start)) {}

  void put(int64_t field, int64_t width) {
    for (; width-- > 0; bits_++) {
      if (bits_ % 8 == 0) {
        bytes_.push_back(0);
      }
      bytes_.back() |= static_cast<uint8_t>((field >> width & 1) << (7 - bits_ % 8));
    }
  }
  const Bytes &bytes() const { return bytes_; }

private:
  Bytes bytes_;
  size_t bits_ = 0;
};

Bytes encode_key(const Integers &h, uint32_t logn) {
  BitWriter writer({static_cast<uint8_t>(logn)});
  for (const int64_t coefficient : h) {
    writer.put(coefficient, 14);
  }
  return writer.bytes();
}

// Unlike a signer, this also encodes coefficients that are out of range.
Bytes encode(Bytes nonce, const Integers &s2, uint32_t format, uint32_t logn) {
  nonce.insert(nonce.begin(), (format == FORMAT_CT ? 0x50 : 0x30) + logn);
  BitWriter writer(nonce);
  for (const int64_t coefficient : s2) {
    if (format == FORMAT_CT) {
      writer.put(coefficient, 12);
    } else {
      writer.put(coefficient < 0 ? 1 : 0, 1);
      writer.put(std::llabs(coefficient), 7);
      writer.put(1, std::llabs(coefficient) / 128 + 1);
    }
  }
  Bytes signature = writer.bytes();
  if (format == FORMAT_PADDED && signature.size() < padded_signature_bytes(logn)) {
    signature.resize(padded_signature_bytes(logn));
  }
  return signature;
}

struct Batch {
  Words jobs;
  Words statuses; // expected
  Bytes own_key;  // if any, that of the jobs added from now on

  void add(const Bytes &signature, const Bytes &message, uint64_t format, uint64_t flags,
           uint32_t status) {
    jobs.push_back(uint64_t{message.size()} << JOB_MESSAGE_SHIFT |
                   uint64_t{signature.size()} << JOB_BLOB_SHIFT | format << JOB_FORMAT_SHIFT |
                   flags << JOB_FLAGS_SHIFT);
    plain::append_padded(jobs, own_key);
    plain::append_padded(jobs, signature);
    plain::append_padded(jobs, message);
    statuses.push_back(status);
  }
};

struct Signed {
  Bytes signature;
  Bytes message; // or point
};

class Bench {
public:
  explicit Bench(uint32_t logn)
      : logn_(logn), n_(degree(logn)), random_(logn), weak_h_(n_), random_h_(draw(Q / 2)) {
    weak_h_[0] = WEAK_KEY;
    for (int64_t &coefficient : random_h_) {
      coefficient += Q / 2;
    }
  }

  int failures() const { return failures_; }

  void valid_signatures(size_t count) {
    Batch batch;
    for (size_t i = 0; i < count; i++) {
      const Signed job = sign(33, FORMAT_PADDED);
      batch.add(job.signature, job.message, FORMAT_ANY, 0, STATUS_VALID);
    }
    run("valid signatures", encode_key(weak_h_, logn_), batch);
  }

  // With the nonce, a message of 96 bytes fills a block. The longest outlasts every FIFO.
  void formats_and_messages() {
    Batch batch;
    uint32_t format = FORMAT_CT;
    for (const size_t size : {0, 1, 7, 8, 95, 96, 97, 231, 232, 9001}) {
      format = format % 3 + 1;
      Signed job = sign(size, format);
      batch.add(job.signature, job.message, format, 0, STATUS_VALID);
      job.message.push_back(0);
      batch.add(job.signature, job.message, FORMAT_ANY, 0, STATUS_INVALID);
      batch.add(job.signature, {}, format == FORMAT_CT ? FORMAT_COMPRESSED : FORMAT_CT, 0,
                STATUS_SIGNATURE_MALFORMED);
    }
    run("formats and messages", encode_key(weak_h_, logn_), batch);
  }

  void norms_and_ranges() {
    Batch batch;
    const int64_t bound = norm_bound(logn_);
    for (const uint32_t format : {FORMAT_PADDED, FORMAT_COMPRESSED, FORMAT_CT}) {
      const auto add = [&](const Integers &s2, int64_t norm, uint32_t status) {
        const Signed job = fit_point(s2, norm, format);
        batch.add(job.signature, job.message, FORMAT_ANY, JOB_FLAG_HASHED, status);
      };
      Integers s2 = draw(200);
      s2.front() = 2047;
      s2.back() = -2047;
      add(s2, bound, STATUS_VALID);
      add(s2, bound + 1, STATUS_INVALID);
      add(s2, (int64_t{1} << 32) + 1000, STATUS_INVALID);
      s2.back() = -2048;
      add(s2, bound, STATUS_SIGNATURE_MALFORMED);
      add(Integers(n_, -2047), int64_t{3} << 32, STATUS_INVALID); // the longest that decodes
    }
    run("norms and ranges", encode_key(random_h_, logn_), batch);
  }

  void damaged_signatures() {
    Batch batch;
    for (size_t i = 0; i < 36; i++) {
      const uint32_t format = i % 3 + 1;
      Signed job = sign(5, format);
      damage(job.signature, i / 3);
      const Bytes nonce(&job.signature[1], &job.signature[1 + NONCE_BYTES]);
      const Integers c = plain::hash_to_point(nonce, job.message, logn_);
      const uint32_t claimed = random_() % 2 == 0 ? uint32_t{FORMAT_ANY} : format;
      batch.add(job.signature, job.message, claimed, 0,
                plain::verify_point(weak_h_, c, job.signature, claimed, logn_));
    }
    run("damaged signatures", encode_key(weak_h_, logn_), batch);
  }

  void refused_records() {
    const Signed good = sign(33, FORMAT_COMPRESSED);
    const Bytes key = encode_key(weak_h_, logn_);
    Bytes point(2 * n_);
    point[2 * n_ - 2] = Q % 256;
    point[2 * n_ - 1] = Q / 256;
    Batch batch;
    batch.add(good.signature, good.message, FORMAT_CT + 1, 0, STATUS_JOB_HEADER);
    batch.add(good.signature, good.message, FORMAT_ANY, 2, STATUS_JOB_HEADER);
    batch.add(good.signature, good.message, FORMAT_ANY, JOB_FLAG_HASHED, STATUS_JOB_HEADER);
    batch.add(Bytes(MAX_SIGNATURE_BYTES + 1), {}, FORMAT_ANY, 0, STATUS_JOB_HEADER);
    batch.add(Bytes(MAX_SIGNATURE_BYTES, 0x30 + logn_), {}, FORMAT_ANY, 0,
              STATUS_SIGNATURE_MALFORMED);
    batch.add(good.signature, point, FORMAT_ANY, JOB_FLAG_HASHED, STATUS_JOB_POINT);
    for (const size_t size : {0, 40, 41, 48, 49}) {
      batch.add(Bytes(size, 0x30 + logn_), good.message, FORMAT_ANY, 0, STATUS_SIGNATURE_MALFORMED);
    }
    batch.add(good.signature, good.message, FORMAT_ANY, 0, STATUS_VALID);

    Batch spare = batch;
    spare.jobs.resize(spare.jobs.size() + 700, UNTOUCHED);
    run("words after the last record", key, spare);
    Batch cut = batch;
    cut.jobs.pop_back();
    cut.statuses.back() = STATUS_JOB_TRUNCATED;
    cut.statuses.push_back(STATUS_JOB_TRUNCATED);
    run("a record cut short", key, cut);
    batch.jobs[0] |= uint64_t{UINT32_MAX} << JOB_MESSAGE_SHIFT;
    batch.statuses.assign(batch.statuses.size(), STATUS_JOB_TRUNCATED);
    run("the longest message", key, batch);
  }

  void bad_keys() {
    const Signed good = sign(33, FORMAT_PADDED);
    const auto refuse = [&](const Bytes &key, uint32_t status) {
      Batch batch;
      batch.add(good.signature, good.message, FORMAT_ANY, 0, status);
      batch.add({}, {}, FORMAT_ANY, 0, status);
      run("a bad key", key, batch);
    };
    for (const size_t position : {size_t{0}, n_ / 2 - 1, n_ / 2, n_ - 1}) {
      Integers h = weak_h_;
      h[position] = Q;
      refuse(encode_key(h, logn_), STATUS_KEY_COEFFICIENT);
    }
    refuse(encode_key(weak_h_, logn_ ^ 3), STATUS_KEY_HEADER);
    refuse(Bytes(public_key_bytes(logn_), 0xff), STATUS_KEY_HEADER);
  }

  // A bad key fails its own job alone, and comes before any other fault of a whole record.
  void own_keys() {
    const Signed good = sign(33, FORMAT_PADDED);
    const Signed long_one = sign(2000, FORMAT_CT);
    const Signed fitted = fit_point(draw(200), norm_bound(logn_), FORMAT_COMPRESSED);
    const Bytes weak_key = encode_key(weak_h_, logn_);
    const Bytes random_key = encode_key(random_h_, logn_);
    const Bytes bad_header = encode_key(weak_h_, logn_ ^ 3);
    Integers too_large = weak_h_;
    too_large.back() = Q;

    Batch batch;
    const auto add = [&](const Bytes &key, const Signed &job, uint64_t flags, uint32_t status) {
      batch.own_key = key;
      batch.add(job.signature, job.message, FORMAT_ANY, flags, status);
    };
    add(bad_header, good, 0, STATUS_KEY_HEADER);
    add(weak_key, good, 0, STATUS_VALID);
    add(random_key, fitted, JOB_FLAG_HASHED, STATUS_VALID);
    add(weak_key, long_one, 0, STATUS_VALID);
    add(random_key, good, 0, STATUS_INVALID);
    add(encode_key(too_large, logn_), good, 0, STATUS_KEY_COEFFICIENT);
    add(weak_key, fitted, JOB_FLAG_HASHED, STATUS_INVALID);
    add(weak_key, good, 2, STATUS_JOB_HEADER);
    add(bad_header, good, 2, STATUS_KEY_HEADER);
    add(weak_key, {}, 0, STATUS_SIGNATURE_MALFORMED);
    add(bad_header, {}, 0, STATUS_KEY_HEADER);
    add(weak_key, good, 0, STATUS_VALID);

    Batch spare = batch;
    spare.jobs.resize(spare.jobs.size() + 700, UNTOUCHED);
    run("own keys, and words after the last record", {}, spare);
    batch.jobs.pop_back();
    batch.statuses.back() = STATUS_JOB_TRUNCATED;
    batch.statuses.push_back(STATUS_JOB_TRUNCATED);
    run("own keys, and a record cut short", {}, batch);
  }

  void bad_arguments() {
    const uint32_t key_bytes = public_key_bytes(logn_);
    const auto refuse = [&](uint32_t logn, uint32_t count, uint32_t job_words,
                            uint32_t result_words, uint32_t bytes, uint32_t status) {
      const Words jobs(JOBS_DEPTH);
      const Words key(KEY_DEPTH);
      Words results(RESULTS_DEPTH, UNTOUCHED);
      const uint32_t returned = falcon_verify(jobs.data(), results.data(), logn, count, job_words,
                                              result_words, key.data(), bytes);
      expect("a bad argument", 0, returned, status);
      expect("results of a refused call", 0, results[0], UNTOUCHED);
    };
    refuse(logn_ ^ 2, 1, 1, 1, key_bytes, STATUS_BAD_PARAMETER_SET);
    refuse(logn_ + 2 * SELECT_OWN_KEYS, 1, 1, 1, key_bytes, STATUS_BAD_PARAMETER_SET);
    refuse((logn_ ^ 2) + SELECT_OWN_KEYS, 1, 1, 1, key_bytes, STATUS_BAD_PARAMETER_SET);
    refuse(IDENTIFY + SELECT_OWN_KEYS, 1, 1, 1, key_bytes, STATUS_BAD_PARAMETER_SET);
    refuse(logn_, 0, 1, 1, key_bytes, STATUS_BAD_COUNT);
    refuse(logn_, MAX_BATCH + 1, JOBS_DEPTH, 1, key_bytes, STATUS_BAD_COUNT);
    refuse(logn_, 2, 1, 2, key_bytes, STATUS_BAD_JOB_WORDS);
    refuse(logn_, 1, MAX_JOB_WORDS + 1, 1, key_bytes, STATUS_BAD_JOB_WORDS);
    refuse(logn_, 2, 2, 1, key_bytes, STATUS_BAD_RESULT_WORDS);
    refuse(logn_, 1, 1, 1, key_bytes - 1, STATUS_KEY_LENGTH);
  }

private:
  Bytes random_bytes(size_t size) {
    Bytes bytes(size);
    for (uint8_t &byte : bytes) {
      byte = static_cast<uint8_t>(random_());
    }
    return bytes;
  }

  Integers draw(int64_t limit) {
    Integers a(n_);
    for (int64_t &coefficient : a) {
      coefficient = static_cast<int64_t>(random_()) % (2 * limit + 1) - limit;
    }
    return a;
  }

  // Under weak_h_.
  Signed sign(size_t message_bytes, uint32_t format) {
    const Bytes nonce = random_bytes(NONCE_BYTES);
    const Bytes message = random_bytes(message_bytes);
    Integers s2 = plain::hash_to_point(nonce, message, logn_);
    for (int64_t &coefficient : s2) {
      coefficient = plain::centred(coefficient) / WEAK_KEY;
    }
    return {encode(nonce, s2, format, logn_), message};
  }

  // Under random_h_: a point for which (s1, s2) has exactly this squared norm.
  Signed fit_point(const Integers &s2, int64_t norm, uint32_t format) {
    for (const int64_t coefficient : s2) {
      norm -= coefficient * coefficient;
    }
    Bytes point;
    for (const int64_t product : plain::negacyclic_product(s2, random_h_)) {
      const int64_t s1 = std::min<int64_t>(Q / 2, static_cast<int64_t>(std::sqrt(norm)));
      norm -= s1 * s1;
      const int64_t c = (plain::centred(product + (random_() % 2 == 0 ? s1 : -s1)) + Q) % Q;
      point.push_back(c % 256);
      point.push_back(c / 256);
    }
    return {encode(random_bytes(NONCE_BYTES), s2, format, logn_), point};
  }

  void damage(Bytes &signature, size_t how) {
    const uint8_t bit = 1 << random_() % 8;
    const size_t place = 41 + random_() % 500;
    switch (how) {
    case 0:
      signature[0] ^= bit;
      break;
    case 1:
      signature.pop_back();
      break;
    case 2:
      signature.push_back(0);
      break;
    case 3:
      signature.back() ^= 1;
      break;
    case 4: // minus zero, or -2048 in the CT format
      signature[41] = 0x80;
      signature[42] = signature[0] >> 4 == 5 ? signature[42] & 0x0f : signature[42] | 0x80;
      break;
    case 5: // a run that would wrap a small counter
      std::fill_n(&signature[place], 5, 0);
      break;
    default:
      signature[place] ^= bit;
    }
  }

  void expect(const char *what, size_t index, uint64_t got, uint64_t expected) {
    if (got != expected) {
      std::printf("FAIL: degree %zu, %s, item %zu: got %llu, expected %llu\n", n_, what, index,
                  static_cast<unsigned long long>(got), static_cast<unsigned long long>(expected));
      failures_++;
    }
  }

  // `key` is empty if the jobs have their own.
  void run(const char *what, const Bytes &key, Batch batch) {
    const uint32_t selector = logn_ + (batch.own_key.empty() ? 0 : SELECT_OWN_KEYS);
    const size_t count = batch.statuses.size();
    const size_t job_words = batch.jobs.size();
    if (job_words > JOBS_DEPTH || count > RESULTS_DEPTH) {
      std::printf("FAIL: %s exceed the depth of the ports\n", what);
      std::exit(1);
    }
    Words key_words;
    plain::append_padded(key_words, key);
    key_words.resize(KEY_DEPTH, UNTOUCHED);
    batch.jobs.resize(JOBS_DEPTH, UNTOUCHED);
    batch.statuses.resize(RESULTS_DEPTH, UNTOUCHED);
    Words results(RESULTS_DEPTH, UNTOUCHED);
    const uint32_t status = falcon_verify(batch.jobs.data(), results.data(), selector, count,
                                          job_words, count, key_words.data(), key.size());
    expect(what, count, status, STATUS_OK);
    for (size_t i = 0; i < RESULTS_DEPTH; i++) {
      expect(what, i, results[i], batch.statuses[i]);
    }
  }

  uint32_t logn_;
  size_t n_;
  std::mt19937 random_;
  Integers weak_h_;
  Integers random_h_;
  int failures_ = 0;
};

} // namespace

int main() {
  Bench benches[] = {Bench(9), Bench(10)};
  for (const size_t count : {1, 64}) {
    for (Bench &bench : benches) {
      bench.valid_signatures(count);
    }
  }
  int failures = 0;
  for (Bench &bench : benches) {
    bench.formats_and_messages();
    bench.norms_and_ranges();
    bench.damaged_signatures();
    bench.refused_records();
    bench.bad_keys();
    bench.own_keys();
    bench.bad_arguments();
    failures += bench.failures();
  }
  std::printf("falcon_verify: %s\n", failures == 0 ? "all checks pass" : "FAILED");
  return failures == 0 ? 0 : 1;
}
