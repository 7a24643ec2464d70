// The exported bench of hawk_keygen: one HAWK-256 key pair.
#include "bench/exported_call.hpp"
#include "hawk/tb/known_keys.hpp"
#include "hawk/tops.hpp"

int main() {
  const known_keys::Key key = known_keys::of_256();
  exported::call(hawk_keygen, key.logn, known_keys::job_of(key));
  return failures();
}
