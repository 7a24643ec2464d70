#include "harness.hpp"

#include <pthread.h>

#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <shared_mutex>
#include <string>
#include <utility>

#include "instance.hpp"
#include "system.hpp"
#include "verilated_design.hpp"

using pqflow::Instance;
using pqflow::SystemHandle;
using pqflow::VerilatedDesign;

struct pqflow::SystemHandle : std::shared_ptr<System> {};

namespace {

const char *keep(std::string text) {
  thread_local std::string kept;
  kept = std::move(text);
  return kept.c_str();
}

// Each call shares this, and fork() takes it. So a child finds no design in mid-cycle, and neither
// a system's mutex nor one of Verilator's held by a thread that it does not have.
std::shared_mutex between_calls;

// The child cannot unlock it, since its thread has a new identity.
[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { between_calls.lock(); }, [] { between_calls.unlock(); },
                   [] { new (&between_calls) std::shared_mutex; });

// No exception may cross the C interface.
template <typename Action> const char *message_of(Action action) {
  const std::shared_lock call(between_calls);
  try {
    action();
    return nullptr;
  } catch (const std::exception &error) {
    return keep(error.what());
  }
}

// Takes a share of the system, which must outlive its lock even if the action closes an instance.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
template <typename Action> const char *in(std::shared_ptr<pqflow::System> system, Action action) {
  return message_of([&] {
    const std::lock_guard lock(system->mutex);
    action();
  });
}

std::optional<uint64_t> seed_if(bool seeded, uint64_t seed) {
  return seeded ? std::optional(seed) : std::nullopt;
}

} // namespace

SystemHandle *pq_open_system(bool seeded, uint64_t seed) {
  return new SystemHandle{std::make_shared<pqflow::System>(seed_if(seeded, seed))};
}

void pq_close_system(SystemHandle *system) { delete system; }

void pq_map(SystemHandle *system, uint64_t address, uint64_t *data, uint64_t words, bool writable) {
  in(*system, [&] { (*system)->memory.map(address, data, words, writable); });
}

void pq_unmap(SystemHandle *system, uint64_t address) {
  in(*system, [&] { (*system)->memory.unmap(address); });
}

const char *pq_open(SystemHandle *system, VerilatedDesign *design, Instance **instance) {
  std::unique_ptr<pqflow::Design> owned(design);
  return in(*system, [&] { *instance = new Instance(*system, std::move(owned)); });
}

void pq_close(Instance *instance) {
  in(instance->system(), [&] { delete instance; });
}

const char *pq_reset(Instance *instance) {
  return in(instance->system(), [&] { instance->reset(); });
}

const char *pq_write(Instance *instance, uint32_t offset, uint32_t value) {
  return in(instance->system(), [&] { instance->write(offset, value); });
}

const char *pq_read(Instance *instance, uint32_t offset, uint32_t *value) {
  return in(instance->system(), [&] { *value = instance->read(offset); });
}

const char *pq_run_until(Instance *instance, uint64_t limit, bool *done) {
  return in(instance->system(), [&] { *done = instance->run_until(limit); });
}

uint64_t pq_cycles(const Instance *instance) { return instance->cycles(); }

uint64_t pq_started_at(const Instance *instance) { return instance->started_at(); }

const char *pq_new_design(bool seeded, uint64_t seed, VerilatedDesign **design) {
  return message_of([&] { *design = new VerilatedDesign(seed_if(seeded, seed)); });
}

const char *pq_signals(const VerilatedDesign *design) {
  std::string text;
  for (const auto &[name, signal] : design->signals()) {
    text += name;
    for (const size_t number : {reinterpret_cast<size_t>(signal.data), size_t{signal.bits},
                                signal.word_bytes, signal.words}) {
      text += " " + std::to_string(number);
    }
    text += "\n";
  }
  return keep(text);
}

const char *pq_settle(VerilatedDesign *design) {
  return message_of([&] { design->settle(); });
}

const char *pq_set_probes(VerilatedDesign *design, const char *names) {
  return message_of([&] { design->probes.set_up(design->signals(), names); });
}

const char *pq_take_counts(VerilatedDesign *design) { return keep(design->probes.take_counts()); }

const char *pq_record_switching(VerilatedDesign *design, const char *groups) {
  return message_of([&] { design->switching.set_up(design->signals(), groups); });
}

const uint32_t *pq_switching(const VerilatedDesign *design, uint64_t group, uint64_t *length) {
  const std::vector<uint32_t> &trace = design->switching.trace(group);
  *length = trace.size();
  return trace.data();
}
