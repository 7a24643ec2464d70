// The ports of an IP as plain data, so that the harness is compiled once for all designs.
#ifndef PQFLOW_SIM_PINS_HPP
#define PQFLOW_SIM_PINS_HPP

#include <cstdint>

namespace pqflow {

// What an AXI master drives on AR or AW.
struct AddressChannel {
  bool valid = false;
  uint64_t address = 0;
  uint8_t len = 0;
  uint8_t size = 0;
  uint8_t burst = 0;
  uint8_t id = 0;
};

// What an AXI master drives on W.
struct WriteChannel {
  bool valid = false;
  uint64_t data = 0;
  uint8_t strobes = 0;
  bool last = false;
};

struct BusOutputs {
  AddressChannel ar;
  AddressChannel aw;
  WriteChannel w;
  bool r_ready = false;
  bool b_ready = false;
};

struct BusInputs {
  bool ar_ready = false;
  bool aw_ready = false;
  bool w_ready = false;
  bool r_valid = false;
  bool r_last = false;
  uint8_t r_id = 0;
  uint64_t r_data = 0;
  bool b_valid = false;
  uint8_t b_id = 0;
};

struct ControlOutputs {
  bool aw_ready = false;
  bool w_ready = false;
  bool b_valid = false;
  uint8_t b_response = 0;
  bool ar_ready = false;
  bool r_valid = false;
  uint8_t r_response = 0;
  uint32_t r_data = 0;
};

struct ControlInputs {
  uint32_t address = 0; // on both AW and AR
  bool aw_valid = false;
  bool w_valid = false;
  uint32_t w_data = 0;
  bool b_ready = false;
  bool ar_valid = false;
  bool r_ready = false;
};

struct Inputs {
  bool reset = false;
  ControlInputs control;
  BusInputs bus;
};

struct Outputs {
  bool done = false;
  bool deadlock = false;
  ControlOutputs control;
  BusOutputs bus;
};

} // namespace pqflow

#endif
