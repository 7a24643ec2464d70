"""We found no published hardware for HAWK, nor figures for the boards' Cortex-A53."""

from ..baselines import Published

PUBLISHED = Published()
