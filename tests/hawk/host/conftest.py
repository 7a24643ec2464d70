from tests.host.cli_support import folder, run  # noqa: F401
from tests.host.fixtures import accelerators  # noqa: F401
