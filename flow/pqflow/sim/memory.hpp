// DDR behind one AXI4 slave port of 64 bits, which masters share through an interconnect.
// docs/internals/simulation.md describes the model.
#ifndef PQFLOW_SIM_MEMORY_HPP
#define PQFLOW_SIM_MEMORY_HPP

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "pins.hpp"
#include "stalls.hpp"

namespace pqflow {

// One master's place on the interconnect.
struct Port {
  BusInputs pins;    // what the slave drives in this cycle
  BusOutputs master; // what the master drives in this cycle; nothing, unless it is set again
  std::string fault; // how the master broke the protocol or left the mapped buffers

  // Whether a transfer is under way.
  bool busy() const;

  // The rest is the memory's own.
  BusOutputs refused; // what the master offered in vain last cycle, and must offer again
  AddressChannel waiting_read, waiting_write; // accepted, and waiting for the arbiter
  std::deque<WriteChannel> write_beats;       // may arrive before their request
  size_t bursts = 0;                          // past the arbiter
  uint32_t ar_pause = 0, aw_pause = 0, w_pause = 0;
};

class Memory {
public:
  // Cycles from a read's address to its first beat, and from a write's last beat to its response.
  // docs/internals/simulation.md has the measurement behind them.
  static constexpr uint64_t READ_LATENCY = 80;
  static constexpr uint64_t WRITE_LATENCY = 40;
  // Bursts under way in each direction: an HP port accepts eight commands (UG1085).
  static constexpr size_t OUTSTANDING = 8;
  // Beats that a master can hand over while another has the write channel.
  static constexpr size_t WRITE_BUFFER = 16;

  explicit Memory(Stalls &stalls) : stalls_(stalls) {}

  void map(uint64_t address, uint64_t *data, uint64_t words, bool writable);
  void unmap(uint64_t address) { buffers_.erase(address); }

  void attach(Port &port) { ports_.push_back(&port); }
  void detach(Port &port);
  // Also clears its fault. A port with a fault needs this before the next clock().
  void drop_transfers(Port &port);

  // The rising edge that ends this cycle.
  void clock();

private:
  struct Buffer {
    uint64_t *data;
    uint64_t words;
    bool writable;
  };
  struct Read {
    Port *port;
    uint64_t due;
    uint8_t id;
    std::vector<uint64_t> words;
    size_t sent;
  };
  struct Write {
    Port *port;
    uint64_t due;
    AddressChannel request;
    std::vector<WriteChannel> beats;
  };

  uint64_t *locate(const AddressChannel &request, bool writing) const;
  void handshake(Port &port);
  Port *arbitrate(size_t &turn, AddressChannel Port::*waiting) const;
  void admit_read();
  void admit_write();
  void carry_write_beat();
  void commit(const Write &write);
  void drive_ready(Port &port);
  void drive_read_beat();
  void drive_response();
  uint64_t due(uint64_t latency) { return now_ + latency + stalls_.up_to(latency); }

  Stalls &stalls_;
  std::map<uint64_t, Buffer> buffers_;
  std::vector<Port *> ports_;
  // In the arbiter's order. Only the first of each moves, so a slow master holds up the rest.
  std::deque<Read> reads_;
  std::deque<Write> arriving_writes_, complete_writes_;
  size_t read_turn_ = 0, write_turn_ = 0;
  const Port *read_owner_ = nullptr, *write_owner_ = nullptr; // of the data channels
  uint32_t r_pause_ = 0, b_pause_ = 0;
  uint64_t now_ = 0;
};

} // namespace pqflow

#endif
