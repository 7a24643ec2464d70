#include "memory.hpp"

#include <cinttypes>
#include <cstdio>
#include <iterator>
#include <stdexcept>
#include <string>

namespace pqflow {
namespace {

constexpr uint64_t WORD_BYTES = 8;
constexpr uint64_t PAGE_BYTES = 4096;
constexpr uint8_t SIZE_64_BITS = 3;
constexpr uint8_t BURST_INCR = 1;
// On RDATA between beats, so that a master that ignores RVALID gets no plausible value.
constexpr uint64_t NO_DATA = 0xBADDBADDBADDBADD;

uint64_t beats_of(const AddressChannel &request) { return uint64_t{request.len} + 1; }

std::string hex(uint64_t value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%" PRIx64, value);
  return text;
}

[[noreturn]] void refuse(const AddressChannel &request, bool writing, const std::string &why) {
  throw std::runtime_error(std::string("bus ") + (writing ? "write" : "read") + " of " +
                           std::to_string(beats_of(request)) + " words at " + hex(request.address) +
                           " " + why);
}

void check_shape(const AddressChannel &request, bool writing) {
  if (request.size != SIZE_64_BITS || request.burst != BURST_INCR) {
    refuse(request, writing, "is not an incrementing burst of 64-bit beats");
  }
  if (request.address % WORD_BYTES != 0) {
    refuse(request, writing, "is not aligned to 8 bytes");
  }
  if (request.address % PAGE_BYTES + beats_of(request) * WORD_BYTES > PAGE_BYTES) {
    refuse(request, writing, "crosses a 4 KiB boundary");
  }
}

bool same(const AddressChannel &a, const AddressChannel &b) {
  return a.valid == b.valid && a.address == b.address && a.len == b.len && a.size == b.size &&
         a.burst == b.burst && a.id == b.id;
}

bool same(const WriteChannel &a, const WriteChannel &b) {
  return a.valid == b.valid && a.data == b.data && a.strobes == b.strobes && a.last == b.last;
}

template <typename Channel>
void check_offer(const char *name, Channel &refused, const Channel &offer, bool ready) {
  if (refused.valid && !same(refused, offer)) {
    throw std::runtime_error(std::string("AXI violation: ") + name +
                             " changed while it waited for READY");
  }
  refused = offer;
  refused.valid = offer.valid && !ready;
}

uint64_t strobe_mask(uint8_t strobes) {
  uint64_t mask = 0;
  for (unsigned byte = 0; byte < WORD_BYTES; byte++) {
    if ((strobes >> byte & 1) != 0) {
      mask |= uint64_t{0xFF} << (8 * byte);
    }
  }
  return mask;
}

} // namespace

void Memory::map(uint64_t address, uint64_t *data, uint64_t words, bool writable) {
  buffers_[address] = {data, words, writable};
}

bool Memory::busy() const {
  const BusOutputs &refused = port_.refused;
  return refused.ar.valid || refused.aw.valid || refused.w.valid || !port_.read_beats.empty() ||
         !port_.write_requests.empty() || !port_.write_beats.empty() || !port_.writes.empty();
}

void Memory::clock(const BusOutputs &master) {
  check_offers(master);
  BusInputs &pins = port_.pins;
  if (pins.r_valid && master.r_ready) {
    port_.read_beats.pop_front();
    pins.r_valid = false;
  }
  if (pins.b_valid && master.b_ready) {
    port_.writes.pop_front();
    pins.b_valid = false;
  }
  if (master.ar.valid && pins.ar_ready) {
    accept_read(master.ar);
  }
  if (master.aw.valid && pins.aw_ready) {
    check_shape(master.aw, true);
    locate(master.aw, true);
    port_.write_requests.push_back(master.aw);
  }
  if (master.w.valid && pins.w_ready) {
    port_.write_beats.push_back(master.w);
  }
  assemble_write();
  now_++;
  drive();
}

uint64_t *Memory::locate(const AddressChannel &request, bool writing) const {
  const auto above = buffers_.upper_bound(request.address);
  if (above == buffers_.begin()) {
    refuse(request, writing, "is outside the mapped buffers");
  }
  const auto &[start, buffer] = *std::prev(above);
  const uint64_t first = (request.address - start) / WORD_BYTES;
  if (first + beats_of(request) > buffer.words) {
    refuse(request, writing,
           "is outside the mapped buffers: it starts at word " + std::to_string(first) +
               " of the " + std::to_string(buffer.words) + " mapped at " + hex(start));
  }
  if (writing && !buffer.writable) {
    refuse(request, writing, "is to a read-only buffer");
  }
  return buffer.data + first;
}

void Memory::check_offers(const BusOutputs &master) {
  check_offer("AR", port_.refused.ar, master.ar, port_.pins.ar_ready);
  check_offer("AW", port_.refused.aw, master.aw, port_.pins.aw_ready);
  check_offer("W", port_.refused.w, master.w, port_.pins.w_ready);
}

// A read takes its data at once and a write lands only with its response. A master that reads
// back without waiting for the response therefore sees stale data, as AXI allows.
void Memory::accept_read(const AddressChannel &request) {
  check_shape(request, false);
  const uint64_t *data = locate(request, false);
  const uint64_t first_due = due();
  for (unsigned beat = 0; beat <= request.len; beat++) {
    port_.read_beats.push_back({first_due, data[beat], request.id, beat == request.len});
  }
}

void Memory::assemble_write() {
  if (port_.write_requests.empty()) {
    return;
  }
  const AddressChannel request = port_.write_requests.front();
  if (port_.write_beats.size() < beats_of(request)) {
    return;
  }
  port_.write_requests.pop_front();
  Write &write = port_.writes.emplace_back(Write{due(), request, {}});
  for (unsigned beat = 0; beat <= request.len; beat++) {
    write.beats.push_back(port_.write_beats.front());
    port_.write_beats.pop_front();
    if (write.beats.back().last != (beat == request.len)) {
      refuse(request, true, "does not have WLAST on its last beat alone");
    }
  }
}

void Memory::commit(const Write &write) {
  uint64_t *word = locate(write.request, true); // again: the buffer may be gone by now
  for (const WriteChannel &beat : write.beats) {
    const uint64_t mask = strobe_mask(beat.strobes);
    *word = (*word & ~mask) | (beat.data & mask);
    word++;
  }
}

void Memory::drive() {
  BusInputs &pins = port_.pins;
  pins.ar_ready = !stalls_.rests(port_.ar_pause);
  pins.aw_ready = !stalls_.rests(port_.aw_pause);
  pins.w_ready = !stalls_.rests(port_.w_pause);
  if (!pins.r_valid) {
    pins.r_data = NO_DATA;
    if (!port_.read_beats.empty() && port_.read_beats.front().due <= now_ &&
        !stalls_.rests(port_.r_pause)) {
      const ReadBeat &beat = port_.read_beats.front();
      pins.r_valid = true;
      pins.r_data = beat.data;
      pins.r_id = beat.id;
      pins.r_last = beat.last;
    }
  }
  if (!pins.b_valid && !port_.writes.empty() && port_.writes.front().due <= now_ &&
      !stalls_.rests(port_.b_pause)) {
    commit(port_.writes.front());
    pins.b_valid = true;
    pins.b_id = port_.writes.front().request.id;
  }
}

} // namespace pqflow
