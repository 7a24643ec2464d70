"""The kernels on the boards' processor, and under the oldest clang that can be installed."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from dilithium_py import ml_dsa

from pqflow import paths
from pqflow.build import native
from pqflow.build.kernel import project_bench, project_kernel, project_tops
from pqflow.build.tools import Tool
from pqfpga import Accelerator
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import rsp_store, runner, store
from pqfpga.runtime.expanded_key import copy_words

HERE = Path(__file__).resolve().parent
C_DRIVER = paths.PROJECT / "host" / "c"
MOCKS = HERE.parent / "c_driver" / "mocks"
INCLUDES = [f"-I{folder}" for folder in (paths.HLS, paths.INCLUDE, C_DRIVER, MOCKS)]

# What `csim` is built with, on a board as anywhere.
FLAGS = native._FLAGS
FUSED = re.compile(r"^\s+(?:fn?madd|fn?msub|fmla|fmls|fcmla)\s", re.MULTILINE)


class Aarch64:
    def __init__(self, tools, folder):
        self.cc = Tool(tools / "aarch64-conda-linux-gnu-gcc")
        self.cxx = Tool(tools / "aarch64-conda-linux-gnu-g++")
        self.qemu = tools / "qemu-execve-aarch64"
        self.folder = folder
        self.cc.run("-std=c99", "-O2", "-c", *C_DRIVER.glob("*.c"), cwd=folder)
        self.driver = list(folder.glob("*.o"))
        self._kernels = {}

    def kernels(self, family):
        """The assembly of each of its IPs."""
        if family not in self._kernels:
            tops = (top for top in project_tops() if top.startswith(f"{family}_"))
            self._kernels[family] = {top: self.assemble(top, FLAGS, self.folder) for top in tops}
        return self._kernels[family]

    def assemble(self, top, flags, folder):
        output = folder / f"{top}.s"
        self.cxx.run(
            "-std=c++14", *flags, *INCLUDES, "-S", project_kernel(top).source, "-o", output
        )
        return output

    def run(self, source, kernels, folder, given=b""):
        """What a program of `source`, the kernels and the C driver prints. It must exit with 0."""
        unit, program = self.folder / f"{source.stem}.o", folder / source.stem
        if not unit.exists():
            self.cxx.run("-std=c++14", "-O1", *INCLUDES, "-c", source, "-o", unit)
        self.cxx.run("-static", unit, *self.driver, *kernels.values(), "-o", program)
        done = subprocess.run([self.qemu, program], input=given, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.decode()

    def answers(self, family, kernels, given, folder):
        """The byte strings of each line that FAMILY_answers.cpp prints."""
        output = self.run(HERE.parent / family / "answers.cpp", kernels, folder, given)
        return [tuple(map(bytes.fromhex, line.split())) for line in output.splitlines()]


def falcon_answers(aarch64, kernels, params, records, folder):
    """The public, secret and expanded key and the signature of each record."""
    given = b"".join(
        bytes([params.logn, *len(record.msg).to_bytes(2, "little")])
        + b"".join(falcon.randomness(record.seed))
        + record.msg
        for record in records
    )
    return aarch64.answers("falcon", kernels, given, folder)


@pytest.fixture(scope="module")
def aarch64(extra_tools, tmp_path_factory):
    return Aarch64(extra_tools("aarch64"), tmp_path_factory.mktemp("aarch64"))


def expanded_here(scheme, secret_key):
    with Accelerator(scheme, backend="csim") as acc, acc.expand_privkey(secret_key) as key:
        return copy_words(key, scheme).tobytes()


@pytest.mark.slow
@pytest.mark.parametrize("count", [5, pytest.param(100, marks=pytest.mark.full)])
@pytest.mark.parametrize("scheme", PARAMETER_SETS)
def test_known_answers_on_aarch64(aarch64, scheme, count, tmp_path):
    records = runner.nist_records()[:count]
    answers = falcon_answers(
        aarch64, aarch64.kernels("falcon"), PARAMETER_SETS[scheme], records, tmp_path
    )
    official = rsp_store.load_digests(scheme).records[:count]
    for record, digests, answer in zip(records, official, answers, strict=True):
        public_key, secret_key, expanded, signature = answer
        fields = (public_key, secret_key, falcon.attach(record.msg, signature))
        assert tuple(map(store.sha256, fields)) == digests
        assert expanded == expanded_here(scheme, secret_key)


@pytest.mark.slow
def test_mldsa_on_aarch64_equals_another_library(aarch64, tmp_path):
    rng, given, expected = random.Random(1), b"", []
    for level, context_bytes, message_bytes in [(44, 0, 33), (65, 255, 0), (87, 3, 255)]:
        seed, context, message = map(rng.randbytes, (32, context_bytes, message_bytes))
        given += bytes([level, context_bytes, message_bytes]) + seed + context + message
        peer = getattr(ml_dsa, f"ML_DSA_{level}")
        public_key, secret_key = peer.key_derive(seed)
        signature = peer.sign(secret_key, message, ctx=context, deterministic=True)
        expected.append((public_key, secret_key, signature, signature))
    assert aarch64.answers("mldsa", aarch64.kernels("mldsa"), given, tmp_path) == expected


@pytest.mark.full
@pytest.mark.parametrize("top", [top for top in project_tops() if top.startswith("mldsa_")])
def test_an_mldsa_kernel_passes_its_bench_on_aarch64(aarch64, top, tmp_path):
    assert "all checks pass" in aarch64.run(project_bench(top), aarch64.kernels("mldsa"), tmp_path)


@pytest.mark.slow
def test_no_kernel_has_a_fused_multiply_add(aarch64):
    """One would seldom change a signature, so the known answers alone do not rule it out."""
    assert [
        top for top, file in aarch64.kernels("falcon").items() if FUSED.search(file.read_text())
    ] == []


@pytest.mark.slow
def test_both_checks_notice_the_compilers_default(aarch64, tmp_path):
    flags = [flag for flag in FLAGS if not flag.startswith("-ffp-contract")]
    fused = aarch64.assemble("falcon_expand_privkey", flags, tmp_path)
    assert FUSED.search(fused.read_text())
    kernels = aarch64.kernels("falcon") | {"falcon_expand_privkey": fused}
    params, records = PARAMETER_SETS["falcon-512"], runner.nist_records()[:1]
    ((_, secret_key, expanded, _),) = falcon_answers(aarch64, kernels, params, records, tmp_path)
    assert expanded != expanded_here(params.name, secret_key)


@pytest.fixture(scope="module")
def clang_8(extra_tools):
    """The compiler, the flags that show it its own environment's library, and the linker."""
    tools = extra_tools("clang-8")
    gxx, clang = Tool(tools / "g++"), Tool(tools / "clang++")
    assert "clang version 8." in clang.version
    (library,) = (file.parent for file in tools.parent.rglob("include/c++/**/iostream"))
    target = next(library.glob("*/bits/c++config.h")).parents[1]
    sysroot = gxx.run("-print-sysroot").strip()
    return (
        clang,
        [f"--sysroot={sysroot}", "-nostdinc++", f"-isystem{library}", f"-isystem{target}"],
        gxx,
    )


@pytest.mark.full
@pytest.mark.parametrize(
    ("top", "knobs"), [*((top, "") for top in project_tops()), ("mldsa_sign", "LOW_MEMORY=1")]
)
def test_a_kernel_passes_its_bench_under_clang_8(clang_8, top, knobs, tmp_path):
    """Vitis synthesises with clang 7, as gnu++14."""
    clang, system, linker = clang_8
    flags = [
        "-std=gnu++14",
        "-O1",
        "-ffp-contract=off",
        "-fPIC",
        "-pedantic-errors",
        *(f"-DPQFPGA_{knob}" for knob in knobs.split()),
        *system,
        *INCLUDES,
    ]
    source = project_kernel(top).source
    clang.run(*flags, "-D__SYNTHESIS__", "-D__VITIS_HLS__", "-fsyntax-only", source)
    clang.run(*flags, "-c", source, project_bench(top), cwd=tmp_path)
    linker.run(*tmp_path.glob("*.o"), "-static-libstdc++", "-o", tmp_path / "bench")
    done = subprocess.run([tmp_path / "bench"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
