// The exported bench of haetae_verify: a signature of mode 2, and one that differs in a bit of z.
#include "bench/exported_call.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

using namespace plain_haetae;

int main() {
  const KeyPair keys = samples::known_keys(MODE_2);
  Bytes signature = samples::known_signature(MODE_2, keys);
  const auto verify = [&](const char *name, ip::Status verdict) {
    const auto record = batch::record_of(signature, samples::known_message(MODE_2));
    exported::call(haetae_verify, 2, {name, record, verdict}, keys.pk);
  };
  verify("a valid HAETAE-2 signature is VALID", ip::STATUS_VALID);
  signature.at(32) ^= 1;
  verify("a forged one is INVALID", ip::STATUS_INVALID);
  return failures();
}
