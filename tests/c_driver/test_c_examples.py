"""The C driver's examples run against mocks with the kernels inside."""

import os
import subprocess
from pathlib import Path

import pytest

from pqflow import paths
from pqflow.build import native, tools
from pqflow.build.kernel import project_kernel
from pqfpga import Accelerator
from pqfpga.kat import rsp_store
from pqfpga.runtime.interface import Status
from tests.docs.pages import blocks
from tests.support.c_binding import FOLDER, SOURCES, STRICT, Error, c_compiler, streaming_sources

MOCKS = Path(__file__).parent / "mocks"
RECORD = rsp_store.load_first_record("falcon-512")
FIRMWARE = bytes(range(251)) * 9000  # some thirty times the memory that the IP is given
STANDALONE = [f"-I{MOCKS / 'standalone'}", "-DFALCON_VERIFY_BASE=0xA0020000u"]


def build_parts(folder, driver, example, mock, tops, flags):
    """The objects of an example, the driver, a mock and the kernels behind it."""
    sources = [*driver, example]
    common = ["-O1", f"-I{FOLDER}", *flags, "-c"]
    c_compiler().run(*STRICT, *common, *sources, cwd=folder)
    tools.cxx().run(f"-I{paths.HLS}", *common, MOCKS / mock, cwd=folder)
    kernels = [project_kernel(top) for top in tops]
    objects = [native.compile_object(k, k.source, progress=False) for k in kernels]
    return [*folder.glob("*.o"), *objects, *native.link_flags()]


@pytest.fixture(scope="module")
def acc():
    with Accelerator("falcon-512", backend="csim") as accelerator:
        yield accelerator


@pytest.fixture(scope="module")
def bare_metal_parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare_metal")
    driver = streaming_sources("falcon")
    example = FOLDER / "examples/bare_metal.c"
    return build_parts(folder, driver, example, "standalone.cpp", ["falcon_verify"], STANDALONE)


@pytest.fixture(scope="module")
def boot(bare_metal_parts, acc, tmp_path_factory):
    """Runs the example with that path as its flash. Gives its exit status and its one line."""
    folder = tmp_path_factory.mktemp("boot")
    files = {"vendor_pub": RECORD.pk, "image_sig": acc.sign(RECORD.sk, FIRMWARE)}
    (folder / "files.c").write_text(
        "".join(
            f"unsigned char {name}[] = {{{','.join(map(str, data))}}};\n"
            f"unsigned int {name}_len = {len(data)};\n"
            for name, data in files.items()
        )
    )
    c_compiler().run("-c", "files.c", cwd=folder)
    tools.cxx().run("files.o", *bare_metal_parts, "-o", "example", cwd=folder)

    def outcome(path, **mock_settings):
        flash, environment = os.open(path, os.O_RDONLY), os.environ | mock_settings
        done = subprocess.run(
            folder / "example", stdin=flash, env=environment, capture_output=True, check=False
        )
        os.close(flash)
        return done.returncode, done.stdout.decode().removesuffix("\r\n")

    return outcome


def test_the_bare_metal_example(boot, tmp_path):
    (flash := tmp_path / "flash").write_bytes(FIRMWARE)
    assert boot(flash) == (0, "image accepted")
    hung = (2, f"cannot open falcon_verify: status {Error.TIMEOUT:d}")
    assert boot(flash, MOCK_HANGS="1") == hung
    for altered in (FIRMWARE[:-1] + b"!", FIRMWARE[:-1], b""):
        flash.write_bytes(altered)
        assert boot(flash) == (1, f"image refused: status {Status.INVALID:d}")
    assert boot(tmp_path) == (2, "cannot read the image")


def test_the_code_in_the_manual(tmp_path):
    code = [block.code for block in blocks("docs/c-driver.md") if block.language == "c"]
    (page := tmp_path / "page.c").write_text("".join(code))
    parts = build_parts(tmp_path, SOURCES, page, "manual.cpp", ["mldsa_sign", "mldsa_verify"], [])
    tools.cxx().run(*parts, "-o", "manual", cwd=tmp_path)
    with Accelerator("ml-dsa-65", backend="csim") as acc:
        pair = b"".join(acc.keygen())
    assert subprocess.check_output(tmp_path / "manual", input=pair) == b"signed\nnot signed\n"
