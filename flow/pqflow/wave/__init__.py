"""Waveforms under the source's names; see docs/waveforms.md and docs/internals/simulation.md."""
