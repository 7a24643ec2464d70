from tests.support.aarch64 import aarch64  # noqa: F401
from tests.support.c_fixtures import attach_ip, c_library, make_rig, rig  # noqa: F401
