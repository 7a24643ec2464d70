// Runs one job on an IP's C model under Valgrind's memcheck, which is told that the secrets are
// undefined memory and so reports every jump and every address that depends on them.
//
//   memcheck_call CALL... PUBLIC_BYTES PUBLIC_BYTES
//
// CALL is as read_call takes it. The job's blob and the key are each secret after so many bytes.
// Prints the job's status.
#include <cstdio>

#include "../../support/call_top.hpp"

namespace {

// The test's build includes Valgrind's header. Without it this file can still be linted.
void set_secret(void *bytes, size_t count, bool secret) {
#ifdef VALGRIND_MAKE_MEM_UNDEFINED
  secret ? VALGRIND_MAKE_MEM_UNDEFINED(bytes, count) : VALGRIND_MAKE_MEM_DEFINED(bytes, count);
#else
  std::printf("cannot make %zu bytes at %p %s\n", count, bytes, secret ? "secret" : "public");
#endif
}

void hide(uint64_t *words, size_t public_bytes, size_t bytes) {
  if (bytes > public_bytes) {
    set_secret(reinterpret_cast<char *>(words) + public_bytes, bytes - public_bytes, true);
  }
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 1 + CALL_ARGUMENTS + 2) {
    return 2;
  }
  Call call = read_call(argv + 1);
  const auto blob_bytes = static_cast<uint16_t>(call.jobs[0] >> ip::JOB_BLOB_SHIFT);
  hide(&call.jobs[1], std::stoul(argv[argc - 2]), blob_bytes);
  hide(call.key.data(), std::stoul(argv[argc - 1]), call.key_bytes);
  run(PQ_TOP, call);

  set_secret(call.results.data(), 8 * call.results.size(), false);
  std::printf("%u\n", take_last_status(call.results));
  return 0;
}
