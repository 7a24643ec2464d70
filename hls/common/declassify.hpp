// The mark on a value that comes from secrets and is allowed to show in the cycle count.
//
// Every loop exit, and every branch round a loop or a call, that depends on a secret goes through
// it, with a comment that says why nothing useful is learnt. tests/contract/csim/test_memcheck.py
// finds the ones that do not.
#ifndef PQFPGA_COMMON_DECLASSIFY_HPP
#define PQFPGA_COMMON_DECLASSIFY_HPP

// The identity, and so no hardware. Only that test defines the macro.
template <typename Scalar> inline Scalar declassified(Scalar value) {
#pragma HLS inline
#ifdef PQFPGA_MAKE_PUBLIC
  PQFPGA_MAKE_PUBLIC(&value, sizeof value);
#endif
  return value;
}

#endif
