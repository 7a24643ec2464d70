// The signer's stages against the plain signer, on inputs that no known seed gives them. A stream
// that is left unread ends the program.
#include <random>

#include "../../support/named_checks.hpp"
#include "hawk/sign/encoder.hpp"
#include "hawk/sign/gauss.hpp"
#include "hawk/tb/plain_hawk_signer.hpp"

namespace {

namespace model = plain_signer;
using model::Bytes;
using model::Vector;

constexpr uint32_t DEGREES[] = {8, 9, 10};

// Each entry, the draws that differ from it in one bit or by one, and the least and the greatest of
// each length: with either sign, and either value of the unused bit.
void check_sampler() {
  constexpr uint64_t TOP = uint64_t{1} << 63;
  for (uint32_t row = 0; row < 6; row++) {
    const uint32_t logn = hawk::MIN_LOGN + row / 2;
    const bool odd = row % 2 != 0;
    for (uint32_t k = 0; k < hawk::GAUSS_ENTRIES; k++) {
      const auto check = [=](uint32_t high, uint64_t low) {
        for (const uint64_t sign : {uint64_t{0}, TOP}) {
          for (const uint32_t unused : {0U, 0x8000U}) {
            const auto bits = static_cast<uint16_t>(high ^ unused);
            const hawk::Sample given = hawk::gauss_sample(logn, odd, bits, low ^ sign);
            const int32_t wanted = model::sample(logn, odd ? 1 : 0, bits, low ^ sign);
            require(given.value == wanted, "a sample", 100 * row + k);
            require(given.square == static_cast<uint32_t>(wanted * wanted), "a square", row);
          }
        }
      };
      const uint32_t high = hawk::GAUSS_HIGH[row][k];
      const uint64_t low = hawk::GAUSS_LOW[row][k];
      for (const uint64_t near : {low - 1, low, low + 1}) {
        check(high, near);
      }
      for (uint32_t bit = 0; bit < 63; bit++) {
        check(high, low ^ uint64_t{1} << bit);
        check(high ^ 1U << bit % 15, low);
        check(0, uint64_t{1} << bit);
        check(0, (uint64_t{2} << bit) - 1);
        check(1U << bit % 15, 0);
        check((1U << bit % 15) - 1, TOP - 1);
      }
    }
  }
  require(hawk::gauss_sample(9, false, 0, TOP).value == -26, "the largest sample", 0);
}

struct Fate {
  bool is_retried;
  uint32_t status; // of the record, if there is one
  Bytes signature; // likewise
};

Bytes salt_of(uint32_t logn) { return plain::Shake256({}).read(hawk::salt_bytes(logn)); }

// Of one attempt, in slot 5 of a window that starts at job 100.
Fate encode(uint32_t logn, const Vector &doubled, uint8_t attempt = 0) {
  hawk::TicketStream tickets;
  WordStream salts;
  hawk::DoubledStream values;
  WordStream records;
  tickets.write({5, ip::STATUS_OK, false, false});
  tickets.write({});
  Bytes salt = salt_of(logn);
  salt.resize(size_t{8} * hawk::salt_words(logn));
  for (size_t at = 0; at < salt.size(); at += 8) {
    salts.write(model::number_of(model::part(salt, at, 8)));
  }
  for (const int32_t value : doubled) {
    values.write(static_cast<int16_t>(value));
  }
  flush(tickets);
  flush(values);
  flush(salts, hawk::SALTS_DEPTH);

  hawk::Retries retries = {0, 0};
  hawk::encode_attempts(logn, {0, 100, 0, 1, attempt, false}, tickets, salts, values, records,
                        retries);
  if (retries.jobs != 0) {
    require(retries.jobs == 1 && retries.slots == 1U << 5, "the slot of a retry", logn);
    return {true, 0, {}};
  }
  require(records.read() == 105, "the job's number", logn);
  plain::Words words(hawk::signature_words(logn));
  for (uint64_t &word : words) {
    word = records.read();
  }
  return {false, static_cast<uint32_t>(records.read()), plain::bytes_of(words)};
}

// Returns whether it has a signature.
bool check_encoding(uint32_t logn, const Vector &s1, long long where) {
  Vector doubled = s1;
  for (int32_t &value : doubled) {
    value *= 2;
  }
  Bytes wanted = model::encoded(logn, salt_of(logn), s1);
  const bool is_signed = !wanted.empty();
  wanted.resize(size_t{8} * hawk::signature_words(logn));
  require(encode(logn, doubled).is_retried != is_signed, "whether it is tried again", where);
  const Fate last = encode(logn, doubled, hawk::MAX_ATTEMPTS - 1);
  require(last.status == (is_signed ? ip::STATUS_OK : ip::STATUS_SIGN_EXHAUSTED), "status", where);
  require(last.signature == wanted, "the signature", where);
  return is_signed;
}

// Both ends of the range at both ends of s1, and values whose run would wrap to a short one.
void check_range() {
  for (const uint32_t logn : DEGREES) {
    const int32_t end = 1 << hawk::high_s1(logn);
    for (const size_t place : {size_t{0}, size_t{hawk::degree(logn)} - 1}) {
      for (const int32_t value : {-3072, -2 * end, -end - 1, -end, end - 1, end, 2 * end, 3072}) {
        Vector s1(hawk::degree(logn), -3);
        s1[place] = value;
        const bool is_in_range = -end <= value && value < end;
        require(check_encoding(logn, s1, value) == is_in_range, "the range", value);
      }
    }
  }
}

// The runs grow a bit at a time to well beyond their room, and then to the most.
void check_size() {
  std::minstd_rand draw(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const uint32_t logn : DEGREES) {
    const int32_t step = 1 << hawk::low_s1(logn);
    const uint32_t room = hawk::room_for_runs(logn);
    Vector s1(hawk::degree(logn));
    for (int32_t &value : s1) {
      value = static_cast<int32_t>(draw()) % (2 * step) - step;
    }
    for (uint32_t bits = hawk::degree(logn); bits < room + 200; bits++) {
      if (bits + 130 > room || bits % 64 < 2) {
        require(check_encoding(logn, s1, bits) == (bits <= room), "the size", bits);
      }
      int32_t &value = s1[draw() % s1.size()];
      value += value < 0 ? -step : step;
    }
    require(!check_encoding(logn, Vector(s1.size(), 16 * step - 1), 0), "the longest runs", logn);
    require(check_encoding(logn, Vector(s1.size()), 0), "the shortest runs", logn);
  }
}

void check_lost_bit() {
  for (const uint32_t logn : DEGREES) {
    for (const size_t place : {size_t{0}, size_t{hawk::degree(logn)} - 1}) {
      Vector doubled(hawk::degree(logn), 6);
      doubled[place] = -1;
      const Fate fate = encode(logn, doubled);
      require(fate.status == ip::STATUS_KEY_PARITY, "a lost bit", logn);
      require(fate.signature == Bytes(fate.signature.size()), "a record of zeros", logn);
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  return run_named_check(argc, argv,
                         {{"sampler", check_sampler},
                          {"range", check_range},
                          {"size", check_size},
                          {"lost_bit", check_lost_bit}});
}
