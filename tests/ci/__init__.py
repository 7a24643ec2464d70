"""What CI runs of the `slow` and `full` tests, within its time. docs/internals/testing.md explains."""
