// A claim that C simulation checks, and that is no part of the hardware.
//
// Vitis would take a plain assert as a promise, and build on it. A failure ends the process, which
// is the user's with the back end "csim". So claim only what holds for every argument, job and key
// that a caller can give, damaged ones too. NDEBUG removes the checks, as the tests do that follow
// secrets through compiled code.
#ifndef PQFPGA_COMMON_ASSERTION_HPP
#define PQFPGA_COMMON_ASSERTION_HPP

#ifdef __SYNTHESIS__
#define PQFPGA_ASSERT(claim) static_cast<void>(0)
#else
#include <assert.h>
#define PQFPGA_ASSERT(claim) assert(claim)
#endif

#endif
