"""libpqfpga's header in PQClean's shape, and its functions, for every variant of every scheme."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from pqfpga.families import SCHEMES, family_of
from pqfpga.runtime.scheme import Scheme, Variant

GENERATED = """\
// Generated from the registry of families by scripts/make_interface.py; do not edit.
// clang-format off
"""

HEADER = """\
//
// libpqfpga in the shape of PQClean's api.h: PQFPGA_MLDSA44_crypto_sign stands for
// PQCLEAN_MLDSA44_CLEAN_crypto_sign, and so on, with the same keys, signatures and signed messages.
//
// Each function gives 0, or else -1, and pqfpga_last_error() of libpqfpga.h then has the cause. So
// a verification that could not run looks like one that failed. After a failure a length is zero.
// `sig` needs room for CRYPTO_BYTES, and `sm` for that and the message. `m` and `sm` may overlap.
//
// A scheme's first call opens the device that PQFPGA_BACKEND and PQFPGA_OVERLAY name, by default
// the board, for the rest of the process. Any thread may call, and so may a child of fork(). Each
// signature has fresh randomness, and is released only if it verifies.
#ifndef PQFPGA_PQCLEAN_H
#define PQFPGA_PQCLEAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif
#pragma GCC visibility push(default)

{variants}

#pragma GCC visibility pop
#ifdef __cplusplus
}}
#endif

#endif
"""

# By the end of its name: the function of pqclean/calls.h, its data, and its key.
FUNCTIONS = {
    "_signature": (
        "signature",
        "uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen",
        "sk",
    ),
    "_verify": ("verify", "const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen", "pk"),
    "": ("sign", "uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen", "sk"),
    "_open": ("open", "uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen", "pk"),
}


class Function(NamedTuple):
    prototype: str
    call: str


def _word(name: str) -> str:
    return re.sub(r"[\W_]", "", name).upper()


def _functions(scheme: Scheme, variant: Variant) -> Iterator[Function]:
    word = _word(variant.name)
    start = f"int PQFPGA_{word}_crypto_sign"
    yield Function(f"{start}_keypair(uint8_t *pk, uint8_t *sk)", f"keypair(&{word}, pk, sk)")
    forms = [("", "", "NULL, 0")]
    if "context" in scheme.option_types.sign.__annotations__:
        forms.append(("_ctx", "const uint8_t *ctx, size_t ctxlen, ", "ctx, ctxlen"))
    for form, context, context_given in forms:
        for ending, (function, data, key) in FUNCTIONS.items():
            given = ", ".join(re.findall(r"(\w+)(?:,|$)", data))
            yield Function(
                f"{start}{ending}{form}(\n    {data},\n    {context}const uint8_t *{key})",
                f"{function}(&{word}, {given}, {context_given}, {key})",
            )


def _declarations(scheme: Scheme, variant: Variant) -> str:
    macros = {
        "ALGNAME": f'"{variant.name}"',
        "PUBLICKEYBYTES": scheme.sizes["public_key"],
        "SECRETKEYBYTES": scheme.sizes["secret_key"],
        "BYTES": variant.signature_bytes,
    }
    start = f"#define PQFPGA_{_word(variant.name)}_CRYPTO_"
    caution = family_of(scheme.name).caution or ""
    lines = textwrap.wrap(caution, 100, initial_indent="// ", subsequent_indent="// ")
    lines += [f"{start}{name} {value}" for name, value in macros.items()]
    return "\n".join([*lines, *(f"{each.prototype};" for each in _functions(scheme, variant))])


def _definitions(scheme: Scheme) -> str:
    context = f"{_word(scheme.name).lower()}_context"
    lines = [f"static _Atomic(pqfpga_ctx *) {context};"]
    for variant in scheme.variants:
        numbers = [scheme.sizes["public_key"], scheme.sizes["secret_key"], variant.signature_bytes]
        members = [f'"{scheme.name}"', f"&{context}", *numbers, int(variant.format)]
        lines += [
            f"static const pqfpga_variant {_word(variant.name)} = {{",
            f"    {', '.join(map(str, members))}, &{variant.envelope}}};",
            *(
                f"{each.prototype} {{\n  return pqfpga_variant_{each.call};\n}}"
                for each in _functions(scheme, variant)
            ),
        ]
    return "\n".join(lines)


def render_pqclean_header() -> str:
    variants = (_declarations(s, variant) for s in SCHEMES.values() for variant in s.variants)
    return GENERATED + HEADER.format(variants="\n\n".join(variants))


def render_pqclean_names() -> str:
    envelopes = {variant.envelope for scheme in SCHEMES.values() for variant in scheme.variants}
    own = sorted(envelopes - {Variant._field_defaults["envelope"]})
    parts = [
        '#include "pqclean/calls.h"\n#include "pqfpga_pqclean.h"',
        *(f"extern const pqfpga_envelope {name};" for name in own),
        *map(_definitions, SCHEMES.values()),
    ]
    return GENERATED + "\n\n".join(parts) + "\n"
