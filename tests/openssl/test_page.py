"""The commands of docs/openssl.md, as they stand there, on what `make install` gives."""

import os
import re
import socket
import sys
from pathlib import Path

import pytest

from pqflow import paths
from tests.docs.pages import blocks
from tests.openssl.shell import configuration, server
from tests.packaging.support import copy_of_the_c_code, make, run

pytestmark = pytest.mark.slow

*ON_THIS_COMPUTER, ON_A_BOARD = (block.code for block in blocks("docs/openssl.md"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_from_nothing_to_a_tls_server(tmp_path):
    port = f":{free_port()}"
    steps = (step.replace(":4433", port) for step in ON_THIS_COMPUTER)
    install, configure, certify, serve, connect = steps
    clone, home = copy_of_the_c_code(tmp_path / "clone"), tmp_path / "home"
    home.mkdir()
    (clone / ".tools").symlink_to(paths.TOOLS.resolve())
    (clone / ".venv").symlink_to(Path(sys.prefix))
    variables = {"HOME": str(home), "PQFLOW_BUILD_DIR": str(paths.build_dir())}
    # Both are set up already, and make must not do that again through the links.
    as_set_up = 'make() { command make -o .venv/run.stamp -o .tools/tools.stamp "$@"; }\n'
    keep = "declare -p PATH OPENSSL_CONF > terminal\n"
    script = as_set_up + install + "cd\n" + configure + certify + keep
    said = run("bash", "-e", "-c", script, cwd=clone, variables=variables)
    assert "uses it: a trial signature was verified by an IP on the simulator csim" in said

    with server(["bash", "-c", f". ./terminal; exec {serve}"], home, variables):
        said = run("bash", "-e", "-c", f". ./terminal; {connect}", cwd=home, variables=variables)
    assert "Subject: CN=client" in said and "Verify return code: 0 (ok)" in said
    assert "signatures=1 verifications=4" in said


def test_the_steps_for_a_board_on_this_computer(extra_tools, tmp_path):
    path = f"{extra_tools('micromamba')}:{os.defpath}:{paths.TOOLS / 'bin'}"
    variables = {"PATH": path, "MAMBA_ROOT_PREFIX": str(tmp_path / "mamba")}
    check = (
        f"$SSL/bin/openssl list -providers -provider {tmp_path}/.local/lib/ossl-modules/pqfpga.so"
    )
    script = ON_A_BOARD.replace("$HOME", str(tmp_path)) + check
    clone = copy_of_the_c_code(tmp_path / "clone")
    assert "pqfpga accelerator" in run("bash", "-e", "-c", script, cwd=clone, variables=variables)


def test_the_boards_build_loads_in_an_openssl_for_their_processor(extra_tools, tmp_path):
    compiler = extra_tools("aarch64") / "aarch64-conda-linux-gnu-gcc"
    release = extra_tools("aarch64-python").parent
    (command,) = re.findall("^make (install SIMULATORS=no .*)", ON_A_BOARD, re.M)
    arguments = command.replace("$HOME", str(tmp_path)).replace("$SSL", str(release)).split()
    make(copy_of_the_c_code(tmp_path / "clone"), *arguments, f"CC={compiler}")
    (tmp_path / "cnf").write_text(configuration(tmp_path / ".local/lib/ossl-modules/pqfpga.so"))
    sysroot = run(compiler, "-print-sysroot").strip()
    openssl = [compiler.with_name("qemu-execve-aarch64"), "-L", sysroot, release / "bin/openssl"]
    variables = {"OPENSSL_CONF": os.fspath(tmp_path / "cnf"), "PQFPGA_BACKEND": "csim"}
    refusal = run(*openssl, "genpkey", "-algorithm", "ML-DSA-44", variables=variables, status=1)
    assert re.search("pqfpga:.*:device failure:.*the simulators are not installed", refusal)
