"""The notebooks in Jupyter's own kernel. tests/packaging runs them on a fake board too.

Each notebook asserts what it shows, so running to the end is the check.
"""

import json
import os
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient.exceptions import CellExecutionError

from pqfpga import Accelerator, ExpandedKey
from pqfpga.bench import overview
from pqfpga.falcon import encoding
from pqfpga.falcon.tree import decode_tree
from pqfpga.families import SCHEMES
from pqfpga.kat import rsp_store, runner
from scripts.notebook_pictures import PICTURES, pictures_of, plots_of, read
from tests.docs.pages import inline
from tests.notebooks.support import FILES, client_of, code_cells, text_of


def execute(name, folder, **settings):
    """What it prints. On any setting, its plots are those that the docs have pictures of."""
    notebook = client_of(name, folder, **settings).execute()
    text = text_of(*code_cells(notebook).values())
    assert "Warning" not in text
    assert not list(folder.iterdir())
    assert set(plots_of(FILES[name], notebook)) == {each.name for each in pictures_of(FILES[name])}
    return text


def test_all_are_valid_and_stored_without_outputs():
    assert len(FILES) == 6
    for notebook in map(read, FILES.values()):
        nbformat.validate(notebook)
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )


def test_the_docs_show_a_picture_for_each_cell_that_plots():
    plotted = {
        f"{name[0]}-{cell.id}.png"
        for name, file in FILES.items()
        for cell in code_cells(read(file)).values()
        if re.search(r"^ *plt\.show\(|^compare\(", cell.source, re.MULTILINE)
    }
    shown = [token.attrs["src"] for token in inline("docs/notebooks.md") if token.type == "image"]
    assert {picture.name for picture in PICTURES.iterdir()} == plotted
    assert sorted(shown) == sorted(f"{PICTURES.name}/{name}" for name in plotted)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["1-getting-started", "4-inside-falcon"])
def test_a_notebook_runs_unchanged(name, tmp_path):
    assert re.search("falcon-512 (on|from) csim", execute(name, tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["ml-dsa-44", "haetae-2", "hawk-256"])
def test_getting_started_takes_any_family(scheme, tmp_path):
    text = execute("1-getting-started", tmp_path, SCHEME=scheme)
    assert f"signed a file of 1 MiB with {scheme}, in its one format" in text
    assert "in place of the public one raises ValueError" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "scheme"), [("4-inside-falcon", "ml-dsa-44"), ("5-inside-ml-dsa", "falcon-512")]
)
def test_a_familys_notebook_refuses_another_by_name(name, scheme, tmp_path):
    with pytest.raises(CellExecutionError) as raised:
        execute(name, tmp_path, SCHEME=scheme)
    assert re.fullmatch(f"this notebook takes .*, not {scheme}", raised.value.evalue)


@pytest.mark.slow
def test_the_known_answers_leave_nothing_out(tmp_path):
    text = execute("2-known-answers", tmp_path)
    assert re.findall(r"(\S+) on csim: (\d+) of its \2 records match", text) == [
        (scheme, str(len(runner.known_records(scheme)))) for scheme in SCHEMES
    ]
    assert text.count("the regenerated file has the SHA-256") == 2 + 3 + 3
    assert text.endswith(f"PASS: {len(SCHEMES)} schemes, with no records left out\n")


@pytest.mark.slow
def test_the_known_answers_say_what_a_count_leaves_out(tmp_path):
    text = execute("2-known-answers", tmp_path, SCHEMES=["ml-dsa-44"], COUNT=2)
    rest = len(runner.known_records("ml-dsa-44")) - 2
    assert f"COUNT left out the last {rest}," in text and f"with {rest} records left out" in text


@pytest.mark.slow
def test_the_benchmarks_run_unchanged(tmp_path):
    text = execute("3-benchmarks", tmp_path)
    assert "falcon-512 on csim" in text and "--pqclean" not in text
    assert overview.table(overview.load()) in text


@pytest.mark.slow
def test_the_benchmarks_chart_cycles_on_rtl(tmp_path):
    assert "mean cycles" in execute("3-benchmarks", tmp_path, BACKEND="rtl", COUNT=2, BATCH=2)


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "peer"), [("ml-dsa-87", "cryptography"), ("haetae-2", "kpqc")])
def test_the_benchmarks_take_the_other_families(tmp_path, scheme, peer):
    pytest.importorskip(peer)
    text = execute("3-benchmarks", tmp_path, SCHEME=scheme, COUNT=2, BATCH=2)
    assert f"from {peer}" in text and "the peer's CPU time over our wall time" in text


@pytest.mark.slow
def test_the_benchmarks_take_a_family_that_has_no_peer(tmp_path):
    text = execute("3-benchmarks", tmp_path, SCHEME="hawk-256", COUNT=2, BATCH=2)
    assert "hawk-256 on csim" in text


@pytest.mark.slow
def test_ml_dsa_runs_unchanged(tmp_path):
    text = execute("5-inside-ml-dsa", tmp_path)
    assert text.count("the same 8 signatures") == 4
    assert "expected 4.36 ± 0.27\n± is one standard error" in text


@pytest.mark.slow
def test_ml_dsa_charts_cycles_against_attempts_on_rtl(tmp_path):
    text = execute("5-inside-ml-dsa", tmp_path, BACKEND="rtl", COUNT=4)
    assert len(re.findall(r"the same 4 signatures; [\d,]+ cycles each", text)) == 4


@pytest.mark.slow
def test_a_pragma_trades_cycles_for_multipliers(tmp_path):
    text = execute("6-inside-the-hardware", tmp_path)
    rows = re.findall(r"^pipeline II = (\d) +(\d) +(\d+) +(\d+)", text, re.MULTILINE)
    asked, iis, cycles, dsps = np.array(rows, dtype=int).T
    assert list(asked) == list(iis) == [1, 4] and list(dsps) == [4, 1]
    # Each trip does four of the 512 × 512 products, and takes three cycles more.
    assert cycles[1] - cycles[0] == pytest.approx(3 * 512 * 128, rel=0.05)
    before, _, missed = text.partition("multiply without #pragma HLS array_partition")
    assert "warns" not in before and "II=1 is missed, with II=2: 'right' has too few" in missed
    assert re.search(r"0x00 +CTRL +AP_START", text)
    assert "Verilator" in text and "Yosys" in text and "assumed 250 MHz" in text


@pytest.mark.slow
def test_the_hardware_notebook_names_the_tools_that_are_missing(tmp_path):
    client = client_of("6-inside-the-hardware", tmp_path)
    cells = code_cells(client.nb)
    hide = f"from pqflow import paths; paths.TOOLS /= 'none'; %env PATH={os.devnull}"
    client.nb.cells.insert(0, nbformat.v4.new_code_cell(hide.replace("; ", "\n")))
    client.execute()
    del cells["verifier"]  # a recorded figure
    assert all("needs clang-19" in text_of(cell) for cell in cells.values())
    assert all(f"needs {tool}" in text_of(cells["pragmas"]) for tool in ("verilator", "yosys"))


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "settings", "shown"),
    [
        ("1-getting-started", {"BACKEND": "rtl"}, r"8 signatures; [\d,]+ cycles"),
        ("2-known-answers", {"BACKEND": "rtl", "COUNT": 2}, "falcon-1024 on rtl: 2 of its 100"),
        ("4-inside-falcon", {"SCHEME": "falcon-1024"}, "100 signatures of falcon-1024"),
        ("3-benchmarks", {"SCHEME": "ml-dsa-65", "BACKEND": "rtl", "COUNT": 3}, "assumed 250 MHz"),
        ("5-inside-ml-dsa", {"SCHEME": "ml-dsa-65"}, "expected 5.14 "),
        ("5-inside-ml-dsa", {"SCHEME": "ml-dsa-87"}, "expected 3.91 "),
    ],
)
def test_the_settings_that_they_suggest(name, settings, shown, tmp_path):
    assert re.search(shown, execute(name, tmp_path, **settings))


@pytest.mark.parametrize(("scheme", "sigma"), [("falcon-512", 165.7366), ("falcon-1024", 168.3886)])
def test_the_tree_belongs_to_its_key(scheme, sigma):
    secret_key = rsp_store.load_first_record(scheme).sk
    with Accelerator(scheme, backend="csim") as acc, acc.expand_privkey(secret_key) as expanded:
        tree = decode_tree(expanded)
    key = encoding.decode_secret_key(secret_key)
    n = len(key.f)
    (g, minus_f), (big_g, minus_big_f) = tree.basis
    assert np.isclose(g[0], np.polyval(key.g[::-1], np.exp(1j * np.pi / n)))
    assert np.allclose(g * minus_big_f - minus_f * big_g, 12289)
    root = (big_g * g.conj() + minus_big_f * minus_f.conj()) / (abs(g) ** 2 + abs(minus_f) ** 2)
    assert np.allclose(tree.levels[0], root)
    assert tree.levels[-1].shape == (n // 2, 1)
    # The Gram-Schmidt norms multiply to the lattice's volume.
    assert np.exp(2 * np.log(tree.leaves * sigma).mean()) == pytest.approx(12289, rel=1e-5)
    assert "array" not in repr(tree)


def test_only_an_open_falcon_key_has_a_tree():
    with pytest.raises(TypeError, match="expand_privkey returns, not bytes"):
        decode_tree(b"secret")
    with pytest.raises(ValueError, match="other-1, which has no tree"):
        decode_tree(ExpandedKey("other-1", bytearray(8), b""))
    key = ExpandedKey("falcon-512", bytearray(8), b"")  # no words, and their checksum
    with key, pytest.raises(ValueError, match="layout"):
        decode_tree(key)
    with pytest.raises(ValueError, match="closed"):
        decode_tree(key)


def deliver(folder, *arguments):
    command = [sys.executable, "-c", "from pqfpga.cli import main; raise SystemExit(main())"]
    return subprocess.run(
        [*command, "notebooks", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


def test_the_command_delivers_them_and_keeps_a_users_edits(tmp_path):
    folder = tmp_path / "pqfpga-notebooks"
    for _ in range(2):
        listed = json.loads(deliver(tmp_path, "--json").stdout)["notebooks"]
        assert [tmp_path / name for name in listed] == sorted(folder.iterdir())
    removed, edited = sorted(folder.iterdir())[:2]
    edited.write_text("my results")
    removed.unlink()

    refused = deliver(tmp_path)
    assert refused.returncode == 2
    assert edited.name in refused.stderr and "--force" in refused.stderr
    assert edited.read_text() == "my results" and not removed.exists()
    assert "is not a directory" in deliver(tmp_path, edited).stderr

    assert deliver(tmp_path, "--force").returncode == 0
    assert all((folder / f.name).read_bytes() == f.read_bytes() for f in FILES.values())
