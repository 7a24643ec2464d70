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
from tests.support.c_binding import FOLDER, SOURCES, STRICT, Error, c_compiler, verifying_sources

MOCKS = Path(__file__).parent / "mocks"
RECORD = rsp_store.load_first_record("falcon-512")
IMAGE = bytes(range(251)) * 400
STANDALONE = [f"-I{MOCKS / 'standalone'}", "-DFALCON_VERIFY_BASE=0xA0020000u"]


def build_parts(folder, driver, example, mock, tops, flags):
    """The objects of an example, the driver, a mock and the kernels behind it."""
    sources = [*driver, FOLDER / "examples" / example]
    # Fortified builds call open by another name, which the mock does not wrap.
    common = ["-O1", "-U_FORTIFY_SOURCE", f"-I{FOLDER}", *flags, "-c"]
    c_compiler().run(*STRICT, *common, *sources, cwd=folder)
    tools.cxx().run(f"-I{paths.HLS}", *common, MOCKS / mock, cwd=folder)
    kernels = [project_kernel(top) for top in tops]
    objects = [native.compile_object(k, k.source, progress=False) for k in kernels]
    return [*folder.glob("*.o"), *objects, *native.link_flags()]


def run(*command, cwd=None, hangs=False, **mock_settings):
    environment = os.environ | ({"MOCK_HANGS": "1"} if hangs else {}) | mock_settings
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, check=False)


@pytest.fixture(scope="module")
def acc():
    with Accelerator("falcon-512", backend="csim") as accelerator:
        yield accelerator


@pytest.fixture(scope="module")
def bare_metal_parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare_metal")
    driver = verifying_sources("falcon")
    return build_parts(
        folder, driver, "bare_metal.c", "standalone.cpp", ["falcon_verify"], STANDALONE
    )


@pytest.mark.parametrize(
    ("image", "hangs", "code", "line"),
    [
        (IMAGE, False, 0, "image accepted"),
        (IMAGE[:-1] + b"!", False, 1, f"image refused: status {Status.INVALID:d}"),
        (IMAGE, True, 2, f"cannot open falcon_verify: status {Error.TIMEOUT:d}"),
    ],
    ids=["genuine", "altered", "hanging"],
)
def test_the_bare_metal_example(bare_metal_parts, acc, tmp_path, image, hangs, code, line):
    files = {"vendor_pub": RECORD.pk, "image_bin": image, "image_sig": acc.sign(RECORD.sk, IMAGE)}
    (tmp_path / "files.c").write_text(
        "".join(
            f"unsigned char {name}[] = {{{','.join(map(str, data))}}};\n"
            f"unsigned int {name}_len = {len(data)};\n"
            for name, data in files.items()
        )
    )
    c_compiler().run("-c", "files.c", cwd=tmp_path)
    tools.cxx().run("files.o", *bare_metal_parts, "-o", "example", cwd=tmp_path)
    done = run(tmp_path / "example", hangs=hangs)
    assert (done.returncode, done.stdout.decode()) == (code, f"{line}\r\n")


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    """A folder with the UIO example, and with the /dev and /sys that its mock shows it."""
    folder = tmp_path_factory.mktemp("linux")
    tops = ["falcon_expand_privkey", "falcon_sign", "falcon_verify"]
    parts = build_parts(folder, SOURCES, "linux_uio.c", "uio.cpp", tops, [])
    wrapped = "-Wl,--wrap=open,--wrap=read,--wrap=mmap,--wrap=usleep"
    tools.cxx().run(*parts, wrapped, "-o", folder / "example")
    (folder / "dev").mkdir()
    for number in (4, 5, 6):
        (folder / f"dev/uio{number}").touch()
        maps = [(0xA000_0000 + (number << 16), 0x1000), (0x8_0000_0000 + (number << 21), 1 << 21)]
        for index, (address, size) in enumerate(maps):
            attributes = folder / f"sys/class/uio/uio{number}/maps/map{index}"
            attributes.mkdir(parents=True)
            (attributes / "addr").write_text(f"{address:#018x}\n")
            (attributes / "size").write_text(f"{size:#018x}\n")
    (folder / "a.key").write_bytes(RECORD.sk)
    (folder / "a.pub").write_bytes(RECORD.pk)
    (folder / "damaged.key").write_bytes(RECORD.sk[:-1] + bytes([RECORD.sk[-1] ^ 1]))
    os.mkfifo(folder / "pipe")
    (folder / "image").write_bytes(IMAGE)
    (folder / "large").write_bytes(bytes((1 << 20) + 1))
    return folder


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("falcon-512", b""), ("falcon-512", bytes(1 << 20)), ("falcon-1024", IMAGE)],
    ids=["empty", "largest", "1024"],
)
def test_the_linux_example_signs(linux, tmp_path, scheme, message):
    record = rsp_store.load_first_record(scheme)
    (tmp_path / "key").write_bytes(record.sk)
    (tmp_path / "message").write_bytes(message)
    command = ["./example", "uio4", "uio5", "uio6", tmp_path / "key", tmp_path / "message"]
    first, second = (run(*command, cwd=linux) for _ in range(2))
    assert (first.returncode, first.stderr) == (0, b"")
    assert first.stdout[1:41] != second.stdout[1:41]
    with Accelerator(scheme, backend="csim") as accelerator:
        assert accelerator.verify(record.pk, message, first.stdout, format="padded")


@pytest.mark.parametrize(
    ("arguments", "hangs", "cause"),
    [
        ("uio4 uio5 a.key image", False, "usage: "),
        ("uio4 uio5 uio6 a.key absent", False, "absent: No such file"),
        ("uio4 uio5 uio6 a.key large", False, "large has more than 1048576 bytes"),
        ("uio4 uio5 uio6 a.key pipe", False, "pipe is not a regular file"),
        ("uio4 uio5 uio7 a.key image", False, "/dev/uio7: No such file"),
        ("uio5 uio4 uio6 a.key image", False, f"uio5: status {Error.WRONG_IP:d}"),
        ("uio4 uio5 uio6 a.pub image", False, f"expanding the key: status {Status.KEY_LENGTH:d}"),
        ("uio4 uio5 uio6 damaged.key image", False, f"the key: status {Status.KEY_G_RANGE:d}"),
        ("uio4 uio5 uio6 a.key image", True, f"uio4: status {Error.TIMEOUT:d}"),
    ],
)
def test_the_linux_example_names_what_failed(linux, arguments, hangs, cause):
    done = run("./example", *arguments.split(), cwd=linux, hangs=hangs)
    assert (done.returncode, done.stdout) == (2, b"")
    assert cause in done.stderr.decode()


def test_the_linux_example_withholds_a_faulty_signature(linux):
    done = run("./example", "uio4", "uio5", "uio6", "a.key", "image", cwd=linux, MOCK_FAULT="1")
    assert (done.returncode, done.stdout) == (2, b"")
    assert f"signing: status {Error.WITHHELD:d}" in done.stderr.decode()


def test_the_linux_example_does_not_sign_part_of_a_file(linux, tmp_path):
    file = tmp_path / "image"
    file.write_bytes(IMAGE)
    done = run("./example", "uio4", "uio5", "uio6", "a.key", file, cwd=linux, MOCK_CUT=str(file))
    assert (done.returncode, done.stdout) == (2, b"")
    assert "changed while it was read" in done.stderr.decode()
