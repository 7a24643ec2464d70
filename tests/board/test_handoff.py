"""The driver's own reading of .hwh files, on Vivado's and on the fake board's."""

import subprocess
import sys

import fake_overlay
import pytest

from pqflow import paths
from pqfpga import AcceleratorError
from pqfpga.backends.board import handoff
from pqfpga.backends.board.handoff import read_handoff

LOW_DDR, HIGH_DDR = range(1 << 31), range(0x8_0000_0000, 0x10_0000_0000)


@pytest.mark.parametrize(
    ("sample", "device", "top", "cell", "has_high_ddr"),
    [
        ("kv260-2022.1-compute_pk", "xck26", "compute_public", "compute_public_0", True),
        ("kv260-2023.2-fir", "xck26", "fir_wrap", "fir_wrap_0", True),
        ("zcu104-2019.1-skynet", "xczu7ev", "SkyNet", "SkyNet", False),
    ],
)
def test_vivados_own_files(shared, sample, device, top, cell, has_high_ddr):
    read = read_handoff(shared / f"vendor/reports/hwh/{sample}.hwh")
    assert (read.device, read.design_id, read.instances(top)) == (device, None, [cell])
    assert read.clock_mhz == pytest.approx(100, abs=0.001)
    assert LOW_DDR in read.cells[cell].windows
    assert (HIGH_DDR in read.cells[cell].windows) == has_high_ddr


@pytest.fixture
def hwh(tmp_path):
    path = tmp_path / "design.hwh"
    fake_overlay.write_hwh(fake_overlay.design_of("kv260-signer", design_id=0xFEDCBA98), path)
    return path


def test_the_identifier_clock_and_instances(hwh):
    read = read_handoff(hwh)
    assert (read.design_id, read.clock_mhz) == (0xFEDCBA98, 199.998)
    assert read.instances("falcon_sign") == ["falcon_sign_0"]
    assert read.instances("falcon_keygen") == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</EDKSYSTEM>", "", "no element found"),
        ("UTF-8", "UTF-99", "unknown encoding"),
        ('MODTYPE="zynq_ultra_ps_e"', 'MODTYPE="processing_system7"', "no Zynq UltraScale"),
        ("PL0_REF_CTRL__ACT", "PL9_REF_CTRL__ACT", "no PSU__CRL_APB__PL0_REF_CTRL__ACT_FREQMHZ"),
        ("199.998000", "nan", "its clock is nan"),
        ("0xFEDCBA98", "none", "invalid literal"),
        (' DEVICE="xck26"', "", "a SYSTEMINFO has no DEVICE"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(hwh, old, new, cause):
    hwh.write_text(hwh.read_text().replace(old, new))
    with pytest.raises(AcceleratorError, match=rf"design\.hwh is not a usable .*{cause}"):
        read_handoff(hwh)


def test_an_oversized_file_is_not_parsed(hwh):
    with hwh.open("ab") as file:
        file.truncate(handoff.MAX_BYTES + 1)
    with pytest.raises(AcceleratorError, match="above the limit"):
        read_handoff(hwh)


def test_the_package_and_its_commands_load_without_pynq_or_the_compiler():
    code = (
        "import sys, pqfpga.backends.board.designs, pqfpga.cli.group;"
        "print([m for m in ('pynq', 'pqflow.compiler', 'matplotlib') if m in sys.modules])"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=paths.PROJECT, text=True)
    assert output == "[]\n"
