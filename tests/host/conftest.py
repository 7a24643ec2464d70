from tests.host.cli_support import folder, run, scheme  # noqa: F401
from tests.host.fixtures import acc, accelerators, backend, csim, params, record  # noqa: F401
from tests.host.other_tools import pair  # noqa: F401
