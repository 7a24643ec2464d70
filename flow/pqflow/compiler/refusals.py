"""What a refusal says after its cause: a rewrite where there is one, and the way to Vitis."""

import re

_WAY_OUT = "docs/extending.md has the open flow's subset. For other code, give --flow vitis."

_ON_THE_BUS = "take a pointer and a count with `interface m_axi`, and fill a local hls::stream"
_MASKED = "use the next wider type of stdint.h and mask it, as in `x & 0xfff`"
_SCALED = "keep x * 2^F in an integer of stdint.h, and shift each product right by F"

# For each of Vitis's headers, what it declares and the rewrite.
_HEADERS = {
    "ap_int.h": ("ap_int and ap_uint", _MASKED),
    "ap_fixed.h": ("ap_fixed and ap_ufixed", _SCALED),
    "ap_axi_sdata.h": ("the axis packets ap_axis and ap_axiu", _ON_THE_BUS),
    "hls_math.h": ("its functions", "take sqrt and fabs from math.h, and the others from a table"),
    "hls_vector.h": ("vectors", "use an array with `array_partition type=complete`"),
}
# As clang and as g++ say it.
_MISSING_HEADER = re.compile(
    r"^(.*?:\d+):\d+: fatal error: (?:'(.+)' file not found|(.+): No such file or directory)", re.M
)
# The user has a copy of the header, and clang failed inside it.
_FAILED_IN_HEADER = re.compile(
    rf"^In file included from (.*:\d+):\n.*/({'|'.join(map(re.escape, _HEADERS))}):\d", re.M
)

# By a pattern in the cause. The first that matches is taken.
_REWRITES = {
    r"type '(float|half)'": "use double, or scaled integers",
    r"'(mode=)?axis'|stream as an argument of the top": _ON_THE_BUS,
    r"option '(mode=)?(ap_\w+|bram)' of pragma interface": (
        "give each pointer `interface m_axi`, and each scalar and `return` `interface s_axilite`"
    ),
    r"option '(max_|num_|latency).*' of pragma interface": "leave it out, since the bus is fixed",
    r"no header '\w+'": "put C++'s library and its uses under `#ifndef __SYNTHESIS__`",
    r"pragma 'array_reshape'": "array_partition with the same options reaches as many elements",
    r"no member named '\w+' in 'hls::stream": "pass a count or mark the last item, and read()",
    r"same end of the bus": "all bundles are one bus, so let one process read it and one write it",
}


def explained(cause: str) -> str:
    """The whole message for a construct outside the subset."""
    found = (text for pattern, text in _REWRITES.items() if re.search(pattern, cause, re.I))
    rewrite = next(found, None)
    return "\n".join([cause, *([f"Rewrite: {rewrite}."] if rewrite else []), _WAY_OUT])


def of_header(errors: str) -> str | None:
    """The cause and the rewrite, if a C or C++ compiler stopped at a header that it lacks."""
    if found := _FAILED_IN_HEADER.search(errors):
        where, header = found[1], found[2]
    elif found := _MISSING_HEADER.search(errors):
        where, header = found[1], found[2] or found[3]
    else:
        return None
    if header not in _HEADERS:
        return f"{where}: the open flow has no header '{header}'; if it is yours, give -I FOLDER"
    constructs, rewrite = _HEADERS[header]
    return f"{where}: {header}: {constructs} are outside the open flow\nRewrite: {rewrite}."
