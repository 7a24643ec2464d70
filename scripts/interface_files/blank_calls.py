"""The C driver's pqfpga_blank_calls.h, from the operations of the registered schemes."""

from pqfpga.families import FAMILIES
from pqfpga.runtime.scheme import SIGN, Scheme

HEAD = """\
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
"""


def row(scheme: Scheme, number: int, name: str, choice: int) -> str:
    operation = scheme.operations[name].choices[choice]
    # The signer gets the shortest key that it takes.
    is_encoded = name == SIGN and scheme.signs_encoded_keys
    key_bytes = scheme.sizes["secret_key"] if is_encoded else operation.key_bytes or 0
    sizes = f"{operation.parameter_set}, {key_bytes}, {operation.body_bytes}"
    return f"    {{0x{operation.ip.identity:X}u, {number}, {sizes}}}, // {scheme.name} {name}\n"


def render_blank_calls() -> str:
    rows = (
        row(scheme, number, name, choice)
        for family in FAMILIES
        for number, (name, operation) in enumerate(family.schemes[0].operations.items())
        for choice in range(len(operation.choices))
        for scheme in reversed(family.schemes)
    )
    return HEAD + "".join(rows) + "};\n\n#endif\n"
