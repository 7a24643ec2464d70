// The exported bench of haetae_sign: one signature of mode 2, with an rnd of zeros.
#include "bench/exported_call.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

using namespace plain_haetae;

int main() {
  const KeyPair keys = samples::known_keys(MODE_2);
  const auto record = batch::record_of(Bytes(32), samples::known_message(MODE_2));
  const Bytes signature = samples::known_signature(MODE_2, keys);
  exported::call(haetae_sign, 2, {"the known HAETAE-2 signature", record, ip::STATUS_OK, signature},
                 keys.sk);
  return failures();
}
