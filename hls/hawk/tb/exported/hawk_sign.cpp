// The exported bench of hawk_sign: one HAWK-256 signature.
#include "bench/exported_call.hpp"
#include "hawk/tb/known_signatures.hpp"
#include "hawk/tops.hpp"

int main() {
  const known_signatures::Known known = known_signatures::of_256();
  exported::call(hawk_sign, known.logn, known_signatures::job_of(known), known.key);
  return failures();
}
