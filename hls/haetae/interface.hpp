// What a driver sees of the HAETAE IPs, beyond common/interface.hpp. The arguments are in interface
// order in tops.hpp, and `mode` is 2, 3 or 5. Keys and signatures are encoded as in HAETAE 1.2.0.
//
// After its header word, whose format is 0, a job holds:
//   keygen   the seed (BLOB = 32 bytes)
//   sign     rnd (BLOB = 32 bytes), then M' (MESSAGE bytes)
//   verify   signature (BLOB bytes), then M' (MESSAGE bytes)
// M' is the context's length in one byte, the context and the message. The IPs hash it as it
// stands. With JOB_FLAG_HASHED it is replaced by the 64 bytes of mu.
//
// A result holds the following, and then a status word. Those of a failed job are zeros.
//   keygen   public key, secret key
//   sign     signature
//   verify   nothing
#ifndef PQFPGA_HAETAE_INTERFACE_HPP
#define PQFPGA_HAETAE_INTERFACE_HPP

#include <stdint.h>

#include "common/interface.hpp"

namespace haetae {

using namespace ip;

constexpr uint32_t IDENTITY_KEYGEN = 0x50510b00;
constexpr uint32_t IDENTITY_SIGN = 0x50510c00;
constexpr uint32_t IDENTITY_VERIFY = 0x50510d00;

constexpr uint32_t SEED_BYTES = 32;
constexpr uint32_t MU_BYTES = 64;
// All candidates of a seed fail with probability below 2^-290.
constexpr uint32_t MAX_CANDIDATES = 2048;
// All attempts of a sound key fail with probability below 2^-260.
constexpr uint32_t MAX_ATTEMPTS = 1024;
// The blocks of SHAKE256 for one row of a mask, which are too few with probability below 2^-160.
constexpr uint32_t MAX_ROW_BLOCKS = 64;

constexpr uint32_t PUBLIC_KEY_BYTES_2 = 992;
constexpr uint32_t PUBLIC_KEY_BYTES_3 = 1472;
constexpr uint32_t PUBLIC_KEY_BYTES_5 = 2080;
constexpr uint32_t SECRET_KEY_BYTES_2 = 1408;
constexpr uint32_t SECRET_KEY_BYTES_3 = 2112;
constexpr uint32_t SECRET_KEY_BYTES_5 = 2752;
constexpr uint32_t SIGNATURE_BYTES_2 = 1474;
constexpr uint32_t SIGNATURE_BYTES_3 = 2349;
constexpr uint32_t SIGNATURE_BYTES_5 = 2948;

} // namespace haetae

#endif
