"""Loaded into a notebook's kernel, to send it Jupyter's interrupt at a chosen step of a cell.

A step is a line of a notebook, or a call of a function of the project. Counting steps puts the
interrupt in the same place on any machine, which a timer would not.
"""

import signal
import sys
from collections import Counter

from IPython import get_ipython

_PACKAGES = ("pqfpga", "pqflow")

# Of the cell that was last watched. A "build" is a call of the build cache.
counts = Counter()


def watch_next_cell(kind=None, number=None):
    """Count its steps and builds, and interrupt it at that one."""
    events = get_ipython().events

    def count(seen):
        counts[seen] += 1
        if (seen, counts[seen]) == (kind, number):
            sys.settrace(None)
            signal.raise_signal(signal.SIGINT)

    def on_line(frame, event, argument):
        if event == "line":
            count("step")
        return on_line

    def on_call(frame, event, argument):
        module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module == "__main__":
            return on_line
        # Python drops an exception in a finaliser, and a user would interrupt once more.
        if module.startswith(_PACKAGES) and function not in ("__del__", "<genexpr>"):
            count("build" if (module, function) == ("pqflow.build.cache", "cached") else "step")
        return None

    def start(info):
        events.unregister("pre_run_cell", start)
        events.register("post_run_cell", stop)
        counts.clear()
        sys.settrace(on_call)

    def stop(result):
        sys.settrace(None)
        events.unregister("post_run_cell", stop)

    events.register("pre_run_cell", start)
