// The exported bench of a verifier: an ML-DSA-44 signature, and one that differs from it in a bit
// of z.
#ifndef PQFPGA_MLDSA_TB_EXPORTED_VERIFICATIONS_HPP
#define PQFPGA_MLDSA_TB_EXPORTED_VERIFICATIONS_HPP

#include "bench/exported_call.hpp"
#include "mldsa/tb/mldsa_samples.hpp"

template <typename Top> void export_verifications(Top top) {
  using namespace fips204;
  const KeyPair keys = samples::known_keys(SET_44);
  Bytes signature = samples::known_signature(SET_44, keys.sk);
  const auto verify = [&](const char *name, ip::Status verdict) {
    const auto record = batch::record_of(signature, samples::known_message(SET_44));
    exported::call(top, 44, {name, record, verdict}, encode(keys.pk));
  };
  verify("a valid ML-DSA-44 signature is VALID", ip::STATUS_VALID);
  signature.at(SET_44.lambda / 4) ^= 1;
  verify("a forged one is INVALID", ip::STATUS_INVALID);
}

#endif
