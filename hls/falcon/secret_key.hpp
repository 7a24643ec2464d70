// Decodes a secret key, and checks its header and coefficients.
#ifndef PQFPGA_FALCON_SECRET_KEY_HPP
#define PQFPGA_FALCON_SECRET_KEY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "common/countdown.hpp"
#include "common/flush.hpp"
#include "falcon/interface.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t SECRET_KEY_HEADER = 0x50; // plus logn
constexpr uint32_t STORED_POLYNOMIALS = 3;   // f, g and F
constexpr uint32_t BIG_F_WIDTH = 8;

// Coefficients j and j + n/2 of a polynomial.
struct SmallPair {
  int8_t low;
  int8_t high;
};

using SmallStream = hls::stream<SmallPair>;
using StatusStream = hls::stream<uint8_t>;

inline uint8_t first_fault(uint8_t status, bool faulty, Status fault) {
#pragma HLS inline
  return status == STATUS_OK && faulty ? static_cast<uint8_t>(fault) : status;
}

// Decodes a coefficient a cycle. A refused job has no payload, and gives zeros.
//   in   payload    the key, a word as its fields are needed
//   out  residues   f, g and F, n/2 pairs each whatever the key; a polynomial of zeros, which
//                   flushes every stage of the NTT
//   out  decoded    f, g and F likewise; a flush
//   out  status     the first fault, after them
inline void decode_secret_key(uint32_t logn, uint8_t job_status, WordStream &payload,
                              NttStream &residues, SmallStream &decoded, StatusStream &status) {
#pragma HLS inline off
  static int8_t first_half[MAX_N / 2];
  const uint32_t n = degree(logn);
  const bool present = job_status == STATUS_OK;
  FieldReader reader;
  uint16_t header = 0;
  if (present) {
    header = reader.take(payload, 8);
  }
  bool forbidden = false;

decode_loop:
  for (uint32_t i = 0; i < by_degree(logn, 3 * 512, 3 * 1024); i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1536 max = 3072
    // Trips that touch the same entry are n/2 apart.
#pragma HLS dependence variable = first_half type = inter dependent = true distance = 256
    const uint32_t width = (i & 2 * n) != 0 ? BIG_F_WIDTH : fg_width(logn);
    uint16_t field = 0;
    if (present) {
      field = reader.take(payload, width);
    }
    forbidden |= field == 1U << (width - 1);
    const int8_t value = static_cast<int8_t>(sign_extend(field, width));

    const uint32_t slot = i & (n / 2 - 1);
    const bool second_half = (i & n / 2) != 0;
    const int8_t low = first_half[slot];
    first_half[slot] = second_half ? static_cast<int8_t>(0) : value; // cleared as it is used
    if (second_half) {
      residues.write({low, value});
      decoded.write({low, value});
    }
  }
  const bool wrong_header = header != SECRET_KEY_HEADER + by_degree(logn, MIN_LOGN, MAX_LOGN);
  status.write(first_fault(first_fault(job_status, wrong_header, STATUS_KEY_HEADER), forbidden,
                           STATUS_KEY_COEFFICIENT));
zero_polynomial:
  for (Countdown left(pair_count(logn)); left.any(); left.step()) {
#pragma HLS pipeline II = 1
    residues.write({0, 0});
  }
  flush(decoded);
}

} // namespace falcon

#endif
