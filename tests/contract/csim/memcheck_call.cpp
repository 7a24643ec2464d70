// Runs one job on an IP's C model under Valgrind's memcheck, which is told that the secrets are
// undefined memory and so reports every jump and every address that depends on them.
//
//   memcheck_call PARAMETER_SET RESULT_WORDS JOB PUBLIC_BYTES KEY PUBLIC_BYTES
//
// JOB and KEY are files of words. The job's blob and the key are each secret after so many bytes.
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
  if (argc != 7) {
    return 2;
  }
  Call call;
  call.parameter_set = std::stoul(argv[1]);
  call.count = 1;
  call.results.resize(std::stoul(argv[2]));
  call.jobs = read_words_from(argv[3]);
  call.key = read_words_from(argv[5]);
  call.key_bytes = 8 * call.key.size();

  const auto blob_bytes = static_cast<uint16_t>(call.jobs[0] >> ip::JOB_BLOB_SHIFT);
  hide(&call.jobs[1], std::stoul(argv[4]), blob_bytes);
  hide(call.key.data(), std::stoul(argv[6]), call.key_bytes);
  run(PQ_TOP, call);

  set_secret(call.results.data(), 8 * call.results.size(), false);
  std::printf("%u\n", take_last_status(call.results));
  return 0;
}
