"""What `run_test.py --leakage` gives the toy's signer."""

from ..stimuli import Inputs
from .interface import SALT_BYTES

STIMULI = Inputs({"salt": SALT_BYTES})
