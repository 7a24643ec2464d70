"""The notebooks in Jupyter's own kernel. tests/packaging runs them on a fake board too.

Each notebook asserts what it shows, so running to the end is the check.
"""

import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from pqfpga import Accelerator, ExpandedKey
from pqfpga.bench import overview
from pqfpga.falcon import encoding
from pqfpga.falcon.tree import decode_tree
from pqfpga.families import SCHEMES
from pqfpga.kat import rsp_store
from pqplatform import paths

# With the number of charts on csim.
NOTEBOOKS = {
    "1-getting-started": 0,
    "2-known-answers": 0,
    "3-benchmarks": 3,
    "4-inside-falcon": 4,
    "5-inside-ml-dsa": 1,
}
FILES = [f"{name}.ipynb" for name in NOTEBOOKS]


def read(name):
    return nbformat.read(paths.NOTEBOOKS / f"{name}.ipynb", as_version=4)


def execute(name, folder, **settings):
    """The text and the number of charts, with the first cell's settings edited as a user would."""
    notebook = read(name)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    for setting, value in settings.items():
        pattern, line = rf"(?m)^{setting} = .*", f"{setting} = {value!r}"
        first.source, found = re.subn(pattern, line, first.source)
        assert found == 1
    NotebookClient(notebook, timeout=None, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    text = "".join(output.get("text", "") for output in outputs)
    assert "Warning" not in text
    assert not list(folder.iterdir())
    return text, sum("image/png" in output.get("data", ()) for output in outputs)


def test_all_are_valid_and_stored_without_outputs():
    assert sorted(file.name for file in paths.NOTEBOOKS.glob("*.ipynb")) == FILES
    for notebook in map(read, NOTEBOOKS):
        nbformat.validate(notebook)
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_unchanged(name, tmp_path):
    text, charts = execute(name, tmp_path)
    assert "csim" in text
    assert charts == NOTEBOOKS[name]
    if name == "2-known-answers":
        assert re.findall(r"(\S+): 100 of 100 records match", text) == list(SCHEMES)
        assert text.count("the whole official .rsp file") == 2 + 3 + 3
    if name == "3-benchmarks":
        assert overview.table(overview.load()) in text
    if name == "5-inside-ml-dsa":
        assert text.count("the same 8 signatures") == 4


@pytest.mark.slow
def test_the_benchmarks_chart_cycles_on_rtl(tmp_path):
    text, charts = execute("3-benchmarks", tmp_path, BACKEND="rtl", COUNT=2, BATCH=2)
    assert "assumed 250 MHz" in text
    assert charts == 4


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "peer"), [("ml-dsa-87", "cryptography"), ("haetae-2", "kpqc")])
def test_the_benchmarks_take_the_other_families(tmp_path, scheme, peer):
    pytest.importorskip(peer)
    text, charts = execute("3-benchmarks", tmp_path, SCHEME=scheme, COUNT=2, BATCH=2)
    assert f"from {peer}" in text
    assert charts == 3


@pytest.mark.slow
def test_the_benchmarks_take_a_family_that_has_no_peer(tmp_path):
    text, charts = execute("3-benchmarks", tmp_path, SCHEME="hawk-256", COUNT=2, BATCH=2)
    assert "hawk-256 on csim" in text
    assert charts == 3


@pytest.mark.slow
def test_ml_dsa_charts_cycles_against_attempts_on_rtl(tmp_path):
    text, charts = execute("5-inside-ml-dsa", tmp_path, BACKEND="rtl", COUNT=4)
    assert len(re.findall(r"the same 4 signatures; [\d,]+ cycles each", text)) == 4
    assert charts == 2


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "settings", "shown"),
    [
        ("1-getting-started", {"BACKEND": "rtl"}, r"8 signatures; [\d,]+ cycles"),
        ("2-known-answers", {"BACKEND": "rtl", "COUNT": 2}, "falcon-1024: 2 of 2 records match"),
        ("4-inside-falcon", {"SCHEME": "falcon-1024"}, "100 signatures of falcon-1024"),
        ("3-benchmarks", {"SCHEME": "ml-dsa-65", "BACKEND": "rtl", "COUNT": 3}, "assumed 250 MHz"),
        ("5-inside-ml-dsa", {"SCHEME": "ml-dsa-65"}, "expected 5.14 "),
        ("5-inside-ml-dsa", {"SCHEME": "ml-dsa-87"}, "expected 3.91 "),
    ],
)
def test_the_settings_that_they_suggest(name, settings, shown, tmp_path):
    assert re.search(shown, execute(name, tmp_path, **settings)[0])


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
    edited, removed = folder / FILES[1], folder / FILES[0]
    edited.write_text("my results")
    removed.unlink()

    refused = deliver(tmp_path)
    assert refused.returncode == 2
    assert FILES[1] in refused.stderr and "--force" in refused.stderr
    assert edited.read_text() == "my results" and not removed.exists()
    assert "is not a directory" in deliver(tmp_path, edited).stderr

    assert deliver(tmp_path, "--force").returncode == 0
    assert all((folder / f).read_bytes() == (paths.NOTEBOOKS / f).read_bytes() for f in FILES)
