// Generated from the registry of families by scripts/make_interface.py; do not edit.
//
// The sizes of every IP's blank call (docs/ip.md), for pqfpga.c alone. They are here and not with
// each scheme because pqfpga_open is told nothing but the IP's identity.
// clang-format off
#ifndef PQFPGA_BLANK_CALLS_H
#define PQFPGA_BLANK_CALLS_H

#include <stdint.h>

typedef struct {
  uint32_t identity;
  uint32_t operation;    // a number that tells those of one IP apart
  uint32_t selector;
  uint32_t key_bytes;    // 0 for an operation that takes no key
  uint32_t result_bytes; // before each status word, so 0 for a verifier
} pqfpga_blank_call;

// An operation's rows follow each other, from the largest parameter set to the smallest.
static const pqfpga_blank_call PQFPGA_BLANK_CALLS[] = {
    {0x50510102u, 0, 10, 0, 4105}, // falcon-1024 keygen
    {0x50510102u, 0, 9, 0, 2185}, // falcon-512 keygen
    {0x50510202u, 1, 10, 0, 122896}, // falcon-1024 expand_privkey
    {0x50510202u, 1, 9, 0, 57360}, // falcon-512 expand_privkey
    {0x50510302u, 2, 10, 122896, 1577}, // falcon-1024 sign
    {0x50510302u, 2, 9, 57360, 809}, // falcon-512 sign
    {0x50510402u, 3, 10, 1793, 0}, // falcon-1024 verify
    {0x50510402u, 3, 9, 897, 0}, // falcon-512 verify
    {0x50510502u, 0, 87, 0, 7488}, // ml-dsa-87 keygen
    {0x50510502u, 0, 65, 0, 5984}, // ml-dsa-65 keygen
    {0x50510502u, 0, 44, 0, 3872}, // ml-dsa-44 keygen
    {0x50510902u, 0, 4183, 0, 7488}, // ml-dsa-87 keygen
    {0x50510902u, 0, 4161, 0, 5984}, // ml-dsa-65 keygen
    {0x50510902u, 0, 4140, 0, 3872}, // ml-dsa-44 keygen
    {0x50510602u, 1, 87, 0, 81040}, // ml-dsa-87 expand_privkey
    {0x50510602u, 1, 65, 0, 48272}, // ml-dsa-65 expand_privkey
    {0x50510602u, 1, 44, 0, 28816}, // ml-dsa-44 expand_privkey
    {0x50510702u, 2, 87, 4896, 4627}, // ml-dsa-87 sign
    {0x50510702u, 2, 65, 4032, 3309}, // ml-dsa-65 sign
    {0x50510702u, 2, 44, 2560, 2420}, // ml-dsa-44 sign
    {0x50510902u, 2, 87, 4896, 4627}, // ml-dsa-87 sign
    {0x50510902u, 2, 65, 4032, 3309}, // ml-dsa-65 sign
    {0x50510902u, 2, 44, 2560, 2420}, // ml-dsa-44 sign
    {0x50510802u, 3, 87, 2592, 0}, // ml-dsa-87 verify
    {0x50510802u, 3, 65, 1952, 0}, // ml-dsa-65 verify
    {0x50510802u, 3, 44, 1312, 0}, // ml-dsa-44 verify
    {0x50510902u, 3, 8279, 2592, 0}, // ml-dsa-87 verify
    {0x50510902u, 3, 8257, 1952, 0}, // ml-dsa-65 verify
    {0x50510902u, 3, 8236, 1312, 0}, // ml-dsa-44 verify
    {0x50510A02u, 3, 87, 2592, 0}, // ml-dsa-87 verify
    {0x50510A02u, 3, 65, 1952, 0}, // ml-dsa-65 verify
    {0x50510A02u, 3, 44, 1312, 0}, // ml-dsa-44 verify
    {0x50510B02u, 0, 5, 0, 4832}, // haetae-5 keygen
    {0x50510B02u, 0, 3, 0, 3584}, // haetae-3 keygen
    {0x50510B02u, 0, 2, 0, 2400}, // haetae-2 keygen
    {0x50510C02u, 1, 5, 2752, 2948}, // haetae-5 sign
    {0x50510C02u, 1, 3, 2112, 2349}, // haetae-3 sign
    {0x50510C02u, 1, 2, 1408, 1474}, // haetae-2 sign
    {0x50510D02u, 2, 5, 2080, 0}, // haetae-5 verify
    {0x50510D02u, 2, 3, 1472, 0}, // haetae-3 verify
    {0x50510D02u, 2, 2, 992, 0}, // haetae-2 verify
    {0x50510E02u, 0, 10, 0, 2800}, // hawk-1024 keygen
    {0x50510E02u, 0, 9, 0, 1208}, // hawk-512 keygen
    {0x50510E02u, 0, 8, 0, 552}, // hawk-256 keygen
    {0x50510F02u, 1, 10, 360, 1221}, // hawk-1024 sign
    {0x50510F02u, 1, 9, 184, 555}, // hawk-512 sign
    {0x50510F02u, 1, 8, 96, 249}, // hawk-256 sign
    {0x50511002u, 2, 10, 2440, 0}, // hawk-1024 verify
    {0x50511002u, 2, 9, 1024, 0}, // hawk-512 verify
    {0x50511002u, 2, 8, 450, 0}, // hawk-256 verify
};

#endif
