"""Valid keys stay within the normal doubles, so operators that flush subnormals change nothing."""

from pathlib import Path

import pytest

from pqflow.build import native, tools
from tests.falcon.faults import DIVIDES_THROUGH_SUBNORMALS
from tests.support.planted import broken_kernel

KEYGEN, EXPAND, SIGN = IPS = ("falcon_keygen", "falcon_expand_privkey", "falcon_sign")


def watch(keys, *expansion_changes):
    """The calls of each IP that raised a flag, and the IPs whose results flushing changes."""
    kernels = [broken_kernel(top, *(expansion_changes if top == EXPAND else ())) for top in IPS]
    units = [native.compile_object(kernel, kernel.source, progress=False) for kernel in kernels]
    main = Path(__file__).with_name("float_exceptions.cpp")
    units.append(native.compile_object(kernels[0], main, progress=False))
    # This start-up code makes the processor flush, and then even an exact subnormal raises a flag.
    flush = Path(tools.cxx().run("-print-file-name=crtfastmath.o").strip())

    plain, flushed = (
        tools.Tool(native.link(inputs)).run(str(keys)).split()
        for inputs in (units, [*units, flush])
    )
    assert (plain[0], flushed[0]) == ("0", "1")
    flagged = dict(zip(IPS, map(int, flushed[1::2]), strict=True))
    changed = [top for top, a, b in zip(IPS, plain[2::2], flushed[2::2], strict=True) if a != b]
    print(f"\n{keys} keys: calls that raised a flag {flagged}; changed by flushing {changed}")
    return flagged, changed


@pytest.mark.parametrize(
    "keys", [pytest.param(20, marks=pytest.mark.slow), pytest.param(200, marks=pytest.mark.full)]
)
def test_no_subnormal_infinity_or_nan_reaches_a_result(keys):
    flagged, changed = watch(keys)
    assert (flagged[EXPAND], flagged[SIGN]) == (0, 0)
    assert changed == []


@pytest.mark.slow
def test_a_subnormal_is_seen():
    flagged, changed = watch(2, DIVIDES_THROUGH_SUBNORMALS)
    assert flagged[EXPAND] > 0
    assert EXPAND in changed
