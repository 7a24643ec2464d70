"""A fixed-against-random test of simulated switching activity; see docs/internals/simulation.md."""
