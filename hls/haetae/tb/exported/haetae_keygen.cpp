// The exported bench of haetae_keygen: one key pair of mode 2.
#include "bench/exported_call.hpp"
#include "haetae/tb/haetae_samples.hpp"
#include "haetae/tops.hpp"

using namespace plain_haetae;

int main() {
  const KeyPair keys = samples::known_keys(MODE_2);
  exported::call(haetae_keygen, 2,
                 {"the known HAETAE-2 key pair", batch::record_of(samples::known_seed(MODE_2)),
                  ip::STATUS_OK, join({keys.pk, keys.sk})});
  return failures();
}
