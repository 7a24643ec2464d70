// The exported bench of hawk_verify: a signature of degree 256, and the same with another salt.
#include "bench/exported_call.hpp"
#include "hawk/tb/known_signatures.hpp"
#include "hawk/tb/known_verifications.hpp"
#include "hawk/tops.hpp"

using known_signatures::from_hex;
using known_verifications::RECORD_256;

int main() {
  plain::Bytes signature = from_hex(RECORD_256.signature);
  const auto verify = [&](const char *name, ip::Status verdict) {
    const auto record = batch::record_of(signature, from_hex(RECORD_256.message));
    exported::call(hawk_verify, RECORD_256.logn, {name, record, verdict}, from_hex(RECORD_256.key));
  };
  verify("a valid HAWK-256 signature is VALID", ip::STATUS_VALID);
  signature.at(0) ^= 1;
  verify("a forged one is INVALID", ip::STATUS_INVALID);
  return failures();
}
