"""What CI runs of the `slow` and `full` tests, within its time. docs/building.md explains."""
