"""The readers, on samples of our own and on real reports, whole and cut short.

Each expected value of a real report was read from that file. The counts of loops and modules are
those of its rows or elements, by grep.
"""

import codecs
import random
from pathlib import Path

import pytest

from pqflow import reports
from pqflow.reports import Cosimulation, Power, ReportError, Timing, Utilisation
from pqflow.reports.figures import Loop
from pqflow.reports.text import MAX_REPORT_BYTES
from pqplatform.boards import Resources

SAMPLES = Path(__file__).parent / "samples"
ZCU104, KV260 = "xczu7ev-ffvc1156-2-e", "xck26-sfvc784-2LV-c"
XSIM = "Vitis HLS co-simulation in xsim"

READERS = {
    "csynth": reports.read_synthesis,
    "cosim": reports.read_cosim,
    "utili": reports.read_utilisation,
    "timing": reports.read_timing,
    "power": reports.read_power,
}
SAMPLE_NAMES = sorted(file.name for file in SAMPLES.iterdir())

# Release, part; LUT, FF, DSP, 18 Kb RAMs, URAM; period, latency; loops, those pipelined.
# fmt: off
SYNTHESES = {
    "hls-2021.2-composer/csynth.xml":
        ("2021.2", "xc7k325t-ffg900-2", 3061, 1820, 0, 3, 0, 3.65, 20690, 12, 10),
    "hls-2022.1-dma/csynth.rpt":
        ("2022.1", "xc7z020-clg400-1", 7601, 5579, 0, 4, 0, None, None, 6, 4),
    "hls-2022.1-dma/csynth.xml":
        ("2022.1", "xc7z020-clg400-1", 7599, 5579, 0, 4, 0, 7.3, None, 6, 4),
    "hls-2022.1-fft-double/csynth.rpt":
        ("2022.1", "xck26-sfvc784-2LVI-i", 11456, 8414, 61, 40, 0, None, 4757, 5, 5),
    "hls-2022.1-fft-double/FFT_csynth.rpt":
        ("2022.1", "xck26-sfvc784-2LVI-i", 11456, 8414, 61, 40, 0, 7.3, 4757, 0, 0),
    "hls-2022.1-fft-double/complex_mul_csynth.rpt":
        ("2022.1", KV260, 4615, 4146, 48, 0, 0, 7.042, 14, 0, 0),
    "hls-2022.1-keccak/KeccakF1600_StatePermute_csynth.rpt":
        ("2022.1", "xcvu11p-flga2577-1-e", 16899, 1633, 0, 2, 0, 3.387, 50, 1, 0),
    "hls-2022.1-ntt/csynth.rpt":
        ("2022.1", KV260, 7278, 4016, 30, 5, 0, None, 7319, 12, 12),
    "hls-2022.2-ii-violation/csynth.rpt":
        ("2022.2", "xc7a200t-fbg676-2", 273519, 31801, 107, 70, 0, None, None, 113, 76),
    "hls-2022.2-ii-violation/csynth.xml":
        ("2022.2", "xc7a200t-fbg676-2", 273519, 31801, 107, 70, 0, 31.144, None, 113, 76),
    "hls-2022.2-ii-violation/keccak_absorb_1_csynth.rpt":
        ("2022.2", "xc7a200t-fbg676-2", 21007, 3444, 0, 2, 0, 10.999, None, 2, 0),
    "hls-2022.2-timing-violation/csynth.rpt":
        ("2022.2", KV260, 68632, 82782, 35, 277, 2, None, None, 52, 43),
    "hls-2024.1-median/csynth.rpt":
        ("2024.1", "xc7k325t-fbg676-3", 527, 115, 0, 0, 0, None, 2, 0, 0),
    "hls-2024.1-median/csynth.xml":
        ("2024.1", "xc7k325t-fbg676-3", 527, 115, 0, 0, 0, 6.756, 2, 0, 0),
    "hls-2026.1-sweep/csynth.rpt":
        ("2026.1", "xc7a35t-cpg236-1", 19789, 14684, 79, 79, 0, None, None, 23, 15),
    "no-licence/hls-2021.2-double/csynth.xml":
        ("2021.2", "xczu9eg-ffvb1156-2-e", 187333, 79068, 456, 30, 0, 27.335, 14054, 48, 36),
    "no-licence/hls-2023.1-srcnn/csynth.rpt":
        ("2023.1", KV260, 9637, 6297, 6, 133, 0, None, 5587982288, 47, 0),
    "no-licence/hls-2023.1-srcnn/csynth.xml":
        ("2023.1", KV260, 9637, 6297, 6, 133, 0, 7.3, 5587982288, 47, 0),
    "no-licence/hls-2025.1-swiglu/csynth.rpt":
        ("2025.1", KV260, 154950, 209023, 324, 190, 8, None, 4587014, 21, 18),
    "no-licence/hls-2025.1-swiglu/csynth.xml":
        ("2025.1", KV260, 154948, 209023, 324, 190, 8, 3.239, 4587014, 21, 18),
}
DEBUG_CLOCK = (
    "dbg_hub/inst/BSCANID.u_xsdbm_id/SWITCH_N_EXT_BSCAN.bscan_inst/SERIES7_BSCAN.bscan_inst"
    "/INTERNAL_TCK"
)
OTHERS = {
    "hls-2022.1-failures/userdma_cosim.rpt":
        Cosimulation("Vitis HLS co-simulation", False, None, None, None),
    "hls-2022.1-fft-double/FFT_cosim.rpt": Cosimulation(XSIM, True, 4933, 4933, 4933),
    "hls-2022.1-ntt/NTT_cosim.rpt": Cosimulation(XSIM, True, 7355, 7355, 7355),
    "hls-2026.1-sweep/sweeplsd_core_top_cosim.rpt": Cosimulation(XSIM, True, 3306, 16806, 24562),
    "vivado-2022.1-xck26/utilization_synth.rpt":
        Utilisation("Vivado 2022.1", KV260, "Synthesized", Resources(4086, 5358, 11, 6, 0)),
    "vivado-2020.2-xczu3eg/utilization_placed.rpt":
        Utilisation("Vivado 2020.2", "xczu3egsbva484-1", "Fully Placed", Resources(282, 373, 4)),
    "no-licence/vivado-2023.1-xck26/utilization_placed.rpt":
        Utilisation("Vivado 2023.1", KV260, "Fully Placed", Resources(6528, 9066, 7, 64.5, 0)),
    "no-licence/vivado-2023.2-xczu7ev/utilization_routed.rpt":
        Utilisation("Vivado 2023.2", ZCU104, "Routed", Resources(105965, 149957, 1163, 193, 1)),
    "vivado-2020.2-xczu3eg/timing_met.rpt":
        Timing("Vivado 2020.2", True, 7.37, 0.053, 0, {"clk": 100}),
    "vivado-2019.2-artix7/timing_failed.rpt":
        Timing("Vivado 2019.2", False, -3.463, 0.097, 10, {"clk": 200}),
    "no-licence/vivado-2020.2-xczu3eg/timing_failed.rpt":  # on hold alone
        Timing("Vivado 2020.2.2", False, 4.204, -0.326, 2, {"clk_pl_0": 100, DEBUG_CLOCK: 20}),
    "no-licence/vivado-2023.1-xck26/timing_met.rpt":
        Timing("Vivado 2023.1", True, 4.169, 0.01, 0, {"clk_pl_0": 100, "clk_pl_1": 100}),
    "no-licence/vivado-2023.1-xck26/power.rpt":
        Power("Vivado 2023.1", 2.927, 2.625, 0.302, 2.546, "Medium"),
    "no-licence/vivado-2021.2-xczu7ev/power.rpt":
        Power("Vivado 2021.2", 0.844, 0.251, 0.593, None, "Low"),
}
# fmt: on


def reader_for(path):
    return next(reader for word, reader in READERS.items() if word in path.name)


def read(path):
    return reader_for(path)(path)


@pytest.fixture
def real(shared):
    return shared / "vendor" / "reports"


def edited(tmp_path, name, old, new):
    text = (SAMPLES / name).read_text()
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new))
    return tmp_path / name


@pytest.mark.parametrize("name", ["csynth.xml", "csynth.rpt", "module_csynth.rpt"])
def test_each_layout_of_a_synthesis_gives_the_same_figures(name):
    found = read(SAMPLES / name)
    assert (found.top, found.tool, found.part) == ("scale", "Vitis HLS 2023.2", ZCU104)
    assert (found.area, found.latency) == (Resources(1800, 2100, 11, 1.5, 1), 4200)
    schedules = {loop.label: (loop.pipelined, loop.ii, loop.depth) for loop in found.loops}
    assert schedules["rows"] == (False, None, None)
    assert schedules["columns"] == (True, 2, 12)


@pytest.mark.parametrize("name", ["csynth.xml", "csynth.rpt"])
def test_loops_belong_to_their_modules_and_violations_become_warnings(name):
    found = read(SAMPLES / name)
    assert {loop.label: loop.function for loop in found.loops} == {
        "load": "scale_Pipeline_load",
        "rows": "scale",
        "columns": "scale_Pipeline_columns",
    }
    assert found.warnings == ["scale_Pipeline_columns/columns: II violation"]


def test_the_other_samples():
    tool = "Vivado 2023.2"
    assert read(SAMPLES / "cosim.rpt") == Cosimulation(XSIM, True, 95, 2200, 4310)
    assert read(SAMPLES / "utilisation.rpt") == Utilisation(
        tool, ZCU104, "Routed", Resources(5200, 7300, 11, 1.5, 1)
    )
    assert read(SAMPLES / "timing.rpt") == Timing(tool, True, 0.215, 0.011, 0, {"clk_pl_0": 250})
    assert read(SAMPLES / "power.rpt") == Power(tool, 3.45, 2.76, 0.69, 2.65, "Medium")


def test_failures_are_read_as_failures(tmp_path):
    assert not read(edited(tmp_path, "cosim.rpt", "Pass", "Fail")).passed
    verdict = "All user specified timing constraints are met"
    assert not read(edited(tmp_path, "timing.rpt", verdict, "Timing constraints are not met")).met
    with pytest.raises(ReportError, match="no simulation in either language"):
        read(edited(tmp_path, "cosim.rpt", "Pass", "  NA"))
    with pytest.raises(ReportError, match="times no path"):
        read(edited(tmp_path, "timing.rpt", "0.215", "   NA"))


@pytest.mark.parametrize("name", SAMPLE_NAMES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_report_saved_on_windows_reads_the_same(name, encoding, tmp_path):
    text = (SAMPLES / name).read_text().replace("\n", "\r\n")
    (tmp_path / name).write_bytes(codecs.encode(text, encoding))
    assert read(tmp_path / name) == read(SAMPLES / name)


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_a_report_of_another_kind_is_refused(name):
    for reader in set(READERS.values()) - {reader_for(SAMPLES / name)}:
        with pytest.raises(ReportError, match=f"{name} is truncated, or is not a Vi"):
            reader(SAMPLES / name)


@pytest.mark.parametrize("reader", READERS.values())
def test_a_missing_or_oversized_file_is_refused(reader, tmp_path):
    with pytest.raises(ReportError, match=r"cannot read .*absent: No such file"):
        reader(tmp_path / "absent")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_REPORT_BYTES + 1)
    with pytest.raises(ReportError, match="larger than 64 MiB"):
        reader(tmp_path / "huge")


def test_xml_that_defines_entities_is_refused(tmp_path):
    path = edited(tmp_path, "csynth.xml", "<profile>", '<!DOCTYPE p [<!ENTITY a "b">]><profile>')
    with pytest.raises(ReportError, match="declares a document type"):
        read(path)


def check_cuts(path, cuts, scratch):
    """A cut is refused, unless it falls between lines after everything that is read."""
    whole, data = read(path), path.read_bytes()
    refused = 0
    for length in cuts:
        scratch.write_bytes(data[:length])
        try:
            found = reader_for(path)(scratch)
        except ReportError as error:
            assert "is truncated" in str(error)
            refused += 1
        else:
            assert found == whole, length
            assert data[:length].endswith((b"\n", b"</profile>")), length
    assert refused > len(cuts) * 0.8


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_a_sample_cut_anywhere_is_never_misread(name, tmp_path):
    data = (SAMPLES / name).read_bytes()
    cuts = [i for i in range(len(data)) if i % 7 == 0 or data[i - 1 : i] == b"\n"]
    check_cuts(SAMPLES / name, cuts, tmp_path / "cut")


@pytest.mark.parametrize("name", [*SYNTHESES, *OTHERS])
def test_a_real_report_cut_anywhere_is_never_misread(name, real, tmp_path):
    data = (real / name).read_bytes()
    # Half of the cuts are at a line's end, where they are the hardest to see.
    cuts = random.Random(name).sample(range(len(data)), 20)
    cuts += [data.rfind(b"\n", 0, cut) + 1 for cut in cuts]
    check_cuts(real / name, cuts, tmp_path / "cut")


def test_every_real_report_has_expected_values(real):
    files = [file for file in real.rglob("*") if file.suffix in (".rpt", ".xml")]
    assert {str(file.relative_to(real)) for file in files} == {*SYNTHESES, *OTHERS}


@pytest.mark.parametrize("name", SYNTHESES)
def test_a_real_synthesis(name, real):
    release, part, lut, ff, dsp, halves, uram, period, latency, loops, pipelined = SYNTHESES[name]
    found = read(real / name)
    assert (found.tool, found.part) == (f"Vitis HLS {release}", part)
    assert found.area == Resources(lut, ff, dsp, halves / 2, uram)
    assert (found.estimated_period_ns, found.latency) == (period, latency)
    assert (len(found.loops), sum(loop.pipelined for loop in found.loops)) == (loops, pipelined)


@pytest.mark.parametrize("name", OTHERS)
def test_another_real_report(name, real):
    assert read(real / name) == OTHERS[name]


@pytest.mark.parametrize(
    "folder",
    [
        "hls-2022.1-dma",
        "hls-2022.2-ii-violation",
        "no-licence/hls-2023.1-srcnn",
        "no-licence/hls-2025.1-swiglu",
    ],
)
def test_xml_and_text_of_one_run_agree_on_every_loop_and_module(folder, real):
    xml, text = (read(real / folder / name) for name in ("csynth.xml", "csynth.rpt"))

    def schedules(found):
        return {(loop.function, loop.label): (loop.ii, loop.depth) for loop in found.loops}

    def modules(found):
        return {module.name: (module.instances, module.total.dsp) for module in found.modules}

    assert schedules(xml) == schedules(text)
    assert modules(xml) == modules(text)


def test_real_loops_and_violations(real):
    missed = read(real / "hls-2022.2-ii-violation/csynth.rpt")
    assert Loop("keccak_absorb_19", "VITIS_LOOP_416_5", None, True, 4, 5) in missed.loops
    assert "keccak_absorb_19/VITIS_LOOP_416_5: II violation" in missed.warnings
    newest = read(real / "hls-2026.1-sweep/csynth.rpt")
    assert Loop("hlsGaussian_Pipeline_cols", "cols", None, True, 1, 5) in newest.loops
    assert Loop("hlsGaussian", "rows", None, False, None, None) in newest.loops
    slow = read(real / "hls-2022.2-timing-violation/csynth.rpt")
    assert slow.warnings[0] == "subgraphIsomorphism: Timing violation"
    tagged = read(real / "no-licence/hls-2025.1-swiglu/csynth.xml")
    assert tagged.warnings == [
        f"compute_gate_Pipeline_GATE_PASS{n}: Timing violation" for n in (1, 2)
    ]
    places = {loop.label: loop.location for loop in tagged.loops}
    assert places["GATE_PASS1"] == "swiglu.cpp:329"


BANNER = "Vitis HLS - High-Level Synthesis from C, C++ and OpenCL v2023.2 (64-bit)\n"
CAUSE = "../scale.cpp:7:3: error: use of undeclared identifier 'n'"


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("INFO: fine\nERROR: [Place 30-1] first\nERROR: second\n", "ERROR: [Place 30-1] first"),
        (f"{CAUSE}\nERROR: [SIM 211-100] 'csim_design' failed\n", CAUSE),
        (f"{BANNER}ERROR: old\n{BANNER}ERROR: new\r\n", "ERROR: new"),
        (f"{BANNER}ERROR: old\n{BANNER}INFO: done\n", None),
        ("ERROR: outer\n****** Vivado v2023.2\nERROR: inner\n", "ERROR: outer"),
        ('# puts "x: error: y"\nWARNING: a: error: b\n0 Errors encountered.\n', None),
    ],
)
def test_the_first_error_of_the_last_run(log, expected, tmp_path):
    (tmp_path / "log").write_bytes(log.encode())
    assert reports.first_error(tmp_path / "log") == expected


def test_the_first_error_of_a_real_log(real, tmp_path):
    log = real / "hls-2022.1-failures/solution1.log"
    expected = "ERROR: [HLS 207-1186] expected expression (userdma.cpp:55:7)"
    assert reports.first_error(log) == expected
    # As the log stood after its run of co-simulation.
    (tmp_path / "log").write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:421]))
    assert reports.first_error(tmp_path / "log") == "ERROR: [COSIM 212-317] C++ compile error."
    assert reports.first_error(tmp_path / "absent") is None
