"""Overlay definitions are read the same however they were saved, and mistakes are named."""

import pytest

from pqflow.build.kernel import project_kernel
from pqflow.build.knobs import buildable_overlay, kernel_of
from pqflow.errors import FlowError
from pqfpga.backends.ips import IPS
from pqfpga.families import SCHEMES
from pqplatform import overlay
from pqplatform.overlay import OverlayIp, shipped_overlays

TEXT = """\
# Größer als nötig
format = 1
board = "kv260"
clock_mhz = 187.5

[ips]
falcon_verify = 2
falcon_keygen = { count = 1, knobs = { SOLVER_LOG_LANES = 2 } }
"""


def load(folder, data, name="mine.toml"):
    path = folder / name
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return buildable_overlay(path)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_every_encoding_reads_the_same(tmp_path, encoding, mark, newline):
    read = load(tmp_path, (mark + TEXT.replace("\n", newline)).encode(encoding))
    assert (read.name, read.board.name, read.clock_mhz) == ("mine", "kv260", 187.5)
    assert read.ips == (
        OverlayIp("falcon_verify", 2),
        OverlayIp("falcon_keygen", 1, {"SOLVER_LOG_LANES": 2}),
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("latin-1"),
        ("\ufeff" + TEXT).encode("utf-8-sig"),
        TEXT.replace('"kv260"', "\u201ckv260\u201d"),
        TEXT.replace("format", "\u200bformat") + "\x1a",
    ],
    ids=["latin-1 comment", "two marks", "curly quotes", "invisible marks"],
)
def test_what_editors_leave_changes_nothing(tmp_path, data):
    assert load(tmp_path, data) == load(tmp_path, TEXT)


def test_no_break_spaces_and_an_upper_case_extension(tmp_path):
    assert load(tmp_path, TEXT.replace(" ", "\xa0"), "mine.TOML") == load(tmp_path, TEXT)


def test_knobs_become_defines_and_a_plain_ip_is_the_projects_kernel(tmp_path):
    verify, keygen = load(tmp_path, TEXT).ips
    assert kernel_of(keygen).defines == ("PQFPGA_SOLVER_LOG_LANES=2",)
    assert kernel_of(verify) == project_kernel("falcon_verify")
    assert verify.instance_names == ["falcon_verify_0", "falcon_verify_1"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2\nregions = 2", "has format 2"),
        ("format = 1", "format = true", "format must be a whole number"),
        ("format = 1", "", "lacks format"),
        ("format = 1", "format 1", r"not valid TOML.*line 2"),
        ('"kv260"', '"pynq-z2"', "unknown board 'pynq-z2'"),
        ('"kv260"', "[]", "unknown board"),
        ("clock_mhz", "clock", "unknown key 'clock'"),
        ("187.5", '"200"', "clock_mhz must be a number"),
        ("187.5", "nan", "clock_mhz must be a number"),
        ("187.5", "200e6", "clock_mhz must be a number"),
        ("187.5", "[" * 5000, "nested too deeply|not valid TOML"),
        ("falcon_verify", "falcon_verfy", "unknown top 'falcon_verfy'"),
        ("verify = 2", "verify = 0", "count of falcon_verify"),
        ("verify = 2", "verify = 2.0", "count of falcon_verify"),
        ("verify = 2", "verify = 14", "has 15 instances, and the limit is 14"),
        ("count = 1", "copies = 1", "unknown key 'copies' for falcon_keygen"),
        ("SOLVER_LOG_LANES", "LANES", "no knob 'LANES'; it has .*SOLVER_LOG_LANES"),
        ("LANES = 2", 'LANES = "2; exit"', "knob SOLVER_LOG_LANES of falcon_keygen must be"),
        ("{ SOLVER_LOG_LANES = 2 }", "2", "must be a table"),
        (TEXT[TEXT.index("falcon_verify") :], "", "at least one IP"),
        ("# ", "#" * overlay.MAX_FILE_BYTES, "at most 16,384 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_file(tmp_path, old, new, cause):
    with pytest.raises(FlowError, match=rf"mine\.toml: .*({cause})"):
        load(tmp_path, TEXT.replace(old, new))


def test_files_that_are_no_overlay(tmp_path):
    with pytest.raises(FlowError, match="is not valid TOML"):
        load(tmp_path, bytes(range(256)))
    with pytest.raises(FlowError, match="an overlay's name has"):
        load(tmp_path, TEXT, "a [b].toml")
    with pytest.raises(FlowError, match=r"absent\.toml: cannot be read: No such file"):
        buildable_overlay(tmp_path / "absent.toml")
    with pytest.raises(FlowError, match=r"nor a \.toml file"):
        buildable_overlay("overlays/kv260-signer.bit")
    with pytest.raises(FlowError, match=r"unknown overlay 'signer'.*kv260-signer"):
        buildable_overlay("signer")


@pytest.mark.parametrize("board", ["zcu104", "kv260"])
def test_each_boards_overlays_cover_every_operations_own_ip(board):
    overlays = shipped_overlays(board)
    assert all(
        each.name.startswith(board) and buildable_overlay(each.name) == each for each in overlays
    )
    own = {ip.name for scheme in SCHEMES.values() for ip in scheme.ips}
    assert own <= {ip.top for each in overlays for ip in each.ips}


def test_every_ip_is_in_an_overlay():
    assert {ip.top for each in shipped_overlays() for ip in each.ips} == {ip.name for ip in IPS}
