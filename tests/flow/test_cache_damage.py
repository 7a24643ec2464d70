"""A damaged build cache mends itself, and a read-only one serves."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pqflow import paths
from pqflow.area.estimate import estimate_area
from pqflow.build import cache_entry, hardware, native
from pqflow.build.cache import cached
from pqflow.device import DeviceError, Kernel, loading, open_kernel
from pqflow.errors import BuildError

SOURCE = Path(__file__).with_name("accumulate.cpp")
KERNEL = Kernel(SOURCE, "accumulate")
PAGE = 4096


def zero_a_page(file):
    """In place, and with the old time stamps, as a fault of the disk leaves it."""
    before, data = file.stat(), file.read_bytes()
    start = len(data[: len(data) // 2].rstrip(b"\0")) // PAGE * PAGE
    with file.open("r+b") as stream:
        stream.seek(start)
        stream.write(bytes(len(data[start : start + PAGE])))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.read_bytes() != data


def edit_manifest(file, **changes):
    manifest = file.with_name(cache_entry.MANIFEST)
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def replace_by_a_file(folder):
    shutil.rmtree(folder)
    folder.touch()


DAMAGES = {
    "zeroed page": zero_a_page,
    "cut": lambda file: os.truncate(file, file.stat().st_size // 2),
    "emptied": lambda file: os.truncate(file, 0),
    "removed": Path.unlink,
    "mode changed": lambda file: file.chmod(file.stat().st_mode ^ 0o100),
    "stray file": lambda file: file.with_name("stray.o").touch(),
    "manifest zeroed": lambda file: zero_a_page(file.with_name(cache_entry.MANIFEST)),
    "manifest removed": lambda file: file.with_name(cache_entry.MANIFEST).unlink(),
    "manifest of another shape": lambda file: file.with_name(cache_entry.MANIFEST).write_text("[]"),
    "manifest with other inputs": lambda file: edit_manifest(file, inputs={"/dev/null": "0"}),
    "removed from the manifest too": lambda file: (file.unlink(), edit_manifest(file, outputs={})),
    "entry replaced by a file": lambda file: replace_by_a_file(file.parent),
}


@pytest.fixture
def build(tmp_path, monkeypatch):
    """An empty cache."""
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path / "build"))
    return tmp_path / "build"


@pytest.fixture
def rtl_build(request):
    """The same, with the entries that take seconds and do not depend on their place."""
    sums("rtl")
    common = paths.build_dir() / "cache"
    build = request.getfixturevalue("build")
    for stage in ("runtime", "prelude"):
        shutil.copytree(common / stage, build / "cache" / stage)
    return build


def sums(backend):
    out = np.zeros(2, np.uint64)
    with open_kernel(KERNEL, backend, progress=False) as device:
        device.call(np.array([1, 2], np.uint64), 2, 40, out)
    return out.tolist()


def outputs(build, stage):
    files = build.glob(f"cache/{stage}/*/*/*")
    return [file for file in files if file.name != cache_entry.MANIFEST]


def largest(build, stage):
    return max(outputs(build, stage), key=lambda file: file.stat().st_size)


def all_sound(build, stage):
    entries = [path for path in build.glob(f"cache/{stage}/*/*") if path.name != "lock"]
    return bool(entries) and all(map(cache_entry.is_sound, entries))


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("stage", ["object", "link"])
def test_csim_is_built_again_as_it_was(build, stage, damage):
    sums("csim")
    file = largest(build, stage)
    sound = file.read_bytes(), file.stat().st_mode, sorted(file.parent.iterdir())
    DAMAGES[damage](file)
    assert sums("csim") == [41, 42]
    assert (file.read_bytes(), file.stat().st_mode, sorted(file.parent.iterdir())) == sound


def test_without_the_check_the_damage_is_served(build, monkeypatch):
    sums("csim")
    DAMAGES["emptied"](largest(build, "link"))
    monkeypatch.setattr(cache_entry, "is_sound", lambda entry: True)
    with pytest.raises(DeviceError, match="too short"):
        sums("csim")


def test_no_zeroed_page_of_a_library_goes_unseen(build):
    sums("csim")
    library = largest(build, "link")
    sound = library.read_bytes()
    for start in range(0, len(sound), PAGE):
        page = sound[start : start + PAGE]
        library.write_bytes(sound[:start] + bytes(len(page)) + sound[start + PAGE :])
        assert cache_entry.is_sound(library.parent) == (not any(page))


@pytest.mark.parametrize(
    "stage", ["verilog", "link", pytest.param("model", marks=pytest.mark.slow)]
)
def test_rtl_is_built_again(rtl_build, stage):
    sums("rtl")
    for damage in ("zeroed page", "cut", "emptied", "removed", "manifest zeroed"):
        DAMAGES[damage](largest(rtl_build, stage))
        assert sums("rtl") == [41, 42]
        assert all_sound(rtl_build, stage)


@pytest.mark.slow
def test_the_runtime_and_its_header_are_built_again(build):
    sums("rtl")
    for stage in ("prelude", "runtime"):
        zero_a_page(largest(build, stage))
    assert sums("rtl") == [41, 42]
    assert all_sound(build, "prelude") and all_sound(build, "runtime")


@pytest.mark.slow
def test_area_is_built_again(build):
    design = hardware.compile_kernel(KERNEL)
    arguments = ("accumulate", design.verilog, hardware.library_files(design))
    sound = estimate_area(*arguments)
    for stage in ("rtlil", "cells"):
        zero_a_page(largest(build, stage))
    assert estimate_area(*arguments) == sound
    assert all_sound(build, "rtlil") and all_sound(build, "cells")


def test_nothing_is_linked_from_an_object_that_was_damaged_after_its_check(build):
    source = build.with_name("k.cpp")
    source.write_text('const char *k() { return "sound text"; }')
    kernel = Kernel(source, "k")
    unit = native.compile_object(kernel, source, progress=False)
    unit.write_bytes(unit.read_bytes().replace(b"sound text", b"wrong text"))
    with pytest.raises(BuildError, match="was damaged while a build read it"):
        native.link([unit], shared=True)
    assert outputs(build, "link") == []
    unit = native.compile_object(kernel, source, progress=False)
    assert b"sound text" in native.link([unit], shared=True).read_bytes()


@pytest.mark.parametrize("backend", ["csim", "rtl"])
def test_an_open_device_does_not_see_later_damage(rtl_build, backend):
    out = np.zeros(1, np.uint64)
    with open_kernel(KERNEL, backend) as device:
        DAMAGES["emptied"](largest(rtl_build, "link"))
        device.call(np.ones(1, np.uint64), 1, 6, out)
    assert out[0] == 7


def test_an_entry_is_on_the_disk_before_it_has_its_name(build, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append(Path(f"/dev/fd/{fd}").resolve()))

    def write(folder):
        (folder / "inner").mkdir()
        (folder / "inner/out").touch()
        return []

    entry = cached("write", [], write)
    *before, work, home = synced
    assert work.name.startswith("work-") and home == entry.parent
    assert set(before) == {work / "inner", work / "inner/out", work / cache_entry.MANIFEST}


# Root writes anywhere until it gives up its capabilities.
AS_A_READER = """
import ctypes, os, sys
assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
try:
    open(os.environ["PQFLOW_BUILD_DIR"] + "/probe", "w")
    sys.exit("the folder can be written")
except PermissionError:
    pass
from pqflow.errors import BuildError
from tests.flow.test_cache_damage import sums
try:
    print(sums(sys.argv[1]))
except BuildError as error:
    print(error)
"""


def sums_read_only(build, backend):
    modes = {path: path.stat().st_mode for path in (build, *build.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        command = [sys.executable, "-c", AS_A_READER, backend]
        return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).strip()
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.parametrize("backend", ["csim", "rtl"])
def test_a_read_only_cache_serves_or_says_why_not(rtl_build, backend):
    advice = "set PQFLOW_BUILD_DIR to a folder that can be written"
    assert sums_read_only(rtl_build, backend).endswith(f"is not there yet; {advice}")
    sums(backend)
    assert sums_read_only(rtl_build, backend) == "[41, 42]"
    zero_a_page(largest(rtl_build, "link"))
    assert sums_read_only(rtl_build, backend).endswith(f"(link) is damaged; {advice}")


@pytest.mark.parametrize("has_memory_files", [True, False])
def test_each_load_is_a_library_of_its_own(build, monkeypatch, has_memory_files):
    if not has_memory_files:
        monkeypatch.setattr(loading._libc, "memfd_create", lambda *_: -1)
    library = native.csim_library(KERNEL, progress=False)
    copies = [loading.load_copy(library) for _ in range(9)]
    assert len({ctypes.cast(copy.pq_call, ctypes.c_void_p).value for copy in copies}) == 9
    assert [path.name for path in build.iterdir()] == ["cache"]
