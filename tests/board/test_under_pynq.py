"""Runs the pynq_*.py tests in environments like the boards', since pynq needs an old numpy.

To run one of them directly:

    PYTHONPATH=flow:host:tests/board .tools/extra/pynq/bin/python -m pytest -p pynq_support FILE
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
FILES = sorted(file.name for file in HERE.glob("pynq_*.py") if file.stem != "pynq_support")


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(
    "environment",
    [
        pytest.param("pynq", marks=pytest.mark.slow),
        pytest.param("pynq-3.1", marks=pytest.mark.full),
        pytest.param("pynq-4.0", marks=pytest.mark.full),
    ],
)
def test_under_pynq(extra_tools, tmp_path, environment, file):
    folders = os.pathsep.join(map(str, (PROJECT / "flow", PROJECT / "host", HERE)))
    options = ["-q", "-p", "pynq_support", "-p", "no:cacheprovider", "--basetemp", tmp_path]
    result = subprocess.run(
        [extra_tools(environment) / "python", "-m", "pytest", *options, HERE / file],
        env=os.environ | {"PYTHONPATH": folders},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        timeout=900,  # so that a hang fails with its output
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
def test_the_wheel_joins_pynqs_environment_and_runs_without_any_tool(extra_tools, tmp_path):
    def run(*command, **options):
        return subprocess.check_output(command, cwd=tmp_path, text=True, **options)

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, PROJECT)
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    run(extra_tools("pynq") / "python", "-m", "venv", "--system-site-packages", "board")
    programs = tmp_path / "board" / "bin"
    bare = {"PATH": str(programs), "HOME": str(tmp_path)}
    # With no index, pip fails rather than replace numpy or anything else.
    run(programs / "pip", "install", "--no-index", wheel, env=bare)
    states = json.loads(run(programs / "pqfpga", "info", "--json", env=bare))["backends"]
    assert not states["csim"]["usable"]
    assert "PYNQ finds no programmable logic" in states["board"]["detail"]
    where = (
        "from pqfpga.backends.board import designs, fabric; print(designs.locate('kv260-signer'))"
    )
    found = run(programs / "python", "-c", where, env=bare)
    assert found == f"{tmp_path}/.local/share/pqfpga/overlays/kv260-signer.bit\n"
