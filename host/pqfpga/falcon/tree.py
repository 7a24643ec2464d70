"""The numbers inside an expanded key, for study. docs/internals/expanded-keys.md has the layout."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..runtime.expanded_key import ExpandedKey, copy_words, require_sound_words
from . import interface
from .params import PARAMETER_SETS

_TAG_VERSION_BITS = 0xFF00


@dataclass(frozen=True, repr=False, eq=False)
class Tree:
    """A copy that is as secret as the key, and that nothing wipes. Its repr shows none of it.

    A polynomial is its n/2 complex values at roots of x^n + 1, in bit-reversed order.
    """

    basis: NDArray[np.complex128]  # (2, 2, n/2): [[g, -f], [G, -F]]
    levels: tuple[NDArray[np.complex128], ...]  # level k is (2^k, n/2^(k+1)): the L of each node
    leaves: NDArray[np.float64]  # (n,): 1/sigma for the sampler, from left to right


def decode_tree(key: ExpandedKey) -> Tree:
    if not isinstance(key, ExpandedKey):
        raise TypeError(f"expected what expand_privkey returns, not {type(key).__name__}")
    if key.scheme not in PARAMETER_SETS:
        raise ValueError(f"the expanded key is for {key.scheme}, which has no tree")
    params = PARAMETER_SETS[key.scheme]
    words = copy_words(key)
    require_sound_words(key, words)
    # Every version so far has this layout.
    tag = int(words[0]) | _TAG_VERSION_BITS
    expected = interface.EXPANDED_TAG | _TAG_VERSION_BITS | params.logn
    if words.nbytes != params.expanded_key_bytes or tag != expected:
        raise ValueError("the expanded key has a layout that this release does not know")
    rows = words[1:-1].view(np.float64).reshape(-1, params.n)
    slots = rows[:-1].view(np.complex128)
    levels = tuple(level.reshape(1 << depth, -1) for depth, level in enumerate(slots[4:]))
    return Tree(slots[:4].reshape(2, 2, -1), levels, rows[-1])
