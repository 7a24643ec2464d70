// Runs a function on a stack of its own, and zeroes that stack afterwards. On the caller's stack
// we could know neither how deep the function went, nor how deep it is safe to wipe.
#ifndef PQFLOW_SIM_WIPED_STACK_HPP
#define PQFLOW_SIM_WIPED_STACK_HPP

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstddef>
#include <cstring>

// Whatever runs next may spill the registers onto the caller's stack.
#if __has_attribute(zero_call_used_regs)
#define PQFLOW_ZEROES_REGISTERS __attribute__((noinline, zero_call_used_regs("all")))
#else
#define PQFLOW_ZEROES_REGISTERS
#endif

namespace pqflow {

class WipedStack {
public:
  WipedStack()
      : mapping_(mmap(nullptr, GUARD_BYTES + BYTES, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {}
  WipedStack(const WipedStack &) = delete;
  WipedStack &operator=(const WipedStack &) = delete;

  ~WipedStack() {
    if (mapping_ != MAP_FAILED) {
      munmap(mapping_, GUARD_BYTES + BYTES);
    }
  }

  // False, with errno set, if the function could not be run.
  PQFLOW_ZEROES_REGISTERS bool run(void (*function)()) {
    ucontext_t caller;
    ucontext_t callee;
    if (mapping_ == MAP_FAILED || mprotect(bottom(), BYTES, PROT_READ | PROT_WRITE) != 0 ||
        getcontext(&callee) != 0) {
      return false;
    }
    madvise(bottom(), BYTES, MADV_NOHUGEPAGE); // or each call would clear megabytes twice
    callee.uc_stack.ss_sp = bottom();
    callee.uc_stack.ss_size = BYTES;
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    const bool ran = swapcontext(&caller, &callee) == 0;
    wipe();
    return ran;
  }

private:
  // More than the RAM of any FPGA that a kernel's local arrays could be meant for.
  static constexpr size_t BYTES = size_t{16} << 20;
  static constexpr size_t GUARD_BYTES = size_t{1} << 20;
  static constexpr size_t SMALLEST_PAGE_BYTES = 4096;

  char *bottom() const { return static_cast<char *>(mapping_) + GUARD_BYTES; }

  // The system does not clear a page when it takes it back. Only touched pages are resident.
  void wipe() const {
    const auto page_bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    unsigned char resident[BYTES / SMALLEST_PAGE_BYTES];
    size_t untouched = 0;
    if (mincore(bottom(), BYTES, resident) == 0) {
      while (untouched < BYTES / page_bytes && (resident[untouched] & 1) == 0) {
        untouched++;
      }
    }
    explicit_bzero(bottom() + untouched * page_bytes, BYTES - untouched * page_bytes);
  }

  void *mapping_;
};

} // namespace pqflow

#endif
