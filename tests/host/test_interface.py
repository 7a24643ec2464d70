"""The generated constants and tables follow the headers."""

import shutil

import pytest

from make_interface import ROOT, stale_files
from pqfpga.runtime.interface import STATUS_MEANINGS, Status

COPIED = ("hls/*/interface.hpp", "hls/*/tops.hpp", "docs/ip.md")
C_HEADER = "host/c/pqfpga_interface.h"


@pytest.fixture
def root(tmp_path):
    """A project with the headers and the manual, and nothing generated."""
    for file in (file for pattern in COPIED for file in ROOT.glob(pattern)):
        copy = tmp_path / file.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return tmp_path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_every_generated_file_is_current():
    assert list(stale_files(ROOT)) == [], "run scripts/make_interface.py"


def test_a_changed_header_reaches_every_output(root):
    edit(root / "hls/common/interface.hpp", "STATUS_VALID = 2,", "STATUS_VALID = 7,")
    edit(root / "hls/mldsa/interface.hpp", "SIGNATURE_BYTES_65 = 3309", "SIGNATURE_BYTES_65 = 5")
    files = stale_files(root)
    assert "    VALID = 7\n" in files[root / "host/pqfpga/runtime/interface.py"]
    assert "SIGNATURE_BYTES_65 = 5\n" in files[root / "host/pqfpga/mldsa/interface.py"]
    assert "#define PQFPGA_VALID 7u " in files[root / C_HEADER]
    assert "(level) == 65 ? 5u : 4627u)" in files[root / C_HEADER]
    assert "| 7 | `VALID` |" in files[root / "docs/ip.md"]
    assert "| `SIGNATURE_BYTES` | 2420 | 5 | 4627 |" in files[root / "docs/ip.md"]


def test_another_family_needs_only_its_headers(root):
    folder = shutil.copytree(root / "hls/mldsa", root / "hls/third")
    edit(folder / "tops.hpp", "mldsa_", "third_")
    edit(folder / "tops.hpp", "uint32_t level", "uint32_t strength")
    files = stale_files(root)
    assert (
        "## third\n\n<!-- generated: third constants -->\n\n| size |" in files[root / "docs/ip.md"]
    )
    assert "THIRD_SIGN = Ip(" in files[root / "host/pqfpga/third/interface.py"]
    assert "PQFPGA_THIRD_SIGNATURE_BYTES(strength) ((strength) == 44" in files[root / C_HEADER]
    assert "`level` or `strength` | the parameter set |" in files[root / "docs/ip.md"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("common/interface.hpp", "MAX_BATCH = ", "MAX_BATCH = 2 * ", "cannot read .*MAX_BATCH"),
        ("falcon/tops.hpp", "uint32_t logn", "double logn", "cannot read .*double logn"),
        ("mldsa/tops.hpp", "*key,", "*key, uint32_t more,", "one offset in every IP: key_bytes"),
        ("mldsa/interface.hpp", "SIGNATURE_BYTES_65", "SIGNATURE_BYTES_66", "differ in their"),
    ],
)
def test_what_the_drivers_could_not_follow_is_refused(root, file, old, new, cause):
    edit(root / "hls" / file, old, new)
    with pytest.raises(ValueError, match=cause):
        stale_files(root)


def test_every_status_is_nonzero_and_explained():
    assert all(status and STATUS_MEANINGS[status] for status in Status)
