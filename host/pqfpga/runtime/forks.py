"""Tells objects that they are in a forked child, where the threads that held them are gone."""

import os
import weakref
from typing import Protocol


class Survivor(Protocol):
    def after_fork(self) -> None:
        """Give up what other threads held. What the forking thread holds, it still holds."""


_survivors: "weakref.WeakSet[Survivor]" = weakref.WeakSet()


def register(survivor: Survivor) -> None:
    _survivors.add(survivor)


def _start_child() -> None:
    for survivor in list(_survivors):
        survivor.after_fork()


os.register_at_fork(after_in_child=_start_child)
