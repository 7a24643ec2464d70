// The stages of key generation whose faults a key would seldom show, against the plain model. A
// stream that is left unread ends the program.
#include <random>

#include "../../support/named_checks.hpp"
#include "haetae/keygen/score.hpp"
#include "haetae/keygen/ternary.hpp"
#include "haetae/tb/haetae_samples.hpp"

namespace {

namespace model = plain_haetae;
using haetae::EnergyPair;
using model::Bytes;
using model::Parameters;
using model::Polynomial;
using model::Vector;

int64_t below(int64_t bound) {
  static std::mt19937_64 engine(54);
  return static_cast<int64_t>(engine() >> 1) % bound;
}

// Ternary as it would be if `block` were all that the hash gave, with zeros after it.
Bytes fields_of(Bytes block) {
  block.resize(block.size() + 52);
  Polynomial fields = {};
  size_t count = 0;
  for (int64_t byte : block) {
    for (size_t digits = byte < 243 ? 5 : 0; digits != 0 && count < 256; digits--, byte /= 3) {
      fields[count++] = 1 - model::centred(byte, 3);
    }
  }
  return model::pack({fields}, 2);
}

// Every byte, and every number of skips up to a whole block. No seed is known to need more than 12.
void check_ternary() {
  for (size_t skips = 0; skips <= 136; skips++) {
    Bytes early(136);
    Bytes late(136);
    for (size_t i = 0; i < 136; i++) {
      early[i] = static_cast<uint8_t>(i < skips ? 243 + i % 13 : (i + 5 * skips) % 243);
      late[i] = static_cast<uint8_t>(i >= 51 && i < 51 + skips ? 255 : below(243));
    }
    WordStream blocks;
    WordStream drawn;
    plain::Words words;
    plain::append_padded(words, model::join({early, late}));
    for (const uint64_t word : words) {
      blocks.write(word);
    }
    haetae::SearchOrders orders = {};
    orders.drawn_rows = 2;
    haetae::sample_ternary(orders, blocks, drawn);
    words.resize(size_t{2} * haetae::TERNARY_WORDS);
    for (uint64_t &word : words) {
      word = drawn.read();
    }
    require(plain::bytes_of(words) == model::join({fields_of(early), fields_of(late)}),
            "the fields after that many skips", static_cast<int64_t>(skips));
  }
}

// Energies are exact to the last bit, which a score rounds away. The constant rows take the FFT's
// values to the top of their widths.
void check_energies() {
  for (const Parameters &p : model::SETS) {
    const size_t rows = p.l - 1;
    haetae::SearchOrders orders = {};
    orders.candidates = static_cast<uint8_t>(haetae::pass_candidates(p.mode));
    orders.s1_rows = static_cast<uint8_t>(orders.candidates * rows);
    hls::stream<haetae::SecretHalves> in;
    hls::stream<EnergyPair> out;
    std::vector<Polynomial> wanted;
    for (size_t candidate = 0; candidate < orders.candidates; candidate++) {
      const int64_t sign = candidate == 1 ? 1 : candidate == 2 ? -1 : 0;
      const Vector s1 =
          model::each(Vector(rows), [&](int64_t) { return sign ? sign : below(3) - 1; });
      const Vector s2 =
          model::each(Vector(rows), [&](int64_t) { return sign ? 2 * sign : below(5) - 2; });
      for (size_t i = 0; i < 128 * rows; i++) {
        const auto at = [&](const Vector &s, size_t half) {
          return static_cast<int8_t>(s[i / 128][i % 128 + 128 * half]);
        };
        in.write({at(s1, 0), at(s1, 1), at(s2, 0), at(s2, 1)});
      }
      wanted.push_back(model::energies(model::join<Vector>({s1, s2})));
    }
    haetae::sum_energies(p.mode, orders, in, out);
    for (const Polynomial &slots : model::reduced(wanted, int64_t{1} << haetae::ENERGY_BITS)) {
      for (size_t j = 0; j < 256; j += 2) {
        const EnergyPair pair = out.read();
        require(pair.even == slots[j] && pair.odd == slots[j + 1], "an energy", p.mode);
      }
    }
  }
}

// A few large slots, with few values among them, so that peaks tie in every way and share pairs.
void check_scores() {
  for (const Parameters &p : model::SETS) {
    for (size_t trial = 0; trial < 3000; trial++) {
      const int64_t top = (int64_t{1} << haetae::ENERGY_BITS) - 1;
      const int64_t step = trial % 2 == 0 ? 1 : 1 << 20;
      Polynomial slots = model::each(Vector(1), [](int64_t) { return below(1 << 27); })[0];
      for (int64_t large = below(9); large != 0; large--) {
        slots[static_cast<size_t>(252 + below(trial % 3 == 0 ? 256 : 8)) % 256] =
            top - step * below(4);
      }
      hls::stream<EnergyPair> energies;
      for (size_t j = 0; j < 256; j += 2) {
        energies.write({static_cast<uint32_t>(slots[j]), static_cast<uint32_t>(slots[j + 1])});
      }
      require(haetae::read_score(p.mode, energies) == model::score(p, slots), "a score", p.mode);
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(
      argc, argv,
      {{"ternary", check_ternary}, {"energies", check_energies}, {"scores", check_scores}});
}
