"""One JSON format for both flows, and the comparison of their loops."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from pqflow import reports
from pqflow.build.kernel import Kernel
from pqflow.reports import ReportError, store
from pqflow.reports.both_flows import compare_loops
from tests.reports.report_samples import BOARD, KERNEL, loop, write_open, write_overlay, write_vitis


@pytest.fixture(autouse=True)
def build_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))


def verdicts(ours, theirs):
    pairs = compare_loops(*({"loops": [asdict(one) for one in side]} for side in (ours, theirs)))
    return [(pair.open and pair.open.function, pair.verdict) for pair in pairs]


def test_both_flows_and_vivado_write_the_same_keys(tmp_path):
    files = [write_open(), write_vitis(), write_overlay()]
    assert [str(file.relative_to(tmp_path / "reports")) for file in files] == [
        "open/zcu104-250/scale.json",
        "vitis/zcu104-250/scale.json",
        "vitis/zcu104-300/mine.json",
    ]
    ours, theirs, built = (json.loads(file.read_text()) for file in files)
    assert list(ours) == list(theirs) == list(built)
    for part in ("loops", "modules"):
        assert ours[part][0].keys() == theirs[part][0].keys()
    assert [(r["tool"], r["lut"], r["bram36"]) for r in (ours, theirs, built)] == [
        ("Yosys 0.69", 1500, 1.5),
        ("Vitis HLS 2023.2", 1800, 1.5),
        ("Vivado 2023.2", 5200, 1.5),
    ]
    assert (ours["cosim"]["mean"], theirs["cosim"]["mean"]) == (1433, 2200)
    assert (built["built_mhz"], built["timing"]["met"], built["power"]["total_w"]) == (
        250,
        True,
        3.45,
    )


def test_a_variant_does_not_replace_the_default():
    variant = Kernel(Path(__file__), "scale", defines=("PQFPGA_LANES=4", "NAME=../x"))
    assert write_open(variant).name == "scale-LANES=4-NAME=..%2Fx.json"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "top": "sca', "is truncated"),
        ('{"format": 2}', "has format 2, and this release reads 1"),
        ('{"format": 1}', "no key 'top'"),
        ("[]", "no key 'format'"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut", "later", "bare", "list", "deep"],
)
def test_a_damaged_json_report_is_refused(text, message):
    write_open().write_text(text)
    with pytest.raises(ReportError, match=message):
        store.load_reports()


def test_the_comparison_leads_with_the_loop_that_vitis_scheduled_worse():
    write_open()
    assert reports.side_by_side(KERNEL, BOARD, 250) is None
    write_vitis()
    text = reports.side_by_side(KERNEL, BOARD, 250)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "Vitis HLS 2023.2 scheduled 1 of 2 pipelined loops worse than the open flow." in lines
    assert {"Yosys 0.69 Vitis HLS 2023.2", "lut 1,500 1,800", "longest call 2,210 4,310"} < {*lines}
    assert lines[-1] == "row/columns scale.cpp:21 1 / 11 2 / 12 WORSE: II 2, not 1"


def test_loops_are_ranked_by_how_much_they_lost():
    ours = [loop(name, name, 2, 10) for name in "abcdefg"]
    theirs = [(2, 10), (2, 13), (3, 10), (8, 10), (None, None), (1, 40)]
    assert verdicts(ours, [loop(n, n, *s) for n, s in zip("abcdef", theirs, strict=True)]) == [
        ("e", "WORSE: not pipelined"),
        ("d", "WORSE: II 8, not 2"),
        ("c", "WORSE: II 3, not 2"),
        ("b", "worse: deeper by 3"),
        ("g", "not found"),
        ("f", "better: II 1"),
        ("a", "same"),
    ]


def test_a_shared_label_is_told_apart_by_template_arguments():
    sizes = (256, 128, 2, 1)
    ours = [loop(f"stage<ns::Layer<{size}U>, {size}U>", "pairs", 1, size) for size in sizes]
    ours.append(loop("first_stage<ns::Layer<2U> >", "pairs", 1, 9))
    theirs = [loop(f"stage_Layer_{n}u_{n}u_Pipeline_pairs", "pairs", 1, n) for n in sizes[::-1]]
    theirs.append(loop("first_stage_Layer_2u_s", "pairs", 1, 9))
    assert [verdict for _, verdict in verdicts(ours, theirs)] == ["same"] * 5


def test_flattened_unlabelled_and_cloned_loops_find_their_partners():
    ours = [
        loop("nest", "rows"),
        loop("nest", "copy", 1, 2),
        loop("bare", "loop", 1, 4, line=42),
        loop("reader", "burst", 1, 3),
    ]
    theirs = [
        loop("nest", "rows_copy", 2, 2),
        loop("top_Pipeline_VITIS_LOOP_42_1", "VITIS_LOOP_42_1", 1, 4),
        loop("reader", "burst", 1, 3),
        loop("reader_1", "burst", 1, 5),
        loop("other", "deep_copy", 9, 9),  # `deep` is no loop of ours, so this is not `copy`
    ]
    assert verdicts(ours, theirs) == [
        ("nest", "WORSE: II 2, not 1"),
        ("reader", "worse: deeper by 2"),
        (None, "has no partner"),
        ("bare", "same"),
        ("reader", "same"),
    ]
