// Stands in for Linux's UIO, with falcon_expand_privkey, falcon_sign and falcon_verify as uio4 to
// uio6. The linker's --wrap sends the example's open, read, mmap and usleep here. /dev and /sys are
// looked up in the working directory, where the test has laid them out.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <string>

#include "falcon/tops.hpp"
#include "mock_ip.hpp"

// With MOCK_FAULT, the signer gets a bit of its first signature wrong.
static uint32_t signer(const uint64_t *jobs, uint64_t *results, uint32_t logn, uint32_t count,
                       uint32_t job_words, uint32_t result_words, const uint64_t *key,
                       uint32_t key_bytes) {
  const uint32_t status =
      falcon_sign(jobs, results, logn, count, job_words, result_words, key, key_bytes);
  if (status == PQFPGA_OK && std::getenv("MOCK_FAULT") != nullptr) {
    results[1] ^= 1;
  }
  return status;
}

static std::map<std::string, MockIp> ips = {
    {"uio4", MockIp(MockIp::without_key<falcon_expand_privkey>)},
    {"uio5", MockIp(signer)},
    {"uio6", MockIp(falcon_verify)}};
static std::map<int, std::string> opened;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {

int __wrap_open(const char *path, int flags, ...) {
  const std::string root = std::string(path).substr(0, 5);
  const int file = openat(AT_FDCWD, root == "/dev/" || root == "/sys/" ? path + 1 : path, flags);
  opened[file] = root == "/dev/" ? path + 5 : "";
  return file;
}

ssize_t __real_read(int file, void *buffer, size_t bytes);

// Reads come in pieces. MOCK_CUT names a file that someone cuts short after the first whole piece.
ssize_t __wrap_read(int file, void *buffer, size_t bytes) {
  constexpr size_t PIECE = 4096;
  const ssize_t got = __real_read(file, buffer, std::min(bytes, PIECE));
  const char *victim = std::getenv("MOCK_CUT");
  return got == PIECE && victim != nullptr && truncate(victim, PIECE) != 0 ? -1 : got;
}

void *__wrap_mmap(void * /*hint*/, size_t bytes, int protection, int flags, int file,
                  off_t offset) {
  MockIp &ip = ips.at(opened.at(file));
  if (protection == (PROT_READ | PROT_WRITE) && flags == MAP_SHARED) {
    if (offset == 0) {
      return ip.registers;
    }
    if (offset == sysconf(_SC_PAGESIZE)) {
      uint64_t address = 0;
      std::ifstream("sys/class/uio/" + opened[file] + "/maps/map1/addr") >> std::hex >> address;
      return ip.share(address, bytes);
    }
  }
  errno = EINVAL;
  return MAP_FAILED;
}

int __wrap_usleep(useconds_t /*microseconds*/) {
  for (auto &entry : ips) {
    entry.second.step();
  }
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier)
