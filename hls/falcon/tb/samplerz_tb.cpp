// Checks the samplerz top against a plain sequential sampler: on the generator's own bytes, and on
// bytes made to reach what chance does not (ties of every length, large base samples, the ends of a
// buffer). Then checks that bad inputs and a generator that always rejects fail cleanly.
#include <cstdio>
#include <limits>
#include <random>

#include "falcon/interface.hpp"
#include "falcon/tb/plain_sampler.hpp"
#include "falcon/top/samplerz.hpp"
#include "fft/real.hpp"

namespace {

using Bytes = std::vector<uint8_t>;

struct Leaf {
  double mu[2];
  double isigma;
};

constexpr size_t SEED_WORDS = 7;
constexpr size_t GIVEN_BYTES = 8 * (SAMPLERZ_RANDOM_WORDS - SEED_WORDS);
constexpr uint64_t UNTOUCHED = 0x5a5a5a5a5a5a5a5a;

// The standard fixes this engine's output, unlike that of its distributions.
uint64_t draw() {
  static std::mt19937_64 engine(1);
  return engine();
}

double uniform(double low, double high) {
  return low + (high - low) * std::ldexp(static_cast<double>(draw() >> 11), -53);
}

double any_centre() {
  const double special[] = {0.0, -0.0, 1e-300, -1e-300, -2.0, 7.0, -0.5, 16777215.5, -16777215.5};
  return draw() % 8 == 0 ? special[draw() % 9]
                         : std::ldexp(uniform(-1, 1), static_cast<int>(draw() % 28) - 4);
}

std::vector<Leaf> any_leaves(size_t count, uint32_t logn) {
  std::vector<Leaf> leaves(count);
  for (Leaf &leaf : leaves) {
    leaf = {{any_centre(), any_centre()}, uniform(1 / 1.8205, 1 / plain::sigma_min(logn))};
  }
  return leaves;
}

// One call, with buffers of the full depth.
struct Call {
  std::vector<uint64_t> random = std::vector<uint64_t>(SAMPLERZ_RANDOM_WORDS);
  std::vector<uint64_t> samples = std::vector<uint64_t>(SAMPLERZ_SAMPLE_WORDS, UNTOUCHED);
  uint32_t status = 0;

  Call(const std::vector<Leaf> &leaves, uint32_t logn, const Bytes &given, uint64_t counter = 0) {
    std::generate_n(random.begin(), SEED_WORDS - 1, draw);
    random[SEED_WORDS - 1] = counter;
    for (size_t i = 0; i < given.size(); i++) {
      random[SEED_WORDS + i / 8] |= static_cast<uint64_t>(given[i]) << (8 * (i % 8));
    }
    std::vector<uint64_t> words;
    for (const Leaf &leaf : leaves) {
      for (const double value : {leaf.mu[0], leaf.mu[1], leaf.isigma}) {
        words.push_back(real_to_bits(value));
      }
    }
    words.resize(SAMPLERZ_LEAF_WORDS);
    status = samplerz(random.data(), words.data(), samples.data(), logn,
                      static_cast<uint32_t>(leaves.size()), given.empty() ? 0 : 1);
  }
};

bool expect(bool holds, const char *what) {
  if (!holds) {
    std::printf("samplerz: FAILED: %s\n", what);
  }
  return holds;
}

// Whether every sample, the bytes consumed and the status are those of the plain sampler. The leaf
// at index `refused`, if there is one, must fail without consuming a byte.
bool agrees(const std::vector<Leaf> &leaves, uint32_t logn, const Bytes &given, uint64_t counter,
            size_t refused = SAMPLERZ_MAX_LEAVES) {
  const Call call(leaves, logn, given, counter);
  plain::Generator random(call.random.data(), given);
  std::vector<uint64_t> expected;
  for (size_t i = 0; i < leaves.size(); i++) {
    for (const double mu : leaves[i].mu) {
      expected.push_back(i == refused ? SAMPLERZ_FAILED
                                      : real_to_bits(static_cast<double>(
                                            plain::sampler_z(random, mu, leaves[i].isigma, logn))));
    }
  }
  expected.push_back(random.position());
  expected.resize(SAMPLERZ_SAMPLE_WORDS, UNTOUCHED);
  return call.samples == expected &&
         call.status ==
             (refused < leaves.size() ? falcon::STATUS_SIGN_EXHAUSTED : falcon::STATUS_OK);
}

// Writes the bytes of trials whose outcomes are chosen, and the leaves that they are for.
class Script {
public:
  explicit Script(uint32_t logn) : logn_(logn), leaves_(any_leaves(1, logn)) {}

  size_t size() const { return bytes_.size(); }

  // A trial on the edge of a random entry of the base table, whose BerExp bytes tie `ties` times
  // and then miss by `miss`.
  void trial(int ties, int miss) {
    while (size() % 512 >= 503) {
      bytes_.push_back(static_cast<uint8_t>(draw()));
    }
    const int entry = static_cast<int>(draw() % 2 == 0 ? draw() % 2 : draw() % 18);
    const int below = static_cast<int>(draw() % 2);
    const uint64_t low = plain::BASE_DISTRIBUTION[entry].second - static_cast<uint64_t>(below);
    for (int shift = 0; shift < 64; shift += 8) {
      bytes_.push_back(static_cast<uint8_t>(low >> shift));
    }
    bytes_.push_back(plain::BASE_DISTRIBUTION[entry].first);
    bytes_.push_back(static_cast<uint8_t>(draw()));
    const int y = entry + below;
    const Leaf leaf = leaves_.back();
    const uint64_t threshold = plain::threshold(leaf.mu[centre_], leaf.isigma, logn_, y,
                                                (bytes_.back() & 1) != 0 ? 1 + y : -y);
    for (int i = 0; i <= ties && i < 8; i++) {
      const uint8_t wanted = static_cast<uint8_t>(threshold >> (56 - 8 * i));
      bytes_.push_back(static_cast<uint8_t>(wanted + (i == ties ? miss : 0)));
      if (bytes_.back() < wanted) {
        accept();
      }
    }
  }

  // Plain and tied trials up to exactly `position`, 110 to 503 bytes ahead in the same buffer. Near
  // the buffer's end they are rejected by the estimate, so that one window reaches across it.
  void fill_to(size_t position) {
    while (size() < position) {
      trial(static_cast<int>(std::min<size_t>((position - size()) % 11, 7)),
            size() / 100 == 4 ? 3 : -3);
    }
  }

  bool holds() {
    bytes_.resize(GIVEN_BYTES);
    return agrees(leaves_, logn_, bytes_, draw());
  }

private:
  void accept() {
    centre_ = 1 - centre_;
    if (centre_ == 0) {
      leaves_.push_back(any_leaves(1, logn_)[0]);
    }
  }

  uint32_t logn_;
  std::vector<Leaf> leaves_;
  size_t centre_ = 0;
  Bytes bytes_;
};

bool generator_runs_agree() {
  // The second counter carries into its high half, and the third wraps, within a buffer.
  return expect(agrees(any_leaves(512, 9), 9, {}, draw()), "512 leaves") &&
         expect(agrees(any_leaves(1024, 10), 10, {}, 0xffffffe3), "1024 leaves") &&
         expect(agrees(any_leaves(60, 9), 9, {}, 0xfffffffffffffff5), "a counter that wraps");
}

bool near_misses_agree() {
  bool ok = true;
  for (uint32_t logn = 9; logn <= 10; logn++) {
    Script script(logn);
    while (script.size() + 27 <= GIVEN_BYTES) {
      const int misses[] = {-1, -1, -2, -3, 1, 2};
      script.trial(draw() % 3 == 0 ? static_cast<int>(draw() % 9) : 0, misses[draw() % 6]);
    }
    ok = expect(script.holds(), "ties and near misses") && ok;
  }
  return ok;
}

// The last trial of a buffer starts at each offset that can cross the end or drop its tail.
bool buffer_ends_agree() {
  bool ok = true;
  for (size_t start = 491; start <= 503; start++) {
    for (const int ties : {0, 1, 8}) {
      Script script(9);
      script.fill_to(start);
      ok = expect(script.size() == start, "the script reaches its offset") && ok;
      script.trial(ties, ties == 0 ? 3 : -1);
      script.fill_to(700);
      ok = expect(script.holds(), "the end of a buffer") && ok;
    }
  }
  return ok;
}

bool bad_leaves_fail() {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const Leaf bad[] = {{{nan, 0}, 0.6},        {{0, nan}, 0.6},         {{infinity, 0}, 0.6},
                      {{0, -infinity}, 0.6},  {{16777216.0, 0}, 0.6},  {{0, -16777216.0}, 0.6},
                      {{1e300, -1e300}, 0.6}, {{0, 0}, nan},           {{0, 0}, infinity},
                      {{0, 0}, 0.0},          {{0, 0}, -0.6},          {{0, 0}, 1 / 1.8206},
                      {{0, 0}, 1.2},          {{0, 0}, 1 / 1.29828033}};
  bool ok = true;
  for (const Leaf &leaf : bad) {
    std::vector<Leaf> leaves = any_leaves(3, 10);
    leaves[1] = leaf;
    ok = expect(agrees(leaves, 10, {}, 0, 1), "a leaf outside the domain") && ok;
  }
  return ok;
}

bool endless_rejection_fails() {
  const Call call({{{0.5, 0.5}, 0.6}}, 9, Bytes(GIVEN_BYTES, 0xfe));
  return expect(call.status == falcon::STATUS_SIGN_EXHAUSTED &&
                    call.samples[0] == SAMPLERZ_FAILED && call.samples[1] == SAMPLERZ_FAILED &&
                    call.samples[2] >= uint64_t{128} * 11 && call.samples[2] < GIVEN_BYTES,
                "a generator that always rejects");
}

bool refuses(size_t count, uint32_t logn, uint32_t status) {
  const Call call(any_leaves(count, 9), logn, {});
  return expect(call.status == status &&
                    call.samples == std::vector<uint64_t>(SAMPLERZ_SAMPLE_WORDS, UNTOUCHED),
                "bad arguments");
}

} // namespace

int main() {
  const bool results[] = {generator_runs_agree(),
                          near_misses_agree(),
                          buffer_ends_agree(),
                          endless_rejection_fails(),
                          bad_leaves_fail(),
                          refuses(1, 8, falcon::STATUS_BAD_PARAMETER_SET),
                          refuses(0, 9, falcon::STATUS_BAD_COUNT),
                          refuses(SAMPLERZ_MAX_LEAVES + 1, 9, falcon::STATUS_BAD_COUNT)};
  const bool ok = std::all_of(std::begin(results), std::end(results), [](bool b) { return b; });
  std::printf("samplerz: %s\n", ok ? "passed" : "FAILED");
  return ok ? 0 : 1;
}
