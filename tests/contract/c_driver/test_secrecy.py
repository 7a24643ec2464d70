"""The software that checks a key shows nothing of it in its time, and leaves none on its stack."""

import shutil
import subprocess
from pathlib import Path

import pytest

from pqfpga import Accelerator
from tests.support.c_binding import FOLDER, SOURCES, c_compiler
from tests.support.c_rig import SCHEMES, key_pair

PROBE = Path(__file__).with_name("key_probe.c")
PAINT = b"\xa5"
# As docs/c-driver.md says.
MAX_STACK_BYTES = 6 * 1024


def build_probe(folder, compiler, *flags, change=None):
    """`change` is a file of the driver, a text in it, and what replaces that."""
    sources = SOURCES
    if change:
        name, old, new = change
        text = (FOLDER / name).read_text()
        assert text.count(old) == 1
        (folder / name).write_text(text.replace(old, new))
        sources = [folder / name if source.name == name else source for source in SOURCES]
    command = [compiler, *flags, "-ffreestanding", f"-I{FOLDER}", *sources, PROBE]
    subprocess.run([*command, "-o", folder / "probe"], check=True)
    return folder / "probe"


def run_probe(command, scheme, *secret_keys):
    params = SCHEMES[scheme]
    parameter_set = params.logn if "falcon" in scheme else params.level
    command = [*command, str(parameter_set), str(params.secret_key_bytes)]
    return subprocess.run(command, input=b"".join(secret_keys), capture_output=True, check=True)


def stacks_after_two_keys(folder, level, change=None):
    """For each family's largest key, the part of the stack that was used."""
    probe = build_probe(folder, c_compiler().path, level, change=change)
    for scheme in ("falcon-1024", "ml-dsa-87"):
        with Accelerator(scheme, backend="csim") as acc:
            other_key = bytes(acc.keygen(seed=b"s" * (48 if "falcon" in scheme else 32))[1])
        stacks = run_probe([probe], scheme, key_pair(scheme)[1], other_key).stdout
        half = len(stacks) // 2
        yield stacks[:half].lstrip(PAINT), stacks[half:].lstrip(PAINT)


def differing_bytes(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("level", ["-O2", pytest.param("-Os", marks=pytest.mark.slow)])
def test_the_stack_is_small_and_keeps_nothing_of_the_key(tmp_path, level):
    for first, second in stacks_after_two_keys(tmp_path, level):
        print(f"\n{level}: {len(first)} bytes of stack")
        assert 0 < len(first) <= MAX_STACK_BYTES
        assert differing_bytes(first, second) == 0


@pytest.mark.slow
def test_a_stack_that_is_not_wiped_is_seen(tmp_path):
    change = ("pqfpga_keys.c", "pqfpga_wipe_stack();", "")
    assert any(differing_bytes(*pair) for pair in stacks_after_two_keys(tmp_path, "-O2", change))


@pytest.fixture
def memcheck(extra_tools, tmp_path):
    """Gives what Valgrind reports for each scheme."""
    valgrind = extra_tools("valgrind") / "valgrind"
    shutil.copytree(valgrind.parents[1] / "include/valgrind", tmp_path / "include/valgrind")

    def reports(compiler, level, change=None):
        path = c_compiler().path if compiler == "gcc" else extra_tools("sanitizers") / "clang"
        flags = [level, "-DUNDER_MEMCHECK", f"-I{tmp_path / 'include'}"]
        command = [valgrind, "-q", build_probe(tmp_path, path, *flags, change=change)]
        runs = [run_probe(command, scheme, key_pair(scheme)[1]) for scheme in SCHEMES]
        return [run.stderr.decode() for run in runs]

    return reports


@pytest.mark.full
@pytest.mark.parametrize("level", ["-Os", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_branch_or_address_depends_on_the_key(memcheck, compiler, level):
    assert memcheck(compiler, level) == [""] * len(SCHEMES)


@pytest.mark.full
def test_a_branch_on_the_key_is_seen(memcheck):
    old = "a - (ring->q & ~pqfpga_mask_below(a, ring->q))"
    change = ("pqfpga_ring.c", old, f"a < ring->q ? a : {old}")
    assert all("Conditional jump" in report for report in memcheck("gcc", "-O2", change))
