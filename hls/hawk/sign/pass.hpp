// What one pass through the signer's datapath is to do, and what goes with each of its attempts.
//
// A retry runs backwards, and dataflow only forwards. So jobs are taken in windows, and a pass
// makes one attempt at each job of the window that still lacks a signature. Retries are few, so a
// pass keeps nothing for the next: it expands the key anew, and each stage wipes itself while the
// later ones still work.
#ifndef PQFPGA_HAWK_SIGN_PASS_HPP
#define PQFPGA_HAWK_SIGN_PASS_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "hawk/params.hpp"

namespace hawk {

// Each job of a window has a slot, and a bit in a set of slots.
constexpr uint32_t MAX_WINDOW_JOBS = 64;
constexpr uint32_t window_jobs(uint32_t logn) { return by_degree(logn, 64, 64, 32); }

// Of its last word. Only the smallest salt does not fill that.
constexpr uint32_t SHORT_SALT_BITS = 8 * (salt_bytes(MIN_LOGN) % 8);

struct Pass {
  uint64_t retried;    // the slots that make an attempt, if this is not the first
  uint16_t first_job;  // the job in slot 0
  uint16_t used_bytes; // of each job's seed and its stream, by the earlier attempts
  uint8_t jobs;        // that make one. A window's first pass may take fewer
  uint8_t attempt;     // 0 in a window's first pass, which takes the jobs
  bool is_only_job;    // of the call
};

// The jobs that a pass leaves without a signature.
struct Retries {
  uint64_t slots;
  uint8_t jobs;
};

// A ticket goes ahead of its attempt's data, from the first stage to the last.
struct Ticket {
  uint8_t slot;
  uint8_t status;   // of the job. Zero ends the pass
  bool is_too_long; // x is above the bound
  bool is_dropped;  // and so the attempt goes no further than the forward transform
};

using TicketStream = hls::stream<Ticket>;

constexpr bool ends_pass(const Ticket &ticket) { return ticket.status == 0; }

// Gives the next ticket to this stage and the next. False at the end of the pass.
inline bool relay_ticket(TicketStream &in, TicketStream &out, Ticket &ticket) {
#pragma HLS inline
  ticket = in.read();
  out.write(ticket);
  return !ends_pass(ticket);
}

// A FIFO of one item has no multiplexer, and takes an item in every second cycle.
constexpr uint8_t SLOW_DEPTH = 1;

} // namespace hawk

#endif
