"""docs/performance.json against its page, against the targets, and against the RTL of today."""

import json
import statistics
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from pqflow.area.depth import LogicPath
from pqflow.area.estimate import Area
from pqflow.errors import FlowError
from pqflow.reports import recorded
from pqflow.reports.summary import variant_of
from pqplatform.boards import Resources
from scripts.performance import __main__ as command
from scripts.performance import measure, pages, targets
from scripts.performance.cases import Case, Samples

DOCS = recorded.RECORD.parent
# The first runs of a row stand for it: 3, or one batch. A Falcon key takes seconds to simulate.
CHECKED_RUNS = {("falcon", "keygen"): 1}


@pytest.fixture
def record():
    return recorded.load_record()


def row_of(record, case):
    rows = [row for row in record["cycles"] if (row["name"], row["scheme"]) == case.key]
    assert rows, f"run python -m scripts.performance {case.section} --family {case.family}"
    return rows[0]


def check_cycles(row, case, now):
    growth = sum(now) / sum(row["samples"][: len(now)])
    assert growth <= 1 + targets.TOLERANCE, f"{growth - 1:.1%} more cycles than recorded"
    assert case.limit is None or row["mean"] * growth <= case.limit, "over the target"


def test_the_page_and_the_chart_show_the_record(record):
    page = (DOCS / pages.PAGE).read_text("utf-8")
    assert page == pages.fill(page, record)
    chart = (DOCS / pages.CHART).read_text("utf-8")
    for row in record["cycles"]:
        assert row["mean"] == round(statistics.fmean(row["samples"]))
        assert f"| {row['mean']:,} | {row['min']:,} | {row['max']:,} |" in page
        if row["published"] and row["scheme"] in ("falcon-512", "ml-dsa-44"):
            assert f">{row['mean']:,}<" in chart


def test_a_page_that_lost_a_block_is_refused(record):
    page = (DOCS / pages.PAGE).read_text("utf-8").replace("<!-- generated: area -->", "")
    with pytest.raises(ValueError, match="must mark the blocks"):
        pages.fill(page, record)


@pytest.mark.slow
def test_the_record_is_whole(record):
    assert [(row["name"], row["scheme"], row["limit"]) for row in record["cycles"]] == [
        (*case.key, case.limit) for case in targets.CASES
    ]
    for case in (case for case in targets.CASES if case.section != "transforms"):
        assert len(row_of(record, case)["samples"]) == case.runs(None), case
    assert {entry["scheme"] for entry in record["software"]} == set(targets.SCHEMES)
    assert [entry["name"] for entry in record["area"]] == list(targets.variants())
    assert [(entry["name"], sum(entry["ips"].values())) for entry in record["overlays"]] == [
        (overlay.name, sum(ip.count for ip in overlay.ips)) for overlay in targets.overlays()
    ]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case,
            id=f"{case.section}-{case.operation}-{case.batch}-{case.scheme}",
            marks=pytest.mark.slow if case.in_ci else pytest.mark.full,
        )
        for case in targets.CASES
    ],
)
def test_cycles_have_not_risen(case, record):
    row = row_of(record, case)
    runs = case.runs(CHECKED_RUNS.get((case.family, case.operation), 3))
    check_cycles(row, case, measure.samples(case, runs).cycles)


def test_the_check_fails_above_two_percent_or_above_the_target():
    row = {"samples": [1000, 1000, 4000], "mean": 2000}
    case = Case("verify", "verify", "verify", "falcon-512", 2030)
    check_cycles(row, case, [1010, 1020])
    with pytest.raises(AssertionError, match=r"2\.1% more"):
        check_cycles(row, case, [1021])
    with pytest.raises(AssertionError, match="over the target"):
        check_cycles(row, case, [1016])


@pytest.mark.slow
def test_fewer_runs_repeat_the_first_of_more():
    case = next(case for case in targets.CASES if case.key == ("sign", "falcon-512"))
    three = measure.samples(case, 3).cycles
    assert measure.samples(case, 2).cycles == three[:2]
    assert len(set(three)) > 1


@pytest.mark.slow
def test_the_strategies_make_the_same_attempts_and_the_cycles_follow_them():
    plain, expanded = (
        measure.samples(case, 5)
        for case in targets.CASES
        if case.key in [("sign", "ml-dsa-44"), ("sign, expanded key", "ml-dsa-44")]
    )
    assert plain.attempts == expanded.attempts
    assert statistics.correlation(plain.attempts, plain.cycles) > 0.99
    assert plain.cycles != expanded.cycles


def test_a_section_replaces_its_own_figures_and_a_failure_loses_none(tmp_path, monkeypatch, capsys):
    def run(*sections, samples):
        monkeypatch.setattr(measure, "samples", samples)
        status = command.main([*sections, "--family", "falcon", "--out", str(tmp_path)])
        rows = json.loads((tmp_path / "performance.json").read_text())["cycles"]
        return status, {(row["operation"], row["mean"]) for row in rows}

    def ntt_fails(case, _):
        if case.operation == "ntt":
            raise FlowError("it does not build")
        return Samples([5001])

    assert run("keygen", "transforms", samples=lambda *_: Samples([10, 30])) == (
        0,
        {("keygen", 20), ("fft", 20), ("ntt", 20)},
    )
    assert run("transforms", samples=ntt_fails) == (1, {("keygen", 20), ("fft", 5001), ("ntt", 20)})
    assert "ntt, falcon-1024 FAILED: it does not build" in capsys.readouterr().out
    page = (tmp_path / "performance.md").read_text()
    assert "| fft | falcon-1024 | 1 | 5,001 | 5,001 | 5,001 | 5,000 | MISSED | 20.0 |" in page


def test_a_family_is_measured_alone_and_its_strategies_stand_side_by_side(tmp_path, monkeypatch):
    def run(*arguments):
        assert command.main([*arguments, "--out", str(tmp_path)]) == 0
        return (tmp_path / "performance.md").read_text()

    def samples(case, runs):
        return Samples([int(case.scheme[-2:]) * (3 if case.knobs else 2)] * runs, [1, 4])

    def area(ip):
        used = Resources(bram36=7 if ip.knobs else 9, uram=1)
        found = {"name": variant_of(ip), "tool": "Yosys", "logic_depth_ns": 1, "caps": None}
        return found | asdict(used)

    monkeypatch.setattr(measure, "samples", samples)
    page = run("sign", "low-memory", "--family", "mldsa")
    assert "| sign | ml-dsa-65 | 200 | 130 | 130 | 130 | 49,000 | met | 0.5 | 2.50 |" in page
    assert "| A made on chip for each call | mldsa_sign | 88 | 130 | 174 | - | - |" in page
    assert "| sign | ml-dsa-44 | Beckwith et al. | recalled | 30,000 |" in page
    assert "| sign, low memory | ml-dsa-44 | Beckwith" not in page
    assert "falcon-512" not in page

    record = recorded.load_record(tmp_path / "performance.json")
    record["area"] = [area(ip) for ip in targets.variants().values()]
    page = pages.fill(page, record)
    assert "| mldsa_sign | 88 | 130 | 174 | 9 | 1 |" in page
    assert "| A and y streamed | mldsa_sign-LOW_MEMORY=1 | 132 | 195 | 261 | 7 | 1 |" in page


def test_a_section_that_the_family_lacks_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        command.main(["transforms", "--family", "mldsa", "--out", str(tmp_path)])
    assert "mldsa has no section 'transforms'" in capsys.readouterr().err


def test_the_ratio_is_to_the_faster_software(record):
    row = record["cycles"][0] | {"mean": 25_000}
    peers = [
        {"scheme": row["scheme"], "origin": origin, "tool": "peer", "microseconds": {"keygen": us}}
        for origin, us in (("source", 400), ("package", 50))
    ]
    page = (DOCS / pages.PAGE).read_text("utf-8")
    page = pages.fill(page, record | {"cycles": [row], "software": peers})
    assert "| keygen | falcon-512 | 10,000 | 2,500 | 20,000 | 0.50 |" in page


def test_area_is_recorded_for_each_variant_and_added_up_for_each_overlay(tmp_path, monkeypatch):
    design = SimpleNamespace(loops=[], warnings=[], verilog="", library=[])
    area = Area("Yosys 0.69", Resources(11_712, 2, 3, 4.5, 0), [], LogicPath(2.5, "a", "b", []))
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    monkeypatch.setattr("pqflow.build.hardware.compile_kernel", lambda *_, **__: design)
    monkeypatch.setattr(measure, "estimate_area", lambda *_: area)
    assert command.main(["area", "--out", str(tmp_path)]) == 0
    page = (tmp_path / "performance.md").read_text()
    assert "| falcon_verify | 11,712 | 2 | 3 | 4.5 | 0 | 15,000 | 100 | 2.5 |" in page
    assert "| mldsa_sign-LOW_MEMORY=1 | 11,712 | 2 | 3 | 4.5 | 0 | 55,000 | - | 2.5 |" in page
    assert "1 × mldsa_sign, 1 × mldsa_verify | Yosys 0.69 | 35,136 (15%) |" in page
    assert "| kv260-keygen | 1 × falcon_keygen | Yosys 0.69 | 11,712 (10%) |" in page
    overlays = recorded.load_record(tmp_path / "performance.json")["overlays"]
    assert [entry["dsp"] for entry in overlays] == [
        3 * sum(ip.count for ip in overlay.ips) for overlay in targets.overlays()
    ]
