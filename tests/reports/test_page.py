"""`run_test.py --report`."""

import base64
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import jinja2
import pytest

from pqflow import reports
from pqflow.area.estimate import Area
from pqflow.build.bench import Call
from pqflow.build.knobs import kernel_of
from pqflow.cli import main
from pqflow.reports import charts, recorded, simulations, store
from pqflow.reports.document import escape
from pqflow.reports.provenance import local_time
from pqplatform.boards import Resources
from pqplatform.overlay import load_overlay
from tests.reports.report_samples import (
    BOARD,
    design_of,
    loop,
    write_open,
    write_overlay,
    write_vitis,
)

MARKUP = "<script>alert(1)</script> | *x* [a](b) $y$ &amp;"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())

    @property
    def text(self):
        return " ".join(filter(None, self.texts))


@pytest.fixture(autouse=True)
def build_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))


@pytest.fixture
def no_record(monkeypatch, tmp_path):
    """As in an installed package."""
    monkeypatch.setattr(recorded, "RECORD", tmp_path / "absent.json")


def pages():
    assert main(["--report"]) == 0
    html, markdown, content = (
        (store.reports_dir() / f"report.{suffix}").read_text() for suffix in ("html", "md", "json")
    )
    return Page(html), markdown, json.loads(content)


def svg_text(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def test_one_page_has_every_figure_with_its_tool():
    write_open(), write_vitis(), write_overlay()
    page, markdown, content = pages()
    for expected in (
        "2,210 n=9, returns 0 1,500 1,900 12 1.5 0 passed Verilator",
        "4,310 of all calls 1,800 2,100 11 1.5 1 passed Vitis HLS co-simulation in xsim",
        "timing met at 250 MHz Vivado 2023.2",
        "Area by Yosys 0.69",
        "Pipeline_columns 1 400 700 11 0 0",
        "ZCU104 0.7% 0.4% 0.7% 0.5% 0.0% yes KV260 1.3% 0.8% 1.0% 1.0% 0.0% yes",
        "delay model: 1.25 ns, from sum to total.",
        "n=9, returns 0 2 2,000 2,105 2,210 n=0, returns 1 1 90 90 90",
        "all calls together - 95 2,200 4,310 Vitis gives only the min, mean and max",
        "Timing by Vivado 2023.2",
        "met 300 250 0.215 0.011",
        "3.45 2.76 0.69 2.65 Medium",
        "the highest II is 2, and an II is MISSED",
        "columns in row, scale.cpp:21 1 11",
        "row/columns scale.cpp:21 1 / 11 2 / 12 WORSE: II 2, not 1",
    ):
        assert expected in page.text
        assert expected in " ".join(re.sub(r"---:?|[|()]", " ", markdown).split())
    assert [ip["lut"] for ip in content["ips"]] == [1500, 1800]
    assert content["built_overlays"][0]["shares"]["zcu104"]["lut"] == round(5200 / 230_400, 4)
    assert content["comparisons"][0]["loops"][0]["worse"]

    assert all(link.startswith(("#", "data:image/svg+xml;base64,")) for link in page.links)
    embedded = [base64.b64decode(link.partition(",")[2]) for link in page.links if link[0] != "#"]
    linked = re.findall(r"\]\((.+\.svg)\)", markdown)
    assert embedded == [(store.reports_dir() / name).read_bytes() for name in linked]
    assert "Vivado 2023.2" in svg_text(embedded[0])


def test_the_users_runs_come_first_with_their_dates_and_the_record_last_without_its_cycles():
    write_open()
    page, markdown, content = pages()
    titles = re.findall(r"^## (.+)", markdown, re.MULTILINE)
    assert (titles[0], titles[-1]) == ("Your runs", "The project's recorded figures")
    (run,) = content["runs"]
    for part in (run["synthesis"], run["simulation"]):
        assert f"{part['tool']}, {local_time(part['made']['at'])}" in page.text
    assert f"{content['recorded']['area'][0]['lut']:,}" in page.text
    assert f"{content['recorded']['cycles'][0]['mean']:,}" not in page.text


def test_a_bench_of_thousands_of_kinds_gives_a_short_table(no_record, monkeypatch):
    monkeypatch.setattr(simulations, "MAX_KINDS", 2000)
    write_open(calls=[Call(100 + i, f"seed={i}") for i in range(3000)])
    page, markdown, content = pages()
    assert len(content["runs"][0]["simulation"]["kinds"]) == 2000
    assert "3,099 seed=2999" in page.text and markdown.count("| seed=") == 16
    assert "2,984 quicker kinds are not shown. All 3,000 calls took from 100 to 3,099." in page.text


def test_an_overlay_is_the_sum_of_its_ips_once_each_has_a_report(no_record):
    overlay = load_overlay("zcu104-signer")
    design = design_of()
    for ip in overlay.ips:
        area = Area("Yosys 0.69", Resources(lut=120_000, dsp=10), [])
        reports.write_open_report(kernel_of(ip), BOARD, 250, design, area)
    page, _, content = pages()
    estimates = {entry["name"]: entry for entry in content["estimated_overlays"]}
    assert estimates["zcu104-signer"]["dsp"] == 10 * sum(ip.count for ip in overlay.ips)
    assert "kv260-keygen" not in estimates
    assert "NO: lut" in page.text
    assert "there is no timing or power" in page.text


def test_text_from_a_kernel_stays_text(no_record):
    write_open(loops=[loop(MARKUP, "_a_", 1, 1)], warnings=[f"# {MARKUP}\n\n# more"])
    page, markdown, _ = pages()
    assert "script" not in page.tags
    assert f"in {MARKUP}, scale.cpp:1" in page.texts
    escaped = r"\<script\>alert(1)\</script\> \| \*x\* \[a\](b) \$y\$ \&amp;"
    assert f"| \\_a\\_ (in {escaped}, scale.cpp:1) | 1 | 1 |" in markdown
    assert f"\nWarning: # {escaped} # more\n" in markdown
    assert (escape("# a_b"), escape("- x"), escape("-3")) == (r"\# a_b", r"\- x", "-3")
    assert MARKUP in svg_text(charts.bars("t", {MARKUP: [charts.Bar("a", 1, "1")]}, "source"))


def test_a_page_without_escaping_is_caught(no_record, monkeypatch):
    environment = jinja2.Environment
    monkeypatch.setattr(
        jinja2, "Environment", lambda **options: environment(**options | {"autoescape": False})
    )
    with pytest.raises(AssertionError, match="script"):
        test_text_from_a_kernel_stays_text(no_record)


def test_without_reports_it_says_what_to_run(capsys):
    assert main(["--report"]) == 1
    assert "has no report yet; synthesise first, with -s 1" in capsys.readouterr().err
