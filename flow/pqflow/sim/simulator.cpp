#include "simulator.hpp"

#include <cstdarg>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

#include "prelude.hpp"

namespace {

// What the design has said about a deadlock, one line for each blocked access.
thread_local std::string deadlock_report;

[[noreturn]] void stop(const char *file, int line, const char *why) {
  throw std::runtime_error(std::string("the Verilog stopped at ") + (file ? file : "?") + ":" +
                           std::to_string(line) + ": " + why);
}

} // namespace

int pq_print(const char *format, ...) {
  char text[4096];
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (std::string(text).rfind("deadlock:", 0) != 0) {
    std::fputs(text, stderr);
  } else if (deadlock_report.find(text) == std::string::npos) {
    deadlock_report += text;
  }
  return length;
}

void vl_fatal(const char *filename, int linenum, const char * /*hier*/, const char *msg) {
  stop(filename, linenum, msg);
}
void vl_finish(const char *filename, int linenum, const char * /*hier*/) {
  stop(filename, linenum, "$finish");
}
void vl_stop(const char *filename, int linenum, const char * /*hier*/) {
  stop(filename, linenum, "$stop");
}

namespace pqflow {
namespace {

constexpr uint32_t CONTROL = 0x00;
constexpr uint32_t START = 1;
constexpr int RESET_CYCLES = 16; // what AMD's AXI guidelines ask for
constexpr uint32_t PATIENCE = 1000;
constexpr uint32_t MOST_DELAY = 3;

std::unique_ptr<VerilatedContext> make_context(std::optional<uint64_t> seed) {
  auto context = std::make_unique<VerilatedContext>();
  context->threads(1);
  if (seed) {
    context->randReset(2);
    // Verilator takes a positive int, and reads 0 as "any".
    context->randSeed(static_cast<int>(*seed % INT32_MAX) + 1);
  }
  return context;
}

void check_response(uint8_t response, uint32_t offset) {
  if (response != 0) {
    throw std::runtime_error("AXI-Lite error response at offset " + std::to_string(offset));
  }
}

} // namespace

Simulator::Simulator(std::optional<uint64_t> seed)
    : stalls_(seed), memory_(stalls_), context_(make_context(seed)), model_(*context_) {
  reset();
}

Simulator::~Simulator() { Verilated::threadContextp(context_.get()); }

void Simulator::reset() {
  Verilated::threadContextp(context_.get());
  inputs_ = {};
  inputs_.reset = true;
  for (int i = 0; i < RESET_CYCLES; i++) {
    model_.cycle(inputs_, outputs_);
  }
  inputs_.reset = false;
  memory_.reset();
  running_ = false;
  deadlock_report.clear();
}

void Simulator::tick() {
  Verilated::threadContextp(context_.get());
  inputs_.bus = memory_.pins();
  model_.cycle(inputs_, outputs_);
  memory_.clock(outputs_.bus);
  if (!running_) {
    if (memory_.busy()) {
      throw std::runtime_error("the IP uses the bus while it is idle");
    }
    return;
  }
  cycles_++;
  if (outputs_.done) {
    running_ = false;
    if (memory_.busy()) {
      throw std::runtime_error("the IP signalled done before its bus transfers had ended");
    }
  } else if (outputs_.deadlock) {
    model_.cycle(inputs_, outputs_); // the report may come an edge after the flag
    std::string report = "deadlock after " + std::to_string(cycles_) + " cycles\n";
    report += std::exchange(deadlock_report, {});
    report.erase(report.find_last_not_of('\n') + 1);
    throw std::runtime_error(report);
  }
}

void Simulator::check_patience(uint32_t waited, uint32_t offset) const {
  if (waited > PATIENCE) {
    throw std::runtime_error("no AXI-Lite response at offset " + std::to_string(offset) +
                             " within " + std::to_string(PATIENCE) + " cycles");
  }
}

void Simulator::write(uint32_t offset, uint32_t value) {
  ControlInputs &master = inputs_.control;
  const ControlOutputs &slave = outputs_.control;
  const uint32_t address_delay = stalls_.up_to(MOST_DELAY);
  const uint32_t data_delay = stalls_.up_to(MOST_DELAY);
  master.address = offset;
  master.w_data = value;
  bool address_sent = false;
  bool data_sent = false;
  for (uint32_t waited = 0; !address_sent || !data_sent; waited++) {
    check_patience(waited, offset);
    master.aw_valid = !address_sent && waited >= address_delay;
    master.w_valid = !data_sent && waited >= data_delay;
    tick();
    address_sent |= master.aw_valid && slave.aw_ready;
    data_sent |= master.w_valid && slave.w_ready;
  }
  master = {};
  if (offset == CONTROL && (value & START) != 0 && !running_) {
    running_ = true;
    cycles_ = 0;
  }

  const uint32_t response_delay = stalls_.up_to(MOST_DELAY);
  for (uint32_t waited = 0; !master.b_ready || !slave.b_valid; waited++) {
    check_patience(waited, offset);
    master.b_ready = waited >= response_delay;
    tick();
  }
  master = {};
  check_response(slave.b_response, offset);
}

uint32_t Simulator::read(uint32_t offset) {
  ControlInputs &master = inputs_.control;
  const ControlOutputs &slave = outputs_.control;
  master.address = offset;
  for (uint32_t waited = 0; !master.ar_valid || !slave.ar_ready; waited++) {
    check_patience(waited, offset);
    master.ar_valid = true;
    tick();
  }
  master = {};

  const uint32_t response_delay = stalls_.up_to(MOST_DELAY);
  for (uint32_t waited = 0; !master.r_ready || !slave.r_valid; waited++) {
    check_patience(waited, offset);
    master.r_ready = waited >= response_delay;
    tick();
  }
  master = {};
  check_response(slave.r_response, offset);
  return slave.r_data;
}

bool Simulator::run_until(uint64_t limit) {
  while (running_ && cycles_ < limit) {
    tick();
  }
  return !running_;
}

} // namespace pqflow
