// The exported bench of mldsa_unified: one deterministic ML-DSA-44 signature.
#include "bench/exported_call.hpp"
#include "mldsa/tb/mldsa_samples.hpp"
#include "mldsa/tops.hpp"

using namespace fips204;

int main() {
  const SecretKey key = samples::known_keys(SET_44).sk;
  const auto record = batch::record_of(Bytes(mldsa::SEED_BYTES), samples::known_message(SET_44));
  const Bytes signature = samples::known_signature(SET_44, key);
  exported::call(mldsa_unified, 44,
                 {"the known ML-DSA-44 signature", record, ip::STATUS_OK, signature},
                 encode(SET_44, key));
  return failures();
}
