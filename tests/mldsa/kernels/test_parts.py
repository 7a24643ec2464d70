"""ML-DSA's small functions against their definitions. The benches in hls/*/tb cover its tops."""

from dataclasses import replace
from pathlib import Path

import pytest

from pqflow.build import bench, hardware, native, tools
from pqflow.build.kernel import Bench, project_kernel

SIGNER = project_kernel("mldsa_sign")
LONG_SIGNING = Bench.of(Path(__file__).with_name("long_signing.cpp"))
PROGRAMS = {
    "arithmetic": (
        "representatives",
        "reduction",
        "products",
        "forward_ntt",
        "inverse_ntt",
        "power2round",
        "decompose",
        "use_hint",
        "make_hint",
    ),
    "sampling": ("uniform", "nonstop", "short", "challenge"),
    "bounds": ("z", "r0", "ct0", "hint_counts", "hint_decoding", "secret_ranges"),
}
CHECKS = [(program, check) for program, checks in PROGRAMS.items() for check in checks]
SANITISE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def compiled(program, flags=()):
    source = Path(__file__).with_name(f"{program}.cpp")
    return native.compile_object(SIGNER, source, flags, progress=False)


@pytest.mark.parametrize(("program", "check"), CHECKS)
def test_parts(program, check):
    assert tools.Tool(native.link([compiled(program)])).run(check) == "passed\n"


@pytest.mark.parametrize("check", ["z", "r0", "ct0", "hint_counts", "secret_ranges"])
def test_bounds_of_the_wide_signer(check: str) -> None:
    program = native.link([compiled("bounds", ["-DPQFPGA_COEFFICIENTS=4"])])
    assert tools.Tool(program).run(check) == "passed\n"


@pytest.mark.full
@pytest.mark.parametrize("program", PROGRAMS)
def test_no_extreme_input_has_undefined_behaviour(program, tmp_path):
    """An overflow may give the right answer here, and another in hardware."""
    tools.cxx().run(*SANITISE, compiled(program, SANITISE), "-o", tmp_path / program)
    for check in PROGRAMS[program]:
        assert tools.Tool(tmp_path / program).run(check) == "passed\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "knob",
    [None, *(pytest.param(k, marks=pytest.mark.full) for k in ("LOW_MEMORY=1", "COEFFICIENTS=4"))],
)
def test_hundreds_of_attempts(knob):
    kernel = replace(SIGNER, defines=(f"PQFPGA_{knob}",) if knob else ())
    bench.run_csim(kernel, LONG_SIGNING, progress=False)  # raises unless the bench passes


@pytest.mark.full
def test_hundreds_of_attempts_in_rtl():
    design = hardware.compile_kernel(SIGNER, progress=False)
    bench.run_cosim(SIGNER, LONG_SIGNING, design, stall_seed=1, progress=False)
