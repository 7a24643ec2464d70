"""What `run_test.py --leakage` gives HAWK's IPs."""

from ..stimuli import Inputs
from .interface import HPUB_BYTES_256, SIGNING_UNIT_BYTES_256

# With another key's hpub the signatures are not valid, which no IP can tell.
STIMULI = Inputs({"seed": SIGNING_UNIT_BYTES_256}, (slice(-HPUB_BYTES_256, None),))
