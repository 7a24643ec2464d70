"""What `run_test.py --leakage` gives Falcon's IPs."""

from ..stimuli import Inputs
from .interface import NONCE_BYTES
from .scheme import SEED_BYTES

STIMULI = Inputs({"nonce": NONCE_BYTES, "seed": SEED_BYTES})
