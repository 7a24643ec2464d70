// DDR behind an AXI4 slave port of 64 bits. docs/building.md describes the model.
#ifndef PQFLOW_SIM_MEMORY_HPP
#define PQFLOW_SIM_MEMORY_HPP

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "pins.hpp"
#include "stalls.hpp"

namespace pqflow {

// Throws std::runtime_error when the master breaks the protocol or leaves the mapped buffers.
class Memory {
public:
  // Cycles from a read's address to its first beat, and from a write's last beat to its response.
  static constexpr uint64_t LATENCY = 40;

  explicit Memory(Stalls &stalls) : stalls_(stalls) {}

  void map(uint64_t address, uint64_t *data, uint64_t words, bool writable);
  void unmap(uint64_t address) { buffers_.erase(address); }

  // What the slave drives in this cycle.
  const BusInputs &pins() const { return port_.pins; }
  // The rising edge that ends this cycle.
  void clock(const BusOutputs &master);
  // Whether a transfer is under way.
  bool busy() const;
  // Drops every transfer, and keeps the buffers.
  void reset() { port_ = {}; }

private:
  struct Buffer {
    uint64_t *data;
    uint64_t words;
    bool writable;
  };
  struct ReadBeat {
    uint64_t due;
    uint64_t data;
    uint8_t id;
    bool last;
  };
  struct Write {
    uint64_t due;
    AddressChannel request;
    std::vector<WriteChannel> beats;
  };
  struct Port {
    BusInputs pins;
    BusOutputs refused; // what the master offered in vain last cycle, and must offer again
    std::deque<ReadBeat> read_beats;
    std::deque<AddressChannel> write_requests;
    std::deque<WriteChannel> write_beats; // may arrive before their request
    std::deque<Write> writes;             // complete, and waiting for their response
    uint32_t ar_pause = 0, aw_pause = 0, w_pause = 0, r_pause = 0, b_pause = 0;
  };

  uint64_t *locate(const AddressChannel &request, bool writing) const;
  void check_offers(const BusOutputs &master);
  void accept_read(const AddressChannel &request);
  void assemble_write();
  void commit(const Write &write);
  void drive();
  uint64_t due() { return now_ + LATENCY + stalls_.up_to(LATENCY); }

  Stalls &stalls_;
  std::map<uint64_t, Buffer> buffers_;
  Port port_;
  uint64_t now_ = 0;
};

} // namespace pqflow

#endif
