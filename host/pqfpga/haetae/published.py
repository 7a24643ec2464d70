"""We know of no published hardware for HAETAE, nor of figures for the boards' Cortex-A53."""

from ..baselines import Published

PUBLISHED = Published()
