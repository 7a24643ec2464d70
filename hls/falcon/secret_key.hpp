// Decodes and checks a secret key, and recomputes G = gF / f modulo q.
//
// These are dataflow processes for one key. Each moves the same amount of data whatever the key,
// even a refused one, and hands on the first fault so far when it has finished.
#ifndef PQFPGA_FALCON_SECRET_KEY_HPP
#define PQFPGA_FALCON_SECRET_KEY_HPP

#include <hls_stream.h>
#include <stdint.h>

#include "common/bit_fields.hpp"
#include "common/bus.hpp"
#include "falcon/interface.hpp"
#include "falcon/modq.hpp"
#include "falcon/ntt.hpp"
#include "falcon/params.hpp"

namespace falcon {

constexpr uint32_t SECRET_KEY_HEADER = 0x50; // plus logn
constexpr uint32_t STORED_POLYNOMIALS = 3;   // f, g and F
constexpr uint32_t BIG_F_WIDTH = 8;
constexpr int16_t BIG_G_LIMIT = 127;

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

// Gives f, g and F on both outputs, n/2 pairs each. A refused job has no payload, and gives zeros.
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
}

// 1 / (81x), or 0 for 0. The exponent is q - 2 = (3 * 63 + 2) * 64 + 63. Each product brings a
// factor of 9, so the power k carries 9^(k - 1), and 9^(q - 3) is 1/81.
inline int16_t modq_inverse_of_81_times(int16_t x) {
#pragma HLS inline
  const int16_t x2 = modq_mul9(x, x);
  const int16_t x3 = modq_mul9(x2, x);
  const int16_t x7 = modq_mul9(modq_mul9(x3, x3), x);
  const int16_t x14 = modq_mul9(x7, x7);
  const int16_t x28 = modq_mul9(x14, x14);
  const int16_t x63 = modq_mul9(modq_mul9(x28, x28), x7);
  int16_t power = modq_mul9(modq_mul9(x63, x63), modq_mul9(x63, x2));
square_loop:
  for (uint32_t i = 0; i < 6; i++) {
#pragma HLS unroll
    power = modq_mul9(power, power);
  }
  return modq_mul9(power, x63);
}

// Takes the NTT of f, g and F, and gives that of G. The two products cancel the inverse's 1/81.
// It works on one value a cycle, which is the decoder's rate.
inline void divide_by_f(uint32_t logn, NttStream &factors, StatusStream &status_in,
                        NttStream &quotient, StatusStream &status_out) {
#pragma HLS inline off
  static int16_t partial[MAX_N];
  const uint32_t n = degree(logn);
  NttPair pair = {0, 0};
  bool singular = false;

invert_loop:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    if (i % 2 == 0) {
      pair = factors.read();
    }
    const int16_t value = i % 2 == 0 ? pair.low : pair.high;
    singular |= modq_canonical(value) == 0;
    partial[i] = modq_inverse_of_81_times(value);
  }

  int16_t previous = 0;
multiply_loop:
  for (uint32_t i = 0; i < 2 * n; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1024 max = 2048
    // An entry is multiplied by g, and n trips later by F.
#pragma HLS dependence variable = partial type = inter dependent = true distance = 512
    if (i % 2 == 0) {
      pair = factors.read();
    }
    const uint32_t index = i & (n - 1);
    const bool last_factor = (i & n) != 0;
    const int16_t product = modq_mul9(partial[index], i % 2 == 0 ? pair.low : pair.high);
    partial[index] = last_factor ? static_cast<int16_t>(0) : product; // cleared as it is used
    if (last_factor && i % 2 == 1) {
      quotient.write({previous, product});
    }
    previous = product;
  }
  status_out.write(first_fault(status_in.read(), singular, STATUS_KEY_NOT_INVERTIBLE));
}

inline bool outside_g_range(int16_t value) {
#pragma HLS inline
  return value > BIG_G_LIMIT || value < -BIG_G_LIMIT;
}

// Gives f, g, G and F, which is the order that the expanded key needs them in. It keeps g and F
// until their turn, so that the decoder and the NTT never wait for the FFT.
inline void order_basis(uint32_t logn, SmallStream &decoded, NttStream &recomputed,
                        StatusStream &status_in, SmallStream &basis, StatusStream &status_out) {
#pragma HLS inline off
  static SmallPair kept[MAX_N];
  const uint32_t pairs = degree(logn) / 2;

f_loop:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    basis.write(decoded.read());
  }
keep_loop:
  for (uint32_t i = 0; i < 2 * pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    kept[i] = decoded.read();
  }
g_loop:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    basis.write(kept[i]);
  }
  bool too_large = false;
big_g_loop:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    const NttPair residues = recomputed.read();
    const int16_t low = modq_center(residues.low);
    const int16_t high = modq_center(residues.high);
    too_large |= outside_g_range(low) || outside_g_range(high);
    basis.write({static_cast<int8_t>(low), static_cast<int8_t>(high)});
  }
  status_out.write(first_fault(status_in.read(), too_large, STATUS_KEY_G_RANGE));
big_f_loop:
  for (uint32_t i = 0; i < pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 256 max = 512
    basis.write(kept[pairs | i]);
  }
wipe_loop:
  for (uint32_t i = 0; i < 2 * pairs; i++) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 512 max = 1024
    kept[i] = {0, 0};
  }
}

} // namespace falcon

#endif
