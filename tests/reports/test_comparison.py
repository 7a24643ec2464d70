"""Our figures beside published ones, on a record small enough to check by hand."""

import json

import pytest

from pqflow.reports import recorded
from pqfpga import baselines
from pqfpga.families import FAMILIES
from scripts.changes import git
from scripts.performance import comparison
from tests.released.test_released_programs import RELEASE

OPERATIONS = comparison.WHOLE_SCHEME
CLOCK = "Quick, 1.60"  # its 400 MHz against our 250


def design(name, cycles, lut, mhz, microseconds=None):
    figures = {"cycles": cycles, "microseconds": microseconds or cycles / mhz, "lut": lut}
    return {"name": name, "source": "", "standing": "read", **figures, "mhz": mhz, "device": "A7"}


def row(name, ip, mean, published=(), is_comparable=True):
    what = {"name": name, "operation": name.split()[0], "family": "Toy", "scheme": "toy-1"}
    ran = {"ip": ip, "mean": mean, "tool": "Verilator"}
    return {**what, **ran, "published": list(published), "is_comparable": is_comparable}


@pytest.fixture
def record():
    designs = [design("Small", 4_000, 100, 100), design("Quick", 1_000, 500, 400)]
    luts = {"keygen": 300, "sign": 400, "verify": 50, "unified": 600}
    return {
        "assumed_clock_mhz": 250,
        "cycles": [
            *(row(name, name, 2_000, designs) for name in OPERATIONS),
            *(row(f"{name} on unified", "unified", 3_000) for name in OPERATIONS),
            row("sign on wide", "wide", 800),
            row("verify in a batch", "verify", 10, is_comparable=False),
        ],
        "area": [{"name": name, "lut": lut, "tool": "Yosys"} for name, lut in luts.items()],
    }


def lines(table):
    return [" | ".join(cells) for cells in table.rows]


def test_each_comparable_row_stands_beside_the_fewest_published_cycles(record):
    shown = lines(recorded.published_table(record))
    assert len(shown) == 7
    best = "Quick | read | 1,000 | 500 | 400 | 2.5 | A7"
    assert shown[2:5] == [
        f"sign | toy-1 | 2,000 | 400 | {best} | 0.50",
        f"sign on unified | toy-1 | 3,000 | 600 | {best} | 0.33",
        f"sign on wide | toy-1 | 800 | - | {best} | 1.25",
    ]


def test_our_ways_to_do_everything_stand_among_theirs_by_area(record):
    rows = comparison.whole_schemes_table(record).rows
    assert [(cells[1], cells[3], cells[-1]) for cells in rows] == [
        ("Small", "100", "4,000"),
        ("Quick", "500", "1,000"),
        ("pqfpga: unified", "600", "3,000"),
        ("pqfpga: keygen + sign + verify", "750", "2,000"),
    ]


def test_each_lead_of_theirs_is_named_and_none_of_ours(record):
    assert [cells[:1] + cells[2:] for cells in comparison.behind_table(record).rows[:3]] == [
        ["keygen", "Quick, 2.00", "Small, 3.00", "Small, 1.50", CLOCK, "Quick, 3.20", "800"],
        ["sign", "-", "Small, 4.00", "Small, 2.00", CLOCK, "Quick, 1.28", "320"],
        ["verify", "Quick, 2.00", "-", "-", CLOCK, "Quick, 3.20", "800"],
    ]


def test_one_of_each_is_judged_for_each_of_our_circuits_by_its_own_figures(record):
    apart, unified = comparison.behind_table(record).rows[3:]
    assert (apart[0], unified[0]) == (
        "one of each, on keygen + sign + verify",
        "one of each, on unified",
    )
    assert apart[2:] == ["Quick, 2.00", "Small, 7.50", "Small, 3.75", CLOCK, "Quick, 3.20", "800"]
    assert unified[2:] == [
        "Quick, 3.00",
        "Small, 6.00",
        "Small, 4.50",
        CLOCK,
        "Quick, 4.80",
        "1,200",
    ]


def test_a_design_known_only_by_its_time_is_shown_and_can_lead(record):
    record["cycles"][0]["published"].append(design("Timed", None, None, None, microseconds=1))
    assert "Timed | read | - | - | - | 1 | A7 | -" in lines(recorded.published_table(record))[1]
    assert comparison.behind_table(record).rows[0][-2:] == ["Timed, 8.00", "2,000"]
    record["cycles"][1]["published"].append(design("Timed", None, None, None, microseconds=1))
    assert comparison.behind_table(record).rows[1][2] == "?"


def test_a_missing_area_is_not_taken_for_a_lead_of_ours(record):
    record["area"] = []
    assert comparison.behind_table(record).rows[0][3:5] == ["?", "?"]


def test_the_record_of_the_release_still_makes_a_page():
    old = json.loads(git("show", f"{RELEASE}:docs/performance.json"))
    compared = [row for row in old["cycles"] if row["published"]]
    assert len(recorded.published_table(old).rows) == len(compared) > 0
    assert recorded.published_sources(old)
    assert recorded.cycles_svg(old, ["falcon-512"])


def test_the_api_gives_cycles_alone_and_nothing_recalled():
    with_cycles = {design.name for design, _ in baselines.published("verify", "falcon-1024")}
    every = {design.name for design in baselines.designs("verify", "falcon-1024")}
    assert every - with_cycles == {"Beckwith et al."}
    for design in (each for family in FAMILIES for each in family.part("published").designs):
        assert design.standing.startswith(("read in ", "second-hand", "inferred from "))
