// The functions that the monitor of wave/monitor.py imports. Each cycle goes down a pipe at once,
// so the waveform is whole however this process ends, even by a signal.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "changes.hpp"

namespace {

std::vector<uint64_t> row;
size_t position = 0;
std::vector<pqflow::Change> changes;

// The harness reports an exception as the reason why the design stopped.
[[noreturn]] void fail() {
  throw std::system_error(errno, std::generic_category(), "cannot send the waveform");
}

const char *setting(const char *name) {
  const char *const text = std::getenv(name);
  return text ? text : "";
}

int open_pipe() {
  // A blocking open would wait for ever if the reader had ended.
  const int pipe = open(setting("PQ_WAVE_PIPE"), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  if (pipe < 0 || fcntl(pipe, F_SETFL, 0) < 0) {
    fail();
  }
  return pipe;
}

} // namespace

extern "C" {

uint64_t pq_wave_call() {
  static const uint64_t call = std::strtoull(setting("PQ_WAVE_CALL"), nullptr, 10);
  return call;
}

void pq_wave_word(uint64_t value) {
  const bool is_new = position == row.size();
  if (is_new) {
    row.push_back(value);
  }
  if (is_new || row[position] != value) {
    row[position] = value;
    changes.push_back({position, value});
  }
  position++;
}

void pq_wave_end_cycle() {
  static const int pipe = open_pipe();
  changes.push_back({pqflow::END_OF_CYCLE, 0});
  const char *const bytes = reinterpret_cast<const char *>(changes.data());
  const size_t size = changes.size() * sizeof(pqflow::Change);
  for (size_t sent = 0; sent < size;) {
    const ssize_t count = write(pipe, bytes + sent, size - sent);
    if (count >= 0) {
      sent += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      fail();
    }
  }
  changes.clear();
  position = 0;
}
}
