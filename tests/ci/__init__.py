"""What CI runs of the `slow` and `full` tests in its time; see docs/internals/testing.md."""
