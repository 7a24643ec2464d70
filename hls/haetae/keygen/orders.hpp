// What one pass of key generation does, and which pass comes next.
//
// A verdict runs backwards, and `dataflow` only forwards. So the pipeline is called once for each
// *pass*, in which it tests a fixed number of candidates. The earliest that passes is the key.
#ifndef PQFPGA_HAETAE_KEYGEN_ORDERS_HPP
#define PQFPGA_HAETAE_KEYGEN_ORDERS_HPP

#include <stdint.h>

#include "common/widths.hpp"
#include "haetae/interface.hpp"
#include "haetae/params.hpp"

namespace haetae {

// More candidates a pass fill the pipeline less often, and waste more after the key.
constexpr uint32_t pass_candidates(uint32_t mode) { return by_mode(mode, 6, 5, 4); }
constexpr uint32_t CANDIDATE_BITS = 3;

// The rows of s1 and s2.
constexpr uint32_t secret_rows(uint32_t mode) { return by_mode(mode, 5, 8, 10); }

struct SearchOrders {
  uint16_t first_number; // that Ternary hashes for the first candidate's first row
  uint8_t candidates;
  uint8_t drawn_rows; // candidates * secret_rows
  uint8_t s1_rows;    // candidates * g_columns, which is one vector
  uint8_t status;     // of the job that is searched for
  bool begins;        // its seed is hashed first
  bool makes_t;       // mode 5 needs t for the key alone, and the others for every score
  bool writes;        // the record of the job that the last pass ended
  uint8_t ended_status;
  uint8_t ended_candidate; // its key, among those of that pass
  bool wipes;
};

static_assert(pass_candidates(2) * g_columns(2) < 32 && pass_candidates(3) * g_columns(3) < 32 &&
                  pass_candidates(5) * g_columns(5) < 32,
              "a vector has at most 31 polynomials");

// Follows one job from pass to pass.
class Search {
public:
  // A refused job takes one candidate through every stage, which is what a blank call needs.
  void begin(uint32_t mode, uint8_t status, SearchOrders &orders) {
#pragma HLS inline
    tested_ = 0;
    orders.status = status;
    orders.begins = true;
    orders.first_number = 0;
    order(mode, status != STATUS_OK, orders);
  }

  // `failed` counts the candidates of the last pass before the first that passed. True if the job
  // has ended; otherwise the orders are those of its next pass.
  bool advance(uint32_t mode, uint8_t failed, SearchOrders &orders) {
#pragma HLS inline
    const bool is_found = failed != orders.candidates;
    tested_ = fits<bits_for(MAX_CANDIDATES)>(tested_ + failed);
    const bool is_exhausted = tested_ == MAX_CANDIDATES;
    const bool ends = orders.status != STATUS_OK || is_exhausted || (is_found && orders.makes_t);
    orders.writes = ends;
    orders.ended_status = orders.status == STATUS_OK && is_exhausted
                              ? uint8_t{STATUS_KEYGEN_EXHAUSTED}
                              : orders.status;
    orders.ended_candidate = failed;
    orders.begins = false;
    orders.first_number = static_cast<uint16_t>(tested_ * secret_rows(mode));
    order(mode, is_found, orders);
    return ends;
  }

  // The pass after the last job's.
  static void finish(SearchOrders &orders) {
#pragma HLS inline
    orders.first_number = 0;
    orders.candidates = 0;
    orders.drawn_rows = 0;
    orders.s1_rows = 0;
    orders.makes_t = false;
    orders.wipes = true;
  }

private:
  void order(uint32_t mode, bool is_last, SearchOrders &orders) const {
#pragma HLS inline
    const uint32_t left = MAX_CANDIDATES - tested_;
    const uint32_t most = is_last ? 1 : pass_candidates(mode);
    const uint32_t candidates = fits<CANDIDATE_BITS>(left < most ? left : most);
    orders.candidates = static_cast<uint8_t>(candidates);
    orders.drawn_rows = static_cast<uint8_t>(fits<6>(candidates * secret_rows(mode)));
    orders.s1_rows = static_cast<uint8_t>(fits<5>(candidates * g_columns(mode)));
    orders.makes_t = is_last || !is_mode_5(mode);
  }

  uint16_t tested_ = 0; // and failed
};

} // namespace haetae

#endif
