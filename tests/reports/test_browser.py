"""The page in Chromium, wide and on a phone, with every section filled."""

import shutil
from dataclasses import replace

import pytest

from pqflow import paths, reports
from pqflow.area.estimate import Area, ModuleArea
from pqflow.build.knobs import kernel_of
from pqflow.cli import main
from pqflow.errors import BenchError
from pqflow.reports import labels, runs, simulations, store, verdicts
from pqplatform.boards import Resources
from pqplatform.overlay import load_overlay
from tests.reports import report_samples as samples

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LONG_NAME = "ntt_stage<q12289::ForwardLayer<falcon::OnCoefficients,256U>,256U>"
SECTIONS = [
    "Your runs",
    "Area by module",
    "Loops and their II",
    "Latency by kind of call",
    "Cycle profile",
    "Sweeps",
    "Vitis beside the open flow",
    "Overlays",
    "Share of each board",
    "The project's recorded figures",
]
# The text of whatever reaches past the window's edge, or past its own.
CUT_OFF = """() => [...document.querySelectorAll("td, th, p, summary, img, h3")]
    .filter(e => e.getBoundingClientRect().right > document.documentElement.clientWidth
                 || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.textContent)"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed"),
]


def fill_every_section():
    loops = [samples.loop(LONG_NAME, "butterflies", 3, 8), samples.loop("row", "columns", 1, 11)]
    slow = samples.write_open(loops=loops, warnings=["scale.cpp:1: II=1 is missed, with II=3: x"])
    for label in samples.HOSTILE_LABELS[0], "w" * labels.MAX_LABEL:
        labels.keep(runs.load(slow), label)
    samples.write_open(), samples.write_vitis(), samples.write_overlay()
    for ip in load_overlay("zcu104-signer").ips:
        used = Resources(123_456, 234_567, 1234, 123.5, 12)
        area = Area("Yosys 0.69", used, [ModuleArea(LONG_NAME, 1, used, used)])
        reports.write_open_report(kernel_of(ip), samples.BOARD, 250, samples.design_of(), area)
    failing = replace(samples.KERNEL, defines=("LANES=4",))
    at_stake = verdicts.at_stake(samples.write_open(failing), failing, simulations.STAGE)
    with pytest.raises(BenchError), at_stake:
        raise BenchError("co-simulation of scale failed: call 1 failed: no result in 100 cycles")

    released = paths.PROJECT / "tests/released"
    store.replace_file(store.profiles_dir() / "a.json", (released / "profile.json").read_bytes())
    point = {"error": None, "calls": [9], "ff": 1, "dsp": 2, "bram36": 0, "uram": 0, "fits": True}
    sweep = {
        "format": 1,
        "top": "scale",
        "board": "zcu104",
        "assumed_clock_mhz": 250,
        "cycles_tool": "Verilator 5.052",
        "area_tool": "Yosys 0.69",
        "points": [
            point | {"knobs": {"LANES": n}, "cycles": 800 // n, "lut": 90 * n} for n in (1, 2)
        ],
    }
    store.write_json(store.reports_dir() / "open/zcu104-250/sweeps/scale.json", sweep)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PQFLOW_BUILD_DIR", str(tmp_path_factory.mktemp("build")))
        fill_every_section()
        assert main(["--report"]) == 0
        address = store.page_files()[0].as_uri()
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(offline=True)
        page.goto(address)
        yield page
        browser.close()


@pytest.mark.parametrize("width", [1280, 1000, 600, 375])
def test_the_runs_are_on_the_first_screen_and_nothing_is_cut_off(tab, width, tmp_path):
    tab.set_viewport_size({"width": width, "height": 700})
    tab.reload()
    assert tab.locator("h2").all_inner_texts() == SECTIONS
    first = tab.locator("td[data-heading=LUT]").first.bounding_box()
    assert first["y"] + first["height"] < 700
    tab.screenshot(path=tmp_path / "page.png", full_page=True)

    folded = tab.locator("details", has_text="an II is MISSED").last
    interval = folded.locator("td[data-heading=II]").first
    assert not interval.is_visible()
    folded.locator("summary").click()
    assert interval.is_visible() and interval.inner_text() == "3"

    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert tab.evaluate(CUT_OFF) == []
    assert tab.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 2
    assert tab.locator("script").count() == 0
    assert samples.HOSTILE_LABELS[0] in tab.locator("table").first.inner_text()


def test_a_table_that_is_cut_off_is_caught(tab):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.reload()
    tab.add_style_tag(content="td { white-space: nowrap; min-width: 30rem !important }")
    assert tab.evaluate(CUT_OFF)
