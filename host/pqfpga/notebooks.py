"""The entry point of `pynq get-notebooks`, which copies the folder in a module's __path__."""

from pqplatform import paths

__path__ = [str(paths.NOTEBOOKS)]
