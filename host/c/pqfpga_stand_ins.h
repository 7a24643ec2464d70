// Generated from the registry of families by scripts/make_interface.py; do not edit.
//
// The IPs that take another's jobs (docs/ip.md), for pqfpga.c alone.
// clang-format off
#ifndef PQFPGA_STAND_INS_H
#define PQFPGA_STAND_INS_H

#include <stdint.h>

typedef struct {
  uint32_t identity;
  uint32_t replaced; // the identity of the IP whose jobs it takes
  uint32_t added_selector;
} pqfpga_stand_in;

// A row of zeros ends it.
static const pqfpga_stand_in PQFPGA_STAND_INS[] = {
    {0x50510902u, 0x50510502u, 0x1000u}, // mldsa_unified for mldsa_keygen
    {0x50510902u, 0x50510702u, 0x0u}, // mldsa_unified for mldsa_sign
    {0x50510902u, 0x50510802u, 0x2000u}, // mldsa_unified for mldsa_verify
    {0x50510A02u, 0x50510802u, 0x0u}, // mldsa_boot_verify for mldsa_verify
    {0, 0, 0},
};

#endif
