import pytest

from pqflow import paths
from pqfpga.backends import installed
from pqfpga.backends.simulation import Simulation
from tests.library.builds import Build
from tests.library.mock_board import Board
from tests.openssl.builds import build_module
from tests.openssl.evp import Library
from tests.openssl.shell import Shell, configuration
from tests.support.c_binding import c_compiler

IPS = ("mldsa_keygen", "mldsa_sign", "mldsa_verify")
PINNED = ("openssl-3.5", "openssl-4.0")


@pytest.fixture(
    scope="session",
    params=["tools", *(pytest.param(name, marks=pytest.mark.slow) for name in PINNED)],
)
def release(request, extra_tools):
    """The folder of an OpenSSL."""
    return paths.TOOLS.resolve() if request.param == "tools" else extra_tools(request.param).parent


@pytest.fixture(scope="session")
def build():
    return Build(c_compiler())


@pytest.fixture(scope="session")
def module(build, tmp_path_factory):
    """One file for every release."""
    return build_module(build, tmp_path_factory.mktemp("provider"))


@pytest.fixture(scope="session")
def simulators(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulators")
    installed.fill(folder, ips=())
    for ip in (*IPS, "mldsa_unified"):
        (folder / f"csim-{ip}.so").symlink_to(Simulation("csim").find(ip)[0])
    return folder


@pytest.fixture
def shell(release, module, simulators, tmp_path):
    return Shell(release, module, simulators, tmp_path)


@pytest.fixture
def board(tmp_path):
    made = Board(tmp_path, IPS)
    yield made
    made.close()


@pytest.fixture
def load(release, module, simulators, tmp_path, monkeypatch):
    """Gives a library context in this process: with these settings, or with none the default."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PQFPGA_SIMULATORS", str(simulators))
    for name in ("PQFPGA_BACKEND", "PQFPGA_OVERLAY"):
        monkeypatch.delenv(name, raising=False)
    made = []

    def make(**settings):
        file = tmp_path / "evp.cnf"
        file.write_text(configuration(module, **settings))
        made.append(Library(release, file if settings else None))
        return made[-1]

    yield make
    for library in made:
        library.close()


@pytest.fixture
def ours(load):
    return load(backend="csim")


@pytest.fixture
def theirs(load):
    return load()
