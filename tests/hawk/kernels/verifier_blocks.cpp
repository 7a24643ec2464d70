// The blocks of hawk_verify against plain arithmetic, where a verdict would seldom show an error.
#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "../../support/named_checks.hpp"
#include "bench/plain_shake.hpp"
#include "hawk/verify/verify.hpp"

namespace {

using namespace hawk;
using namespace hawk::verifier;
using plain::Bytes;
using Long = __int128;
using Numbers = std::vector<int64_t>;

constexpr uint32_t DEGREES[] = {8, 9, 10};
constexpr int64_t UNIT = int64_t{1} << 31;
constexpr int64_t MOST_TIGHT = (1 << 30) + (1 << 21);

int64_t between(int64_t least, int64_t most) {
  static std::mt19937_64 draw(1);
  return least + static_cast<int64_t>(draw() % static_cast<uint64_t>(most - least + 1));
}

// As often as not at an end, or next to one.
int64_t extreme(int64_t least, int64_t most) {
  const int64_t kind = between(0, 3);
  return kind == 0   ? least + between(0, 1)
         : kind == 1 ? most - between(0, 1)
                     : between(least, most);
}

int64_t modulo(Long x, int64_t p) { return static_cast<int64_t>((x % p + p) % p); }

template <uint32_t P> void check_residues_of() {
  for (int i = 0; i < 100000; i++) {
    const auto a = static_cast<uint32_t>(extreme(0, P - 1));
    const auto b = static_cast<uint32_t>(extreme(0, P - 1));
    const int64_t wide = extreme(0, (int64_t{1} << 62) - 1);
    require(residue_add<P>(a, b) == modulo(Long{a} + b, P), "sum", i);
    require(residue_subtract<P>(a, b) == modulo(Long{a} - b, P), "difference", i);
    require(residue_multiply<P>(a, b) == modulo(Long{a} * b, P), "product", i);
    require(residue_reduce<P>(wide) == wide % P, "reduction", i);
  }
  for (uint32_t k = 1; k < MAX_N; k++) {
    const int64_t square = modulo(Long{ntt_root<P>(k)} * ntt_root<P>(k), P);
    const int64_t parent = ntt_root<P>(k / 2);
    require(square == modulo(k % 2 == 0 ? parent : -parent, P), "a root's square", k);
    require(modulo(Long{ntt_root<P>(k)} * ntt_inverse_root<P>(k), P) == 1, "inverse root", k);
  }
}

void check_residues() {
  check_residues_of<P1>();
  check_residues_of<P2>();
}

template <uint32_t P> void check_loose_residues_of(double least_bound, double slope) {
  for (int i = 0; i < 200000; i++) {
    const int64_t loose = extreme(-16 * UNIT, 16 * UNIT - 1);
    const int64_t tight = tightened<P>(loose);
    require(modulo(loose - tight, P) == 0 && std::abs(tight) <= MOST_TIGHT, "tightened", loose);

    const int64_t y = extreme(-15 * 8192, 15 * 8192) * (1 << 18) + extreme(-131072, 131071);
    const int64_t w = modulo(extreme(-int64_t{P / 2}, P / 2), P);
    const int64_t product = times_twiddle<P>(y, twiddle_entry<P>(w));
    require(modulo(Long{y} * w - product, P) == 0, "product with a twiddle", i);
    require(static_cast<double>(std::abs(product)) <=
                least_bound * UNIT + slope * static_cast<double>(std::abs(y)),
            "its bound", i);

    std::array<int32_t, 4> f = {};
    for (int32_t &factor : f) {
      factor = static_cast<int32_t>(extreme(-MOST_TIGHT, MOST_TIGHT));
    }
    const Long sum = Long{f[0]} * f[1] + Long{f[2]} * f[3];
    require(sum_of_products(f[0], f[1], f[2], f[3]) == sum, "sum of products", i);
    const int64_t reduced = montgomery_reduce<P>(static_cast<int64_t>(sum));
    require(modulo(Long{reduced} * R<P> - sum, P) == 0 && std::abs(reduced) <= MOST_TIGHT,
            "montgomery_reduce", i);
  }
}

void check_loose_residues() {
  check_loose_residues_of<P1>(0.82, 0.02);
  check_loose_residues_of<P2>(3.38, 0.18);
}

void check_division(int64_t dividend, int64_t divisor) {
  if (std::abs(dividend) >> (DIVIDEND_BITS - 1) != 0) {
    return;
  }
  const Quotient quotient = divide(dividend, static_cast<uint32_t>(divisor));
  require(quotient.overflows == (std::abs(dividend) >= divisor << 32), "overflow", dividend);
  require(quotient.overflows || quotient.value == static_cast<int32_t>(dividend / divisor),
          "quotient", dividend);
}

void check_divider() {
  for (int i = 0; i < 30000; i++) {
    const int64_t divisor = extreme(1, (int64_t{1} << between(2, DIVISOR_BITS)) - 1);
    const int64_t quotients[] = {0, 1, UNIT, 2 * UNIT, between(0, int64_t{1} << between(1, 32))};
    for (const int64_t quotient : quotients) {
      for (const int64_t rest : {int64_t{-1}, int64_t{0}, int64_t{1}, between(0, divisor)}) {
        check_division(quotient * divisor + rest, divisor);
        check_division(-quotient * divisor - rest, divisor);
      }
    }
    check_division(extreme(1 - (int64_t{1} << 60), (int64_t{1} << 60) - 1), divisor);
  }
}

Numbers polynomial(uint32_t logn, int64_t least, int64_t most, bool only_ends) {
  Numbers a(degree(logn));
  for (int64_t &x : a) {
    x = only_ends ? (between(0, 1) != 0 ? least : most) : between(least, most);
  }
  return a;
}

Quad quad_of(const Numbers &a, size_t j) {
  const auto at = [&](size_t k) { return static_cast<int16_t>(a[j + k * a.size() / 4]); };
  return {at(0), at(1), at(2), at(3)};
}

// One layer of b blocks, in place: the real parts, and then the imaginary ones.
void plain_fft_layer(Numbers &v, size_t blocks, bool is_inverse) {
  const size_t half = v.size() / 2;
  const size_t span = half / (2 * blocks);
  for (size_t x = 0; x < half; x += x % span == span - 1 ? span + 1 : 1) {
    const Long c = NARROW_ROOT_REAL[blocks + x / (2 * span)];
    const Long s = NARROW_ROOT_IMAGINARY[blocks + x / (2 * span)];
    const size_t y = x + span;
    const auto cut = [](int64_t value) { return static_cast<int32_t>(value); };
    const Long re = is_inverse ? cut(v[x] - v[y]) : v[y];
    const Long im = is_inverse ? cut(v[half + x] - v[half + y]) : v[half + y];
    const Long z[2] = {is_inverse ? re * c + im * s : re * c - im * s,
                       is_inverse ? im * c - re * s : im * c + re * s};
    for (size_t part = 0; part < 2; part++) {
      int64_t &first = v[part * half + x];
      int64_t &second = v[part * half + y];
      const Long scaled = Long{first} * UNIT;
      first =
          is_inverse ? cut(first + second) >> 1 : static_cast<int64_t>((scaled + z[part]) >> 32);
      second = static_cast<int64_t>((is_inverse ? z[part] : scaled - z[part]) >> 32);
    }
  }
}

// Every bit of both transforms, at the ends of their inputs' ranges too.
void check_ffts() {
  for (const uint32_t logn : DEGREES) {
    const size_t n = degree(logn);
    for (uint32_t trial = 0; trial < 12; trial++) {
      const uint32_t shift = trial / 2;
      const int64_t most = (1 << (14 - shift)) + (shift >= 3 ? 1 : 0);
      Numbers v = polynomial(logn, -most, most, trial % 2 == 0);
      PartsStream in;
      PartsStream out;
      for (size_t step = 0; step < n / 2; step++) {
        in.write(first_fft_step(quad_of(v, step / 2), step % 2 != 0, shift).packed());
      }
      finish_fft(logn, 1, in, out);
      for (int64_t &x : v) {
        x *= 1 << (15 + shift);
      }
      for (size_t blocks = 1; blocks <= n / 4; blocks *= 2) {
        plain_fft_layer(v, blocks, false);
      }
      Numbers z = polynomial(logn, INT32_MIN, INT32_MAX, trial % 2 == 0);
      for (size_t step = 0; step < n / 2; step++) {
        const size_t at = step % 2 * n / 2 + step / 2 * 2;
        const Parts parts = Parts::unpacked(out.read());
        require(parts.x == v[at] && parts.y == v[at + 1], "FFT", static_cast<int64_t>(step));
        in.write(Parts{static_cast<int32_t>(z[at]), static_cast<int32_t>(z[at + 1])}.packed());
      }
      inverse_fft(logn, 1, in, out);
      for (size_t blocks = n / 4; blocks != 0; blocks /= 2) {
        plain_fft_layer(z, blocks, true);
      }
      for (size_t step = 0; step < n / 2; step++) {
        const size_t at = step % 2 * n / 2 + step / 2;
        const Parts parts = Parts::unpacked(out.read());
        require(parts.x == z[at] && parts.y == z[at + n / 4], "inverse",
                static_cast<int64_t>(step));
      }
    }
  }
}

template <uint32_t P> bool are_values(const Numbers &a, size_t step, int64_t x, int64_t y) {
  const auto root = static_cast<int64_t>(root_of_half<P>(a.size() / 2 + step / 2, step % 2));
  int64_t at_root = 0;
  int64_t at_negative = 0;
  for (size_t i = a.size(); i-- != 0;) {
    at_root = (at_root * root + a[i]) % P;
    at_negative = (a[i] - at_negative * root) % P;
  }
  return modulo(at_root * R<P> - x, P) == 0 && modulo(at_negative * R<P> - y, P) == 0 &&
         std::max(std::abs(x), std::abs(y)) <= MOST_TIGHT;
}

void check_ntt() {
  for (const uint32_t logn : DEGREES) {
    const Numbers both[2] = {polynomial(logn, INT16_MIN, INT16_MAX, false),
                             polynomial(logn, INT16_MIN, INT16_MAX, true)};
    QuadStream known;
    QuadStream unused;
    for (size_t j = 0; j < 2 * size_t{quad_count(logn)}; j++) {
      known.write(quad_of(both[j / quad_count(logn)], j % quad_count(logn)));
    }
    LooseStream started;
    LooseStream values;
    start_ntt(logn, false, 1, known, unused, started);
    finish_ntt(logn, 1, started, values);
    for (const Numbers &a : both) {
      for (size_t step = 0; step < a.size() / 2; step++) {
        const LoosePair pair = LoosePair::unpacked(values.read());
        require(are_values<P1>(a, step, pair.x.p1, pair.y.p1) &&
                    are_values<P2>(a, step, pair.x.p2, pair.y.p2),
                "value", static_cast<int64_t>(step));
      }
    }
  }
}

template <uint32_t P> int32_t times_r(Long x) { return centred<P>(modulo(x * R<P>, P)); }

// The verdict on terms whose weighted sums are `sum_1` and `sum_2`. Value `zero` of q00, counted
// through both primes, is zero if there is one.
uint8_t weighed(uint32_t logn, int64_t sum_1, int64_t sum_2, size_t zero = SIZE_MAX) {
  const size_t n = degree(logn);
  Numbers q00 = polynomial(logn, 1, P2 - 1, false);
  if (zero < n) {
    q00[zero] = 0;
  }
  TightStream terms;
  for (size_t j = 0; j < n / 2; j++) {
    terms.write({times_r<P1>(q00[j]), times_r<P2>(q00[n / 2 + j])});
  }
  for (size_t i = 0; i < n; i++) {
    const size_t j = i / 4 * 2 + i % 2;
    const int64_t share = between(-UNIT, UNIT);
    terms.write({times_r<P1>(Long{i == n - 1 ? sum_1 : share} * q00[j]),
                 times_r<P2>(Long{i == n - 1 ? sum_2 : share} * q00[n / 2 + j])});
    sum_1 -= share;
    sum_2 -= share;
  }
  hls::stream<uint8_t> verdicts;
  weigh_terms(logn, false, 1, terms, verdicts);
  return verdicts.read();
}

void check_weights() {
  for (const uint32_t logn : DEGREES) {
    const int64_t half = step_count(logn);
    const int64_t most = half * norm_bound(logn);
    for (const int64_t sum : {int64_t{0}, half, most}) {
      require(weighed(logn, sum, sum) == STATUS_VALID, "short", sum);
    }
    for (const int64_t sum : {most + half, -half, half / 2, most - 1}) {
      require(weighed(logn, sum, sum) == STATUS_INVALID, "long or fractional", sum);
    }
    require(weighed(logn, half, 2 * half) == STATUS_INVALID, "residues that differ", logn);
    for (const int64_t zero : {int64_t{0}, half - 1, half, 2 * half - 1}) {
      require(weighed(logn, 0, 0, zero) == STATUS_KEY_SINGULAR, "singular", zero);
    }
  }
}

// The bits of a code of s1 after its salt, whatever their number.
std::vector<bool> rice_bits(const Numbers &values, uint32_t low) {
  std::vector<bool> bits;
  bits.reserve(values.size());
  for (const int64_t x : values) {
    bits.push_back(x < 0);
  }
  for (size_t i = 0; i < values.size() * low; i++) {
    bits.push_back((std::max(values[i / low], ~values[i / low]) >> i % low & 1) != 0);
  }
  for (const int64_t x : values) {
    bits.resize(bits.size() + (std::max(x, ~x) >> low));
    bits.push_back(true);
  }
  return bits;
}

// Whether the decoder takes those bits as a signature. It must then give `values`.
bool decodes(uint32_t logn, const std::vector<bool> &bits, const Numbers &values) {
  Bytes bytes(signature_bytes(logn));
  for (size_t i = 0; i < std::min<size_t>(bits.size(), 8 * (bytes.size() - salt_bytes(logn)));
       i++) {
    bytes[salt_bytes(logn) + i / 8] |= static_cast<uint8_t>(bits[i] ? 1 << i % 8 : 0);
  }
  bytes.resize(8 * size_t{signature_words(logn)}, static_cast<uint8_t>(between(0, 255)));
  plain::Words words;
  plain::append_padded(words, bytes);
  WordStream in;
  for (const uint64_t word : words) {
    in.write(word);
  }
  CoefficientStream out;
  hls::stream<bool> verdicts;
  decode_signatures(logn, 1, in, out, verdicts);
  const bool is_sound = verdicts.read();
  for (const int64_t value : values) {
    const int64_t decoded = out.read();
    require(!is_sound || decoded == value, "coefficient", value);
  }
  return is_sound;
}

// Codes that end on each of the last 70 bits, and beyond them, with runs of every length at every
// place in a chunk.
void check_rice_decoder() {
  for (const uint32_t logn : DEGREES) {
    const uint32_t low = low_s1(logn);
    const int64_t room = 8 * int64_t{signature_bytes(logn) - salt_bytes(logn)};
    for (int64_t length = room - 70; length < room + 20; length++) {
      Numbers values = polynomial(logn, -(1 << low), (1 << low) - 1, false);
      int64_t zeros = length - int64_t{degree(logn)} * (2 + low);
      for (size_t i = 0; zeros != 0; i = (i + 37) % values.size()) {
        const int64_t run = std::min(zeros, extreme(0, 15));
        values[i] += (values[i] < 0 ? -run : run) * (1 << low);
        zeros -= run;
      }
      std::vector<bool> bits = rice_bits(values, low);
      require(decodes(logn, bits, values) == (length <= room), "length", length - room);
      for (int64_t stray = length; stray < room; stray += between(1, 9)) {
        bits.resize(length);
        bits.resize(stray);
        bits.push_back(true);
        require(!decodes(logn, bits, values), "padding", stray - length);
      }
    }
    for (size_t at = 0; at < 34; at++) {
      for (const int64_t run : {15, 16, 17, 31, 32, 33}) {
        Numbers values(degree(logn));
        values[at] = run << low;
        require(decodes(logn, rice_bits(values, low), values) == (run < 16), "run", run);
      }
    }
  }
}

// hpub after messages of every length up to two blocks.
void check_hashes() {
  for (const uint32_t logn : DEGREES) {
    hls::stream<HashRequest> requests;
    WordStream in;
    const auto noise = [&](uint32_t size) {
      Bytes bytes(8 * size_t{words_for(size)});
      std::generate(bytes.begin(), bytes.end(), [] { return between(0, 255); });
      plain::Words words;
      plain::append_padded(words, bytes);
      for (const uint64_t word : words) {
        in.write(word);
      }
      bytes.resize(size);
      return bytes;
    };
    const auto hash = [](Bytes first, const Bytes &second, size_t size) {
      first.insert(first.end(), second.begin(), second.end());
      return plain::Shake256(first).read(size);
    };
    requests.write({public_key_bytes(logn), HASH_KEY});
    const Bytes hpub = hash(noise(public_key_bytes(logn)), {}, hpub_bytes(logn));
    constexpr uint16_t LENGTHS = 280;
    plain::Words expected;
    for (uint32_t length = 0; length < LENGTHS; length++) {
      requests.write({length, HASH_MESSAGE});
      requests.write({0, HASH_SALT});
      const Bytes hm = hash(noise(length), hpub, HM_BYTES);
      plain::append_padded(expected, hash(hm, noise(salt_bytes(logn)), degree(logn) / 4));
    }
    WordStream parities;
    make_hashes(logn, LENGTHS, requests, in, parities);
    for (size_t i = 0; i < expected.size(); i++) {
      require(parities.read() == expected[i], "h", static_cast<int64_t>(i / 2 / bit_words(logn)));
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"residues", check_residues},
                          {"loose_residues", check_loose_residues},
                          {"divider", check_divider},
                          {"ffts", check_ffts},
                          {"ntt", check_ntt},
                          {"weights", check_weights},
                          {"rice_decoder", check_rice_decoder},
                          {"hashes", check_hashes}});
}
