"""libpqfpga's registry.c: the IPs and the schemes of the families, and the outcomes as text."""

import json
import re
from pathlib import Path

from pqfpga.backends.ips import IPS
from pqfpga.families import FAMILIES
from pqfpga.runtime.family import Family
from pqfpga.runtime.interface import STATUS_MEANINGS
from pqfpga.runtime.scheme import EXPAND, KEYGEN, SIGN, VERIFY, Scheme

OUTCOMES = Path(__file__).resolve().parents[2] / "host/c/pqfpga_outcomes.h"
ROLES = {KEYGEN: "KEYGEN", EXPAND: "EXPAND", SIGN: "SIGN", VERIFY: "VERIFY"}

TEMPLATE = """\
// Generated from the registry of families by scripts/make_interface.py; do not edit.
// clang-format off
#include "registry.h"

{families}

const pqfpga_ip PQFPGA_IPS[] = {{
{ips}
}};
const size_t PQFPGA_IP_COUNT = sizeof PQFPGA_IPS / sizeof *PQFPGA_IPS;
_Static_assert(sizeof PQFPGA_IPS / sizeof *PQFPGA_IPS <= PQFPGA_MAX_IPS, "raise PQFPGA_MAX_IPS");

const pqfpga_scheme PQFPGA_SCHEMES[] = {{
{schemes}
}};
const size_t PQFPGA_SCHEME_COUNT = sizeof PQFPGA_SCHEMES / sizeof *PQFPGA_SCHEMES;

pqfpga_outcome_text pqfpga_text_of(uint32_t outcome) {{
  switch (outcome) {{
{outcomes}
  default: return (pqfpga_outcome_text){{NULL, NULL}};
  }}
}}
"""


def _descriptor(family: Family) -> str:
    return f"PQFPGA_{family.name.upper()}_FAMILY"


def _scheme(family: Family, scheme: Scheme) -> str:
    is_encoded = str(scheme.signs_encoded_keys).lower()
    caution = json.dumps(family.caution) if family.caution else "NULL"
    head = f'"{scheme.name}", {caution}, &{_descriptor(family)}, {scheme.parameter_set}'
    lines = [f"    {{{head}, {is_encoded}, {{"]
    for name, each in scheme.operations.items():
        numbers = f"{each.parameter_set}, {each.body_bytes}, {each.max_cycles_per_job}u"
        ip = f"&PQFPGA_IPS[{IPS.index(each.ip)}]"
        lines.append(f"        [PQFPGA_{ROLES[name]}] = {{{ip}, {numbers}}},")
    return "\n".join([*lines, "    }},"])


def _meanings() -> dict[str, str]:
    errors = re.findall(r"^  PQFPGA_(ERROR_\w+)[^/]*// (.*)", OUTCOMES.read_text("utf-8"), re.M)
    return {status.name: text for status, text in STATUS_MEANINGS.items()} | dict(errors)


def render_registry() -> str:
    return TEMPLATE.format(
        families="\n".join(f"extern const pqfpga_family {_descriptor(f)};" for f in FAMILIES),
        ips="\n".join(f'    {{"{ip.name}", 0x{ip.identity:X}u}},' for ip in IPS),
        schemes="\n".join(_scheme(f, scheme) for f in FAMILIES for scheme in f.schemes),
        outcomes="\n".join(
            f'  case PQFPGA_{name}: return (pqfpga_outcome_text){{"{name}", "{text}"}};'
            for name, text in _meanings().items()
        ),
    )
