// fst_writer LAYOUT MHZ FILE turns the changes on its standard input into an FST file, and prints
// the number of cycles. LAYOUT has the lines "scope NAME", "signal NAME BITS" and "end", with the
// signals in the order of their words. The line "clock NAME" adds one that takes no word.
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <fstcpp/fstcpp_writer.h>

#include "changes.hpp"

namespace {

constexpr int8_t PICOSECONDS = -12;

fst::string_view_pair view(const std::string &text) {
  return fst::make_string_view_pair(text.data(), text.size());
}

class Waveform {
public:
  Waveform(std::istream &layout, double megahertz, const std::string &file)
      : writer_(view(file)), half_period_(0.5e6 / megahertz) {
    writer_.setDate(); // or closing would, and overwrite errno
    writer_.setTimecale(PICOSECONDS);
    writer_.setWriter(view("pqflow, simulated by Verilator"));
    for (std::string keyword, name; layout >> keyword;) {
      if (keyword == "end") {
        writer_.upscope();
        continue;
      }
      layout >> name;
      if (keyword == "scope") {
        writer_.setScope(fst::Hierarchy::ScopeType::VCD_MODULE, view(name), view(""));
      } else if (keyword == "clock") {
        clock_ = declare(name, 1);
      } else {
        uint32_t bits = 0;
        layout >> bits;
        add_signal(name, bits);
      }
    }
  }

  void change(const pqflow::Change &change) {
    row_.at(change.index) = change.value;
    const size_t signal = signal_of_word_[change.index];
    if (changed_.empty() || changed_.back() != signal) {
      changed_.push_back(signal);
    }
  }

  // A cycle's values appear at its rising edge, and are those that the next edge takes.
  void end_cycle() {
    clock_edge(2 * cycles_, 1);
    for (const size_t index : changed_) {
      const Signal &signal = signals_[index];
      if (signal.bits <= 64) {
        writer_.emitValueChange(signal.handle, row_[signal.first_word]);
      } else {
        writer_.emitValueChange(signal.handle, &row_[signal.first_word]);
      }
    }
    changed_.clear();
    clock_edge(2 * cycles_ + 1, 0);
    cycles_++;
  }

  // Returns the number of cycles.
  uint64_t close() {
    clock_edge(2 * cycles_, 1);
    writer_.close();
    return cycles_;
  }

private:
  struct Signal {
    fst::Handle handle;
    uint32_t bits;
    size_t first_word;
  };

  fst::Handle declare(const std::string &name, uint32_t bits) {
    const std::string range = bits > 1 ? " [" + std::to_string(bits - 1) + ":0]" : "";
    return writer_.createVar(fst::Hierarchy::VarType::VCD_WIRE,
                             fst::Hierarchy::VarDirection::IMPLICIT, bits, view(name + range), 0);
  }

  void add_signal(const std::string &name, uint32_t bits) {
    const size_t first_word = row_.size();
    row_.resize(first_word + (bits + 63) / 64);
    signal_of_word_.resize(row_.size(), signals_.size());
    signals_.push_back({declare(name, bits), bits, first_word});
  }

  // Each time is rounded by itself, so that a period of no whole picoseconds does not drift.
  void clock_edge(uint64_t half_cycles, uint64_t level) {
    writer_.emitTimeChange(std::llround(static_cast<double>(half_cycles) * half_period_));
    writer_.emitValueChange(clock_, level);
  }

  fst::Writer writer_;
  const double half_period_;
  fst::Handle clock_ = 0;
  std::vector<Signal> signals_;
  std::vector<uint64_t> row_;
  std::vector<size_t> signal_of_word_;
  std::vector<size_t> changed_;
  uint64_t cycles_ = 0;
};

// The library notices a failed write only as it closes the file, and aborts without the cause.
void name_cause(int /*signal*/) {
  std::perror(nullptr);
  std::_Exit(1);
}

uint64_t convert(const std::string &layout_file, double megahertz, const std::string &file) {
  std::ifstream layout(layout_file);
  Waveform waveform(layout, megahertz, file);
  for (pqflow::Change change{}; std::fread(&change, sizeof change, 1, stdin) == 1;) {
    if (change.index == pqflow::END_OF_CYCLE) {
      waveform.end_cycle();
    } else {
      waveform.change(change);
    }
  }
  std::signal(SIGABRT, name_cause);
  return waveform.close();
}

} // namespace

int main(int count, char **arguments) {
  if (count != 4) {
    std::cerr << "usage: fst_writer LAYOUT MHZ FILE\n";
    return 2;
  }
  try {
    std::cout << convert(arguments[1], std::stod(arguments[2]), arguments[3]) << '\n';
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
