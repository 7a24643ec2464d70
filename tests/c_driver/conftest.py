"""The C driver as a library, and simulated IPs that it has opened."""

import pytest
from c_binding import Ip, build_library

from pqfpga.interface import Status


@pytest.fixture(scope="session")
def c_library(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("c_driver"))


@pytest.fixture
def attach_ip(c_library):
    """Gives an opened IP with exactly the memory that its scheme's macro asks for."""
    made = []

    def get(top, backend, parameter_set, count, message_bytes):
        memory_bytes = getattr(c_library, f"{top.partition('_')[0]}_memory_bytes")
        made.append(Ip(c_library, top, backend, memory_bytes(parameter_set, count, message_bytes)))
        assert made[-1].open() == Status.OK
        return made[-1]

    yield get
    for ip in made:
        ip.simulated.close()
