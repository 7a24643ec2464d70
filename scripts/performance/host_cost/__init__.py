"""What a call costs the host, in instructions, and the rate that a board is estimated to reach.

Run it as `python -m scripts.performance.host_cost`. The method is in
docs/internals/measurements.md.

    plan.py        the calls that a guest makes, and what they take as inputs
    guests.py      building and running the callers in guest/, under either counter
    callgrind.py   the counter on x86-64; ../emulator is that on AArch64
    counts.py      instructions on x86-64, and their limits
    estimate.py    the assumptions, and the time of each call on a model of the board
    pages.py       the tables
"""
