// The blocks of hawk_keygen against wider arithmetic, and the rejections that no known seed
// reaches.
#include <algorithm>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

#include "../../support/named_checks.hpp"
#include "bench/plain_shake.hpp"
#include "hawk/keygen/keygen.hpp"

namespace {

using namespace hawk;
using namespace hawk::solver;
using Long = __int128;
using Pairs = std::vector<std::pair<int64_t, int64_t>>;

constexpr Long ONE = Long{1} << 32;

// Every pair of some extremes, and seeded numbers of every length.
Pairs operands() {
  const int64_t extremes[] = {0,         1,         -1,         2,         -3,
                              INT32_MAX, INT32_MIN, UINT32_MAX, 1LL << 32, -(1LL << 32),
                              1LL << 33, INT64_MAX, INT64_MIN};
  Pairs pairs;
  for (const int64_t a : extremes) {
    for (const int64_t b : extremes) {
      pairs.emplace_back(a, b);
    }
  }
  std::mt19937_64 draw(1);
  const auto number = [&] {
    const auto bits = static_cast<int64_t>(draw());
    return bits >> draw() % 64;
  };
  for (int i = 0; i < 20000; i++) {
    const int64_t a = number();
    pairs.emplace_back(a, number());
  }
  return pairs;
}

Wide plain_times(Wide a, Wide b) {
  return static_cast<Wide>(Long{static_cast<int64_t>(a)} * static_cast<int64_t>(b) >> 32);
}

void wide() {
  Wide c = 0;
  Wide d = 0;
  for (const auto &pair : operands()) {
    const int64_t a = pair.first;
    const int64_t b = pair.second;
    require(times(a, b) == plain_times(a, b), "product", a);
    require(average(a, b) == Wide(static_cast<int64_t>(Long{a} + b + 1) >> 1), "average", a);
    require(half_difference(a, b) == average(a, 0 - Wide(b)), "half the difference", a);
    require(nearest(a) == static_cast<int32_t>((Long{a} + ONE / 2) >> 32), "rounding", a);
    const WideComplex z = product_terms({Wide(a), Wide(b)}, {c, d}).product();
    const Wide p = plain_times(a, c);
    const Wide q = plain_times(b, d);
    require(z.re == p - q && z.im == plain_times(Wide(a) + b, c + d) - p - q, "complex", a);
    c = a;
    d = b;
  }
}

Long size_of(Long x) { return x < 0 ? -x : x; }

void divider() {
  Pairs pairs = operands();
  for (const int64_t b : {1, -1, 3, -77777, INT32_MAX}) {
    // Either side of an overflow, and ties.
    pairs.insert(pairs.end(), {{b * (1LL << 31), b},
                               {b * (1LL << 31) - 1, b},
                               {b * (1LL << 31) + 1, b},
                               {b, 1LL << 33},
                               {b, -(1LL << 33)}});
  }
  DividerRing ring;
  clear_ring(ring);
  for (size_t i = 0; i < pairs.size() + DIVIDER_STAGES; i++) {
    const auto &pair = pairs[i % pairs.size()];
    const LongDivision begun = begin_division(pair.first, pair.second, i % 3 == 0);
    const Wide quotient = turn_ring(ring, true, begun);
    for (uint32_t lap = 1; lap < DIVIDER_LAPS; lap++) {
      turn_ring(ring, false, begun);
    }
    if (i >= DIVIDER_STAGES) {
      const size_t at = i - DIVIDER_STAGES;
      const Long a = at % 3 == 0 ? -Long{pairs[at].first} : pairs[at].first;
      const Long b = pairs[at].second;
      const bool overflows = size_of(a) >= size_of(b) << 31;
      require(has_quotient(begin_division(pairs[at].first, pairs[at].second, false)) != overflows,
              "overflow", at);
      if (!overflows) {
        const Long size = (2 * ONE * size_of(a) + size_of(b)) / (2 * size_of(b));
        require(quotient == Wide((a < 0) != (b < 0) ? -size : size), "quotient", at);
      }
    }
  }
}

// Two coefficients a side, of three words, at every point.
void windows() {
  std::mt19937_64 draw(2);
  for (uint32_t trial = 0; trial < 20000; trial++) {
    const auto point = static_cast<uint8_t>(trial % 247);
    Long numbers[4];
    int length = 0;
    for (uint32_t i = 0; i < 4; i++) {
      const Long high = Long{static_cast<int64_t>(draw())} * ONE * ONE;
      const Long bits = high | draw();
      numbers[i] = bits >> (35 + draw() % 93);
      for (uint32_t word = 0; word < 3; word++) {
        solver_work[i / 2][2 * word + i % 2] =
            stored_word(static_cast<uint32_t>(numbers[i] >> 31 * word), word == 2);
      }
      while (numbers[i] >> length != numbers[i] >> 127) {
        length++;
      }
    }
    const WindowSizes sizes =
        read_windows({0, 2, 1, point, false, true}, solver_tower, solver_work, solver_spectra);
    require(sizes.height == length && sizes.fit == (length < 62), "sizes", trial);
    for (uint32_t i = 0; i < 4; i++) {
      const auto whole = static_cast<int64_t>(numbers[i] * ONE >> std::min<int>(point, 127));
      const WideComplex slot = slot_of(solver_spectra, i / 2 == 1, 0);
      require((i % 2 == 1 ? slot.im : slot.re) ==
                  Wide(point % 31 == 0 ? wrap_signed<63>(whole) : whole),
              "window", trial);
    }
  }
}

// Seeds that end anywhere in a block, and later pieces of their streams.
void stream() {
  static Text text;
  for (const uint16_t words : {2, 15, 16, 17, 18, 33, 34, 1024}) {
    const plain::Bytes seed = plain::Shake256({1}).read(8 * words);
    std::memcpy(&text[SEED_PLACE], seed.data(), seed.size());
    plain::Shake256 expected(seed);
    for (uint16_t skipped = 0; skipped != 18 * STREAM_WORDS; skipped += STREAM_WORDS) {
      run_hash(stream_hash(words, skipped), text);
      require(plain::bytes_of({&text[STREAM_PLACE], &text[STREAM_PLACE + STREAM_WORDS]}) ==
                  expected.read(8 * STREAM_WORDS),
              "stream", words);
    }
  }
}

// A polynomial, as its powers and their coefficients.
using Terms = std::vector<std::pair<uint32_t, int32_t>>;

void put(uint32_t side, uint32_t region, const Terms &terms) {
  std::fill_n(&solver_work[side][region], MAX_N, 0);
  for (const auto &term : terms) {
    solver_work[side][region + term.first] = term.second;
  }
}

bool passes(uint32_t logn, Step step, const Terms &f, const Terms &g, const Terms &big_f = {},
            const Terms &big_g = {}) {
  put(0, KEY_REGION, f);
  put(1, KEY_REGION, g);
  put(0, EVEN_REGION, big_f);
  put(1, EVEN_REGION, big_g);
  Progress now = {step, 0, 0, 1, 0, 0};
  uint8_t height = 0;
  return take_step(logn, now, height);
}

// A check for each degree, each sign, and a power at either end.
template <typename Check> void everywhere(Check check) {
  for (uint32_t logn = MIN_LOGN; logn <= MAX_LOGN; logn++) {
    for (const int32_t sign : {1, -1}) {
      check(logn, sign, 1);
      check(logn, sign, degree(logn) - 1);
    }
  }
}

void solution_range() {
  everywhere([](uint32_t logn, int32_t sign, uint32_t at) {
    for (const int32_t size : {127, 128}) {
      // With f = 1 and g = 0 any F will do, and with f = 0 and g = 1 any G.
      const Terms any = {{at, sign * size}};
      require(passes(logn, CHECK, {{0, 1}}, {}, any, {{0, 1}}) == (size == 127), "F", logn);
      require(passes(logn, CHECK, {}, {{0, 1}}, {{0, -1}}, any) == (size == 127), "G", logn);
    }
  });
}

void equation() {
  everywhere([](uint32_t logn, int32_t sign, uint32_t at) {
    const Terms f = {{0, 2}};
    const Terms g = {{0, 1}, {at, 2}};
    const Terms big_f = {{0, 1}};
    require(passes(logn, CHECK, f, g, big_f, {{0, 1}, {at, 1}}), "a solution", logn);
    require(!passes(logn, CHECK, f, g, big_f, {{0, 1 + sign}, {at, 1}}), "constant term", logn);
    require(!passes(logn, CHECK, {{0, 1}}, {}, {}, {{0, 1 + sign}}), "0 or 2", logn);
    require(!passes(logn, CHECK, {{0, 1}}, {}, {}, {{0, 1}, {at, sign}}), "another term", logn);
  });
}

// a a* + b b* has `value` at that power, for a = unit + (value / unit) x^at and b = 1 + the rest.
std::pair<Terms, Terms> with_gram_term(uint32_t at, int32_t value, int32_t unit) {
  return {{{0, unit}, {at, value / unit}}, {{0, 1}, {at, value % unit}}};
}

void q00_range() {
  everywhere([](uint32_t logn, int32_t sign, uint32_t at) {
    const int32_t limit = logn == 10 ? 1024 : 512;
    for (const int32_t size : {limit - 1, limit}) {
      const auto key = with_gram_term(at, sign * size, 32);
      require(passes(logn, Q00, key.first, key.second) == (size < limit), "q00", logn);
    }
    // 181^2 + 6 is 2^15 - 1.
    require(passes(logn, Q00, {{at, 181}}, {{0, 2}, {1, 1}, {2, 1}}), "below 2^15", logn);
    require(!passes(logn, Q00, {{at, 181}}, {{0, 2}, {1, 1}, {2, 1}, {3, 1}}), "2^15", logn);
  });
}

void q01_range() {
  everywhere([](uint32_t logn, int32_t sign, uint32_t at) {
    const int32_t limit = logn == 8 ? 2048 : logn == 9 ? 4096 : 16384;
    for (const int32_t size : {limit - 1, limit}) {
      for (const uint32_t power : {0U, at}) {
        const Terms big_f = {{power, sign * (size / 256)}};
        const Terms big_g = {{power, sign * (size % 256)}};
        require(passes(logn, Q01, {{0, 256}}, {{0, 1}}, big_f, big_g) == (size < limit), "q01",
                logn);
      }
    }
  });
}

// The constant term is far above the limit, and is not tested.
void q11_range() {
  everywhere([](uint32_t logn, int32_t sign, uint32_t at) {
    const int32_t limit = logn == 8 ? 8192 : logn == 9 ? 32768 : 131072;
    for (const int32_t size : {limit - 1, limit}) {
      const auto big = with_gram_term(at, sign * size, 512);
      require(passes(logn, Q11, {}, {}, big.first, big.second) == (size < limit), "q11", logn);
    }
  });
}

// x - z, for the root z of x^n + 1 that an odd exponent names.
template <uint32_t P> Terms vanishing(uint32_t logn, uint32_t exponent) {
  const int64_t root = residue_power<P>(ZETA<P>, exponent << (MAX_LOGN - logn));
  return {{0, static_cast<int32_t>(root > P / 2 ? P - root : -root)}, {1, 1}};
}

bool invertible(uint32_t logn, const Terms &f, const Terms &q00) {
  static Residues modulo_p1;
  static Residues modulo_p2;
  put(0, KEY_REGION, f);
  put(1, GRAM_REGION, q00);
  return is_invertible(logn, solver_work, modulo_p1, modulo_p2);
}

void singular() {
  const Terms one = {{0, 1}};
  for (uint32_t logn = MIN_LOGN; logn <= MAX_LOGN; logn++) {
    for (uint32_t exponent = 1; exponent < 2 * degree(logn); exponent += 2) {
      Terms at_p1 = vanishing<P1>(logn, exponent);
      const Terms at_p2 = vanishing<P2>(logn, exponent);
      require(!invertible(logn, one, at_p1), "q00 modulo p1", exponent);
      require(!invertible(logn, one, at_p2), "q00 modulo p2", exponent);
      require(!invertible(logn, at_p1, one), "f modulo p1", exponent);
      at_p1[0].second++;
      require(invertible(logn, at_p2, at_p1), "f modulo p2, and q00 beside a root", exponent);
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"wide", wide},
                          {"divider", divider},
                          {"windows", windows},
                          {"stream", stream},
                          {"solution_range", solution_range},
                          {"equation", equation},
                          {"q00_range", q00_range},
                          {"q01_range", q01_range},
                          {"q11_range", q11_range},
                          {"singular", singular}});
}
