// The exported bench of mldsa_verify.
#include "mldsa/tb/exported/verifications.hpp"
#include "mldsa/tops.hpp"

int main() {
  export_verifications(mldsa_verify);
  return failures();
}
