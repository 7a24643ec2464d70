// The exported bench of mldsa_boot_verify.
#include "mldsa/tb/exported/verifications.hpp"
#include "mldsa/tops.hpp"

int main() {
  export_verifications(mldsa_boot_verify);
  return failures();
}
