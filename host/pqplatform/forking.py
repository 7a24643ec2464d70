"""The lock that keeps a fork() in one thread from catching another thread half-way.

A child has only the thread that forked, so a lock that another thread held would stay locked there
for ever. That goes for Python's lock on a module too, so every late import is made under this one.
"""

# Its hooks take locks of their own. Those registered before ours run after ours, so code under
# `no_fork` may use a thread pool, or logging, while a fork waits.
import concurrent.futures.thread  # noqa: F401
import os
import threading

# For short sections. A fork waits for it. It is reentrant, because a signal handler or a finaliser
# may run inside a section.
no_fork = threading.RLock()

os.register_at_fork(
    before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
)
