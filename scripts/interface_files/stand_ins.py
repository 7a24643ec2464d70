"""The C driver's pqfpga_stand_ins.h, from the operations of the registered schemes."""

from pqfpga.families import SCHEMES

TEMPLATE = """\
// Generated from the registry of families by scripts/make_interface.py; do not edit.
//
// The IPs that take another's jobs (docs/ip.md), for pqfpga.c alone.
// clang-format off
#ifndef PQFPGA_STAND_INS_H
#define PQFPGA_STAND_INS_H

#include <stdint.h>

typedef struct {{
  uint32_t identity;
  uint32_t replaced; // the identity of the IP whose jobs it takes
  uint32_t added_selector;
}} pqfpga_stand_in;

// A row of zeros ends it.
static const pqfpga_stand_in PQFPGA_STAND_INS[] = {{
{rows}    {{0, 0, 0}},
}};

#endif
"""


def render_stand_ins() -> str:
    rows = dict.fromkeys(
        f"    {{0x{ip.identity:X}u, 0x{operation.ip.identity:X}u, 0x{added:X}u}}, "
        f"// {ip.name} for {operation.ip.name}\n"
        for scheme in SCHEMES.values()
        for operation in scheme.operations.values()
        for ip, added in operation.stand_ins
    )
    return TEMPLATE.format(rows="".join(rows))
