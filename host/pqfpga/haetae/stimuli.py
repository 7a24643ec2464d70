"""What `run_test.py --leakage` gives HAETAE's IPs."""

from ..stimuli import Inputs
from .interface import PUBLIC_KEY_BYTES_2, SEED_BYTES

# Behind another key's public key the signatures are not valid, which no IP can tell.
STIMULI = Inputs({"seed": SEED_BYTES}, (slice(PUBLIC_KEY_BYTES_2),))
