"""docs/performance.json against its page, against the targets, and against the RTL of today."""

import json
import statistics
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pqflow.area.depth import LogicPath
from pqflow.area.estimate import Area
from pqflow.errors import FlowError
from pqflow.reports import recorded
from pqfpga.bench import host_cost, overview
from pqfpga.bench.targets import Case
from pqfpga.bench.workload import workload_of
from pqfpga.families import FAMILIES, SCHEMES
from pqplatform.boards import Resources
from scripts.performance import __main__ as command
from scripts.performance import measure, pages, summaries, targets
from scripts.performance.host_cost import pages as host_pages
from scripts.performance.measure import Samples

DOCS = recorded.RECORD.parent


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
    if case.limit is not None:
        is_over = row["mean"] * growth > case.limit
        assert is_over == case.is_missed, "over the target" if is_over else "no longer missed"


def measurements(record):
    return pages.fill(pages.MEASUREMENTS, (DOCS / pages.MEASUREMENTS).read_text("utf-8"), record)


def test_the_pages_and_the_chart_show_the_record(record):
    for name in pages.BLOCKS:
        page = (DOCS / name).read_text("utf-8")
        assert page == pages.fill(name, page, record), "run python -m scripts.performance page"
    page = measurements(record)
    readme = command.README.read_text("utf-8")
    assert readme == pages.fill_readme(readme, record)
    chart = (DOCS / pages.CHART).read_text("utf-8")
    for row in record["cycles"]:
        assert row["mean"] == round(statistics.fmean(row["samples"]))
        assert f"| {row['mean']:,} | {row['min']:,} | {row['max']:,} |" in page
        if row["published"] and row["scheme"] in [family.scheme_names[0] for family in FAMILIES]:
            assert f">{row['mean']:,}<" in chart


def test_one_table_and_one_chart_compare_every_scheme(record):
    entries = {entry.scheme: entry for entry in overview.entries(record)}
    assert list(entries) == list(SCHEMES)
    hawk = entries["hawk-512"]
    assert hawk.sizes == [1024, 184, 555]
    assert hawk.cycles[1] == row_of(record, Case("sign", "sign", "sign", "hawk-512", None))["mean"]
    assert hawk.luts[2] == next(ip["lut"] for ip in record["area"] if ip["name"] == "hawk_verify")
    chart = (DOCS / pages.OVERVIEW_CHART).read_text("utf-8")
    assert all(f">{cell}<" in chart for entry in entries.values() for cell in entry.cells)
    assert "reported broken" in overview.method(record)


def test_quoted_software_is_called_so_wherever_it_is_compared(record):
    by_scheme = {row[0]: row[-1] for row in summaries.software(record).rows}
    assert [scheme for scheme, origin in by_scheme.items() if origin == "quoted"] == ["hawk-256"]
    page = measurements(record)
    rows = [line for line in page.splitlines() if "| hawk-512 |" in line and "reference" in line]
    assert rows and all("with AVX2 (quoted)" in row for row in rows)
    origins = {entry["origin"] for entry in record["software"] if entry["scheme"] == "hawk-512"}
    assert origins == {"quoted"}


def test_a_page_that_lost_a_block_is_refused(record):
    page = measurements(record).replace("<!-- generated: area -->", "")
    with pytest.raises(ValueError, match="must mark the blocks"):
        pages.fill(pages.MEASUREMENTS, page, record)


def test_the_summary_of_the_rates_agrees_with_the_full_table(record):
    costs = host_cost.load()
    full, brief = host_pages.rates(costs, record), summaries.rates(costs)
    rows = {(row[0], row[1]): dict(zip(full.headings, row, strict=True)) for row in full.rows}
    assert len(brief.rows) == 4 * len(FAMILIES) - 1  # HAWK has no software for the A53
    for scheme, caller, *cells in brief.rows:
        for call, cell in zip(brief.headings[2:], cells, strict=True):
            row = rows.get((call, scheme)) or rows["sign, expanded key, each of 256", scheme]
            assert cell == row[caller], (scheme, caller, call)


def test_the_summary_of_the_fit_has_every_overlays_own_shares(record):
    ip = {"lut": 0.5, "ff": 0.25, "dsp": 0.1, "bram36": 0.754, "uram": 0}
    record["overlays"][0] |= {"name": "pair", "board": "b", "shares": {"a": {}, "b": ip}}
    rows = summaries.fit(record).rows
    assert rows[0] == ["pair", "50%", "25%", "10%", "75%", "0%"]
    assert len(rows) == len(record["overlays"])


@pytest.mark.slow
def test_the_record_is_whole(record):
    assert [(row["name"], row["scheme"], row["limit"]) for row in record["cycles"]] == [
        (*case.key, case.limit) for case in targets.CASES
    ]
    for case in (case for case in targets.CASES if not case.is_block):
        assert len(row_of(record, case)["samples"]) == case.runs(None), case
    with_peers = {scheme for scheme in SCHEMES if workload_of(scheme).peer_package}
    timed = {entry["scheme"] for entry in record["software"] if entry["origin"] != "quoted"}
    assert timed == with_peers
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
            marks=[
                pytest.mark.full if case.is_costly else pytest.mark.slow,
                pytest.mark.family(case.family),
            ],
        )
        for case in targets.CASES
    ],
)
def test_cycles_have_not_risen(case, record):
    row = row_of(record, case)
    runs = case.runs(case.checked_runs)
    check_cycles(row, case, measure.samples(case, runs).cycles)


def test_the_check_fails_above_two_percent_or_above_the_target():
    row = {"samples": [1000, 1000, 4000], "mean": 2000}
    case = Case("verify", "verify", "verify", "falcon-512", 2030)
    check_cycles(row, case, [1010, 1020])
    with pytest.raises(AssertionError, match=r"2\.1% more"):
        check_cycles(row, case, [1021])
    with pytest.raises(AssertionError, match="over the target"):
        check_cycles(row, case, [1016])
    check_cycles(row, replace(case, is_missed=True), [1016])
    with pytest.raises(AssertionError, match="no longer missed"):
        check_cycles(row, replace(case, is_missed=True), [1010])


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
    _, _, cycles = (tmp_path / pages.MEASUREMENTS).read_text().partition("\n## Cycles\n")
    assert cycles.count("MISSED") == 1


def test_a_family_is_measured_alone_and_only_plain_rows_meet_published_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(measure, "samples", lambda _, runs: Samples([100] * runs, [1, 4]))
    assert command.main(["sign", "low-memory", "--family", "mldsa", "--out", str(tmp_path)]) == 0
    rows = recorded.load_record(tmp_path / "performance.json")["cycles"]
    assert {(r["family"], r["name"], r["attempts"], bool(r["published"])) for r in rows} == {
        ("ML-DSA", "sign", 2.5, True),
        ("ML-DSA", "sign, low memory", 2.5, False),
    }


def test_only_rows_that_do_the_published_work_are_comparable():
    cases = (case for case in targets.CASES if case.operation == "sign")
    comparable = {case.name: measure.published(case)["is_comparable"] for case in cases}
    assert comparable["sign"] and comparable["sign, low memory"]
    for other in ("verified", "expanded key", "each of 64", "11 cycles a double operation"):
        assert not comparable[f"sign, {other}"]


def test_each_strategy_stands_beside_the_memory_of_its_own_ip(record):
    memory = {entry["name"]: f"{entry['bram36']:g}" for entry in record["area"]}
    shown = {row[1]: row[-2] for row in recorded.strategies_table(record, "ML-DSA").rows}
    signers = ("mldsa_sign", "mldsa_sign-LOW_MEMORY=1", "mldsa_sign-COEFFICIENTS=4")
    assert shown == {ip: memory[ip] for ip in signers}


def test_a_section_that_the_family_lacks_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        command.main(["transforms", "--family", "mldsa", "--out", str(tmp_path)])
    assert "mldsa has no section 'transforms'" in capsys.readouterr().err


def test_a_missing_package_is_a_failure_that_names_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "kpqc.haetae", None)
    monkeypatch.setattr(command, "candidates", lambda *_: [])
    assert command.main(["software", "--family", "haetae", "--out", str(tmp_path)]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 3
    assert all("FAILED" in line and "pip install kpqc" in line for line in lines)


def test_the_ratio_is_to_the_fastest_software(record):
    row = record["cycles"][0] | {"mean": 25_000}
    peers = [
        {"scheme": row["scheme"], "name": name, "tool": "peer", "microseconds": {"keygen": us}}
        for name, us in (("slow", 400), ("quick", 50), ("middling", 100))
    ]
    record |= {"cycles": [row], "software": peers}
    assert summaries.software(record).rows == [["falcon-512", "0.5", "-", "-", "-", "measured"]]
    page = measurements(record)
    assert "| keygen | falcon-512 | 10,000 | 8,000 | 20,000 | quick | 0.50 | 0.40 |" in page


def test_area_is_recorded_for_each_variant_and_added_up_for_each_overlay(tmp_path, monkeypatch):
    design = SimpleNamespace(loops=[], warnings=[], verilog="", library=[], sources=[])
    depths = LogicPath(2.5, "a", "b", []), LogicPath(3.75, "c", "d", [], "enable", 1600)
    area = Area("Yosys 0.69", Resources(11_712, 2, 3, 4.5, 0), [], *depths)
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    monkeypatch.setattr("pqflow.build.hardware.compile_kernel", lambda *_, **__: design)
    monkeypatch.setattr(measure, "estimate_area", lambda *_: area)
    assert command.main(["area", "--out", str(tmp_path)]) == 0
    record = recorded.load_record(tmp_path / "performance.json")
    assert {entry["name"]: entry["lut"] for entry in record["area"]} == dict.fromkeys(
        targets.variants(), 11_712
    )
    assert "| 2.5 | 3.75 | 1,600 |" in measurements(record)
    overlays = record["overlays"]
    assert [entry["dsp"] for entry in overlays] == [
        3 * sum(ip.count for ip in overlay.ips) for overlay in targets.overlays()
    ]
