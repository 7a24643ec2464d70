// The signer's verdicts at their bounds, and the hints' encoding both ways.
// Usage: mldsa_bounds CHECK.
#include <algorithm>
#include <cstring>
#include <functional>
#include <vector>

#include "../../support/named_checks.hpp"
#include "mldsa/hints.hpp"
#include "mldsa/packing.hpp"
#include "mldsa/sign/encode.hpp"
#include "mldsa/sign/response.hpp"
#include "mldsa/sign/round.hpp"
#include "mldsa/sign/sample.hpp"
#include "streams.hpp"

namespace {

using fips204::Bytes;
using fips204::each;
using fips204::mod;
using fips204::Parameters;
using fips204::Vector;

constexpr bool BY_HALVES = true;
constexpr bool IN_ORDER = false;

// Calls `accepts` with vectors that are zero but for one coefficient, just inside `bound` or on it.
// It stands in each lane of a slice by halves, at either end of the vector.
template <typename Accepts>
void require_bound(const char *what, size_t polynomials, int64_t bound, Accepts accepts) {
  const size_t last = 256 * polynomials - 1;
  for (const size_t at :
       {size_t{0}, size_t{1}, size_t{128}, size_t{129}, last - 129, last - 128, last - 1, last}) {
    for (const int64_t value : {bound - 1, 1 - bound, bound, -bound}) {
      Vector v(polynomials);
      v[at / 256][at % 256] = value;
      require(accepts(v) == (std::abs(value) < bound), what, value);
    }
  }
}

plain::Words read_words_of(WordStream &in, size_t count) {
  plain::Words words(count);
  std::generate(words.begin(), words.end(), [&] { return in.read(); });
  return words;
}

// A third at each end of the range.
Vector short_products(const Parameters &p, size_t polynomials) {
  return each(Vector(polynomials), [&](int64_t) {
    return std::max(-p.beta(), std::min(p.beta(), draw(-3 * p.beta(), 3 * p.beta())));
  });
}

// Any representative that the inverse NTT may give.
Vector as_products(const Vector &v) {
  return each(v, [](int64_t x) { return fips204::centred(x) + draw(0, 1) * fips204::Q; });
}

void check_z() {
  for (const Parameters &p : fips204::SETS) {
    require_bound("add_mask", p.l, p.gamma1 - p.beta(), [&](const Vector &z) {
      const Vector cs1 = short_products(p, p.l);
      mldsa::SliceStream shifts;
      mldsa::MaskStreams masks;
      write_slices(cs1, BY_HALVES, shifts);
      write_slices(fips204::combine(z, cs1, std::minus<>()), BY_HALVES, masks[1]);
      mldsa::Response response = {};
      const bool accepted = mldsa::add_mask(p.level, shifts, masks, 1, response);
      WordStream words;
      mldsa::pack_response(p.level, true, response, words);
      require(read_words_of(words, mldsa::z_words(p.level)) ==
                  words_of(fips204::bit_pack(z, p.gamma1 - 1, p.gamma1)),
              "the words of z", p.level);
      return accepted;
    });
  }
}

// What the signer keeps of a commitment, in its second slot.
struct Commitment {
  Commitment(const Parameters &p, const Vector &w) {
    mldsa::SliceStream in;
    mldsa::SliceStream highs;
    write_slices(as_products(w), BY_HALVES, in);
    mldsa::split_rows(p.level, mldsa::STEP_COMMIT, in, kept, 1, highs);
    read_slices(highs, BY_HALVES, p.k);
  }

  mldsa::Remainders kept = {};
};

// `damage` is added to the last coefficient of c (s1 + 1023 s2).
bool low_bits_pass(const Parameters &p, const Vector &r, int64_t damage = 0) {
  const Vector cs1 = short_products(p, p.k);
  const Vector cs2 = short_products(p, p.k);
  Vector both = fips204::combine(cs1, cs2, [](int64_t a, int64_t b) { return a + 1023 * b; });
  both.back().back() += damage;
  Commitment w(p, fips204::add(r, cs2));
  mldsa::SliceStream in;
  mldsa::SliceStream shifts;
  write_slices(as_products(both), BY_HALVES, in);
  const bool passes = mldsa::subtract_secret(p.level, in, w.kept, 1, shifts);
  const Vector given = read_slices(shifts, BY_HALVES, p.l);
  require(damage != 0 || std::equal(given.begin(), given.end(), cs1.begin()), "c s1", p.level);
  return passes;
}

void check_r0() {
  for (const Parameters &p : fips204::SETS) {
    // In the first interval, which wraps round, and in the last.
    for (const int64_t middle : {int64_t{0}, fips204::Q - 1 - 2 * p.gamma2}) {
      const auto around = [&](const Vector &r0) {
        return each(r0, [&](int64_t low) { return mod(middle + low); });
      };
      require_bound("subtract_secret", p.k, p.gamma2 - p.beta(),
                    [&](const Vector &r0) { return low_bits_pass(p, around(r0)); });
      // Where w and w - c s2 may lie in different intervals.
      for (int64_t low = p.gamma2 - p.beta(); low <= p.gamma2; low++) {
        Vector r0(p.k);
        r0[0][0] = low % 2 == 0 ? low : -low;
        require(!low_bits_pass(p, around(r0)), "low bits at a boundary", low);
      }
    }
    // These leave the bits from which c s1 and c s2 are taken as they are.
    for (const int64_t damage : {1 << 19, -(1 << 19), 1 << 21}) {
      require(!low_bits_pass(p, Vector(p.k), damage), "a product of a damaged key", damage);
    }
  }
}

// The encoded hints, or nothing if the attempt is rejected.
Bytes listed_hints(const Parameters &p, const Vector &r, const Vector &ct0) {
  mldsa::SliceStream in;
  mldsa::SliceStream flags;
  write_slices(as_products(ct0), BY_HALVES, in);
  const bool is_small = mldsa::find_hints(p.level, in, Commitment(p, r).kept, 1, flags);
  write_slices(read_slices(flags, BY_HALVES, p.k), IN_ORDER, flags);

  mldsa::HintPositions positions;
  uint8_t ends[mldsa::MAX_ROWS];
  // As an earlier attempt may have left them.
  std::memset(positions, 0xa5, sizeof positions);
  std::memset(ends, 0xa5, sizeof ends);
  if (!mldsa::list_hints(p.level, flags, positions, ends) || !is_small) {
    return {};
  }
  WordStream words;
  mldsa::pack_hints(p.level, positions, ends, words);
  return plain::bytes_of(read_words_of(words, mldsa::hint_words(p.level)));
}

void check_ct0() {
  for (const Parameters &p : fips204::SETS) {
    require_bound("find_hints", p.k, p.gamma2,
                  [&](const Vector &ct0) { return !listed_hints(p, Vector(p.k), ct0).empty(); });
  }
}

// `count` hints among `span` neighbouring coefficients, from `first` on.
Vector scattered_hints(const Parameters &p, size_t count, size_t first, size_t span) {
  Vector h(p.k);
  for (size_t i = 0; i < span; i++) {
    const bool chosen = draw(1, static_cast<int64_t>(span - i)) <= static_cast<int64_t>(count);
    h[(first + i) / 256][(first + i) % 256] = chosen ? 1 : 0;
    count -= chosen ? 1 : 0;
  }
  return h;
}

// Every number of hints that there can be, so that no counter's wrap looks like a small one.
void check_hint_counts() {
  for (const Parameters &p : fips204::SETS) {
    const size_t size = 256 * p.k;
    // A shift of beta + 2 takes such an r over the boundary.
    const Vector r = each(Vector(p.k), [&](int64_t) { return p.gamma2 - p.beta() - 1; });
    for (size_t count = 0; count <= size; count++) {
      std::vector<Vector> layouts = {scattered_hints(p, count, 0, size)};
      if (count <= p.omega + 2) {
        for (const size_t first : {size_t{0}, size_t{1}, size_t{250}, size - count}) {
          layouts.push_back(scattered_hints(p, count, first, count));
        }
      }
      for (const Vector &h : layouts) {
        Bytes wanted;
        if (count <= p.omega) {
          wanted = fips204::hint_bit_pack(p, h);
          wanted.resize((wanted.size() + 7) / 8 * 8);
        }
        const Vector ct0 = each(h, [&](int64_t hint) { return p.beta() + 1 + hint; });
        require(listed_hints(p, r, ct0) == wanted, "list_hints", count);
      }
    }
  }
}

// Returns whether the encoding is well formed.
bool require_decoding(const Parameters &p, const Bytes &bytes) {
  bool flags[2][mldsa::VECTOR_PAIRS] = {};
  WordStream words;
  write_bytes(bytes, words);
  const bool decodes = mldsa::decode_hints(p.level, words, flags);
  const Vector h = fips204::hint_bit_unpack(p, bytes);
  require(decodes == !h.empty(), "the verdict of decode_hints", p.level);
  // The verifier clears the k rows as it uses them. A flag beyond them would stay.
  for (size_t i = decodes ? 0 : 256 * p.k; i < size_t{2} * mldsa::VECTOR_PAIRS; i++) {
    require(flags[i % 2][i / 2] == (i < 256 * p.k && h[i / 256][i % 256] == 1), "a flag", i);
  }
  return decodes;
}

// Every change of one byte, to encodings of no hints, few, and the most.
void check_hint_decoding() {
  for (const Parameters &p : fips204::SETS) {
    size_t well_formed = 0;
    size_t malformed = 0;
    for (const size_t count : {size_t{0}, p.k, p.omega}) {
      const Bytes sound = fips204::hint_bit_pack(p, scattered_hints(p, count, 0, 256 * p.k));
      for (size_t change = 0; change < 256 * sound.size(); change++) {
        Bytes bytes = sound;
        bytes[change / 256] = static_cast<uint8_t>(change);
        (require_decoding(p, bytes) ? well_formed : malformed)++;
      }
    }
    require(well_formed > 1000 && malformed > 1000, "too few of one verdict", p.level);
  }
}

// The signer's own unpacking, which joins s1 and s2.
void require_joined(const Parameters &p, const Vector &s, const Vector &t0, bool in_range) {
  Vector s1(s.begin(), s.end() - static_cast<ptrdiff_t>(p.k));
  const Vector s2(s.end() - static_cast<ptrdiff_t>(p.k), s.end());
  WordStream s1_words;
  WordStream words;
  write_bytes(fips204::bit_pack(s1, p.eta, p.eta), s1_words);
  write_bytes(fips204::bit_pack(s2, p.eta, p.eta), words);
  write_bytes(fips204::bit_pack(t0, 4095, 4096), words);
  mldsa::SliceStream out;
  require(mldsa::unpack_key(p.level, false, s1_words, words, out) == in_range,
          "the verdict of unpack_key", p.level);
  out.read();
  s1.resize(p.k);
  const Vector both = fips204::combine(s1, s2, [](int64_t a, int64_t b) { return a + 1023 * b; });
  require(read_slices(out, IN_ORDER, p.k) == both && read_slices(out, IN_ORDER, p.k) == t0,
          "a joined secret", p.level);
}

// Every value of a field, at the ends of s1, s2 and t0.
void check_secret_ranges() {
  for (const Parameters &p : fips204::SETS) {
    const size_t shorts = 256 * (p.l + p.k);
    const int64_t fields = p.eta == 2 ? 8 : 16;
    for (const size_t at : {size_t{0}, size_t{1}, 256 * p.l - 2, 256 * p.l - 1, 256 * p.l,
                            256 * p.l + 1, shorts - 2, shorts - 1}) {
      for (int64_t field = 0; field < fields; field++) {
        Vector s = each(Vector(p.l + p.k), [&](int64_t) { return draw(-p.eta, p.eta); });
        s[at / 256][at % 256] = p.eta - field;
        const Vector t0 = each(Vector(p.k), [](int64_t) { return draw(-4095, 4096); });
        WordStream words;
        write_bytes(fips204::bit_pack(s, p.eta, p.eta), words);
        write_bytes(fips204::bit_pack(t0, 4095, 4096), words);
        mldsa::PairStream out;
        mldsa::unpack_secrets(p.level, words, out);
        out.read();
        require(read_pairs(out, s.size()) == s && read_pairs(out, p.k) == t0, "a secret", field);
        require_joined(p, s, t0, field <= 2 * p.eta);
      }
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"z", check_z},
                          {"r0", check_r0},
                          {"ct0", check_ct0},
                          {"hint_counts", check_hint_counts},
                          {"hint_decoding", check_hint_decoding},
                          {"secret_ranges", check_secret_ranges}});
}
