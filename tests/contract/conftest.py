from tests.support.aarch64 import aarch64  # noqa: F401
