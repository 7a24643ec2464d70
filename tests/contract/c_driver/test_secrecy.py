"""The software that checks a key shows nothing of it in its time, and leaves none on its stack."""

import shutil
import subprocess
from pathlib import Path

import pytest

from pqflow.build.tools import Tool
from tests.contract.faults import C_BRANCH_ON_THE_KEY, C_STACK_NOT_WIPED
from tests.support.c_binding import (
    FOLDER,
    c_compiler,
    sources_of,
)
from tests.support.families import (
    PROFILES,
    each_of,
    each_profile,
)

PROBE = Path(__file__).with_name("key_probe.c")
PAINT = b"\xa5"
# As docs/c-driver.md says.
MAX_STACK_BYTES = 6 * 1024


def build_probe(folder, profile, compiler, *flags, change=None):
    sources, name = sources_of(profile), profile.name
    if change:
        (folder / change.file).write_text(change.applied_to((FOLDER / change.file).read_text()))
        sources = [folder / s.name if s.name == change.file else s for s in sources]
    flags += (f"-DFAMILY={name}", f'-DHEADER="pqfpga_{name}.h"')
    flags += () if profile.scheme().signs_encoded_keys else ("-DEXPANDED_ONLY",)
    compiler.run(*flags, "-ffreestanding", f"-I{FOLDER}", *sources, PROBE, "-o", folder / "probe")
    return folder / "probe"


def run_probe(command, profile, parameter_set, key_count, *, joined=False):
    keys = [profile.keys(parameter_set, number) for number in range(key_count)]
    _, secret, expanded = keys[0]
    numbers = (parameter_set, len(secret), profile.public_prefix(secret), len(expanded or b""))
    given = b"".join(each.secret + each.public * joined for each in keys)
    return subprocess.run(
        [*command, *map(str, numbers)], input=given, capture_output=True, check=True
    )


def stacks_after_two_keys(folder, profile, level, change=None):
    """For the largest keys, the part of the stack that was used."""
    scheme = profile.scheme(profile.largest)
    joined = scheme.public_key_needs_keygen
    flags = level, f"-DPUBLIC_KEY_BYTES={scheme.sizes['public_key'] * joined}"
    probe = build_probe(folder, profile, c_compiler(), *flags, change=change)
    stacks = run_probe([probe], profile, profile.largest, 2, joined=joined).stdout
    half = len(stacks) // 2
    return stacks[:half].lstrip(PAINT), stacks[half:].lstrip(PAINT)


def differing_bytes(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize(
    "level", ["-O2", *(pytest.param(level, marks=pytest.mark.slow) for level in ("-Os", "-O3"))]
)
@each_profile
def test_the_stack_is_small_and_keeps_nothing_of_the_key(tmp_path, profile, level):
    first, second = stacks_after_two_keys(tmp_path, profile, level)
    print(f"\n{level}: {len(first)} bytes of stack")
    assert 0 < len(first) <= MAX_STACK_BYTES
    assert differing_bytes(first, second) == 0


@pytest.mark.slow
def test_a_stack_that_is_not_wiped_is_seen(tmp_path):
    pairs = (stacks_after_two_keys(tmp_path, each, "-O2", C_STACK_NOT_WIPED) for each in PROFILES)
    assert any(differing_bytes(*pair) for pair in pairs)


@pytest.fixture
def memcheck(extra_tools, tmp_path):
    """Gives what Valgrind reports for each scheme of a family."""
    valgrind = extra_tools("valgrind") / "valgrind"
    shutil.copytree(valgrind.parents[1] / "include/valgrind", tmp_path / "include/valgrind")

    def reports(profile, compiler, level, change=None):
        tool = c_compiler() if compiler == "gcc" else Tool(extra_tools("sanitizers") / "clang")
        flags = [level, "-DUNDER_MEMCHECK", f"-I{tmp_path / 'include'}"]
        command = [valgrind, "-q", build_probe(tmp_path, profile, tool, *flags, change=change)]
        return [run_probe(command, profile, each, 1).stderr.decode() for each in profile.schemes]

    return reports


@pytest.mark.full
@pytest.mark.parametrize("level", ["-Os", "-O2", "-O3"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@each_profile
def test_no_branch_or_address_depends_on_the_key(memcheck, profile, compiler, level):
    assert set(memcheck(profile, compiler, level)) == {""}


def uses_the_ring(profile):
    own = FOLDER.glob(f"pqfpga_{profile.name}*.c")
    return any('"pqfpga_ring.h"' in source.read_text() for source in own)


@pytest.mark.full
@each_of(filter(uses_the_ring, PROFILES))
def test_a_branch_on_the_key_is_seen(memcheck, profile):
    reports = memcheck(profile, "gcc", "-O2", C_BRANCH_ON_THE_KEY)
    assert all("Conditional jump" in report for report in reports)
