// What a driver sees of every IP, whatever its scheme: status codes, limits and record headers.
// The drivers' copies are generated from this file, and each scheme's interface.hpp and tops.hpp.
//
// Every buffer is an array of 64-bit words. Byte strings fill words from the least significant
// byte, and each is padded to a whole word; the IP ignores the padding's value.
//
// `jobs` holds `count` records back to back, `job_words` words in all, each starting with a header
// word (the JOB_* fields). `results` receives `count` records of one size, each ending in a status
// word (the RESULT_* fields).
#ifndef PQFPGA_COMMON_INTERFACE_HPP
#define PQFPGA_COMMON_INTERFACE_HPP

#include <stdint.h>

namespace ip {

// Zero is never a status, so that a reset IP or a zeroed buffer does not read as accepted. The
// drivers give the comment of a status as its message, so that of a fault which only one family
// has names the family and the cause.
enum Status : uint32_t {
  STATUS_OK = 1,      // the call ran, or the job succeeded
  STATUS_VALID = 2,   // verify: the signature is valid
  STATUS_INVALID = 3, // verify: well formed, but not valid

  // Returned by the call. Nothing was written.
  STATUS_BAD_PARAMETER_SET = 16, // the first scalar argument names no parameter set
  STATUS_BAD_COUNT = 17,         // count is 0 or above MAX_BATCH
  STATUS_BAD_JOB_WORDS = 18,     // job_words is below count or above MAX_JOB_WORDS
  STATUS_BAD_RESULT_WORDS = 19,  // result_words is too small for count records

  // A fault of a key. A wrong key_bytes is returned by the call; the rest stand in the record of
  // each job that has the key.
  STATUS_KEY_LENGTH = 32,         // the key has the wrong length
  STATUS_KEY_HEADER = 33,         // the key's header does not match its kind and parameter set
  STATUS_KEY_COEFFICIENT = 34,    // a coefficient of the key is out of range
  STATUS_KEY_NOT_INVERTIBLE = 35, // Falcon: f has no inverse modulo q
  STATUS_KEY_G_RANGE = 36,        // Falcon: the recomputed G has a coefficient above 127
  STATUS_KEY_EQUATION = 37,       // the key fails fG - gF = q (Falcon) or A s = 0 (HAETAE)
  STATUS_KEY_CHECKSUM = 38,       // sign: the expanded key is damaged
  STATUS_KEY_ENCODING = 39,       // HAWK: the public key does not decode, or has stray bits
  STATUS_KEY_SINGULAR = 40,       // HAWK: the public key's q00 is not positive and invertible
  STATUS_KEY_PARITY = 41,         // HAWK: the secret key fails fG - gF = 1 modulo 2

  // A fault of one job, in its record.
  STATUS_JOB_TRUNCATED = 48,       // the record, or an earlier one, runs past job_words
  STATUS_JOB_HEADER = 49,          // unknown format or flag, or a length that the job cannot have
  STATUS_JOB_POINT = 50,           // Falcon: a coefficient of the point is not below q
  STATUS_SIGNATURE_MALFORMED = 51, // verify: the signature does not decode
  STATUS_SIGN_EXHAUSTED = 52,      // sign: no signature within the bounded attempts and trials
  STATUS_SIGN_UNENCODABLE = 53,    // Falcon sign: a coefficient of s2 is above 2047
  STATUS_KEYGEN_EXHAUSTED = 54,    // keygen: no key pair among the bounded candidates
};

// An IP's first scalar argument chooses the parameter set. A call with IDENTIFY there ignores its
// other arguments, touches no memory, and returns the IP's IDENTITY_* plus INTERFACE_VERSION. The
// version, in the low byte, rises with any change that an older driver would misread.
constexpr uint32_t IDENTIFY = 255;
constexpr uint32_t INTERFACE_VERSION = 2;

// Added to a verifier's parameter set, this gives each job a key of its own. The IP then ignores
// `key` and `key_bytes`, and a job's public key stands between its header word and its signature.
constexpr uint32_t SELECT_OWN_KEYS = 0x100;

constexpr uint32_t MAX_BATCH = 4096;
constexpr uint32_t MAX_JOB_WORDS = 16777216;

// The bus adapter keeps this many of the words that it last read, and of those that it last wrote,
// where C++ cannot reach them. An IP reads whatever follows the jobs within `job_words`. If it has
// secrets, it also writes zeros to this many words after the results, as far as `result_words`
// goes.
constexpr uint32_t BUS_BUFFER_WORDS = 256;

// A reset clears no RAM. A blank call, whose buffers are all zeros, clears whatever an earlier call
// of its parameter set left behind. It has one job, or this many for a verifier.
constexpr uint32_t BLANK_VERIFICATIONS = 16;

// Fields of a job's header word.
constexpr uint32_t JOB_MESSAGE_SHIFT = 0; // 32 bits: bytes of the message, or of its hash
constexpr uint32_t JOB_BLOB_SHIFT = 32;   // 16 bits: bytes of the key, seed or signature
constexpr uint32_t JOB_FORMAT_SHIFT = 48; // 8 bits: a Format of the scheme, or 0
constexpr uint32_t JOB_FLAGS_SHIFT = 56;  // 8 bits
// In place of the message stands what the scheme hashes it to.
constexpr uint32_t JOB_FLAG_HASHED = 1;

// Fields of a result's status word.
constexpr uint32_t RESULT_STATUS_SHIFT = 0;  // 32 bits: a Status
constexpr uint32_t RESULT_LENGTH_SHIFT = 32; // 32 bits: bytes of the result before this word

} // namespace ip

#endif
