"""The tables of --compare compile, and the example of docs/comparing.md gives what it shows."""

import os
import re
import shutil
import subprocess

import pytest

from pqflow import paths
from pqflow.reports import comparison, labels, latex, runs
from tests.docs.pages import blocks
from tests.reports.report_samples import HOSTILE_LABELS, write_open, write_overlay, write_vitis

PAGE = "docs/comparing.md"
# Writing each page's boxes to the log shows what was typeset, without a reader of PDF.
DOCUMENT = r"""\documentclass{article}
\showoutput\showboxbreadth=9999 \showboxdepth=99
\begin{document}\input{table}\end{document}
"""

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def typeset(folder):
    """The characters on the page, without spaces. The table must fit its width."""
    (folder / "paper.tex").write_text(DOCUMENT)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "paper"]
    status = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
    log = (folder / "paper.log").read_text("latin-1")
    assert status == 0, log[-2000:]
    assert (folder / "paper.pdf").stat().st_size
    return "".join(re.findall(r"^\.+\\\w+/\S+ (\S)$", log, re.MULTILINE)), log


def test_no_character_keeps_its_meaning():
    assert latex.escape("a_b & 5% #1 {$}") == r"a\_b \& 5\% \#1 \{\$\}"
    assert latex.escape(r"[\x] --- é λ") == r"{[}\textbackslash{}x] -{}-{}- \'{e} $\lambda$"


@pytest.mark.slow
@needs_latex
def test_a_table_of_hostile_labels_and_of_every_flow_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("PQFLOW_BUILD_DIR", str(tmp_path))
    every_letter = "".join(map(chr, [*range(0x21, 0x180), *range(0x391, 0x3CA)]))
    printable = "".join(filter(str.isprintable, every_letter))
    names = [*HOSTILE_LABELS, *(printable[i : i + 90] for i in range(0, len(printable), 90))]
    ours = runs.load(write_open(warnings=["a_b.cpp:3: II=1 is missed, with II=2: 'x_y' has #"]))
    for name in names:
        labels.keep(ours, name)
    for path in (write_vitis(), write_overlay()):
        labels.keep(runs.load(path), "vendor")
    (tmp_path / "table.tex").write_text(comparison.compare([*names, "vendor"], "latex"), "utf-8")
    text, _ = typeset(tmp_path)
    for shown in ("&50%#1", "=../y", "[1]$x^2$", "-O3--fast", "[U+4E2D]", "Vivado2023.2"):
        assert shown in text


@pytest.mark.slow
@needs_latex
def test_the_documented_fft_table(tmp_path):
    (tmp_path / "build").mkdir()
    (paths.build_dir() / "cache").mkdir(parents=True, exist_ok=True)
    (tmp_path / "build/cache").symlink_to(paths.build_dir() / "cache")
    for name in ("run_test.py", "hls"):
        (tmp_path / name).symlink_to(paths.PROJECT / name)
    (example,) = (block.code for block in blocks(PAGE) if block.test)
    environment = {**os.environ, "PQFLOW_BUILD_DIR": str(tmp_path / "build")}
    subprocess.run(["bash", "-ec", example], cwd=tmp_path, env=environment, check=True)

    text, log = typeset(tmp_path)
    assert "Overfull" not in log
    assert "VariantBRAMDSPFFLUTClockcycles" in text
    assert all(word in text for word in ("Yosys", "Verilator", "assumed100MHz", "MissesitsII"))
    rows = re.findall(
        r"^(.+?)(?:\\textsuperscript\S+)? & (\d.+) \\\\$",
        (tmp_path / "table.tex").read_text(),
        re.MULTILINE,
    )
    assert len(rows) == 3
    page = (paths.PROJECT / PAGE).read_text("utf-8")
    for label, figures in rows:
        assert f"| {label} | {figures.replace('&', '|')} |" in page
