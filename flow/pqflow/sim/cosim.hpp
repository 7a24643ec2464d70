// Runs a test bench's calls on the RTL. bench.py writes a stand-in for the top function, which
// hands its arguments to one Cosimulation.
#ifndef PQFLOW_SIM_COSIM_HPP
#define PQFLOW_SIM_COSIM_HPP

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness.hpp"

namespace pqflow {

struct Argument {
  const char *name;
  uint32_t offset;
  uint64_t depth;
};

template <typename Function> struct Signature;
template <typename R, typename... A> struct Signature<R (*)(A...)> {
  using Result = R;
  template <size_t INDEX> using Parameter = std::tuple_element_t<INDEX, std::tuple<A...>>;
};

// A value as the registers hold it.
template <typename T> struct Bits {
  static uint64_t of(T value) { return static_cast<uint64_t>(value); }
  static T from(uint64_t bits) { return static_cast<T>(bits); }
  static std::string text(uint64_t bits) {
    const auto value = static_cast<int64_t>(from(bits));
    return std::is_unsigned<T>::value ? std::to_string(of(from(bits))) : std::to_string(value);
  }
};
template <> struct Bits<void> {
  static void from(uint64_t /*bits*/) {}
  static std::string text(uint64_t /*bits*/) { return ""; }
};
template <> struct Bits<double> {
  static uint64_t of(double value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  static double from(uint64_t bits) {
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
  static std::string text(uint64_t bits) {
    std::ostringstream out;
    out << from(bits);
    return out.str();
  }
};

// One for the whole bench, so that state that leaks from call to call shows.
class Cosimulation {
public:
  // The environment carries the options, so that changing them rebuilds nothing.
  explicit Cosimulation(std::vector<Argument> arguments)
      : arguments_(std::move(arguments)), max_cycles_(option("PQ_COSIM_MAX_CYCLES")) {
    const char *const seed = "PQ_COSIM_STALL_SEED";
    const bool seeded = std::getenv(seed) != nullptr;
    system_ = pq_open_system(seeded, option(seed));
    check(pq_new_design(seeded, option(seed), &design_));
    check(pq_open(system_, design_, &instance_));
    if (const char *const file = std::getenv("PQ_COSIM_PROBES")) {
      std::ostringstream names;
      names << std::ifstream(file).rdbuf();
      check(pq_set_probes(design_, names.str().c_str()));
    }
  }

  template <typename Result, typename... Values> Result call(Values... values) {
    size_t index = 0;
    kind_.clear();
    (void)std::initializer_list<int>{(pass(arguments_[index++], values), 0)...};
    check(pq_write(instance_, CONTROL, START));
    bool done = false;
    check(pq_run_until(instance_, max_cycles_, &done));
    if (!done) {
      check(("no result within " + std::to_string(max_cycles_) + " cycles").c_str());
    }
    const uint64_t cycles = pq_cycles(instance_);
    if (const char *const file = std::getenv("PQ_COSIM_COUNTS")) {
      std::ofstream(file, std::ios::app) << pq_take_counts(design_) << '\n';
    }
    uint32_t low = 0;
    uint32_t high = 0;
    check(pq_read(instance_, RETURN, &low));
    check(pq_read(instance_, RETURN + 4, &high));
    const uint64_t result = uint64_t{high} << 32 | low;
    if (!std::is_void<Result>::value) {
      describe("returns " + Bits<Result>::text(result));
    }
    // bench.py reads this line.
    std::printf("cosim: call %u took %" PRIu64 " cycles%s\n", ++calls_, cycles,
                kind_.empty() ? "" : (" (" + kind_ + ")").c_str());
    std::fflush(stdout);
    return Bits<Result>::from(result);
  }

private:
  static constexpr uint32_t CONTROL = 0x00;
  static constexpr uint32_t RETURN = 0x10;
  static constexpr uint32_t START = 1;
  // Without a depth the RTL reaches whatever the C function could.
  static constexpr uint64_t UNBOUNDED = uint64_t{1} << 32;

  static uint64_t option(const char *name) {
    const char *const text = std::getenv(name);
    return text ? std::strtoull(text, nullptr, 10) : 0;
  }

  void describe(const std::string &part) { kind_ += (kind_.empty() ? "" : ", ") + part; }

  template <typename T> void pass(const Argument &argument, T value) {
    describe(argument.name + ("=" + Bits<T>::text(Bits<T>::of(value))));
    write(argument, value);
  }

  template <typename T> void write(const Argument &argument, T value) {
    const uint64_t bits = Bits<T>::of(value);
    check(pq_write(instance_, argument.offset, static_cast<uint32_t>(bits)));
    if (sizeof value > 4) {
      check(pq_write(instance_, argument.offset + 4, static_cast<uint32_t>(bits >> 32)));
    }
  }

  template <typename T> void pass(const Argument &argument, T *pointer) {
    auto *bytes = static_cast<char *>(const_cast<void *>(static_cast<const void *>(pointer)));
    const uint64_t skew = reinterpret_cast<uintptr_t>(bytes) % 8;
    const uint64_t words = argument.depth ? (skew + argument.depth * sizeof(T) + 7) / 8 : UNBOUNDED;
    pq_map(system_, address_of(argument), reinterpret_cast<uint64_t *>(bytes - skew),
           bytes ? words : 0, !std::is_const<T>::value);
    write(argument, address_of(argument) + skew);
  }

  // Far apart and above 4 GiB.
  static uint64_t address_of(const Argument &argument) { return uint64_t{argument.offset} << 36; }

  void check(const char *message) const {
    if (!message) {
      return;
    }
    std::fflush(stdout);
    std::fprintf(stderr, "cosim: call %u failed: %s\n", calls_ + 1, message);
    for (const Argument &argument : arguments_) {
      if (argument.depth != 0 && std::strstr(message, "mapped")) {
        std::fprintf(stderr, "  %s is at 0x%" PRIx64 " with depth=%" PRIu64 "\n", argument.name,
                     address_of(argument), argument.depth);
      }
    }
    std::_Exit(1);
  }

  const std::vector<Argument> arguments_;
  const uint64_t max_cycles_;
  SystemHandle *system_ = nullptr;
  VerilatedDesign *design_ = nullptr;
  Instance *instance_ = nullptr;
  unsigned calls_ = 0;
  std::string kind_; // of the call under way: its scalar arguments and its result
};

} // namespace pqflow

#endif
