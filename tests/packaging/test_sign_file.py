"""host/c/examples/sign_file.c, built from the installed files alone."""

import mmap
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pqflow import paths
from pqfpga import Accelerator
from pqfpga.families import FAMILIES, SCHEMES, family_of

from .support import HERE, build

# Several pieces, and a part of one.
IMAGE = bytes(range(251)) * 800
GIB, MIB = 1 << 30, 1 << 20


class User:
    def __init__(self, program, simulators, folder):
        self.command, self.folder = [program], folder
        self.variables = {"PQFPGA_BACKEND": "csim", "PQFPGA_SIMULATORS": str(simulators)}
        (folder / "image").write_bytes(IMAGE)

    def start(self, words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [*self.command, *words.split()]
        return subprocess.Popen(command, cwd=self.folder, env=self.variables, **pipes)

    def run(self, words, status=0, **options):
        """Its output and its errors."""
        with self.start(words, **options) as process:
            output, errors = process.communicate()
        assert process.returncode == status, errors
        assert status == 0 or not output
        return output, errors.decode()

    def round_trip(self, scheme, file):
        """The errors of each of the three commands."""
        _, making = self.run(f"{scheme} keygen a.key a.pub")
        signature, signing = self.run(f"{scheme} sign a.key {file}")
        (self.folder / "a.sig").write_bytes(signature)
        verdict, verifying = self.run(f"{scheme} verify a.pub {file} a.sig")
        assert verdict.decode() == f"{file}: valid, on {self.variables['PQFPGA_BACKEND']}\n"
        return making, signing, verifying

    def is_valid_in_python(self, scheme, message):
        key, signature = ((self.folder / name).read_bytes() for name in ("a.pub", "a.sig"))
        with Accelerator(scheme, backend="csim") as accelerator:
            return accelerator.verify(key, message, signature)

    def sparse_file(self, name, size):
        with (self.folder / name).open("wb") as file:
            file.write(b"start")
            file.seek(size - 3)
            file.write(b"end")
        return self.folder / name


@pytest.fixture(scope="module")
def simulators(prefix, tmp_path_factory):
    """Without the builder, and so without a way back to the clone or to Python."""
    folder = tmp_path_factory.mktemp("alone") / "pqfpga"
    return shutil.copytree(prefix / "lib/pqfpga", folder, ignore=shutil.ignore_patterns("build"))


@pytest.fixture
def user(sign_file, simulators, tmp_path):
    return User(sign_file, simulators, tmp_path)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_it_signs_and_verifies_with_every_scheme(user, tmp_path, scheme):
    caution = family_of(scheme).caution
    errors = f"sign_file: caution: {caution}\n" if caution else ""
    assert user.round_trip(scheme, "image") == (errors,) * 3
    assert user.is_valid_in_python(scheme, IMAGE)
    assert user.run(f"{scheme} sign a.key image")[0] != (tmp_path / "a.sig").read_bytes()
    (tmp_path / "image").write_bytes(IMAGE[:-1] + b"!")
    assert "not valid" in user.run(f"{scheme} verify a.pub image a.sig", status=1)[1]


@pytest.mark.parametrize("size", [0, 1 << 16, (1 << 16) + 1])
def test_a_file_that_ends_at_the_edge_of_a_piece(user, tmp_path, size):
    (tmp_path / "image").write_bytes(IMAGE[:size])
    user.round_trip("ml-dsa-44", "image")
    assert user.is_valid_in_python("ml-dsa-44", IMAGE[:size])


def test_an_overlay_with_knobs_needs_no_builder(user):
    user.run("falcon-512 keygen a.key a.pub")
    user.variables["PQFPGA_OVERLAY"] = "zcu104-signer"
    (user.folder / "a.sig").write_bytes(user.run("falcon-512 sign a.key image")[0])
    assert user.is_valid_in_python("falcon-512", IMAGE)


def test_a_joined_key_signs_where_there_is_no_key_generator(user, tmp_path):
    user.run("hawk-256 keygen a.key a.pub")
    user.variables["PQFPGA_OVERLAY"] = "kv260-hawk-signer"
    assert "followed by its public key" in user.run("hawk-256 sign a.key image", status=2)[1]
    joined = b"".join((tmp_path / name).read_bytes() for name in ("a.key", "a.pub"))
    (tmp_path / "joined.key").write_bytes(joined)
    (tmp_path / "a.sig").write_bytes(user.run("hawk-256 sign joined.key image")[0])
    assert user.is_valid_in_python("hawk-256", IMAGE)


def test_it_takes_no_simulator_unasked(user):
    del user.variables["PQFPGA_BACKEND"]
    assert "there is no board" in user.run("ml-dsa-44 keygen a.key a.pub", status=2)[1]


def test_a_secret_key_is_private_and_no_key_is_overwritten(user, tmp_path):
    user.run("ml-dsa-44 keygen a.key a.pub", umask=0)
    assert (tmp_path / "a.key").stat().st_mode & 0o777 == 0o600
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for names in ("a.key b.pub", "b.key a.pub", "b.key b.key", "b.key absent/b.pub"):
        user.run(f"ml-dsa-44 keygen {names}", status=2)
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("falcon-512 sign a.key", 2, "usage: "),
        ("rsa sign a.key image", 2, "choose from falcon-512"),
        ("falcon-512 sign a.key absent", 2, "absent: No such file"),
        ("falcon-512 sign a.key pipe", 2, "pipe is not a regular file"),
        ("falcon-512 sign a.key .", 2, ". is not a regular file"),
        ("falcon-512 sign a.pub image", 2, "1281 bytes, not 897"),
        ("falcon-512 sign image a.key", 2, "image is too long for a raw key"),
        ("falcon-512 sign damaged.key image", 2, "damaged.key: "),
        ("falcon-512 verify a.sig image a.sig", 2, "897 bytes, not 666"),
        ("falcon-512 verify a.pub pipe a.sig", 2, "pipe is not a regular file"),
        ("falcon-512 verify a.pub image short.sig", 1, "does not decode"),
        ("falcon-512 verify a.pub a.sig image", 1, "image is too long for a signature"),
    ],
)
def test_it_names_what_failed(user, tmp_path, words, status, cause):
    user.round_trip("falcon-512", "image")
    key = (tmp_path / "a.key").read_bytes()
    (tmp_path / "damaged.key").write_bytes(key[:-1] + bytes([key[-1] ^ 1]))
    (tmp_path / "short.sig").write_bytes((tmp_path / "a.sig").read_bytes()[:100])
    os.mkfifo(tmp_path / "pipe")
    assert cause in user.run(words, status)[1]


def test_a_signature_that_cannot_be_written_is_a_failure(user):
    user.run("ml-dsa-44 keygen a.key a.pub")
    with Path("/dev/full").open("wb") as full:
        assert "No space left" in user.run("ml-dsa-44 sign a.key image", 2, stdout=full)[1]


def stop_within(process, file):
    """Stop the process once it has read some of the file, and give how much."""
    while process.poll() is None:
        process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            position = int((link.parents[1] / "fdinfo" / link.name).read_text().split()[1])
            if link.readlink() == file.resolve() and position:
                return position
        process.send_signal(signal.SIGCONT)
    raise AssertionError(process.stderr.read())


@pytest.mark.parametrize("change", ["cut", "grown", "rewritten"])
def test_it_does_not_sign_a_file_that_changes(user, change):
    user.run("ml-dsa-44 keygen a.key a.pub")
    size = 64 * MIB
    path = user.sparse_file("large", size)
    os.utime(path, (0, 0))
    with user.start("ml-dsa-44 sign a.key large") as process, path.open("r+b", 0) as file:
        try:
            position = stop_within(process, path)
            file.truncate({"cut": position // 2, "grown": size + 1, "rewritten": size}[change])
            file.write(b"other")
        finally:
            process.send_signal(signal.SIGCONT)
        output, errors = process.communicate()
    assert (process.returncode, output) == (2, b"")
    assert b"large changed while it was read" in errors


@pytest.mark.slow
@pytest.mark.parametrize(
    "scheme",
    [pytest.param(f.scheme_names[-1], marks=pytest.mark.family(f.name)) for f in FAMILIES],
)
def test_a_gibibyte_takes_under_16_mebibytes(user, prefix, tmp_path, scheme):
    meter = build(prefix, HERE / "peak_memory.c", tmp_path / "meter", "-std=gnu99")
    control = [meter, sys.executable, "-c", f"b'x' * {16 * MIB}"]
    assert int(subprocess.run(control, capture_output=True, check=True).stderr) > 16 * 1024

    path = user.sparse_file("large", GIB)
    user.command.insert(0, meter)
    peaks = [int(errors.splitlines()[-1]) for errors in user.round_trip(scheme, "large")]
    print(f"{scheme}: keygen, sign and verify peak at {peaks} KiB")
    assert max(peaks) < 16 * 1024
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as whole:
        assert user.is_valid_in_python(scheme, memoryview(whole))


@pytest.mark.slow
@pytest.mark.family("mldsa")
@pytest.mark.parametrize("overlay", ["", "zcu104-mldsa"])
def test_on_rtl(user, overlay):
    user.variables = {
        "PATH": os.environ["PATH"],
        "PQFLOW_BUILD_DIR": str(paths.build_dir()),
        "PQFPGA_BACKEND": "rtl",
        "PQFPGA_OVERLAY": overlay,
    }
    user.round_trip("ml-dsa-44", "image")
    assert user.is_valid_in_python("ml-dsa-44", IMAGE)
