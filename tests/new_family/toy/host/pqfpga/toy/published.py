"""Nobody has published figures of the toy."""

from ..baselines import Published

PUBLISHED = Published()
