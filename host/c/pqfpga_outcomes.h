// What the functions of the freestanding driver and of libpqfpga return.
#ifndef PQFPGA_OUTCOMES_H
#define PQFPGA_OUTCOMES_H

#include "pqfpga_interface.h"

// An outcome is one of these or a status of the IP, such as PQFPGA_OK. None is zero.
enum {
  PQFPGA_ERROR_ARGUMENT = 256, // a null pointer, an unknown option, or one cache function alone
  PQFPGA_ERROR_ALIGNMENT,      // the memory is not made of whole cache lines
  PQFPGA_ERROR_MEMORY,         // there is too little memory for the call
  PQFPGA_ERROR_WRONG_IP,       // another kind of IP is there, or the device was never opened
  PQFPGA_ERROR_VERSION,        // the right kind of IP, with another version of the interface
  PQFPGA_ERROR_BUSY,           // the IP is still in an earlier call, or another user keeps it
  PQFPGA_ERROR_TIMEOUT,        // the IP did not finish in time
  PQFPGA_ERROR_RESULT,         // an answer that no working IP gives; suspect the caches or clock
  PQFPGA_ERROR_SEED,           // a seed has a wrong length, is all zeros or ones, or was used
  PQFPGA_ERROR_CONTEXT,        // a message's context is too long, or cannot be given there
  PQFPGA_ERROR_NONCE,          // a nonce has a wrong length, is all zeros or ones, or was used
  PQFPGA_ERROR_NO_VERIFIER,    // signing has no IP to verify on
  PQFPGA_ERROR_KEY_MISMATCH,   // the parts of a key disagree, or its signing seed is blank
  PQFPGA_ERROR_WITHHELD,       // a signature of the call did not verify, so none is released
  PQFPGA_ERROR_LENGTH,         // an output has too little room, or a digest has a wrong length
  PQFPGA_ERROR_SCHEME,         // no scheme has that name, or the scheme lacks the operation
  PQFPGA_ERROR_DEVICE,         // the back end cannot be opened, or has failed
  PQFPGA_ERROR_MISSING_IP,     // the overlay lacks the IP that the operation needs
  PQFPGA_ERROR_RANDOM,         // the operating system gives no random bytes
  PQFPGA_ERROR_CANCELLED       // the call was given up before its end
};

#endif
