"""Measures what docs/internals/measurements.md shows. Run it as `python -m scripts.performance`."""
