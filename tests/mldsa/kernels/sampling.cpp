// ML-DSA's samplers on streams that SHAKE would take too long to give. Usage: mldsa_sampling CHECK.
//
// A kernel's stream ends the program if it is read while empty, or is left with data.
#include <algorithm>
#include <array>
#include <vector>

#include "../../support/named_checks.hpp"
#include "mldsa/challenge.hpp"
#include "mldsa/expand_a.hpp"
#include "mldsa/expand_s.hpp"
#include "mldsa/sign/ball.hpp"
#include "mldsa/sign/sample.hpp"
#include "streams.hpp"

namespace {

using fips204::Bytes;
using fips204::Parameters;
using fips204::Q;
using fips204::Reader;
using fips204::Vector;

// Which candidates of a stream are to be accepted.
using Pattern = std::vector<bool>;

// Each has 256 accepted candidates, and then `AFTER` more that a sampler must not take.
std::vector<Pattern> patterns() {
  constexpr size_t AFTER = 256;
  std::vector<Pattern> all;
  // The 256th falls on every place of a group of words. The rejected ones come first, or just
  // before it, and what follows it is accepted or not.
  for (size_t rejected = 0; rejected <= 32; rejected++) {
    for (const size_t at : {0, 1, 255}) {
      for (const bool after : {true, false}) {
        Pattern pattern(256, true);
        pattern.insert(pattern.begin() + at, rejected, false);
        pattern.insert(pattern.end(), AFTER, after);
        all.push_back(pattern);
      }
    }
  }
  // Long streams. The last is longer than a 16-bit count of its words.
  for (const int64_t one_in : {2, 2, 2, 3, 10, 100, 5000}) {
    Pattern pattern;
    for (size_t accepted = 0; accepted < 256; accepted += pattern.back() ? 1 : 0) {
      pattern.push_back(draw(1, one_in) == 1);
    }
    pattern.insert(pattern.end(), AFTER, true);
    all.push_back(pattern);
  }
  return all;
}

// As the sponge does: the quota ends the stream, and sees some more words after that. `needed` is
// the bytes that the standard reads.
void squeeze(const Bytes &bytes, size_t needed, mldsa::ShortQuota quota, ShakeStream &out) {
  const plain::Words words = words_of(bytes);
  size_t count = 0;
  while (!quota.met()) {
    quota.count(words.at(count));
    out.write({words[count++], quota.met()});
  }
  require(count == (needed + 7) / 8, "the words of a quota", needed);
  for (size_t i = 0; i <= SHAKE_EXIT_DELAY; i++) {
    quota.count(words.at(count + i));
    require(quota.met(), "a quota that does not stay met", needed);
  }
}

// Half of the candidates are at an end of their range. Bit 23 is to be ignored.
Bytes uniform_stream(const Pattern &pattern) {
  Bytes bytes;
  for (const bool accepted : pattern) {
    const int64_t lowest = accepted ? 0 : Q;
    const int64_t highest = accepted ? Q - 1 : (1 << 23) - 1;
    const int64_t choices[] = {lowest, highest, draw(lowest, highest), draw(lowest, highest)};
    const int64_t value = choices[draw(0, 3)];
    const int64_t candidate = value | draw(0, 1) << 23;
    for (const int shift : {0, 8, 16}) {
      bytes.push_back(static_cast<uint8_t>(candidate >> shift));
    }
  }
  return bytes;
}

// As the core does. Zeros, which are accepted, follow the bytes.
void squeeze_groups(const Bytes &bytes, size_t needed, mldsa::GroupStream &out) {
  plain::Words words = words_of(bytes);
  words.resize(words.size() + 256);
  mldsa::UniformQuota quota;
  size_t used = 0;
  for (; !quota.met(); used += mldsa::Group::WORDS) {
    mldsa::Group group = mldsa::Group::of(&words.at(used));
    quota.count(group);
    group.last = quota.met();
    out.write(group);
  }
  require(8 * used >= needed, "a quota that is met too soon", needed);
  for (size_t i = 0; i < SHAKE_RESTART_DELAY; i++) {
    quota.count(mldsa::Group::of(&words.at(used + mldsa::Group::WORDS * i)));
    require(quota.met(), "a quota that does not stay met", needed);
  }
}

void check_uniform() {
  const std::vector<Pattern> all = patterns();
  const size_t entries = fips204::SET_44.k * fips204::SET_44.l;
  const size_t matrices = (all.size() + entries - 1) / entries;
  mldsa::GroupStream groups;
  Vector wanted;
  for (size_t i = 0; i < matrices * entries; i++) {
    const Bytes bytes = uniform_stream(all[i % all.size()]);
    Reader reader(bytes);
    wanted.push_back(fips204::rej_ntt_poly(reader));
    squeeze_groups(bytes, reader.position(), groups);
  }
  mldsa::PairStream out;
  mldsa::sample_uniform<1>(44, matrices, groups, out);
  for (size_t i = 0; i < wanted.size(); i++) {
    require(read_pairs(out, 1)[0] == wanted[i], "sample_uniform", i);
  }
}

template <uint32_t COUNT> struct Chunk {
  static constexpr uint32_t WORDS = COUNT;
  std::array<uint64_t, COUNT> words;
  bool last;

  static Chunk of(const uint64_t *words) {
    Chunk chunk = {};
    std::copy_n(words, COUNT, chunk.words.begin());
    return chunk;
  }
};

// Met by one chunk in 32, so that hashes end on every chunk of a block, and after many blocks.
class ChanceQuota {
public:
  bool met() const { return met_; }
  template <typename Any> void count(const Any &chunk) { met_ = met_ || chunk.words[0] % 32 == 0; }

private:
  bool met_ = false;
};

constexpr uint16_t LARGEST_NUMBER = 400;

class NumbersDown {
public:
  bool any() const { return number_ >= 0; }
  uint16_t value() const { return static_cast<uint16_t>(number_); }
  void step() { number_--; }

private:
  int32_t number_ = LARGEST_NUMBER;
};

template <uint32_t RATE_WORDS, uint32_t SEED_WORDS, uint32_t CHUNK_WORDS> void check_hashes() {
  uint64_t seed[SEED_WORDS];
  std::generate_n(seed, SEED_WORDS, [] { return draw(0, INT64_MAX - 1); });
  hls::stream<Chunk<CHUNK_WORDS>> out;
  shake_nonstop<RATE_WORDS, ChanceQuota>(seed, NumbersDown(), out);

  for (int32_t number = LARGEST_NUMBER; number >= 0; number--) {
    Bytes message = plain::bytes_of(plain::Words(seed, seed + SEED_WORDS));
    message.insert(message.end(),
                   {static_cast<uint8_t>(number), static_cast<uint8_t>(number >> 8)});
    plain::Shake<size_t{8} * RATE_WORDS> hash(message);
    for (ChanceQuota quota; !quota.met();) {
      const plain::Words wanted = words_of(hash.read(size_t{8} * CHUNK_WORDS));
      const Chunk<CHUNK_WORDS> chunk = out.read();
      require(std::equal(wanted.begin(), wanted.end(), chunk.words.begin()), "a chunk", number);
      quota.count(chunk);
      require(chunk.last == quota.met(), "the mark of the last chunk", number);
    }
  }
}

void check_nonstop() {
  check_hashes<SHAKE128_RATE_WORDS, 4, 3>();
  check_hashes<SHAKE256_RATE_WORDS, 8, 1>();
}

Bytes short_stream(const Parameters &p, const Pattern &pattern) {
  const int64_t first_rejected = p.eta == 2 ? 15 : 9;
  Bytes bytes((pattern.size() + 1) / 2);
  for (size_t i = 0; i < pattern.size(); i++) {
    const int64_t half_byte = pattern[i] ? draw(0, first_rejected - 1) : draw(first_rejected, 15);
    bytes[i / 2] |= static_cast<uint8_t>(half_byte << i % 2 * 4);
  }
  return bytes;
}

void check_short() {
  const std::vector<Pattern> all = patterns();
  for (const Parameters &p : fips204::SETS) {
    const size_t keys = (all.size() + p.k + p.l - 1) / (p.k + p.l);
    ShakeStream squeezed;
    Vector wanted;
    for (size_t i = 0; i < keys * (p.k + p.l); i++) {
      const Bytes bytes = short_stream(p, all[i % all.size()]);
      Reader reader(bytes);
      wanted.push_back(fips204::rej_bounded_poly(p, reader));
      squeeze(bytes, reader.position(), mldsa::ShortQuota(p.eta), squeezed);
    }
    WordStream out;
    mldsa::sample_short(p.level, keys, squeezed, out);
    for (size_t i = 0; i < wanted.size(); i++) {
      uint64_t word = 0;
      for (size_t j = 0; j < 256; j++) {
        word = j % 16 == 0 ? out.read() : word >> 4;
        require(p.eta - mldsa::short_field(word & 15, p.eta == 4) == wanted[i][j], "sample_short",
                i);
      }
    }
  }
}

constexpr size_t CHALLENGE_BYTES = size_t{8} * mldsa::CHALLENGE_WORDS;

Bytes random_bytes(size_t size) {
  Bytes bytes(size);
  std::generate(bytes.begin(), bytes.end(), [] { return static_cast<uint8_t>(draw(0, 255)); });
  return bytes;
}

fips204::Polynomial kernel_challenge(const Parameters &p, const Bytes &bytes,
                                     bool is_complete = true) {
  WordStream words;
  mldsa::PairStream out;
  write_bytes(bytes, words);
  mldsa::sample_challenge(p.level, words, out);
  const fips204::Polynomial c = read_pairs(out, 1)[0];

  // The signer's form, over what an earlier attempt has left.
  uint64_t packed[mldsa::PACKED_CHALLENGE_WORDS];
  std::fill_n(packed, mldsa::PACKED_CHALLENGE_WORDS, ~uint64_t{0});
  write_bytes(bytes, words);
  mldsa::place_challenge(p.level, {mldsa::STEP_COMMIT, 0, 0, 0, 0}, words, packed);
  mldsa::unpack_challenge(packed, out);
  const fips204::Polynomial placed = read_pairs(out, 1)[0];
  require(placed == c || !is_complete, "place_challenge", p.level);
  return c;
}

// The signs, `rejected` bytes that are one too large for the first place, and then `choose(i)` for
// each place i.
template <typename Choose>
Bytes challenge_stream(const Parameters &p, size_t rejected, Choose choose) {
  Bytes bytes = random_bytes(8);
  bytes.insert(bytes.end(), rejected, static_cast<uint8_t>(257 - p.tau));
  for (int64_t i = 256 - static_cast<int64_t>(p.tau); i < 256; i++) {
    bytes.push_back(static_cast<uint8_t>(choose(i)));
  }
  bytes = fips204::join({bytes, random_bytes(CHALLENGE_BYTES)});
  bytes.resize(CHALLENGE_BYTES);
  return bytes;
}

void check_challenge() {
  // The limit that table 3 of the standard allows.
  static_assert(CHALLENGE_BYTES >= 221, "SampleInBall gives up too early");
  for (const Parameters &p : fips204::SETS) {
    // Every length of stream, up to the one that needs the last byte.
    for (size_t rejected = 0; 8 + rejected + p.tau <= CHALLENGE_BYTES; rejected++) {
      for (const Bytes &bytes :
           {challenge_stream(p, rejected, [](int64_t i) { return i; }),
            challenge_stream(p, rejected, [](int64_t i) { return i - 1; }),
            challenge_stream(p, rejected, [](int64_t) { return 0; }),
            challenge_stream(p, rejected, [](int64_t i) { return draw(190, i); }),
            challenge_stream(p, rejected, [](int64_t i) { return draw(0, i); }),
            random_bytes(CHALLENGE_BYTES)}) {
        require(kernel_challenge(p, bytes) == fips204::sample_in_ball(p, Reader(bytes)),
                "sample_challenge", rejected);
      }
    }
    // One byte short, it still ends, and takes exactly its words.
    const size_t too_many = CHALLENGE_BYTES - 8 - p.tau + 1;
    const auto c =
        kernel_challenge(p, challenge_stream(p, too_many, [](int64_t i) { return i; }), false);
    require(std::count(c.begin(), c.end(), 0) == static_cast<int64_t>(257 - p.tau),
            "a stream that runs out", p.level);
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"uniform", check_uniform},
                          {"nonstop", check_nonstop},
                          {"short", check_short},
                          {"challenge", check_challenge}});
}
