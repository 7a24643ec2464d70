"""Any cell can be run again, after Run All or after an interrupt, and shows what it did before."""

import json
import re
from contextlib import contextmanager

import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from pqplatform.paths import PROJECT
from tests.notebooks.support import FILES, client_of, code_cells, text_of, with_settings

pytestmark = pytest.mark.slow

# Each cell runs five or six times.
SMALL = {
    "2-known-answers": {"COUNT": 1, "SCHEMES": ["falcon-512", "ml-dsa-44", "haetae-2", "hawk-256"]},
    "3-benchmarks": {"COUNT": 2, "BATCH": 2, "SCHEME": "ml-dsa-44"},
    "4-inside-falcon": {"COUNT": 8},
    "5-inside-ml-dsa": {"COUNT": 8},
}
LOAD_INTERRUPTS = f"""
import json, sys
sys.path.append({str(PROJECT)!r})
from tests.notebooks import interrupts as _interrupts
"""
PROGRESS = re.compile(r".*\r|.* \.\.\.( \d+ s)?\n")


class Session:
    """One kernel, whose cells run in any order."""

    def __init__(self, client):
        self.client, self.cells = client, code_cells(client.nb)

    def run_code(self, source):
        cell = new_code_cell(source)
        self.client.nb.cells.append(cell)
        self.client.execute_cell(cell, len(self.client.nb.cells) - 1)
        return cell

    def run(self, name):
        return self.run_code(self.cells[name].source)

    def run_all(self):
        return {name: self.run(name) for name in self.cells}

    def count_steps(self, name):
        """The cell as it ran, and its counts."""
        self.run_code("_interrupts.watch_next_cell()")
        cell = self.run(name)
        counts = self.run_code("print(json.dumps(_interrupts.counts))")
        return cell, json.loads(text_of(counts))

    def interrupt(self, name, kind, number):
        """What the cell had printed by then."""
        self.run_code(f"_interrupts.watch_next_cell({kind!r}, {number})")
        with pytest.raises(CellExecutionError) as raised:
            self.run(name)
        assert raised.value.ename == "KeyboardInterrupt", raised.value
        return text_of(self.client.nb.cells[-1])


@contextmanager
def session_of(name, folder):
    client = client_of(name, folder, **SMALL.get(name, {}))
    client.reset_execution_trackers()
    with client.setup_kernel():
        session = Session(client)
        session.run_code(LOAD_INTERRUPTS)
        yield session


def gist(cell):
    """Its words and its number of plots. The figures vary with the keys and the clock."""
    words = re.findall(r"[^\W\d]+", PROGRESS.sub("", text_of(cell)))
    return words, sum("image/png" in output.get("data", ()) for output in cell.outputs)


@pytest.mark.parametrize("notebook", FILES)
def test_every_cell_runs_again_after_run_all_and_after_an_interrupt(notebook, tmp_path):
    with session_of(notebook, tmp_path) as session:
        first = {name: gist(cell) for name, cell in session.run_all().items()}
        assert [name for name, shown in first.items() if not any(shown)] == []

        # Backwards, so that no cell is helped by a fresh run of those before it.
        for name in reversed(session.cells):
            again, counts = session.count_steps(name)
            assert gist(again) == first[name], name
            places = {"step": (counts["step"] + 1) // 2, "build": counts.get("build")}
            for kind, number in places.items():
                if number:
                    session.interrupt(name, kind, number)
                    assert gist(session.run(name)) == first[name], (name, kind)


def test_a_new_message_is_signed_after_run_all(tmp_path):
    with session_of("1-getting-started", tmp_path) as session:
        session.run_all()
        with_settings(session.cells["sign"], message=b"mine")
        assert "signed b'mine' with falcon-512" in text_of(session.run("sign"))


def test_an_interrupted_check_does_not_pass(tmp_path):
    with session_of("2-known-answers", tmp_path) as session:
        session.run_all()
        whole, counts = session.count_steps("check")
        assert "PASS" in text_of(whole)
        partial = session.interrupt("check", "build", counts["build"])
        assert "falcon-512 on csim" in partial and "PASS" not in partial


def test_plots_name_the_scheme_that_was_measured(tmp_path):
    with session_of("3-benchmarks", tmp_path) as session:
        session.run_all()
        with_settings(session.cells["settings"], SCHEME="falcon-1024")
        session.run("settings")
        session.interrupt("measure", "build", 1)
        session.run_code("plt.show = lambda: (print(plt.gca().get_title()), plt.close())")
        for name in ("times", "spread", "cycles"):
            assert text_of(session.run(name)).startswith("ml-dsa-44: ")


def test_a_builds_progress_is_not_red_and_leaves_no_piece_of_a_bar(tmp_path):
    with session_of("2-known-answers", tmp_path) as session:
        session.run("settings")
        cell = session.run_code(
            "from pqflow.build import progress\n"
            "with tqdm(total=2, file=sys.stdout, leave=False):\n"
            "    progress._write('building ...\\n')"
        )
    # A carriage return goes back over what was on the line.
    lines = [line.rpartition("\r")[2] for line in text_of(cell).split("\n")]
    assert lines == ["building ...", ""]
