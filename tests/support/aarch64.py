"""Builds programs for the boards' processor, and runs them under QEMU."""

import functools
import re
import subprocess

import pytest

from pqflow import paths
from pqflow.build import native
from pqflow.build.kernel import project_kernel
from pqflow.build.tools import Tool

C_DRIVER, TESTS = paths.PROJECT / "host" / "c", paths.PROJECT / "tests"
MOCKS = TESTS / "c_driver" / "mocks"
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

    def kernels(self, profile):
        """The assembly of each of its IPs."""
        for top in set(profile.tops) - set(self._kernels):
            self._kernels[top] = self.assemble(top, FLAGS, self.folder)
        return {top: self._kernels[top] for top in profile.tops}

    def assemble(self, top, flags, folder):
        output = folder / f"{top}.s"
        self.cxx.run(
            "-std=c++14", *flags, *INCLUDES, "-S", project_kernel(top).source, "-o", output
        )
        return output

    def link(self, source, kernels, folder, flags=()):
        """A program of `source`, the kernels and the C driver."""
        program = folder / source.stem
        inputs = [source, *self.driver, *kernels.values()]
        self.cxx.run("-std=c++14", "-O1", "-static", *INCLUDES, *flags, *inputs, "-o", program)
        return program

    def run(self, *command, given=b""):
        """What it prints. It must exit with 0."""
        done = subprocess.run([self.qemu, *command], input=given, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def answers(self, profile, kernels, given, folder):
        """The byte strings of each line that the family's answers.cpp prints."""
        program = self.link(TESTS / profile.name / "answers.cpp", kernels, folder)
        lines = self.run(program, given=given).decode().splitlines()
        return [tuple(map(bytes.fromhex, line.split())) for line in lines]


@functools.cache
def _toolchain(tools, folder):
    folder.mkdir()
    return Aarch64(tools, folder)


@pytest.fixture
def aarch64(extra_tools, tmp_path_factory):
    """One for all the files that import it, so that each kernel is compiled once."""
    return _toolchain(extra_tools("aarch64"), tmp_path_factory.getbasetemp() / "aarch64")
